//go:build unix

package checkpoint_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

func blob(tag any, size int) string { return fmt.Sprint(tag, strings.Repeat("x", size)) }

// another returns a second project, outside git, that shares the store.
func (p *project) another(t *testing.T) *project {
	return &project{p.t, fspath.Physical(t.TempDir()), p.limits}
}

func (p *project) mark(session string) {
	p.t.Helper()
	p.must(p.store().Mark(context.Background(), p.root, p.root, session, ""))
}

// call saves as before a program, and then prunes if that is due.
func (p *project) call(session string) *checkpoint.Checkpoint {
	p.t.Helper()
	store := p.store()
	c, err := store.Save(context.Background(), checkpoint.Request{Root: p.root, Kind: checkpoint.Call, Session: session})
	p.must(err)
	store.TidyLater()
	return c
}

// holds reports whether a checkpoint and its copy of a file are still stored.
func (p *project) holds(c *checkpoint.Checkpoint, rel string) bool {
	f, _ := c.File(rel)
	_, loadErr := p.store().Load(c.Ref)
	_, readErr := p.store().Read(f.Hash)
	return f.Hash != "" && loadErr == nil && readErr == nil
}

func TestChurningDatabaseEvictsNothingElse(t *testing.T) {
	p := newProject(t, ".gitignore", "*.db\n")
	p.limits.Total = 4 << 20
	other := p.another(t)
	other.write("thesis.tex", "theirs")
	theirs := other.call("o")
	other.mark("o")

	p.write("notes.md", "mine")
	p.mark("s")
	var calls []*checkpoint.Checkpoint
	for run := range 56 {
		p.write("test.db", blob(run, 200<<10))
		calls = append(calls, p.call("s"))
		if lost, _ := calls[run].File("test.db"); run == 7 {
			p.store().Pin(lost)
		}
		if size := p.stored(); size > p.limits.Total {
			t.Fatalf("after %d runs the store has %d bytes", run, size)
		}
	}
	equal(t, "the other project's work", other.holds(theirs, "thesis.tex"), true)
	equal(t, "the database before the turn", p.holds(calls[0], "test.db"), true)
	equal(t, "the version that was lost", p.holds(calls[7], "test.db"), true)
	equal(t, "the database now", p.holds(calls[55], "test.db"), true)
	for _, c := range calls {
		equal(t, "the turn's small file", p.holds(c, "notes.md"), true)
	}
}

func TestDatasetDoesNotCrowdOutSource(t *testing.T) {
	p := newProject(t, ".gitignore", ".env\n")
	p.limits.Total = 2 << 20
	for i := range 200 {
		p.write(fmt.Sprint("a-data/", i), blob(i, 10<<10))
	}
	p.write("a.bin", blob("a", 900<<10), "src/deep/er/main.py", blob("main", 28<<10), ".env", "A=1", "web/config.yml", "b: 2")
	c := p.save(checkpoint.Call, "a-data")
	for _, rel := range []string{"src/deep/er/main.py", ".env", "web/config.yml", "a-data/0"} {
		equal(t, rel, p.holds(c, rel), true)
	}
	f, _ := c.File("a.bin")
	equal(t, "the bulk", f.Gap, checkpoint.NoRoom)
}

func TestUnchangedLargeFileIsStoredOnce(t *testing.T) {
	p := newProject(t)
	p.write("model.pth", blob("weights", 2<<20))
	p.call("s")
	p.sh("touch model.pth")
	equal(t, "held", p.holds(p.call("s"), "model.pth"), true)
	equal(t, "megabytes stored", p.stored()>>20, 2)
}

func TestPruningTakesBulkBeforeHistory(t *testing.T) {
	p := newProject(t)
	p.limits.Total = 2 << 20
	p.write("lost.mp4", blob("lost", 300<<10))
	before := p.call("s")
	p.sh("rm lost.mp4")
	p.must(p.store().SaveLoss(t.Context(), &checkpoint.Checkpoint{Root: p.root, Session: "s", Files: before.Files}))

	var calls []*checkpoint.Checkpoint
	for turn := range 12 {
		p.mark("s")
		p.write("clip.mp4", blob(turn, 300<<10), "notes.md", fmt.Sprint("turn ", turn))
		calls = append(calls, p.call("s"))
	}
	equal(t, "the oldest notes", p.holds(calls[0], "notes.md"), true)
	equal(t, "the oldest bulk", p.holds(calls[0], "clip.mp4"), false)
	equal(t, "the running turn's bulk", p.holds(calls[11], "clip.mp4"), true)
	p.restore(nil)
	p.wantFile("lost.mp4", blob("lost", 300<<10))
	_, problems := p.restore(calls[0])
	equal(t, "problems", strings.Join(problems, ";"), "clip.mp4: "+checkpoint.ErrPruned.Error())
}

