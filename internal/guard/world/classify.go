package world

import (
	"os"
	"path"
	"path/filepath"

	"github.com/snaphook/snaphook/internal/work/filekind"
)

// classifier puts the real files of one tree to [filekind.Tree], as the
// checkpoints do, so that the two agree on what is generated.
type classifier struct {
	root string
	tree *filekind.Tree
}

// classifierFor returns that of the repository or project which holds a real node.
func (w *Local) classifierFor(n Node) *classifier {
	if r := w.repoAround(n); r != nil {
		return r.classifier()
	}
	for _, root := range [...]string{w.Project(), w.Home()} {
		if Within(n.Path, root) {
			return w.classifierAt(root)
		}
	}
	volume, _ := w.actual.volume(n.Path)
	return w.classifierAt(volume.Path)
}

func (r *Repo) classifier() *classifier {
	c := r.world.classifierAt(r.Root)
	if c.tree.Tracks == nil {
		c.tree.Tracks = r.git.Tracker(r.world.ctx)
	}
	return c
}

func (w *Local) classifierAt(root string) *classifier {
	if w.classifiers[root] == nil {
		if w.classifiers == nil {
			w.classifiers = map[string]*classifier{}
		}
		w.classifiers[root] = &classifier{root, filekind.NewTree(os.DirFS(filepath.FromSlash(root)))}
	}
	return w.classifiers[root]
}

func (c *classifier) rel(n Node) string {
	rel, _ := Relative(n.Path, c.root)
	return rel
}

// proven reports whether all of a file or folder is proven to be generated.
func (c *classifier) proven(n Node, ignored bool) bool {
	if n.IsFolder() {
		return c.tree.Generated(c.rel(n), ignored)
	}
	return c.tree.Proven(c.rel(n), ignored)
}

// toolsOwn reports whether a node has a name that tools give, and the disk bears that out.
func (c *classifier) toolsOwn(n Node) bool {
	if n.IsFolder() {
		return filekind.Generated(c.rel(n)) && c.proven(n, false)
	}
	return filekind.Generated(c.rel(n)) && c.tree.File(c.rel(n), false).Disposable()
}

// matters reports whether the loss of a file that git does not track is worth a question.
func (c *classifier) matters(n Node, ignored bool) bool {
	if n.IsLink() {
		return false
	}
	kind := c.tree.File(c.rel(n), ignored)
	if kind.Disposable() || ignored && kind != filekind.Valuable {
		return false
	}
	return !n.Empty()
}

// Generated reports whether all of a real file or folder is proven to be
// generated, so that it needs no copy.
func (w *Local) Generated(n Node) bool {
	kinds := w.classifierFor(n)
	return kinds.proven(n, true) && (w.Ignored(n) || kinds.proven(n, false))
}

// ToolsOwn reports whether a path is a tool's cache or output wherever it lies.
// If it is missing, only its name can tell.
func (w *Local) ToolsOwn(n Node) bool {
	if !filekind.Generated(n.Path) {
		return false
	}
	if !n.Exists() || n.Fresh() || filekind.Generated(path.Dir(n.Path)) {
		return true
	}
	return w.classifierFor(n).toolsOwn(n)
}
