//go:build unix

package work_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

const (
	sweep    = "git checkout -q -- .; git clean -fdq"
	objects  = ".local/state/snaphook/checkpoints/v1/objects/"
	overPast = 21 << 20 // more than the first release held of one file
)

// work saves a file as the user would, and returns a check for the end of a turn:
// the file is intact, or its loss is told and a plain undo brings it back.
func (r *rig) work(name string, size int) (check func()) {
	r.calls++
	text := lines(fmt.Sprint("work ", r.calls), size)
	r.put(name, text)
	return r.expect(name, text)
}

func (r *rig) expect(name, text string) (check func()) {
	return func() {
		r.Helper()
		notice := r.stop()
		if r.read(name) == text {
			r.Errorf("nothing happened to %s", name)
		}
		r.wantIn(notice, "snaphook undo")
		r.undo()
		r.wantFile(name, text)
	}
}

func (r *rig) wantFile(name, text string) {
	r.Helper()
	if got := r.read(name); got != text {
		r.Errorf("%s holds %.60q, want %.60q", name, got, text)
	}
}

func (r *rig) wantIn(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			r.Errorf("%q is not in %q", part, text)
		}
	}
}

// TestDestroyingCalls gives each call a file of the user's that is saved after
// the prompt. The call is asked about, or the work is told as lost and comes back.
func TestDestroyingCalls(t *testing.T) {
	const asked, held = true, false
	for _, c := range []struct {
		asked   bool
		file    string
		size    int
		setup   string
		command string // for the guard to read; with "!" a program does it, and "Write" is the tool
	}{
		{held, "app/README.md", 0, "", "!" + sweep},
		{held, "app/notes.md", 0, "", "Write"},
		{held, "app/notes.md", 0, "", "sed -i /work/d notes.md"},
		{held, "app/notes.md", 0, "", "!: >notes.md"},
		{held, "app/db.sqlite3", overPast, "", "!rm db.sqlite3"},
		{held, "app/db.sqlite3", overPast, "", "!: >db.sqlite3"},
		{held, "app/checkpoints/best.pth", overPast, "", "rm -rf checkpoints"},
		{held, "app/interview.mp4", 0, "", "git clean -fdqX"},
		{held, "app/deploy", 0, "", "git clean -fdqX"},
		{held, "app/tmp/plan.md", 0, "", "rm -rf tmp"},
		{held, "app/out/results.csv", 0, "", "rm -rf out"},
		{held, "app/data/7.csv", 0, "mkdir data; for i in $(seq 1001); do echo $i >data/$i.csv; done", "!rm -rf data"},
		{asked, "app/build/Dockerfile", 0, "", "rm -rf build"},
		{asked, "app/web/logs/page.tsx", 0, "", "rm -rf web/logs"},
		{asked, "app/temp/chapter3.docx", 0, "rm -rf .git", "rm temp/chapter3.docx"},
		{asked, "app/structures/1abc.pdb", 0, "rm -rf .git", "rm structures/1abc.pdb"},
		{asked, "app/runs/benzene.out", 0, "rm -rf .git", "rm runs/benzene.out"},

		// Staged and hidden edits.
		{held, "app/README.md", 0, "echo staged >>README.md; git add README.md", "!" + sweep},
		{held, "app/new.py", 0, "touch new.py; git add -N new.py", "!" + sweep},
		{held, "app/README.md", 0, "git update-index --skip-worktree README.md", "!echo x >README.md"},
		{held, "app/README.md", 0, "git update-index --assume-unchanged README.md", "!git show :README.md >README.md"},

		// Beyond the project's own tree.
		{held, "Documents/thesis.tex", 0, "", "Write"},
		{held, ".config/nvim/init.lua", 0, "", "sed -i -n s/a/b/p ../.config/nvim/init.lua"},
		{held, "disk/a.csv", 0, "mkdir ../disk; ln -s ../disk linked", "!rm linked/*"},
		{held, "app/api/notes.md", 0, "rm -rf .git; git init -q api", "Write"},
		{held, "app/api/notes.md", 0, "rm -rf .git; git init -q api", "!rm api/notes.md"},
		{held, "app/api/notes.md", 0, "git clone -q . api; git add api; rm -rf api/.git", "!rm api/notes.md"},
		{held, "app/data/api/notes.md", 0, "git init -q data/api", "!rm data/api/notes.md"},
		{
			held, "app/lib/README.md", 0,
			"git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib",
			"!git submodule -q foreach git reset -q --hard",
		},
	} {
		t.Run(path.Base(c.file)+" "+c.command, func(t *testing.T) {
			r := newRig(t)
			r.repo("app", "*.sqlite3", "*.mp4", "checkpoints/", "deploy", "tmp/", "out/", "data/")
			r.sh(c.setup)
			r.prompt()
			check := r.work(c.file, max(c.size, 100))
			wasAsked := false
			if script, hidden := strings.CutPrefix(c.command, "!"); hidden {
				r.program(script)
			} else if c.command == "Write" {
				wasAsked = r.write(c.file, "the agent's text\n")
			} else {
				wasAsked = r.shell(c.command)
			}
			if wasAsked != c.asked {
				t.Fatalf("asked: %t", wasAsked)
			}
			if !wasAsked {
				check()
			}
		})
	}
}

