//go:build unix

package checkpoint_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

const notes = "first thought\nsecond thought\nthird thought\nfourth thought\n"

func dirtyProject(t *testing.T) *project {
	p := newProject(t, ".gitignore", ".env\n*.log\n/app\n", "edited", "committed\n", "clean", "clean\n")
	p.sh("git checkout -qb other; echo other >edited; git commit -qam other; git checkout -q main; git commit -q --allow-empty -m more")
	p.write("edited", "unsaved\n", "d/notes", notes, ".env", "A=1\n", "debug.log", "", "app", "\x7fELF")
	p.sh("chmod +x app")
	return p
}

func TestLoss(t *testing.T) {
	for _, tt := range []struct{ script, lost string }{
		{"true", ""},
		{"rm clean debug.log app", ""},
		{"echo more >>edited; echo other >d/notes", ""},
		{"git reset -q --hard; git clean -qfdx", ".env d/notes edited"},
		{"rm edited", "edited"},
		{"git checkout -qf other", "edited"},
		{"git checkout -q edited; echo x >clean; git commit -qam other", "edited"},
		{"git checkout -q edited; git merge -q --no-edit other", "edited"},
		{"rm -r d; echo file >d", "d/notes"},
		{"rm -rf .git", ""},
		{`rm -rf "$PWD"`, ".env d/notes edited"},

		{"git add -A; git commit -qm all", ""},
		{"echo more | tee -a edited d/notes; git add -A; git commit -qm all", ""},
		{"git checkout -qb new; git add -A; git commit -qm all; git checkout -q main", ""},
		{"git stash -q", ""},
		{"git add edited; git stash -qu", ""},
		{"git stash -qa", ""},
		{"git stash -qu; git stash drop -q", "d/notes edited"},
		{"git checkout -q edited; git stash -qu", "edited"},
		{"echo d/ >>.gitignore", ""},

		{"mv d e", ""},
		{"git mv edited moved", ""},
		{"gzip d/notes", ""},
		{"mv d/notes moved; echo fifth >>moved", ""},
		{"mv d/notes moved; git add moved; git commit -qm moved", ""},
		{"rm d/notes; echo first thought >other", "d/notes"},
	} {
		t.Run(tt.script, func(t *testing.T) {
			p := dirtyProject(t)
			before := contents(t, p.root)
			p.save(checkpoint.Prompt)
			p.sh(tt.script)
			equal(t, "lost", p.stop(), tt.lost)
			if _, problems := p.restore(nil); problems == nil {
				for rel := range strings.FieldsSeq(tt.lost) {
					equal(t, rel, contents(t, p.root)[rel], before[rel])
				}
			} else if !strings.Contains(tt.script, "file >d") {
				t.Error(problems)
			}
		})
	}
}

func TestMovedOutOfTheProject(t *testing.T) {
	p, away := dirtyProject(t), t.TempDir()
	p.save(checkpoint.Prompt)
	p.must(checkpoint.Activity("s").Begin("1", false, []string{p.path("d"), away}))
	p.sh("mv d " + away)
	equal(t, "lost", p.stop(), "")
}

func TestUndoTakesTheLatestTurnThatLostAnything(t *testing.T) {
	p := dirtyProject(t)
	p.write("first", "1", "mine", "2")
	for _, script := range []string{"rm first", "rm .env; git checkout -q edited", "echo good >>d/notes; echo anew >edited"} {
		p.save(checkpoint.Prompt)
		p.sh(script)
		p.stop()
	}
	p.sh("rm mine") // by the user
	p.save(checkpoint.Prompt)
	equal(t, "lost between turns", p.stop(), "")

	p.restore(nil)
	p.wantFile(".env", "A=1\n")
	p.wantFile("edited", "anew\n")
	p.wantFile("d/notes", notes+"good\n")
	p.restore(nil)
	p.sh("test ! -e first; test ! -e mine")
}

func TestTurnThatStopsTwiceOrNever(t *testing.T) {
	p := dirtyProject(t)
	p.save(checkpoint.Prompt)
	p.sh("rm .env")
	equal(t, "first stop", p.stop(), ".env")
	p.save(checkpoint.Resume)
	p.sh("rm d/notes")
	equal(t, "second stop", p.stop(), "d/notes")
	equal(t, "third stop", p.stop(), "")
	p.restore(nil)
	p.sh("test -e .env; test -e d/notes")

	p.save(checkpoint.Prompt)
	p.write("made", "v1")
	p.save(checkpoint.Edit, "made")
	p.write("made", "v2")
	p.save(checkpoint.Edit, "made")
	p.sh("rm made")
	p.restore(nil)
	p.wantFile("made", "v2")

	p.sh("rm .env")
	loss, err := p.store().Settle(t.Context(), p.save(checkpoint.Prompt))
	p.must(err)
	equal(t, "told at the next prompt", describe(loss.News), ".env")
}

