package builtin

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/effect/patch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/gate"
	"github.com/snaphook/snaphook/internal/work/turn"
)

// work is what the guard, the checkpoint and the gate share during one event.
type work struct {
	store     *checkpoint.Store
	owners    *turn.Owners
	followed  bool // the turn has been told of the event
	followErr error
	wrote     []string // AfterTool: the files that the call named and changed
}

// saves reports whether checkpoints are taken.
func (j *Job) saves() bool { return j.Config.On(checkpointName) }

// turn returns the account of the event's session. With the checkpoint hook off
// its store is one of the session's own, which lists files and holds none.
func (j *Job) turn() (turn.Session, error) {
	var err error
	switch {
	case j.work.store != nil:
	case j.saves():
		j.work.store, err = checkpoint.Open(checkpoint.Limits(j.Config.Checkpoint))
	default:
		var dir string
		dir, err = j.State().Path("listings")
		j.work.store = checkpoint.OpenAt(dir, checkpoint.Limits{})
	}
	if err != nil {
		j.work.store = nil
	}
	return turn.Session{ID: j.State(), Store: j.work.store, Project: j.Config.Root, Transcript: j.Transcript}, err
}

// owner returns whose the unsaved text at an absolute path is.
func (j *Job) owner(ctx context.Context, path string) guard.Ownership {
	if j.Session == "" || !j.saves() {
		return guard.Foreign
	}
	if j.work.owners == nil {
		t, err := j.turn()
		if err != nil {
			return guard.Foreign
		}
		j.work.owners = t.Owners(ctx)
	}
	return [...]guard.Ownership{
		turn.Foreign:     guard.Foreign,
		turn.EarlierTurn: guard.EarlierTurn,
		turn.ThisTurn:    guard.ThisTurn,
	}[j.work.owners.Of(ctx, path)]
}

// startsTurn reports whether a person typed the prompt.
func (j *Job) startsTurn() bool { return !j.Automatic && !gate.IsReason(j.Prompt) }

// editTools write the files that they name, and nothing else.
var editTools = []tool.Kind{tool.Write, tool.Edit, tool.Patch, tool.Delete}

// writingTools are all that may change files.
var writingTools = []tool.Kind{tool.Shell, tool.PowerShell, tool.Write, tool.Edit, tool.Delete, tool.Patch, tool.MCP}

func (j *Job) isEdit() bool { return slices.Contains(editTools, j.Call.Kind) }

// edited returns the absolute paths that an edit tool writes.
func (j *Job) edited() []string {
	paths := slices.Clone(j.Call.Paths)
	if j.Call.Kind == tool.Patch {
		for _, change := range patch.Parse(j.Call.Command) {
			paths = append(paths, change.Path)
			if change.MoveTo != "" {
				paths = append(paths, change.MoveTo)
			}
		}
	}
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(j.Call.Dir, path)
		}
	}
	return paths
}