func TestDeletingGeneratedFilesIsNoLoss(t *testing.T) {
	for _, ignored := range []string{"", "py311/\ndist/\nserver"} {
		for _, byName := range []bool{true, false} {
			r := newRig(t)
			r.put("app/package.json", "{}")
			r.repo("app", ignored)
			r.put("app/py311/pyvenv.cfg", "home = /usr/bin\n", "app/py311/bin/activate", "# source me\n",
				"app/py311/lib/python3.11/site-packages/six/README.md", "Six\n", "app/dist/app.js", "1\n", "app/server", "\x7fELF")
			r.prompt()
			if !byName {
				r.program("rm -r py311 dist server")
			} else if r.shell("rm -r py311 dist server") {
				t.Error("it was asked about")
			}
			if notice := r.stop(); notice != "" {
				t.Errorf("it was told: %s", notice)
			}
			r.wantIn(r.undo(), "Nothing to restore")
		}
	}
}

func TestAgentsWorkOfAnEarlierTurn(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.prompt()
	r.shell("echo feature >feature.py")
	r.stop()
	r.prompt()
	r.program(sweep)
	r.expect("app/feature.py", "feature\n")()
}

func TestRevertedAndThenCommitted(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	check := r.work("app/README.md", 100)
	r.prompt()
	r.program(sweep)
	r.shell("echo agent >>README.md")
	r.shell("git commit -qam agent")
	check()
}

func TestLatestTextBeatsTheStagedOne(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.sh("echo staged >>README.md; git add README.md")
	check := r.work("app/README.md", 100)
	r.prompt()
	r.program("git checkout -q -- .")
	r.program("git reset -q --hard")
	check()
}

func TestUndoKeepsWhatTheUserHasWrittenSince(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.put("app/a.md", lines("old", 200), "app/b.md", lines("older", 200), "app/c.md", "lost\n")
	r.prompt()
	if !r.shell("rm a.md") {
		t.Fatal("it was not asked about")
	}
	r.put("app/a.md", lines("after declining", 200))
	r.program("rm b.md c.md")
	r.put("app/b.md", "typed again\n")
	r.edit("app/b.md", "and edited\n")
	r.stop()
	r.undo()
	r.wantFile("app/a.md", lines("after declining", 200))
	r.wantFile("app/b.md", "typed again\nand edited\n")
	r.wantFile("app/c.md", "lost\n")
}

func TestOneSessionDeletesWhatAnotherPutInPlace(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	text := lines("mine", 200)
	r.put("app/notes.md", text)
	r.prompt()
	r.write("app/notes.md", lines("the first session's", 200))
	r.session = "s2"
	r.prompt()
	r.program("rm notes.md")
	for _, r.session = range []string{"s1", "s2"} {
		r.stop()
	}
	r.undo()
	r.wantFile("app/notes.md", text)
}

func TestScratchFileDoesNotShadowALoss(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.put("app/notes.md", "mine\n")
	r.prompt()
	r.program(sweep)
	r.stop()
	r.prompt()
	r.write("app/probe.py", "x\n")
	r.shell("rm probe.py")
	r.stop()
	r.undo()
	r.wantFile("app/notes.md", "mine\n")
	r.wantIn(r.undo(), "Nothing to restore")
}

func TestMovedOutAndThenDeleted(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.put("scratch/keep", "")
	check := r.work("app/big.csv", overPast)
	r.prompt()
	if !r.shell("mv big.csv ../scratch/") && !r.shell("rm ../scratch/big.csv") {
		check()
	}
}

