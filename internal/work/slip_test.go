//go:build unix

package work_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

func TestTheUsersOwnSweepIsUndoneHoweverTheTurnEnded(t *testing.T) {
	endings := map[string]func(*rig){
		"stop":           func(r *rig) { r.stop() },
		"end of session": func(r *rig) { r.event("SessionEnd", object{"reason": "other"}) },
		"next prompt":    func(r *rig) { r.prompt(); r.stop() },
		"killed":         func(*rig) {},
		"killed, later":  func(r *rig) { r.program("true") },
		"killed in a call": func(r *rig) {
			r.event("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "acme"}})
		},
	}
	for name, end := range endings {
		for _, program := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", program ", program), func(t *testing.T) {
				r := newRig(t)
				r.put("app/a.txt", "a\n")
				r.repo("app")
				r.sh("echo more >>a.txt; git commit -qam 'in the same second'")
				r.put("app/README.md", lines("edited", 200), "app/notes.md", lines("notes", 200))
				r.prompt()
				if program {
					r.program("true")
				}
				r.write("app/probe.py", "scratch\n")
				r.edit("app/a.txt", "a line of the agent's\n")
				r.write("app/new.py", lines("agent", 200))
				r.use("Bash", object{"command": "echo text >more.py"}, false, func() { r.put("app/more.py", "text\n") })
				r.shell("rm probe.py")
				end(r)

				want := map[string]string{}
				for _, file := range []string{"a.txt", "new.py", "more.py", "probe.py"} {
					want[file] = r.read("app/" + file)
				}
				if program || name != "killed" { // else nothing has asked git for them
					want["README.md"] = r.read("app/README.md")
					want["notes.md"] = r.read("app/notes.md")
				}
				r.sh(sweep)
				r.undo()
				for file, text := range want {
					r.wantFile("app/"+file, text)
				}
			})
		}
	}
}

func TestWhatWasCommittedAfterATurnWithNoStopIsNotRestored(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.prompt()
	r.write("app/new.py", lines("agent", 200))
	r.sh("git switch -qc f; git add -A; git commit -qm new; git switch -q -")
	r.wantIn(r.undo(), "Nothing to restore")
}

func TestAnUndoIsNotTakenBackByAnother(t *testing.T) {
	for _, first := range [][]string{nil, {"notes.md"}, {"."}} {
		r := newRig(t)
		r.repo("app")
		notes := lines("notes", 900)
		r.put("app/notes.md", notes)
		r.prompt()
		r.write("app/notes.md", "gone\n")
		r.program("echo more >>README.md")
		r.stop()
		r.undo(first...)
		for _, args := range [][]string{{"notes.md"}, {"README.md"}, {"README.md"}, {"."}, nil} {
			r.undo(args...)
			r.wantFile("app/notes.md", notes)
		}
		r.wantFile("app/README.md", "committed\n")

		r.put("app/notes.md", "a slip of the user's\n")
		r.undo("notes.md")
		r.wantFile("app/notes.md", notes)
	}
}

func TestUndoFollowsALinkThatWasWrittenThrough(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.must(os.Symlink("README.md", r.path("app/link.md")))
	r.prompt()
	r.edit("app/link.md", "more\n")
	r.stop()
	r.undo("link.md")
	r.wantFile("app/README.md", "committed\n")
}

func TestManyCallsThatAreOpenAtOnce(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.prompt()
	const calls = 70
	name := func(i int) string { return fmt.Sprint("app/", i, ".md") }
	call := func(i int) object {
		return object{"tool_name": "Write", "tool_use_id": name(i), "tool_input": object{"file_path": r.path(name(i)), "content": "x"}}
	}
	for i := range calls {
		r.put(name(i), lines(name(i), 100))
		r.event("PreToolUse", call(i))
	}
	for i := range calls {
		r.put(name(i), "x")
		r.event("PostToolUse", call(i))
	}
	r.stop()
	r.undo()
	for i := range calls {
		r.wantFile(name(i), lines(name(i), 100))
	}
}

func TestAnAccountThatCannotBeWrittenIsTold(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.must(os.MkdirAll(r.path(".local/state/snaphook/sessions/s1/turn"), 0o700))
	r.put("app/notes.md", "mine\n")
	r.write("app/notes.md", "x")
	r.stop()
	r.wantIn(r.told[r.session], "a list of lost work may be incomplete")
	r.undo("notes.md")
	r.wantFile("app/notes.md", "mine\n")
}

func TestALossThatTheStoreCannotRecordIsStillUndone(t *testing.T) {
	r := newRig(t)
	r.repo("app")
	r.put("app/notes.md", "mine\n")
	r.prompt()
	r.write("app/notes.md", "x")
	lock := r.path(objects + "../lock")
	r.must(os.RemoveAll(lock))
	r.must(os.MkdirAll(lock, 0o700))
	r.wantIn(r.stop(), "unsaved work was lost")
	r.must(os.Remove(lock))
	r.undo()
	r.wantFile("app/notes.md", "mine\n")
}

func TestAHiddenFolderIsJudgedByWhatItHolds(t *testing.T) {
	for _, c := range []struct {
		dir   string
		files []string
		held  bool
	}{
		{".notes", []string{"ideas.md", "old/plan.txt", "photo.png"}, true},
		{".local/scripts", []string{"backup.sh"}, true},
		{".aws", []string{"notes.md", "credentials"}, false},
		{".secrets", []string{"bank.txt"}, false},
		{".cache", []string{"page.md"}, false},
		{".tool", []string{"state.json", "index.bin", "history", "notes.md"}, false},
	} {
		r := newRig(t)
		r.repo("app")
		first := c.dir + "/" + c.files[0]
		for _, file := range c.files {
			r.put(c.dir+"/"+file, file)
		}
		r.prompt()
		r.use("Bash", object{"command": "python3 tidy.py ~/" + c.dir}, false, func() { r.must(os.Remove(r.path(first))) })
		if c.held {
			r.expect(first, c.files[0])()
		} else if _, err := os.Stat(r.path(objects + checkpoint.Sum([]byte(c.files[0])))); err == nil {
			t.Errorf("%s is in the store", first)
		}
	}
}
