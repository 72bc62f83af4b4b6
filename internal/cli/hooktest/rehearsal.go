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
	dir     string
	prepare func() error
}

// Rehearse returns a rehearsal, which must be closed, and the event with a transcript if it had none.
func Rehearse(event *hook.Event) (*Rehearsal, *hook.Event, error) {
	dir, err := scratchFolder()
	if err != nil {
		return nil, nil, err
	}
	r := &Rehearsal{dir: dir}
	r.prepare = sync.OnceValue(r.copyState)
	event, err = withTranscript(event, dir)
	if err != nil {
		r.Close()
		return nil, nil, err
	}
	return r, event, nil
}

func scratchFolder() (string, error) {
	dir, err := os.MkdirTemp("", "snaphook")
	if err != nil {
		return "", fmt.Errorf("%w; set TMPDIR to a folder that you can write to", err)
	}
	return fspath.Physical(dir), nil
}

// Run implements [engine.Runner].
func (r *Rehearsal) Run(ctx context.Context, c *engine.Call) (engine.Output, error) {
	if _, ours := install.Program(c.Handler.Command, c.Handler.Args != nil); !ours {
		return engine.CommandRunner{}.Run(ctx, c)
	}
	if err := r.prepare(); err != nil {
		return engine.Output{}, fmt.Errorf("%w: copying snaphook's state: %w", engine.ErrNotRun, err)
	}
	c.Env = append(slices.Clip(c.Env), "XDG_STATE_HOME="+r.dir)
	out, err := engine.CommandRunner{}.Run(ctx, c)
	out.Note = "snaphook keeps no log entry, id or checkpoint of a made-up event"
	return out, err
}

// copyState copies what decides which configuration applies: the approvals, and
// the last good copy of each file.
func (r *Rehearsal) copyState() error {
	for _, name := range []string{"trust", "config"} {
		from, noHome := state.Path(name)
		if noHome != nil {
			return nil
		}
		err := os.CopyFS(filepath.Join(r.dir, "snaphook", name), os.DirFS(from))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Close removes the scratch folder.
func (r *Rehearsal) Close() { _ = os.RemoveAll(r.dir) } // only temporary files are left over
