//go:build unix

package git

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// indexes returns repositories in each format of the index, in which a/same and z are edited.
func indexes(t testing.TB) map[string]Repo {
	const files = `mkdir a; for f in a/clean a/flagged a/same z; do echo 1 >$f; done; ln -s z link; touch -t 202001010000 a/* z
		git add .; git -c user.name=a -c user.email=a@b commit -qm first`
	const edits = "echo 2 >a/same; echo longer | tee a/flagged >z; touch a/clean"
	repos := map[string]Repo{}
	for name, script := range map[string]string{
		"2":      "git init -q; " + files + "; git update-index --assume-unchanged a/flagged",
		"3":      "git init -q; " + files + "; git update-index --skip-worktree a/flagged",
		"4":      "git init -q; " + files + "; git update-index --index-version 4 --skip-worktree a/flagged",
		"sha256": "git init -q --object-format=sha256; " + files + "; git update-index --skip-worktree a/flagged",
	} {
		sh := exec.Command("sh", "-ec", script+"; "+edits)
		sh.Dir = t.TempDir()
		sh.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + sh.Dir, "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := sh.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		repos[name], _ = At(sh.Dir)
	}
	return repos
}

var lookedUp = []string{"a/clean", "a/flagged", "a/missing", "a/same", "link", "z"}

func TestModifiedAgreesWithStatus(t *testing.T) {
	for name, repo := range indexes(t) {
		want, err := repo.Unsaved(t.Context())
		if err != nil || len(want.Entries) != 2 {
			t.Fatal(name, want, err)
		}
		got := repo.Modified(t.Context(), lookedUp, want.Head)
		slices.Reverse(got) // z is known first, by its size
		if !slices.Equal(got, want.Entries) {
			t.Errorf("format %s: got %v, want %v", name, got, want.Entries)
		}
	}
}

func FuzzLookup(f *testing.F) {
	for _, repo := range indexes(f) {
		index, _ := os.ReadFile(filepath.Join(repo.GitDir, "index"))
		f.Add(index)
	}
	f.Fuzz(func(t *testing.T, index []byte) {
		for _, found := range lookup(bufio.NewReader(bytes.NewReader(index)), lookedUp, 20) {
			if !slices.Contains(lookedUp, found.Path) {
				t.Errorf("%q was not asked for", found.Path)
			}
		}
	})
}
