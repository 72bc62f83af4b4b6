//go:build unix

package scan_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
	"github.com/snaphook/snaphook/internal/work/checkpoint/scan"
)

// settle waits until the stamps of what was just written can be trusted.
func settle() { time.Sleep(25 * time.Millisecond) }

func describe(entries []git.Entry) string {
	var lines []string
	for _, e := range entries {
		isRepo := e.Submodule || e.Index == git.Untracked && strings.HasSuffix(e.Path, "/")
		if !isRepo {
			lines = append(lines, fmt.Sprintf("%s %c%c", e.Path, e.Index, e.Worktree))
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

func status(t *testing.T, root string) *scan.Result {
	t.Helper()
	repo, _ := git.At(root)
	r, err := scan.Status(t.Context(), repo, filepath.Join(root, ".git", "memory"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEqualsGitStatus(t *testing.T) {
	changes := []string{
		"echo $$ >>$F", "echo $$ >>$F", "touch $F", "touch a/f", "cat $F >.git/u; cat .git/u >$F", "mkdir -p $D; echo $$ >$F", "rm -f $F", "rm -rf $D", "mv $F $D/moved", "mv $D $E",
		"rm -rf $D; echo >$D", "rm -rf $D; ln -s $PWD/.git/hooks $D", "rm -f $F; mkdir -p $F; echo >$F/in", "chmod +x $F", "touch $F",
		"git show HEAD:$F >$F", "touch -r $F .git/t; tr 0-9 1-90 <$F >.git/u; cat .git/u >$F; touch -r .git/t $F",
		"echo ${F##*/} >>$D/.gitignore", "echo $D/ >>.gitignore", "echo '*.log' >.gitignore", "rm $D/.gitignore",
		"echo $D >>.git/info/exclude", "git add $F", "git add -N $F", "git add -A; git commit -qm x", "git stash -u", "git reset -q HEAD~",
		"mkdir $D/new; git init -q --template= $D/new", "rm -rf $D/new/.git", "mkdir -p $D/new; echo >$D/new/f",
	}
	const commit = "git add -A; git commit -qm first; "
	setups := []string{
		"git init -q; " + commit,
		"git init -q --object-format=sha256; " + commit + "git update-index --index-version=4",
		"git init -q; " + commit + "git update-index --split-index",
		"git init -q; " + commit + "git sparse-checkout set --sparse-index a d out",
		"git init -q; git config core.autocrlf true; " + commit + "rm -r a d; git checkout -q .",
		"git init -q; echo '* text eol=crlf ident' >.gitattributes; " + commit,
		"git init -q; git config filter.x.clean 'tr 1 2'; echo 'f filter=x' >.gitattributes; " + commit,
		"git init -q; " + commit + "git switch -qc x; echo x >a/f; " + commit +
			"git switch -q -; echo y >a/f; " + commit + "! git merge x",
		"git init -q; printf '1\\r\\n' >a/f; " + commit + "git config core.autocrlf input",
	}
	gittest.Isolate(t)
	for seed := range uint64(len(setups)) {
		root := t.TempDir()
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(list ...string) string { return list[random.IntN(len(list))] }
			folder := func() string { return pick("a", "a/b", "a/b/c", "d", "out") }
			gittest.Write(t, root, ".gitignore", "*.log\nout/\n", "a/f", "1", "a/b/f", "2", "a/b/c/g", "3", "d/f", "4", "out/f", "5")
			gittest.Write(t, root, "far/f", "6")
			setup := exec.Command("sh", "-ec", setups[int(seed)%len(setups)])
			setup.Dir = root
			if out, err := setup.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			repo, _ := git.At(root)
			for range 40 {
				dir := folder()
				script := fmt.Sprintf("D=%s E=%s F=%[1]s/%[3]s; %s", dir, folder(), pick("f", "g", "x.log"), pick(changes...))
				sh := exec.Command("sh", "-c", script)
				sh.Dir = root
				_ = sh.Run() // many do not apply
				if random.IntN(4) > 0 {
					settle()
				}
				want, err := repo.Unsaved(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				if got := status(t, root); describe(got.Entries) != describe(want.Entries) || got.Head != want.Head {
					t.Fatalf("after %s it knows\n%s\nand git says\n%s", script, describe(got.Entries), describe(want.Entries))
				}
			}
		})
	}
}

func TestStartsNoGitForWhatItKnows(t *testing.T) {
	root := gittest.New(t, ".gitignore", "*.log\n", "a/f", "1", "z", "1")
	gittest.Write(t, root, "a/f", "2", "new", "", "x.log", "")
	settle()
	want := describe(status(t, root).Entries)
	gittest.Write(t, root, "new", "more", "x.log", "more", "a/f", "longer", "z", "edited")
	want += "\nz .M"
	t.Setenv("PATH", "")
	if got := describe(status(t, root).Entries); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFileCommittedWithCRLFIsNotEditedByATouch(t *testing.T) {
	root := gittest.New(t, "f", "1\r\n", "hidden", "1\r\n")
	gittest.Run(t, root, "config", "core.autocrlf", "input")
	gittest.Run(t, root, "update-index", "--assume-unchanged", "hidden")
	settle()
	status(t, root)
	gittest.Write(t, root, "f", "1\r\n")
	if got := describe(status(t, root).Entries); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestSeesHiddenEdits(t *testing.T) {
	root := gittest.New(t, "skipped", "1", "assumed", "1", "untouched", "1")
	gittest.Run(t, root, "update-index", "--skip-worktree", "skipped", "untouched")
	gittest.Run(t, root, "update-index", "--assume-unchanged", "assumed")
	gittest.Write(t, root, "skipped", "2")
	settle()
	status(t, root)
	gittest.Write(t, root, "assumed", "2")
	if got := describe(status(t, root).Entries); got != "assumed .M\nskipped .M" {
		t.Errorf("got %s", got)
	}
}

func TestDamagedMemoryIsNotBelieved(t *testing.T) {
	root := gittest.New(t, "f", "1")
	gittest.Write(t, root, "notes", "")
	settle()
	status(t, root)
	memory := filepath.Join(root, ".git", "memory")
	data, _ := os.ReadFile(memory)
	gittest.Write(t, root, ".git/memory", strings.Replace(string(data), "notes", "votes", 1))
	if got := describe(status(t, root).Entries); got != "notes ??" {
		t.Errorf("got %s", got)
	}
}
