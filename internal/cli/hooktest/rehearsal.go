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
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/state"
)

// Rehearsal runs the command hooks of one made-up event. It gives snaphook's own
// handler a scratch state folder, so that the event takes no checkpoint, spends
// no "snaphook allow" and leaves nothing in the log. It must be closed.
type Rehearsal struct {
	once sync.Once
	dir  string
	err  error
}

// Run implements [engine.Runner].
func (r *Rehearsal) Run(ctx context.Context, c *engine.Call) (engine.Output, error) {
	if _, ours := install.Program(c.Handler.Command, c.Handler.Args != nil); !ours {
		return engine.CommandRunner{}.Run(ctx, c)
	}
	if r.once.Do(func() { r.err = r.prepare() }); r.err != nil {
		return engine.Output{}, fmt.Errorf("%w: it needs a scratch folder (%w); set TMPDIR to one that you can write to", engine.ErrNotRun, r.err)
	}
	c.Env = append(slices.Clip(c.Env), "XDG_STATE_HOME="+r.dir)
	if event := *c.Event; event.Transcript == os.DevNull { // which cannot be backed up
		event.Transcript = ""
		c.Payload, _ = event.JSON() // it has been encoded once
	}
	out, err := engine.CommandRunner{}.Run(ctx, c)
	out.Note = "snaphook keeps no log entry, id or checkpoint of a made-up event"
	return out, err
}

// prepare copies what decides which configuration applies: the approvals, and
// the last good copy of each file.
func (r *Rehearsal) prepare() (err error) {
	if r.dir, err = os.MkdirTemp("", "snaphook"); err != nil {
		return err
	}
	for _, name := range []string{"trust", "config"} {
		if from, noHome := state.Path(name); noHome == nil {
			if err := os.CopyFS(filepath.Join(r.dir, "snaphook", name), os.DirFS(from)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// Close removes the scratch folder.
func (r *Rehearsal) Close() { _ = os.RemoveAll(r.dir) } // only temporary files are left over
