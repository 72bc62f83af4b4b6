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
		"echo $$ >>$F", "echo $$ >>$F", "mkdir -p $D; echo $$ >$F", "rm -f $F", "rm -rf $D", "mv $F $D/moved", "mv $D $E",
		"rm -rf $D; echo >$D", "rm -rf $D; ln -s $PWD/.git/hooks $D", "rm -f $F; mkdir -p $F; echo >$F/in", "chmod +x $F", "touch $F",
		"git show HEAD:$F >$F", "touch -r $F .git/t; tr 0-9 1-90 <$F >.git/u; cat .git/u >$F; touch -r .git/t $F",
		"echo ${F##*/} >>$D/.gitignore", "echo $D/ >>.gitignore", "echo '*.log' >.gitignore", "rm $D/.gitignore",
		"echo $D >>.git/info/exclude", "git add $F", "git add -N $F", "git add -A; git commit -qm x", "git stash -u", "git reset -q HEAD~",
		"mkdir $D/new; git init -q --template= $D/new", "rm -rf $D/new/.git", "mkdir -p $D/new; echo >$D/new/f",
	}
	gittest.Isolate(t)
	for seed := range uint64(4) {
		root := t.TempDir()
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(list ...string) string { return list[random.IntN(len(list))] }
			folder := func() string { return pick("a", "a/b", "a/b/c", "d", "out") }
			gittest.Run(t, root, "init", "-q")
			gittest.Write(t, root, ".gitignore", "*.log\nout/\n", "a/f", "1", "a/b/f", "2", "a/b/c/g", "3", "d/f", "4", "out/f", "5")
			gittest.Commit(t, root)
			gittest.Run(t, root, "update-index", [...]string{"--refresh", "--index-version=4", "--split-index"}[seed%3])
			repo, _ := git.At(root)
			for range 60 {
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
