//go:build unix

package cli_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// faultRig is a project with one checkpoint, which no fault may damage.
type faultRig struct {
	*testing.T
	dir string
}

func newFaultRig(t *testing.T) faultRig {
	r := faultRig{t, gittest.New(t, "README.md", "")}
	gittest.Write(t, r.dir, "precious", "the first version")
	r.wantGuarded(r.destructive("s", ""))
	return r
}

func (r faultRig) handler(session, setup, fields string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", setup+" exec snaphook-handler")
	// The event waits in the pipe, since on a busy machine this process might write it too late.
	read, write, err := os.Pipe()
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _ = read.Close() })
	_, _ = fmt.Fprintf(write, `{"session_id":%q,"cwd":%q,%s}`, session, r.dir, fields)
	_ = write.Close()
	cmd.Stdin = read
	return cmd
}

// destructive is a call that the guard must ask about, and that takes a checkpoint.
func (r faultRig) destructive(session, setup string) *exec.Cmd {
	return r.handler(session, setup, `"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git clean -fd"}`)
}

func (r faultRig) wantGuarded(cmd *exec.Cmd) {
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), `"permissionDecision":"ask"`) {
		r.Errorf("the guard is off: %v: %s", err, out)
	}
}

func (r faultRig) churn(round int) {
	for i := range 10 {
		gittest.Write(r, r.dir, fmt.Sprint("churn/", i), strings.Repeat(fmt.Sprintln(round+1000, i), 3000))
	}
}

// wantWhole checks that every checkpoint can be restored, and returns them.
func (r faultRig) wantWhole() (all []*checkpoint.Checkpoint) {
	store, err := checkpoint.Open(checkpoint.Limits{})
	if err != nil {
		r.Fatal(err)
	}
	refs, _ := store.All()
	empty, _ := store.History(r.Context(), r.TempDir())
	for _, ref := range refs {
		c, err := store.Load(ref)
		if err != nil {
			r.Fatal(err)
		}
		for _, step := range empty.Plan(r.Context(), c, nil, false).Steps {
			if step.Problem != nil {
				r.Fatalf("checkpoint %s, %s: %v", c.ID(), step.Path, step.Problem)
			}
		}
		all = append(all, c)
	}
	return all
}

func (r faultRig) wantFirstRestored() {
	gittest.Write(r, r.dir, "precious", "ruined")
	undo := exec.Command("snaphook", "undo", "--yes", r.wantWhole()[0].ID())
	undo.Dir = r.dir
	out, err := undo.CombinedOutput()
	if got, _ := os.ReadFile(filepath.Join(r.dir, "precious")); err != nil || string(got) != "the first version" {
		r.Errorf("restored %q: %v: %s", got, err, out)
	}
}

// makePruningDue has the store forget when it was pruned, and no checkpoint.
func (r faultRig) makePruningDue() {
	store, _ := checkpoint.Open(checkpoint.Limits{})
	journal, _ := state.Path("checkpoints", "v1", "journal")
	_, err := store.Save(r.Context(), checkpoint.Request{Root: r.dir, Kind: checkpoint.Stop, Only: true})
	if err = errors.Join(err, os.Remove(journal)); err != nil {
		r.Fatal(err)
	}
}

// awaitPruning waits for the process that a handler has started to prune.
func (r faultRig) awaitPruning() {
	journal, _ := state.Path("checkpoints", "v1", "journal")
	neverPruned := regexp.MustCompile(` 0 0 \S+ \S+\n$`)
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if text, _ := os.ReadFile(journal); !neverPruned.Match(text) {
			break
		}
	}
	lock, err := state.Lock(r.Context(), filepath.Join(filepath.Dir(journal), "pruning"))
	if err != nil {
		r.Fatal(err)
	}
	_ = lock.Close()
}

