package patch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/effect/patch"
)

const sample = `*** Begin Patch
*** Add File: docs/a b.md
+*** Delete File: added text
  *** Delete File: old.go
*** Update File: main.go
*** Move to: cmd/main.go
@@ func main() {
 *** Delete File: context
-*** Add File: removed text
*** End of File
*** Delete File:
*** End Patch
`

func TestParse(t *testing.T) {
	want := []patch.Change{
		{Op: patch.Add, Path: "docs/a b.md"},
		{Op: patch.Delete, Path: "old.go"},
		{Op: patch.Update, Path: "main.go", MoveTo: "cmd/main.go"},
	}
	for _, text := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n"), "<<'EOF'\n" + sample + "EOF"} {
		if got := patch.Parse(text); !slices.EqualFunc(got, want, sameFiles) {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func sameFiles(a, b patch.Change) bool {
	return a.Op == b.Op && a.Path == b.Path && a.MoveTo == b.MoveTo
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("*** Move to: a")
	f.Fuzz(func(t *testing.T, text string) {
		for _, change := range patch.Parse(text) {
			if change.Path == "" || !strings.Contains(text, change.Path) {
				t.Errorf("%q: got %v", text, change)
			}
		}
	})
}
