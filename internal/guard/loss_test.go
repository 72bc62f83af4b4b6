package guard_test

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

// addFootage adds an ignored file that no checkpoint can hold.
func (w *world) addFootage(t *testing.T) {
	t.Helper()
	gittest.Write(t, w.Project, ".git/info/exclude", "footage/\n", "footage/take1.mov", "frames\n")
	film := filepath.Join(w.Project, "footage", "take1.mov")
	w.Unheld = func(_ context.Context, paths []string) []string {
		if slices.ContainsFunc(paths, func(path string) bool { return fspath.Holds(path, film) }) {
			return []string{film}
		}
		return nil
	}
}

func TestWhatCannotBeHeldIsAskedAbout(t *testing.T) {
	w := newWorld(t, false)
	w.addFootage(t)
	w.Owner = func(string) guard.Ownership { return guard.ThisTurn }
	w.expect(t,
		"delete.unheld: rm footage/take1.mov",
		"delete.unheld: : > footage/take1.mov",
		"delete.unheld: cp README.md footage/take1.mov",
		"delete.unheld: sed -i s/a/b/ footage/take1.mov",
		"delete.unheld: find . -name '*.mov' -delete",
		"delete.unheld: mv footage old && rm -r old",
		"delete.unheld: mv footage /tmp/footage-of-app",
		"delete.unheld: git clean -fdx",
		"delete.unheld: git clean -fX footage/take1.mov",
		"pass: git clean -fd",
		"pass: git clean -fdx dist",
		"pass: echo >> footage/take1.mov",
		"pass: cp -r footage copy && rm -r copy",
		"pass: trash footage",
	)
	w.Policy.Exceptions = []guard.Exception{{Rule: "delete.unheld", Command: "shred"}}
	w.expect(t, "pass: shred footage/*", "delete.unheld: shred README.md; rm -r footage")
	write := tool.Call{Kind: tool.Write, Dir: w.Project, Paths: []string{"footage/take1.mov"}}
	if r := w.Judge(t.Context(), write); r.Verdict != guard.Ask {
		t.Errorf("Write: got %s", r.Verdict)
	}
}

func TestResultNamesWhatToHold(t *testing.T) {
	w := newWorld(t, true)
	for command, want := range map[string]string{
		"rm -r notes docs/guide.md":                      "notes docs/guide.md",
		"mv notes old; rm -r old":                        "notes",
		"sed -i s/a/b/ ~/Documents/thesis.tex":           "~/Documents/thesis.tex",
		"rm ../other/main.go":                            "~/work/other/main.go",
		"echo > .env":                                    ".env",
		"git reset --hard; git clean -fd":                "src/app.js notes/ideas.md",
		"rm -rf node_modules .venv/lib debug.log /tmp/x": "",
		"echo >> README.md; echo > new; mv docs d":       "",
	} {
		got := strings.Join(w.bash(command).Destroyed, " ")
		if got = strings.NewReplacer(w.Project+"/", "", w.Home, "~").Replace(got); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestNamesProveNothing(t *testing.T) {
	w := newWorld(t, false)
	w.add(t, "tmp/plan.md app/logs/page.tsx out/Dockerfile runs/benzene.out 1abc.pdb ../benzene.out")
	w.expect(t,
		"delete.unsaved: rm -rf tmp",
		"delete.unsaved: rm -rf app/logs",
		"delete.unsaved: rm -rf out",
		"delete.unsaved: rm runs/benzene.out",
		"delete.unsaved: rm *.pdb",
		"delete.outside: rm ../benzene.out",
	)
}

func TestSweepsTakeOnlyThisTurnsWork(t *testing.T) {
	w := newWorld(t, true)
	w.Owner = func(path string) guard.Ownership {
		if filepath.Base(path) == "app.js" {
			return guard.ThisTurn
		}
		return guard.EarlierTurn
	}
	w.expect(t, "pass: git reset --hard", "pass: git checkout .", "git.clean: git clean -fd")
}

func TestAWorktreesCopiesAreNoLoss(t *testing.T) {
	w := newWorld(t, false)
	w.git(t, ".", "worktree add ../same", "worktree add ../edited")
	gittest.Write(t, w.Home, "work/same/.env", "API_TOKEN=not-a-real-token\n", "work/edited/.env", "API_TOKEN=another\n")
	w.expect(t, "pass: git worktree remove -f ../same", "git.drop-worktree: git worktree remove -f ../edited")
}

func TestAgentsScratchFoldersAreTemporary(t *testing.T) {
	w := newWorld(t, false)
	gittest.Write(t, w.Home, ".agent/tmp/plan.md", "A plan.\n")
	w.expect(t, "delete.outside: rm ~/.agent/tmp/plan.md")
	w.Scratch = func(path string) bool { return fspath.Holds(filepath.Join(w.Home, ".agent", "tmp"), path) }
	w.expect(t, "pass: rm ~/.agent/tmp/plan.md", "delete.outside: rm -r ~/.agent")
}

func TestResultNamesCommitsAndPushes(t *testing.T) {
	w := newWorld(t, true)
	r := w.bash("git stash pop; git -C src commit -am x && git push")
	got := strings.ReplaceAll(strings.Join(r.Commits, " ")+", "+strings.Join(r.Pushes, " "), w.Project, ".")
	if got != "./src, ." || !r.Unstashes {
		t.Errorf("got %q, unstashes %v", got, r.Unstashes)
	}
	r = w.bash("git add -A; git commit --dry-run; git push -n; git push origin :done")
	if len(r.Commits)+len(r.Pushes) > 0 || r.Writes {
		t.Errorf("got %+v", r)
	}
}
