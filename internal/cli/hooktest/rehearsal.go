package hooktest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// Rehearsal runs the command hooks of one made-up event. It gives snaphook's own
// handler a scratch state folder, so that the event takes no checkpoint, spends
// no "snaphook allow" and leaves nothing in the log.
type Rehearsal struct {
	stateHome func() (string, error) // which it makes when first asked
	temporary []string
}

// Rehearse returns a rehearsal, which must be closed, and the event with a transcript if it had none.
func Rehearse(event *hook.Event) (*Rehearsal, *hook.Event, error) {
	r := new(Rehearsal)
	r.stateHome = sync.OnceValues(r.copyState)
	if event.Transcript != "" {
		return r, event, nil
	}
	f, err := os.CreateTemp("", "snaphook*.jsonl")
	if err != nil {
		return nil, nil, noTemporary(err)
	}
	r.temporary = append(r.temporary, f.Name())
	_, err = f.Write(transcriptOf(event))
	if err := errors.Join(err, f.Close()); err != nil {
		r.Close()
		return nil, nil, err
	}
	return r, withTranscript(event, f.Name()), nil
}

func scratchFolder() (string, error) {
	dir, err := os.MkdirTemp("", "snaphook")
	if err != nil {
		return "", noTemporary(err)
	}
	return fspath.Physical(dir), nil
}

func noTemporary(err error) error {
	return fmt.Errorf("%w; set TMPDIR to a folder that you can write to", err)
}

// Run implements [engine.Runner].
func (r *Rehearsal) Run(ctx context.Context, c *engine.Call) (engine.Output, error) {
	if _, ours := install.Program(c.Handler.Command, c.Handler.Args != nil); !ours {
		return engine.CommandRunner{}.Run(ctx, c)
	}
	home, err := r.stateHome()
	if err != nil {
		return engine.Output{}, fmt.Errorf("%w: copying snaphook's state: %w", engine.ErrNotRun, err)
	}
	c.Env = append(slices.Clip(c.Env), "XDG_STATE_HOME="+home)
	out, err := engine.CommandRunner{}.Run(ctx, c)
	out.Note = "snaphook keeps no log entry, id or checkpoint of a made-up event"
	return out, err
}

// copyState returns a scratch folder with what decides which configuration
// applies: the approvals, and the last good copy of each file.
func (r *Rehearsal) copyState() (string, error) {
	dir, err := scratchFolder()
	if err != nil {
		return "", err
	}
	r.temporary = append(r.temporary, dir)
	for _, name := range []string{"trust", "config"} {
		from, noHome := state.Path(name)
		if noHome != nil {
			break
		}
		err := os.CopyFS(filepath.Join(dir, "snaphook", name), os.DirFS(from))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return dir, nil
}

// Close removes the transcript and the scratch folder.
func (r *Rehearsal) Close() {
	for _, path := range r.temporary {
		_ = os.RemoveAll(path) // only temporary files are left over
	}
}
