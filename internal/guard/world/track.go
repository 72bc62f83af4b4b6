package world

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

// WouldTrack reports whether `git add --all` would take the file at a real
// path, which need not exist yet. It starts git.
func (w *Local) WouldTrack(name string) bool {
	r := w.Repo(path.Dir(name))
	if r == nil {
		return false
	}
	rel := r.rel(name)
	if added := w.Find(r.Root, ".gitignore", Follow).Written(); added != nil {
		if glob.Any(strings.Fields(added.Read(shell.Quick).Text), rel) {
			return false
		}
	}
	return !strings.HasPrefix(rel, ".git/") && !r.git.Ignores(w.ctx, rel)
}