func TestBusyProjectLeavesOthersTheirHistory(t *testing.T) {
	p := newProject(t)
	p.limits.Total = 1 << 20
	other := p.another(t)
	other.write("thesis.tex", "theirs")
	theirs := other.call("o")
	other.mark("o")
	var first *checkpoint.Checkpoint
	for turn := range 80 {
		p.mark("s")
		p.write("main.py", blob(turn, 12<<10))
		if c := p.call("s"); turn == 0 {
			first = c
		}
	}
	equal(t, "its own oldest", p.holds(first, "main.py"), false)
	equal(t, "the other's", other.holds(theirs, "thesis.tex"), true)
	equal(t, "within the limit", p.stored() <= p.limits.Total, true)
}

func TestPruningKeepsWhatLongListsShare(t *testing.T) {
	p := newProject(t)
	for i := range 1000 {
		p.write(fmt.Sprint("d/", i), fmt.Sprint(i))
	}
	time.Sleep(25 * time.Millisecond) // so that their lines stay the same
	var calls []*checkpoint.Checkpoint
	for turn := range 3 {
		p.mark("s")
		p.write("d/0", fmt.Sprint("turn ", turn))
		calls = append(calls, p.call("s"))
	}
	p.must(p.store().Prune(t.Context()))
	p.sh("rm -r d")
	_, problems := p.restore(calls[0])
	equal(t, "problems", len(problems), 0)
	equal(t, "files", len(contents(t, p.root)), 1000)
	p.wantFile("d/0", "turn 0")
}

func TestPruningByAge(t *testing.T) {
	p := newProject(t)
	p.write("f", blob("f", 1000))
	p.limits.Age = time.Nanosecond
	p.call("s")
	if refs := p.history().Refs; len(refs) != 0 || p.stored() > 500 {
		t.Errorf("there remain %d checkpoints and %d bytes", len(refs), p.stored())
	}
}

// testdata/v1-session is all that the first release stored for two turns, an undo
// and a loss. Never regenerate it.
func TestStoreOfTheFirstRelease(t *testing.T) {
	p := newProject(t, "README.md", "hi\n")
	p.limits.Age = 100 * 365 * 24 * time.Hour
	p.sh("git remote add origin https://example.com/dev/app.git")
	p.must(os.CopyFS(storeDir(t), os.DirFS("testdata/v1-session")))
	p.must(p.store().Prune(t.Context()))

	h := p.history()
	var listed []string
	for _, ref := range h.Refs {
		c, err := h.Load(ref)
		p.must(err)
		listed = append(listed, fmt.Sprint(c.ID(), " ", c.Kind, " ", len(c.Files)))
		for _, f := range c.Files {
			equal(t, f.Path+" of "+c.ID(), p.holds(c, f.Path), true)
		}
	}
	equal(t, "checkpoints", strings.Join(listed, ", "), "16d20aa1 prompt 3, 0cadfa01 edit 1, ce423786 stop 4, "+
		"88f2348f undo 1, f3f8c1ce prompt 4, fe494062 call 4, 0622eced lost 2, 6682ec5b stop 2")

	p.restore(nil)
	p.wantFile("notes.md", "last notes\n")
	p.wantFile("feature.py", "print(1)")
	first, err := h.Load(h.Refs[0])
	p.must(err)
	_, err = h.Plan(t.Context(), first, nil, false).Restore(t.Context(), "")
	p.must(err)
	p.wantFile("notes.md", "first notes\n")
	p.wantFile("README.md", "hi\nstaged\nunsaved\n")
	p.wantFile(".env", "PORT=80\n")
}

func TestNeverWritesIntoGit(t *testing.T) {
	p := newProject(t)
	names := []string{".GIT/config", ".git/hooks/pre-commit", "lib/.git"}
	p.write("payload", "#!/bin/sh\n")
	c := p.save(checkpoint.Call)
	payload := c.Files[0]
	c.Files = nil
	for _, payload.Path = range names {
		c.Files = append(c.Files, payload)
	}
	plan := p.history().Plan(t.Context(), c, nil, false)
	equal(t, "anything to restore", plan.Restores(), false)
	for i := range plan.Steps {
		plan.Steps[i].Problem = nil // the check at the time of writing must hold by itself
	}
	_, err := plan.Restore(t.Context(), "")
	p.must(err)
	for _, name := range names {
		if content, _ := os.ReadFile(p.path(name)); string(content) == "#!/bin/sh\n" {
			t.Errorf("%s was written", name)
		}
	}
}
