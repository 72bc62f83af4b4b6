package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// files returns the first files at or under s that keep selects, in the folders
// that it selects. If there are too many to look through, s stands for the rest.
func (j *judgement) files(s spot, keep func(spot) bool) (names []string) {
	done := j.walk(s, thoroughWalk/10, func(s spot, rel string) bool {
		if len(names) == maxLost || !s.exists() || s.kind == shell.Folder && filekind.Generated(rel) || !keep(s) {
			return false
		}
		if s.kind == shell.File {
			names = append(names, s.path)
		}
		return true
	})
	if !done {
		names = append(names, s.path)
	}
	return names
}

// unsaved returns the real files at or under s that nothing could give back.
func (j *judgement) unsaved(s spot) (lost []string) {
	if j.place(s.path) == inTemp || s.kind == shell.File && filekind.Generated(path.Base(s.path)) {
		return nil
	}
	disposable := filekind.Disposable(j.short(s.path))
	j.result.Destroys = j.result.Destroys || !disposable
	r := j.repo(&j.actual, s.path)
	if r == nil || r.load(j.ctx) != nil { // without git's word, all of it may be unsaved
		if disposable {
			return nil
		}
		return j.loose(s, func(s spot) bool { return !filekind.Disposable(j.short(s.path)) })
	}
	for _, e := range r.under(r.rel(s.path)) {
		at := s
		if name := join(r.root, e.Path); within(name, s.path) {
			at = j.actual.find("/", strings.TrimSuffix(name, "/"), nofollow)
		}
		switch st := r.state(e); {
		case !at.exists():
		case st.ignored:
			lost = append(lost, j.precious(r, at)...)
		case st.untracked && !j.output(r, e.Path):
			lost = append(lost, j.loose(at, func(s spot) bool { return !trivial(s) })...)
		case st.staged || st.unstaged:
			lost = append(lost, at.path)
		}
	}
	for _, submodule := range j.submodules(r, s.path) {
		lost = append(lost, j.unsaved(submodule)...)
	}
	if s.path == r.root && !disposable && s.child(".git").kind == shell.Folder && r.unpushed(j.ctx) {
		lost = append(lost, s.path)
	}
	return lost
}

// loose returns what keep selects of the files at or under s, which git does
// not track. A repository among them answers for itself.
func (j *judgement) loose(s spot, keep func(spot) bool) []string {
	var nested []string
	names := j.files(s, func(s spot) bool {
		if s.kind == shell.File {
			return keep(s)
		}
		if s.child(".git").exists() {
			if r := j.repoAt(s.path); r != nil && r.load(j.ctx) == nil {
				nested = append(nested, j.unsaved(s)...)
				return false
			}
		}
		return !toolMade(s)
	})
	return append(names, nested...)
}

// precious returns what matters of a file or folder that git ignores.
func (j *judgement) precious(r *repo, s spot) []string {
	if rel := r.rel(s.path); filekind.Disposable(rel) || j.inToolMade(r, rel) {
		return nil
	}
	return j.loose(s, func(s spot) bool { return filekind.Precious(r.rel(s.path)) })
}

// output reports whether an untracked path is disposable. A folder with a name
// like "build" is not, if source is committed in it.
func (j *judgement) output(r *repo, rel string) bool {
	if !filekind.Disposable(rel) {
		return j.inToolMade(r, rel)
	}
	return filekind.Generated(rel) || !filekind.Source(rel) || !r.tracksSource(j.ctx, path.Dir(rel))
}

func (j *judgement) inToolMade(r *repo, rel string) bool {
	for dir := path.Dir(path.Clean(rel)); dir != "."; dir = path.Dir(dir) {
		if toolMade(j.actual.find(r.root, dir, nofollow)) {
			return true
		}
	}
	return false
}

// toolMade recognises a virtual environment, a CMake build or a cache by the
// file that marks it, whatever the folder is called.
func toolMade(folder spot) bool {
	has := func(name string) bool { return folder.child(name).exists() }
	return has("CACHEDIR.TAG") || has("CMakeCache.txt") && !has("CMakeLists.txt") ||
		has("pyvenv.cfg") && !has("pyproject.toml") && !has("requirements.txt")
}

// trivial recognises a link, an empty file or a compiled program.
func trivial(s spot) bool {
	if s.link != "" {
		return true
	}
	magic, whole := s.head(4)
	return magic == "" && whole || path.Ext(s.path) == "" && (magic == "\x7fELF" || magic == "\xcf\xfa\xed\xfe")
}

// submodules returns those of r that are checked out at or under a folder.
// Git's status leaves out what has changed in them.
func (j *judgement) submodules(r *repo, folder string) (found []spot) {
	text, _ := j.actual.find(r.root, ".gitmodules", follow).head(maxRead)
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" {
			s := j.actual.find(r.root, strings.Trim(value, " \t\r\n\""), nofollow)
			if s.path != r.root && within(s.path, folder) && s.child(".git").exists() && j.repoAt(s.path) != nil {
				found = append(found, s)
			}
		}
	}
	return found
}
