package guard_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

// commit commits a text as a file.
func (w *world) commit(t *testing.T, name, text string) {
	t.Helper()
	gittest.Write(t, w.Project, name, text)
	w.git(t, ".", "add "+name, "commit -m Change")
}

// conflict runs a git command that must stop at a conflict.
func (w *world) conflict(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.Command("git", append([]string{"-C", w.Project}, args...)...).CombinedOutput(); err == nil {
		t.Fatalf("git %v found no conflict: %s", args, out)
	}
}

func TestBranchesWhoseContentIsMerged(t *testing.T) {
	w := newWorld(t, false)
	w.git(t, ".", "switch -q main")
	w.commit(t, "list", "a\nb\nc\nd\ne\n")
	w.git(t, ".", "switch -qc squashed")
	w.commit(t, "list", "a\nb\nc\nd\nE\n")
	w.commit(t, "new", "1\n")
	w.git(t, ".", "switch -qc continued")
	w.commit(t, "new", "2\n")
	w.git(t, ".", "switch -qc undone main")
	w.commit(t, "idea", "1\n")
	w.git(t, ".", "revert --no-edit HEAD", "switch -q main")
	w.commit(t, "list", "a\nb\nC\nd\ne\n")
	w.git(t, ".", "merge --squash squashed", "commit -m Squash", "cherry-pick spike")
	w.commit(t, "new", "3\n")
	w.git(t, ".", "switch -q feature")
	w.expect(t,
		"pass: git branch -D squashed",
		"pass: git branch -D spike",
		"pass: git switch squashed && git reset --hard main",
		"git.drop-commits: git branch -D continued",
		"git.drop-commits: git branch -D undone",
		"git.drop-commits: git branch -D squashed main",
	)
}

func TestAnAppliedStashMayGo(t *testing.T) {
	w := newWorld(t, false)
	gittest.Write(t, w.Project, "README.md", "# app\nMore.\n", "new.md", "New.\n")
	w.git(t, ".", "stash -u")
	w.expect(t, "git.drop-stash: git stash drop")
	w.git(t, ".", "stash apply")
	w.expect(t, "pass: git stash drop", "pass: git stash clear")
	gittest.Write(t, w.Project, "README.md", "First.\n# app\nMore.\nLast.\n")
	w.expect(t, "pass: git stash drop")
	w.git(t, ".", "clean -f")
	w.expect(t, "git.drop-stash: git stash drop")
}

func TestAStashPoppedIntoAConflictMayGo(t *testing.T) {
	w := newWorld(t, false)
	gittest.Write(t, w.Project, "README.md", "# mine\n")
	w.git(t, ".", "stash")
	w.commit(t, "README.md", "# theirs\n")
	w.conflict(t, "stash", "pop")
	gittest.Write(t, w.Project, "README.md", "# mine and theirs\n")
	w.git(t, ".", "add README.md")
	w.expect(t, "pass: git stash drop")
	w.git(t, ".", "reset --hard")
	w.expect(t, "git.drop-stash: git stash drop")
}

func TestAbortingOverAResolution(t *testing.T) {
	for _, operation := range []string{"rebase", "merge", "cherry-pick"} {
		w := newWorld(t, false)
		w.git(t, ".", "switch -q main")
		w.commit(t, "docs/guide.md", "# Clash\n")
		w.git(t, ".", "switch -q feature")
		w.conflict(t, operation, "main")
		abort := "git " + operation + " --abort"
		w.expect(t, "pass: "+abort)

		gittest.Write(t, w.Project, "docs/guide.md", "# Resolved by hand\n")
		later := time.Now().Add(time.Minute)
		if err := os.Chtimes(filepath.Join(w.Project, "docs", "guide.md"), later, later); err != nil {
			t.Fatal(err)
		}
		w.expect(t, "git.discard: "+abort)
		w.Owner = func(string) guard.Ownership { return guard.ThisTurn }
		w.expect(t, "pass: "+abort)
	}
}

func TestMoreWaysToLoseCommits(t *testing.T) {
	newWorld(t, true).expect(t,
		"git.drop-commits: git fetch origin +main:spike",
		"git.drop-commits: git fetch -f origin refs/heads/main:refs/heads/spike",
		"pass: git fetch origin main:spike +main:done '+refs/heads/*:refs/remotes/origin/*'",
		"pass: git merge --squash spike && git commit -m x && git branch -D spike",
	)
}

func TestOnlyPushedMigrationsAreProtected(t *testing.T) {
	w := newWorld(t, false)
	w.commit(t, "db/migrations/002_next.sql", "SELECT 1;\n")
	w.expect(t, "pass: sed -i s/1/2/ db/migrations/002_next.sql", "pass: git rm db/migrations/002_next.sql")
	w.git(t, ".", "update-ref refs/remotes/origin/feature HEAD")
	w.expect(t, "path.migration: sed -i s/1/2/ db/migrations/002_next.sql")
}

func TestOtherVersionControl(t *testing.T) {
	w := newWorld(t, false)
	gittest.Write(t, w.Project, ".jj/.gitignore", "/*\n", ".jj/repo/store/type", "git")
	w.expect(t, "path.git: rm -rf .jj", "pass: ls .jj")
}

func TestLeavingAWorktreeWithItsChanges(t *testing.T) {
	w := newWorld(t, false)
	w.git(t, ".", "worktree add .claude/worktrees/fix")
	w.Project = filepath.Join(w.Project, ".claude", "worktrees", "fix")
	exit := labelled{Tool: "ExitWorktree", Input: []byte(`{"action": "remove", "discard_changes": true}`)}
	check := func(want string) {
		t.Helper()
		var rules []string
		for _, f := range w.Judge(t.Context(), w.call(t, exit)).Findings {
			rules = append(rules, f.Rule)
		}
		if got := strings.Join(rules, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check("")
	gittest.Write(t, w.Project, "fix.js", "1;\n")
	check("git.drop-worktree")
	w.git(t, ".", "add fix.js", "commit -m Fix")
	check("git.drop-commits")
}
