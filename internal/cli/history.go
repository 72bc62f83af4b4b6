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
)

// history is the checkpoints of the folder in which a command runs.
type history struct {
	*checkpoint.History
	dir    string
	store  *checkpoint.Store
	config *config.Config
}

func openHistory(ctx context.Context) (*history, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, errors.New(`this folder has been deleted; cd to a fresh clone, or elsewhere and run "snaphook checkpoints --all"`)
	}
	h := &history{dir: fspath.Physical(dir), config: config.Peek(dir)}
	if h.store, err = checkpoint.Open(checkpoint.Limits(h.config.Checkpoint)); err != nil {
		return nil, err
	}
	h.History, err = h.store.History(ctx, dir)
	return h, err
}

// byID returns a checkpoint, or nil if there is none of that name.
func (h *history) byID(ctx context.Context, id string) (*checkpoint.Checkpoint, error) {
	if !checkpoint.IsID(id) {
		return nil, nil
	}
	c, err := h.ByID(ctx, id)
	if err != nil {
		return nil, fmt.Errorf(`%w; choose another from "snaphook checkpoints"`, err)
	}
	return c, nil
}

// paths returns arguments as the checkpoints spell them.
func (h *history) paths(args []string) ([]string, error) {
	var paths []string
	for _, arg := range args {
		abs := filepath.Clean(arg)
		if _, inside := fspath.Rel(h.Root, h.dir); !filepath.IsAbs(arg) && inside {
			abs = filepath.Join(h.dir, arg)
		} else if !filepath.IsAbs(arg) {
			abs = filepath.Join(h.Root, arg)
		}
		rel, ok := fspath.Rel(h.Root, abs)
		if !ok {
			rel, ok = fspath.Rel(h.Root, fspath.Place(abs))
		}
		if !ok {
			return nil, fmt.Errorf("%s lies outside %s; run the command in the project that holds it", arg, h.Root)
		}
		paths = append(paths, rel)
	}
	return paths, nil
}

func noSuchCheckpoint(id string) error {
	return fmt.Errorf(`there is no checkpoint %s; list them with "snaphook checkpoints"`, id)
}

func (h *history) noCheckpoints() string {
	return "There are no checkpoints of " + term.Escape(h.Root) +
		`. They are taken while an agent works there; "snaphook checkpoints --all" lists those of other folders.`
}