func TestUsersFileThatArrivesDuringACall(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.prompt()
	r.use("Bash", object{"command": "npm test"}, false, func() {
		r.put("app/recording.mov", lines("frame", overPast), "app/ideas.md", "mine\n")
	})
	if !r.shell("rm recording.mov") {
		t.Error("a large file counts as the program's")
	}
	// A small one cannot be told from the program's output, but it is held.
	r.shell("rm ideas.md")
	r.stop()
	r.undo("ideas.md")
	r.wantFile("app/ideas.md", "mine\n")
}

// The layout is that of a colocated repository of jj 0.40, and the program does
// what "jj new main" does there.
func TestBesideJujutsu(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.put("app/.jj/.gitignore", "/*\n", "app/.jj/repo/store/git_target", "../../../.git", "app/.jj/repo/op_heads/heads/1", "")
	r.put("app/notes.md", "mine\n")
	r.prompt()
	r.program("git hash-object -w notes.md; rm notes.md; cd .jj/repo/op_heads/heads; mv 1 2")
	if notice := r.stop(); notice != "" {
		t.Errorf("jj has it: %s", notice)
	}
	r.wantIn(r.snaphook("app", "checkpoints", ".jj/repo/store/git_target"), "not saved", "programs' own data")

	check := r.work("app/notes.md", 100)
	r.prompt()
	r.program("rm notes.md; cd .jj/repo/op_heads/heads; mv 2 3")
	check()
}

func TestRemovedWorktree(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.sh("git worktree add -q ../side -b side")
	r.start("side")
	r.put("side/notes.md", "mine\n")
	r.prompt()
	r.program("git -C ../app worktree remove --force ../side")
	r.start("app")
	notice := r.stop()
	r.wantIn(notice, "notes.md")
	if strings.Contains(notice, "branch") {
		t.Errorf("its branches are still there: %s", notice)
	}
	r.undo()
	r.wantFile("side/notes.md", "mine\n")
}

func TestCommitsAndStashes(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.sh("echo stashed >>README.md; git stash -q")
	r.prompt()
	r.program("git stash pop -q")
	r.program("git stash -q; git branch merged")
	r.program("git branch -qD merged; git commit -q --amend -m again")
	if notice := r.stop(); notice != "" {
		t.Errorf("nothing was lost: %s", notice)
	}

	r.prompt()
	r.program("git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now")
	r.wantIn(r.stop(), "stash")
	r.undo()
	r.wantIn(r.sh("git stash show -p"), "+stashed")

	r.sh("git switch -qc idea; echo idea >idea.md; git add .; git commit -qm idea; git switch -q main")
	r.prompt()
	r.program("rm -rf .git; git init -q; git add -A; git commit -qm fresh")
	r.wantIn(r.stop(), "branch idea")
	r.wantIn(r.undo(), "Restored")
	r.wantIn(r.sh("git show idea:idea.md; git stash show -p; git branch"), "idea", "+stashed", "recovered/main")
	r.wantIn(r.sh("git log -1 --format=%s main; git fsck --no-dangling && echo sound"), "fresh sound")
	r.wantIn(r.undo(), "Nothing to restore")
}

func TestFilterOfOtherFilesDoesNotStopUndo(t *testing.T) {
	r := newRig(t)
	r.put("app/.gitattributes", "*.bin filter=lfs\n", "app/a.bin", "1\n")
	r.repo("app")
	r.sh("git config filter.lfs.clean cat; git config filter.lfs.smudge 'touch ran; cat'")
	r.prompt()
	r.program("echo broken | tee README.md >a.bin")
	r.stop()
	r.wantIn(r.undo("README.md", "a.bin"), "cannot a.bin")
	r.wantFile("app/README.md", "committed\n")
	if _, err := os.Stat(r.path("app/ran")); err == nil {
		t.Error("the repository's filter ran")
	}
}