func TestCheckpointSurvivesKills(t *testing.T) {
	r := newFaultRig(t)
	r.churn(0)
	start := time.Now()
	r.wantGuarded(r.destructive("timed", ""))
	whole := time.Since(start)

	const kills = 25
	for i := range kills {
		r.churn(i + 1)
		r.makePruningDue()
		cmd := r.destructive(fmt.Sprint("killed", i), "")
		cmd.Stdout = io.Discard
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(whole * time.Duration(i) / kills)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	r.wantGuarded(r.destructive("last", ""))
	r.awaitPruning()
	r.wantFirstRestored()
}

// TestEditsSurviveKillsAndEachOther has handlers share the journal, fill it and
// unpack it, while every third is killed.
func TestEditsSurviveKillsAndEachOther(t *testing.T) {
	r := newFaultRig(t)
	const handlers = 100
	text := func(i int) string { return strings.Repeat(fmt.Sprintln("version", i), 5000) }
	var all sync.WaitGroup
	var answered [handlers]bool
	for i := range handlers {
		name := fmt.Sprint("edited/", i)
		gittest.Write(t, r.dir, name, text(i))
		cmd := r.handler(fmt.Sprint("s", i), "", fmt.Sprintf(`"hook_event_name":"PreToolUse","tool_name":"Edit",`+
			`"tool_input":{"file_path":%q,"old_string":"v","new_string":"w"}`, filepath.Join(r.dir, name)))
		all.Go(func() {
			if cmd.Start() == nil && i%3 == 0 {
				time.Sleep(time.Duration(i) * 100 * time.Microsecond)
				_ = cmd.Process.Kill()
			}
			answered[i] = cmd.Wait() == nil
		})
	}
	all.Wait()
	held := map[string]bool{}
	for _, c := range r.wantWhole() {
		held[c.Files[0].Hash] = true
	}
	for i := range handlers {
		if (answered[i] || i%3 != 0) && !held[checkpoint.Sum([]byte(text(i)))] {
			t.Errorf("file %d was not saved", i)
		}
	}
}

func TestCheckpointSurvivesFailedWrites(t *testing.T) {
	r := newFaultRig(t)
	for blocks := range 3 { // nothing can be written, or only the start of a file
		r.churn(blocks)
		r.wantGuarded(r.destructive(fmt.Sprint("full", blocks), fmt.Sprintf("ulimit -f %d;", blocks*8)))
	}
	all := r.wantWhole()
	if f, _ := all[len(all)-1].File("churn/0"); f.Gap != checkpoint.Unstored {
		t.Errorf("a file that did not fit is listed as %+v", f)
	}
	r.wantFirstRestored()
}

func TestUndoWhenTheStoreCannotTakeWhatItReplaces(t *testing.T) {
	r := newFaultRig(t)
	newer := strings.Repeat("too long to store\n", 1000)
	gittest.Write(t, r.dir, "precious", newer)
	undo := exec.Command("sh", "-c", "ulimit -f 8; exec snaphook undo --yes "+r.wantWhole()[0].ID())
	undo.Dir = r.dir
	out, err := undo.CombinedOutput()
	restored, _ := os.ReadFile(filepath.Join(r.dir, "precious"))
	aside, _ := filepath.Glob(filepath.Join(r.dir, "precious.before-undo-*"))
	if err != nil || string(restored) != "the first version" || len(aside) != 1 {
		t.Fatalf("restored %.20q, and set aside %q: %v: %s", restored, aside, err, out)
	}
	if kept, _ := os.ReadFile(aside[0]); string(kept) != newer {
		t.Errorf("what was set aside holds %.20q", kept)
	}
}

// TestHundredHandlersWhilePruning has them save the very contents that pruning is
// removing.
func TestHundredHandlersWhilePruning(t *testing.T) {
	r := newFaultRig(t)
	r.churn(0)
	r.wantGuarded(r.destructive("old", ""))
	r.makePruningDue()
	trees, _ := state.Path("checkpoints", "v1", "trees")
	old, _ := filepath.Glob(filepath.Join(trees, "*", "*-"+checkpoint.Key("old")+"-*"))
	for _, name := range old {
		if err := os.Remove(name); err != nil {
			t.Fatal(err)
		}
	}

	const handlers = 100
	var all sync.WaitGroup
	for i := range handlers {
		all.Go(func() { r.wantGuarded(r.destructive(fmt.Sprint("s", i), "")) })
	}
	all.Wait()
	r.awaitPruning()
	store, _ := checkpoint.Open(checkpoint.Limits{})
	held := 0
	for _, c := range r.wantWhole() {
		f, _ := c.File("churn/0")
		if f.Hash == "" {
			continue
		}
		held++
		if _, err := store.Read(f.Hash); err != nil {
			t.Fatalf("checkpoint %s has lost a content: %v", c.ID(), err)
		}
	}
	t.Logf("%d of %d handlers saved the files", held, handlers)
	if held == 0 {
		t.Error("none did")
	}
	r.wantFirstRestored()
}
