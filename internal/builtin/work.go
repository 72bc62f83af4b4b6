package builtin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/patch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/gate"
)

// work is what the guard, the checkpoint and the gate learn of the files during
// one event, so that each tree costs them one git status between them.
// Its lists are only ever replaced: a hook that overran may still hold a copy.
type work struct {
	trees  []*checkpoint.Checkpoint
	owners []*checkpoint.Owner
}

// tree returns how root stood at this event, or nil if nobody has looked.
func (w *work) tree(root string) *checkpoint.Checkpoint {
	if i := slices.IndexFunc(w.trees, func(c *checkpoint.Checkpoint) bool { return c.Root == root }); i >= 0 {
		return w.trees[i]
	}
	return nil
}

func (w *work) saw(c *checkpoint.Checkpoint) { w.trees = append(slices.Clip(w.trees), c) }

// rootsFile lists the trees in which a session has taken checkpoints.
const rootsFile = "roots"

func (j *Job) store() (*checkpoint.Store, error) {
	return checkpoint.Open(checkpoint.Limits(j.Config.Checkpoint))
}

func (j *Job) roots() []string {
	list, _ := j.State().Read(rootsFile) // then the event's own tree is the only one
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
}

// rootOf returns the tree that holds a path with no links in it. Outside git
// that is the folder in which the session began, wherever it has gone since.
func (j *Job) rootOf(abs string) (string, bool) {
	if repo, ok := git.Find(abs); ok {
		return repo.Root, true
	}
	for _, root := range append(j.roots(), fspath.Physical(j.Config.Root)) {
		if _, ok := fspath.Rel(root, abs); ok {
			return root, true
		}
	}
	return "", false
}

// rootAt returns the tree of a working directory.
func (j *Job) rootAt(dir string) string {
	if root, ok := j.rootOf(fspath.Physical(dir)); ok {
		return root
	}
	return fspath.Physical(j.Config.Root)
}

// startsTurn reports whether a person typed the prompt.
func (j *Job) startsTurn() bool { return !j.Automatic && !gate.IsReason(j.Prompt) }

// editTools write the files that they name, and nothing else.
var editTools = []tool.Kind{tool.Write, tool.Edit, tool.Patch, tool.Delete}

func (j *Job) isEdit() bool { return slices.Contains(editTools, j.Call.Kind) }

// edited returns the absolute paths that an edit tool writes.
func (j *Job) edited() []string {
	paths := slices.Clone(j.Call.Paths)
	if j.Call.Kind == tool.Patch {
		for _, change := range patch.Parse(j.Call.Command) {
			if paths = append(paths, change.Path); change.MoveTo != "" {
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

// owns reports whether the job's session alone made or changed the file at path.
func (j *Job) owns(path string) bool {
	path = fspath.Place(path)
	root, ok := j.rootOf(filepath.Dir(path))
	store, err := j.store()
	if !ok || err != nil || j.Session == "" || !j.Config.On("checkpoint") {
		return false
	}
	i := slices.IndexFunc(j.work.owners, func(o *checkpoint.Owner) bool { return o.Root == root })
	if i < 0 {
		i, j.work.owners = len(j.work.owners), append(slices.Clip(j.work.owners), store.Owner(root, j.Session))
	}
	rel, _ := fspath.Rel(root, path)
	return j.work.owners[i].Owns(rel)
}