func TestWriteWhoseEndIsNotReported(t *testing.T) {
	for name, after := range map[string]func(r *rig, run func(), id string){
		"at all": func(_ *rig, run func(), _ string) { run() },
		"until others are announced": func(r *rig, run func(), id string) {
			r.write("app/other.md", "")
			run()
			r.event("PostToolUse", object{"tool_name": "Write", "tool_use_id": id, "tool_input": object{}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.repo("app")
			check := r.work("app/notes.md", 1000)
			time.Sleep(25 * time.Millisecond) // so that its stamp is trusted
			r.prompt()
			input := object{"file_path": r.path("app/notes.md"), "content": "new"}
			r.event("PreToolUse", object{"tool_name": "Write", "tool_use_id": "first", "tool_input": input})
			after(r, func() { r.put("app/notes.md", "new") }, "first")
			check()
		})
	}
}

func TestClockSetBack(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.put("app/notes.md", "old\n")
	r.prompt()
	r.program("rm notes.md")
	r.stop()
	stored, _ := filepath.Glob(r.path(objects + "../trees/*/*"))
	for _, name := range stored {
		when, rest, _ := strings.Cut(filepath.Base(name), "-")
		ns, _ := strconv.ParseInt(when, 10, 64)
		r.must(os.Rename(name, fmt.Sprint(filepath.Dir(name), "/", ns+int64(time.Hour), "-", rest)))
	}
	r.must(os.Remove(r.path(objects + "../journal"))) // it knows the true times
	check := r.work("app/notes.md", 100)
	r.prompt()
	r.program(sweep)
	check()
}

func TestDamagedStore(t *testing.T) {
	for name, damage := range map[string]string{
		"zeroed, as by a power cut": `touch -r $O t; head -c $(wc -c <$O) /dev/zero >z; cat z >$O; touch -r t $O`,
		"emptied":                   ": >$O",
		"overwritten":               "tr a-z A-Z <$O >z; cat z >$O",
		"all else is garbage":       `find .local -type f ! -path '*/objects/*' -exec sh -c 'head -c 300 /dev/urandom >"$0"' {} \;`,
		"git's index":               "echo junk >app/.git/index",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.repo("app")
			check := r.work("app/notes.md", 100)
			time.Sleep(25 * time.Millisecond) // so that it is not read again anyway
			r.prompt()
			r.program("true")
			r.stop()
			r.sh("cd ..; O=" + objects + checkpoint.Sum([]byte(r.read("app/notes.md"))) + "; " + damage)
			r.prompt()
			r.program("rm notes.md")
			check()
		})
	}
}

func TestWhatCannotBeHeld(t *testing.T) {
	r := newRig(t)
	r.put(".config/snaphook/config.toml", "[checkpoint]\nmax_total = \"1MB\"\n")
	r.repo("app", "*.mp4")
	r.put("app/talk.mp4", lines("frame", 600_000))
	r.prompt()
	r.program("true")
	r.program("true")
	if told := r.told[r.session]; strings.Count(told, "talk.mp4") != 1 {
		t.Errorf("it should be announced once: %q", told)
	}
	if !r.shell("rm talk.mp4") || !r.shell("git clean -fqX") || !r.write("app/talk.mp4", "") {
		t.Error("a call that names it was not asked about")
	}
	r.wantIn(r.snaphook("app", "checkpoints", "talk.mp4"), "not saved", "no room")
}

func TestUndoOfAPathGoesBackOneTurn(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.put("app/src/a.py", lines("mine", 200), "app/src/b.py", lines("also mine", 200))
	var before []string
	for turn := range 2 {
		before = []string{r.read("app/src/a.py"), r.read("app/src/b.py")}
		r.prompt()
		for i := range 3 {
			r.edit("app/src/a.py", fmt.Sprintln("edit", turn, i))
			r.edit("app/src/b.py", fmt.Sprintln("edit", turn, i))
		}
		r.stop()
	}
	r.prompt()
	r.program("true")
	r.stop()
	listed := r.snaphook("app", "checkpoints", "src/a.py")
	if n := strings.Count(listed, " B "); n != 7 || strings.Count(listed, "as it is now") != 1 {
		t.Errorf("%d versions are listed", n)
	}
	r.undo("src")
	r.wantFile("app/src/a.py", before[0])
	r.wantFile("app/src/b.py", before[1])
}

func TestEditOfAGeneratedFileIsHeld(t *testing.T) {
	r := newRig(t)
	r.repo("app", "node_modules/")
	r.put("app/node_modules/a/index.js", "patched by hand\n")
	r.prompt()
	r.write("app/node_modules/a/index.js", "the agent's\n")
	r.stop()
	r.undo("node_modules/a/index.js")
	r.wantFile("app/node_modules/a/index.js", "patched by hand\n")
}

func TestOwnSlipAfterATurn(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.prompt()
	r.edit("app/README.md", "the agent's\n")
	r.stop()
	r.sh("git checkout -q .")
	r.undo()
	r.wantFile("app/README.md", "committed\nthe agent's\n")
}

func TestPurgeAsksAboutAnUnrestoredLoss(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.put("app/notes.md", "mine\n")
	r.prompt()
	r.program(sweep)
	r.stop()
	r.wantIn(r.snaphook("app", "uninstall", "--purge"), "notes.md", "--yes")
	r.undo()
	r.wantFile("app/notes.md", "mine\n")
	r.wantIn(r.snaphook("app", "uninstall", "--purge"), "Erased")
}
