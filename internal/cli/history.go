package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/turn"
)

// history is the checkpoints of the folder in which a command runs.
type history struct {
	*checkpoint.History
	dir    string
	store  *checkpoint.Store
	config *config.Config

	redactors redactors
}

func openHistory(ctx context.Context) (*history, error) {
	dir, err := os.Getwd()
	if err != nil { // it has been deleted, perhaps by the very call that is to be undone
		dir = os.Getenv("PWD")
	}
	if !filepath.IsAbs(dir) {
		return nil, errors.New(`this folder has been deleted; cd to another, and run "snaphook checkpoints --all"`)
	}
	h := &history{dir: fspath.Physical(dir), config: config.Peek(dir), redactors: redactors{}}
	h.store, err = checkpoint.Open(checkpoint.Limits(h.config.Checkpoint))
	if err != nil {
		return nil, err
	}
	h.History, err = h.store.History(ctx, dir)
	return h, err
}

// byID returns a checkpoint, or nil if there is none of that name, and moves the
// history to where it would be restored.
func (h *history) byID(ctx context.Context, id string) (*checkpoint.Checkpoint, error) {
	if !checkpoint.IsID(id) {
		return nil, nil
	}
	c, place, err := h.ByID(ctx, id)
	if err != nil {
		return nil, fmt.Errorf(`%w; choose another from "snaphook checkpoints"`, err)
	}
	h.History = place
	return c, nil
}

// paths returns arguments as this root's checkpoints spell them.
func (h *history) paths(args []string) ([]string, error) {
	base := h.dir
	if !fspath.Holds(h.Root, h.dir) {
		base = h.Root
	}
	var paths []string
	for _, arg := range args {
		abs := absoluteIn(base, arg)
		rel, ok := fspath.Rel(h.Root, abs)
		if !ok {
			rel, ok = fspath.Rel(h.Root, fspath.Place(abs))
		}
		if !ok {
			return nil, fmt.Errorf("%s lies outside %s, which the checkpoint is of", arg, h.Root)
		}
		paths = append(paths, rel)
	}
	return paths, nil
}

// locate returns the history that a file or folder belongs to, wherever that
// is, and its path there.
func (h *history) locate(ctx context.Context, arg string) (*checkpoint.History, string, error) {
	abs := fspath.Place(absoluteIn(h.dir, arg))
	dir := abs
	if _, isFile := checkpoint.Describe(abs); isFile {
		dir = filepath.Dir(abs)
	}
	own, err := h.store.History(ctx, dir)
	if err != nil {
		return nil, "", err
	}
	if own.Root == h.Root {
		own = h.History
	}
	rel, _ := fspath.Rel(own.Root, abs)
	return own, rel, nil
}

func absoluteIn(dir, arg string) string {
	if filepath.IsAbs(arg) {
		return filepath.Clean(arg)
	}
	return filepath.Join(dir, arg)
}

// unsettled returns what the turns that have not stopped have lost under a root.
func (h *history) unsettled(ctx context.Context, root string) []*checkpoint.Checkpoint {
	return turn.Pending(ctx, h.store, root)
}

func noSuchCheckpoint(id string) error {
	return fmt.Errorf(`there is no checkpoint %s; list them with "snaphook checkpoints"`, id)
}

func (h *history) noCheckpoints() string {
	return "There are no checkpoints of " + term.Escape(h.Root) +
		`. They are taken while an agent works there; "snaphook checkpoints --all" lists those of other folders.`
}

// redacted masks a checkpoint's label again, as more secrets may be known now.
func (h *history) redacted(c *checkpoint.Checkpoint) *checkpoint.Checkpoint {
	masked := *c
	masked.Label = h.redactors.in(c.Root).Redact(c.Label)
	return &masked
}
