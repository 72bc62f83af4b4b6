package world

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/work/filekind"
)

// maxFiles bounds each list of files or commits. It is more than a message names.
const maxFiles = 100

// Unsaved returns the real files that go with n and that git could not give back.
func (w *Local) Unsaved(n Node) []string { return w.holdings(n, w.unsaved) }

// Contents returns the real files that go with n, generated ones aside.
func (w *Local) Contents(n Node) []string {
	return w.holdings(n, func(actual Node) []string { return w.files(actual, func(Node) bool { return true }) })
}

// MayHoldWork reports whether anything that goes with n is more than scratch or output.
func (w *Local) MayHoldWork(n Node) bool {
	return slices.ContainsFunc(n.originals(""), func(f *file) bool {
		actual := w.actual.find("/", f.origin, NoFollow)
		return !w.scratch(actual) && !filekind.Disposable(w.Short(actual.Path))
	})
}

// holdings returns the real files, as pick selects them, that are at or under n
// after the effects so far: those moved in, and not those moved out.
func (w *Local) holdings(n Node, pick func(actual Node) []string) []string {
	var held []string
	for _, f := range n.originals("") {
		for _, name := range pick(w.actual.find("/", f.origin, NoFollow)) {
			if rel, _ := Relative(name, f.origin); f.keeps(rel) {
				held = append(held, name)
			}
		}
	}
	slices.Sort(held)
	return held
}

// originals returns f and what was moved into it, where these are real and no
// copies. It leaves out f if its origin is the one expected.
func (f *file) originals(expected string) (found []*file) {
	if f.origin != "" && f.origin != expected && !f.copied {
		found = append(found, f)
	}
	for name, child := range f.children {
		if child.changed {
			found = append(found, child.originals(Join(f.origin, name))...)
		}
	}
	return found
}

// keeps reports whether the real file at rel is still there under f.
func (f *file) keeps(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		child := f.children[name]
		if child == nil || !child.changed {
			return true
		}
		if child.origin != Join(f.origin, name) {
			return false
		}
		f = child
	}
	return true
}

// files returns the first files at or under root that keep selects, in the
// folders that it selects. If there are too many to look through, root stands for the rest.
func (w *Local) files(root Node, keep func(Node) bool) (names []string) {
	done := w.Walk(root, ThoroughWalk/10, func(n Node, rel string) bool {
		if len(names) == maxFiles || !n.Exists() {
			return false
		}
		if n.IsFolder() && filekind.Generated(rel) || !keep(n) {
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

func (w *Local) scratch(n Node) bool {
	return w.Place(n.Path) == InTemp || n.IsFile() && filekind.Generated(path.Base(n.Path))
}

// unsaved returns the files at or under a real node that git could not give back.
func (w *Local) unsaved(n Node) (lost []string) {
	if w.scratch(n) {
		return nil
	}
	disposable := filekind.Disposable(w.Short(n.Path))
	r := w.repoOn(&w.actual, n.Path)
	if r == nil || r.load() != nil { // without git's word, all of it may be unsaved
		if disposable {
			return nil
		}
		return w.untracked(n, func(n Node) bool { return !filekind.Disposable(w.Short(n.Path)) })
	}
	for _, e := range r.under(r.rel(n.Path)) {
		at := n
		if name := Join(r.Root, e.Path); Within(name, n.Path) {
			at = w.actual.find("/", strings.TrimSuffix(name, "/"), NoFollow)
		}
		if !at.Exists() {
			continue
		}
		switch st := r.state(e); {
		case st.ignored:
			lost = append(lost, r.precious(at)...)
		case st.untracked && !r.isOutput(e.Path):
			lost = append(lost, w.untracked(at, func(n Node) bool { return !trivial(n) })...)
		case st.staged || st.unstaged:
			lost = append(lost, at.Path)
		}
	}
	for _, submodule := range r.Submodules(n.Path) {
		lost = append(lost, w.unsaved(submodule.Top())...)
	}
	holdsHistory := n.Path == r.Root && n.child(".git").IsFolder()
	if holdsHistory && !disposable && r.git.HasUnpushed(w.ctx) {
		lost = append(lost, n.Path)
	}
	return lost
}

// untracked returns what keep selects of the files at or under root, which git
// does not track. A repository among them answers for itself.
func (w *Local) untracked(root Node, keep func(Node) bool) []string {
	var nested []string
	names := w.files(root, func(n Node) bool {
		if n.IsFile() {
			return keep(n)
		}
		if n.child(".git").Exists() {
			if r := w.repoAt(n.Path); r != nil && r.load() == nil {
				nested = append(nested, w.unsaved(n)...)
				return false
			}
		}
		return !toolMade(n)
	})
	return append(names, nested...)
}

// precious returns what matters of a file or folder that git ignores.
func (r *Repo) precious(n Node) []string {
	if rel := r.rel(n.Path); filekind.Disposable(rel) || r.inToolMade(rel) {
		return nil
	}
	return r.world.untracked(n, func(n Node) bool { return filekind.Precious(r.rel(n.Path)) })
}

// isOutput reports whether an untracked path is disposable. A folder with a name
// like "build" is not, if source is committed in it.
func (r *Repo) isOutput(rel string) bool {
	if !filekind.Disposable(rel) {
		return r.inToolMade(rel)
	}
	return filekind.Generated(rel) || !filekind.Source(rel) || !r.tracksSource(path.Dir(rel))
}

// tracksSource reports whether a source file is tracked in or beside a folder.
func (r *Repo) tracksSource(dir string) bool {
	for filekind.Disposable(path.Dir(dir)) { // up to the one that is named like output
		dir = path.Dir(dir)
	}
	tracks, seen := r.sources[dir]
	if !seen {
		tracked, err := r.git.TrackedIn(r.world.ctx, dir)
		tracks = err != nil || slices.ContainsFunc(tracked, filekind.Source)
		r.sources[dir] = tracks
	}
	return tracks
}

func (r *Repo) inToolMade(rel string) bool {
	for dir := path.Dir(path.Clean(rel)); dir != "."; dir = path.Dir(dir) {
		if toolMade(r.world.actual.find(r.Root, dir, NoFollow)) {
			return true
		}
	}
	return false
}

// toolMade recognises a virtual environment, a CMake build or a cache by the
// file that marks it, whatever the folder is called.
func toolMade(folder Node) bool {
	has := func(name string) bool { return folder.child(name).Exists() }
	return has("CACHEDIR.TAG") || has("CMakeCache.txt") && !has("CMakeLists.txt") ||
		has("pyvenv.cfg") && !has("pyproject.toml") && !has("requirements.txt")
}

// trivial recognises a link, an empty file or a compiled program.
func trivial(n Node) bool {
	if n.IsLink() {
		return true
	}
	magic, whole := n.head(4)
	return magic == "" && whole || path.Ext(n.Path) == "" && (magic == "\x7fELF" || magic == "\xcf\xfa\xed\xfe")
}
