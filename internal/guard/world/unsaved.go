package world

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/work/filekind"
)

// maxFiles bounds each list of files or commits. It is more than a message names.
const maxFiles = 100

// Unsaved returns the real files that go with n, that git could not give back,
// and that are worth a question.
func (w *Local) Unsaved(n Node) []string { return w.holdings(n, w.unsaved) }

// Contents returns the real files that go with n, but for what tools keep in it.
func (w *Local) Contents(n Node) []string {
	return w.holdings(n, func(actual Node) []string {
		kinds := w.classifierFor(actual)
		return w.files(actual, func(n Node) bool { return !kinds.toolsOwn(n) })
	})
}

// files returns the first files at or under root that keep selects, in the
// folders that it selects. If there are too many to look through, root stands for the rest.
func (w *Local) files(root Node, keep func(Node) bool) (names []string) {
	done := w.Walk(root, ThoroughWalk/10, func(n Node, _ string) bool {
		if len(names) == maxFiles || !n.Exists() || !keep(n) {
			return false
		}
		if n.IsFile() {
			names = append(names, n.Path)
		}
		return true
	})
	if !done {
		names = append(names, root.Path)
	}
	return names
}

// unsaved is Unsaved for a real node.
func (w *Local) unsaved(n Node) []string {
	if w.Place(n.Path) == InTemp {
		return nil
	}
	kinds := w.classifierFor(n)
	if n.IsFile() && kinds.toolsOwn(n) { // which spares `rm debug.log` the start of git
		return nil
	}
	r := w.repoAround(n)
	if r == nil || r.load() != nil { // without git's word, all of it may be unsaved
		return w.untracked(n, kinds, false)
	}
	lost := r.withoutCopies(r.uncommitted(n))
	if !n.IsFolder() {
		return lost
	}
	for _, submodule := range r.Submodules(n.Path) {
		lost = append(lost, w.unsaved(submodule.Top())...)
	}
	holdsHistory := n.Path == r.Root && n.child(".git").IsFolder()
	if holdsHistory && !filekind.Generated(w.Short(n.Path)) && r.git.HasUnpushed(w.ctx) {
		lost = append(lost, n.Path)
	}
	return lost
}

// uncommitted returns the files at or under n whose content no commit has.
func (r *Repo) uncommitted(n Node) (lost []string) {
	w := r.world
	for _, e := range r.under(r.rel(n.Path)) {
		at := n
		if name := Join(r.Root, e.Path); Within(name, n.Path) {
			at = w.actual.find("/", strings.TrimSuffix(name, "/"), NoFollow)
		}
		if !at.Exists() {
			continue
		}
		switch st := r.state(e); {
		case st.ignored || st.untracked:
			lost = append(lost, w.untracked(at, r.classifier(), st.ignored)...)
		case st.staged || st.unstaged:
			lost = append(lost, at.Path)
		}
	}
	return lost
}

// untracked returns the files at or under root, which git does not track, that
// are worth a question. A repository among them answers for itself.
func (w *Local) untracked(root Node, kinds *classifier, ignored bool) []string {
	var nested []string
	names := w.files(root, func(n Node) bool {
		if n.IsFile() {
			return kinds.matters(n, ignored)
		}
		if kinds.proven(n, ignored) {
			return false
		}
		if n.child(".git").Exists() {
			if r := w.repoAt(n.Path); r != nil && r.load() == nil {
				nested = append(nested, w.unsaved(n)...)
				return false
			}
		}
		return true
	})
	return append(names, nested...)
}

// withoutCopies leaves out the files of a linked worktree that the main one has
// too, such as the .env that was copied there to get it running.
func (r *Repo) withoutCopies(names []string) []string {
	common := filepath.ToSlash(r.git.CommonDir)
	if r.git.GitDir == r.git.CommonDir || path.Base(common) != ".git" {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool {
		copied := r.world.actual.find("/", name, NoFollow)
		original := r.world.Find(path.Dir(common), r.rel(name), Follow)
		if original.Written() != nil || Within(original.Path, r.Root) {
			return false
		}
		text, whole := copied.Text()
		originalText, originalWhole := original.Text()
		return whole && originalWhole && text == originalText
	})
}
