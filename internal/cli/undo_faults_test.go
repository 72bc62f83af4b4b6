//go:build unix

package cli_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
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
	if out, err := r.handler("s", "", `"hook_event_name":"UserPromptSubmit","prompt":"go"`).Output(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return r
}

func (r faultRig) handler(session, setup, fields string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", setup+" exec snaphook-handler")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":%q,"cwd":%q,%s}`, session, r.dir, fields))
	return cmd
}

// destructive is a call that the guard must ask about, and that takes a checkpoint.
func (r faultRig) destructive(session, setup string) *exec.Cmd {
	return r.handler(session, setup, `"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git clean -fd"}`)
}

func (r faultRig) wantGuarded(cmd *exec.Cmd) string {
	out, err := cmd.Output()
	if err != nil || !strings.Contains(string(out), `"permissionDecision":"ask"`) {
		r.Errorf("the guard is off: %v: %s", err, out)
	}
	return string(out)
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

func TestCheckpointSurvivesKills(t *testing.T) {
	r := newFaultRig(t)
	r.churn(0)
	start := time.Now()
	r.wantGuarded(r.destructive("s", ""))
	whole := time.Since(start)

	const kills = 25
	for i := range kills {
		r.churn(i + 1)
		ledger, _ := state.Path("checkpoints", "v1", "ledger")
		_ = os.Remove(ledger) // so that it prunes too
		cmd := r.destructive(fmt.Sprint("killed", i), "")
		cmd.Stdout = io.Discard
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(whole * time.Duration(i) / kills)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	r.wantGuarded(r.destructive("s", ""))
	r.wantFirstRestored()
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

func TestCheckpointsAtOnceWhilePruning(t *testing.T) {
	r := newFaultRig(t)
	gittest.Write(t, os.Getenv("HOME"), ".config/snaphook/config.toml", "[checkpoint]\nmax_total = \"1MB\"\n")
	for round := range 5 {
		r.churn(round)
		var handlers sync.WaitGroup
		for i := range 20 {
			handlers.Go(func() {
				if out := r.wantGuarded(r.destructive(fmt.Sprint(round, "-", i), "")); strings.Contains(out, "checkpoint") {
					t.Errorf("a checkpoint failed: %s", out)
				}
			})
		}
		handlers.Wait()
		if len(r.wantWhole()) == 0 {
			t.Fatal("no checkpoint is left")
		}
	}
}
