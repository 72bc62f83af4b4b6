package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// delete judges the removal of a file or a folder.
func (j *judgement) delete(dir string, name shell.Word, flags effect.Flag) {
	abs, recursive := shell.Abs(dir, name.Text), flags&effect.Recursive != 0
	switch {
	case name.Text == "":
		return
	case !known(abs):
		j.deleteUnknown(dir, name, flags)
		return
	case isDisk(abs):
		j.report(&writeDisk, offence{path: abs})
		return
	case j.remote:
		if recursive {
			j.vital(&deleteVital, path.Clean(abs), name)
		}
		return
	}
	s := j.disk.find(dir, abs, nofollow)
	tracked := flags&effect.Index != 0 // the rest stays, and so does the repository
	if s.kind == shell.Folder && !recursive || recursive && !tracked && j.vital(&deleteVital, s.path, name) {
		return
	}
	j.touch("delete", s.path)
	switch {
	case s.exists() && j.protectTree(s), !s.exists() && j.ours(s) && j.protect(s, removing):
	case j.place(s.path) == outside && j.known().project != "":
		j.deleteOutside(s, recursive)
	case flags&effect.Recoverable == 0:
		j.lose(&deleteUnsaved, s)
	}
	if s.exists() && !tracked {
		j.remove(s, false)
	}
}

// vital reports the root, a home or system folder or the project as the target
// of a rule. All that is in one of the first three counts as the folder itself.
func (j *judgement) vital(rule *Rule, name string, written shell.Word) bool {
	where := j.place(name)
	if parent := path.Dir(name); path.Base(written.Glob) == "*" {
		above := j.place(parent)
		if above >= atRoot && above != atProject && j.place(join(parent, "x")) != inTemp && !j.routine(parent) {
			name, where = parent, above
		}
	}
	kinds := [...]string{atRoot: "the root folder", atHome: "the home folder", atSystem: "the system folder", atProject: "the project in"}
	if where < atRoot || j.routine(name) {
		return false
	}
	j.result.Destroys = true
	j.report(rule, offence{path: name, subject: kinds[where] + " " + name})
	return true
}

// routine reports whether emptying a system folder is housekeeping on a server.
func (j *judgement) routine(name string) bool {
	return j.remote && (name == "/var/cache" || name == "/var/log" || name == "/var/lib/apt")
}

func (j *judgement) deleteOutside(s spot, recursive bool) {
	if filekind.Generated(s.path) || s.link != "" && within(s.path, j.known().home) && !strings.HasPrefix(path.Base(s.path), ".") {
		return
	}
	var lost []string
	if s.exists() {
		if lost = j.contents(s); len(lost) == 0 {
			return
		}
	} else if s.changed || !j.afar(s.path) || !recursive && anyMachine(firstFolder(s.path)) == outside {
		return
	}
	j.result.Destroys = true
	j.report(&deleteOutside, offence{path: s.path, lost: lost})
}

// afar reports whether a missing path still counts as a target: one outside
// home, which may be a mount or closed to this user, or one of home's own folders.
func (j *judgement) afar(name string) bool {
	rel, inHome := relative(name, j.known().home)
	switch strings.ToLower(rel) {
	case "desktop", "documents", "downloads", "pictures", "music", "videos", "movies", "library", "projects", ".config", ".local",
		".ssh", ".gnupg", ".aws", ".kube":
		return true
	}
	where := j.place(name)
	return !inHome && where != inTemp && where != inProject
}

// firstFolder returns /usr for /usr/local/bin.
func firstFolder(name string) string {
	if i := strings.IndexByte(name[1:], '/'); i >= 0 {
		return name[:i+1]
	}
	return name
}

// deleteUnknown judges a target that has an unknown part, by what is known.
func (j *judgement) deleteUnknown(dir string, name shell.Word, flags effect.Flag) {
	abs := shell.Abs(dir, name.Text)
	before, after, _ := strings.Cut(abs, shell.Hole)
	folder, start := path.Split(before)
	last := path.Base(abs)
	named := strings.Trim(last, shell.Hole+".*") != "" // some of the last name is known

	if j.remote { // unknown values are often empty
		if emptied := strings.ReplaceAll(abs, shell.Hole, ""); shell.IsAbs(emptied) && flags&effect.Recursive != 0 {
			j.vital(&deleteVital, path.Clean(emptied), shell.Word{Glob: last})
		}
		return
	}
	if filekind.Generated(last) && (name.Known() || !known(last) || flags&effect.Recursive == 0) {
		return
	}
	if name.Known() && filekind.Disposable(name.Text) { // only the working directory is unknown
		return
	}
	if folder != "" && !strings.Contains(after, "..") {
		s := j.disk.find(dir, folder, follow)
		switch where := j.place(s.path); {
		case where == inTemp, j.place(join(s.path, "x")) == inTemp && (start != "" || named && !strings.Contains(after, "/") || flags&effect.Recursive == 0):
			return
		case where == inProject && filekind.Disposable(j.short(s.path)), where == outside && filekind.Generated(s.path):
			j.lose(&deleteUnsaved, s)
			return
		case named && !strings.Contains(after, "/") && (start != "" || flags&effect.Recursive == 0) && (s.exists() || !j.afar(s.path)):
			j.deleteMatches(s, last, flags, start == "")
			return
		}
	}
	j.result.Destroys = true
	j.report(&deleteUnknown, offence{subject: j.short(strings.TrimPrefix(abs, "./"))})
}

// deleteMatches judges the removal of all that a partly known name may be.
func (j *judgement) deleteMatches(folder spot, name string, flags effect.Flag, deep bool) {
	matches := shell.Matcher(strings.ReplaceAll(name, shell.Hole, "*"))
	var names []string
	done := j.walk(folder, thoroughWalk, func(s spot, rel string) bool {
		if rel != "" && matches(path.Base(rel)) {
			names = append(names, s.path)
		}
		return rel == "" || deep && !filekind.Generated(rel)
	})
	for _, name := range shell.Words(names...) {
		j.delete("/", name, flags)
	}
	if !done {
		j.report(&deleteUnknown, offence{subject: j.short(join(folder.path, name))})
	}
}

// scratch reports whether a file is in a temporary folder or was only just made.
func (j *judgement) scratch(dir string, name shell.Word) bool {
	abs := shell.Abs(dir, name.Text)
	if !known(abs) {
		return j.place(abs) == inTemp
	}
	s := j.disk.find(dir, abs, follow)
	return j.place(s.path) == inTemp || s.exists() && (s.origin == "" || s.copied || j.owns(s.origin))
}
