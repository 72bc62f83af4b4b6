package guard_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const referenceHead = `# Rule reference

<!-- Generated from the rules in internal/guard by: go test ./internal/guard -run Reference -update -->

` + "`snaphook rules ID`" + ` prints the same, with what your configuration changes. The tests run every example in a
project on a branch "feature", with an edit in src/app.js, an untracked notes/ideas.md, an ignored .env, an ignored
folder "footage" that is too large to hold, a stash, a merged branch "done" and an unpushed branch "spike".
[The guard](guard.md) defines the terms.
`

func TestReferenceIsCurrent(t *testing.T) {
	const file = "../../docs/rules.md"
	var page strings.Builder
	page.WriteString(referenceHead)
	for _, rule := range guard.Rules() {
		fmt.Fprintf(&page, "\n## %s\n\n%s: **%s**. %s\n\n```sh\n# stopped\n%s\n# passes\n%s\n```\n",
			rule.ID, rule.Summary, rule.Verdict, rule.Advice, strings.Join(rule.Stops, "\n"), strings.Join(rule.Passes, "\n"))
	}
	if *update {
		if err := os.WriteFile(file, []byte(page.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if current, err := os.ReadFile(file); err != nil || string(current) != page.String() {
		t.Errorf("docs/rules.md lags behind the rules (%v); run this test with -update", err)
	}
}