func TestOwner(t *testing.T) {
	p := dirtyProject(t)
	p.write("spare", "spare\n")
	p.sh("git add spare; git commit -qm spare")
	pause := func() { time.Sleep(25 * time.Millisecond) } // file times are coarse
	activity := checkpoint.Activity("s")
	call := func(script string, targets ...string) {
		for i, rel := range targets {
			targets[i] = p.path(rel)
		}
		pause()
		p.must(activity.Begin("id", len(targets) == 0, targets))
		p.sh(script)
		p.must(activity.End("id"))
		pause()
	}

	call("echo >early")
	equal(t, "with no baseline", p.store().Owner(p.root, "s").Owns("early"), false)
	p.save(checkpoint.Prompt)
	call("mkdir gen; echo | tee gen/a gen/b touched-later clean edited")
	call("echo >named; echo >beside", "named")
	call("mv d/notes renamed", "d/notes", "renamed")
	call("echo >>renamed", "renamed")
	p.sh("echo user | tee users touched-later spare") // while the model thinks
	call("echo >>spare", "spare")
	call("echo >theirs")
	p.saveAs(checkpoint.Request{Kind: checkpoint.Edit, Session: "other", Paths: []string{"theirs"}, Only: true})
	p.must(activity.Begin("interrupted", true, nil))
	pause()
	p.sh("echo user >after-interrupt")
	p.must(activity.Pause(checkpoint.Prompt))

	o := p.store().Owner(p.root, "s")
	for rel, want := range map[string]bool{
		"gen/a": true, "gen": true, "clean": true, "named": true,
		"early": false, "edited": false, "beside": false, "renamed": false, "users": false, "touched-later": false,
		"spare": false, "theirs": false, "after-interrupt": false, ".": false,
	} {
		equal(t, rel, o.Owns(rel), want)
	}

	p.save(checkpoint.Call)
	p.sh("rm -r gen users")
	equal(t, "the user is told only of", p.stop(), "users")
	p.restore(nil)
	_, err := os.Stat(p.path("gen/a"))
	p.must(err)
}

func TestEarlierWorkOfTheAgentIsMissed(t *testing.T) {
	p := newProject(t)
	edit := func(rel string) {
		p.write(rel, rel)
		p.save(checkpoint.Edit, rel)
	}
	p.save(checkpoint.Prompt)
	edit("delivered")
	edit("removed-by-name")
	p.stop()
	p.save(checkpoint.Prompt)
	edit("scratch")
	p.must(checkpoint.Activity("s").Begin("1", true, []string{p.path("removed-by-name")}))
	p.sh("git clean -qf")
	equal(t, "lost", p.stop(), "delivered")
}

func TestSourceInAFolderNamedLikeOutput(t *testing.T) {
	p := newProject(t, "app/logs/layout.tsx", "")
	p.write("app/logs/id/page.tsx", "1", "app/logs/debug.log", "2", "dist/bundle.js", "3")
	p.save(checkpoint.Prompt)
	p.sh("git clean -qfd")
	equal(t, "lost", p.stop(), "app/logs/id/page.tsx")
	p.restore(nil)
	p.wantFile("app/logs/id/page.tsx", "1")
}

func TestLossThatWasMadeGoodIsOver(t *testing.T) {
	p := dirtyProject(t)
	p.save(checkpoint.Prompt)
	p.sh("git checkout -q edited; rm d/notes .env")
	p.stop()
	p.sh("echo redone >edited; git commit -qam redone")
	p.restore(nil)
	p.wantFile("edited", "redone\n")

	p.write("d/notes", "later")
	p.save(checkpoint.Prompt)
	p.stop()
	p.sh("rm d/notes .env") // by the user
	p.save(checkpoint.Prompt)
	p.stop()
	p.restore(nil)
	p.sh("test ! -e .env")
	p.restore(p.history().LastSaved(t.Context(), []string{"d/notes"}, false)["d/notes"], "d/notes")
	p.wantFile("d/notes", "later")
}

func TestUnfinishedMerge(t *testing.T) {
	const resolve = "sleep 0.05; echo resolved >both; git add both"
	for _, tt := range []struct{ start, before, turn, lost string }{
		{"merge", "true", "git merge --abort", ""},
		{"rebase", "true", "git rebase --abort", ""},
		{"cherry-pick", "true", "git cherry-pick --abort", ""},
		{"merge", resolve, "git merge --abort", "both"},
		{"merge", "true", "git checkout --theirs both; git commit -qam merged", ""},
	} {
		t.Run(tt.start+" "+tt.turn, func(t *testing.T) {
			p := newProject(t, "both", "1\n", "theirs", "1\n")
			p.sh("git checkout -qb other; echo 2 | tee both theirs; git commit -qam 2; git checkout -q main; echo 3 >both; git commit -qam 3")
			p.sh("! git " + tt.start + " other; " + tt.before)
			p.save(checkpoint.Prompt)
			p.sh(tt.turn)
			equal(t, "lost", p.stop(), tt.lost)
		})
	}
}
