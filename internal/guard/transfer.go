package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

// destination returns where cp, mv or ln puts its source.
func (j *judgement) destination(dir string, e *effect.Effect) string {
	to := shell.Abs(dir, e.To.Text)
	if e.Is(effect.Into) || strings.HasSuffix(to, "/") ||
		!e.Is(effect.Onto) && known(to) && j.disk.find(dir, to, follow).kind == shell.Folder {
		return join(to, path.Base(e.Path.Text))
	}
	return to
}

// transfer judges a copy, a move or a new link.
func (j *judgement) transfer(dir string, e *effect.Effect) {
	from := spot{file: &file{kind: shell.Missing}}
	if name := shell.Abs(dir, e.Path.Text); known(name) && e.Kind != effect.Link {
		from = j.disk.find(dir, name, e.Kind == effect.Copy)
	}
	name := j.destination(dir, e)
	if e.Kind == effect.Move && name == "/dev/null" {
		j.delete(dir, e.Path, effect.Recursive)
		return
	}
	if !known(name) || strings.HasPrefix(name, "/dev/") {
		j.write(dir, &effect.Effect{Kind: effect.Replace, Path: shell.Word{Text: name}}, shell.Stream{})
		if e.Kind == effect.Move && from.path != "" {
			j.uproot(from, e.Path)
		}
		return
	}
	to := j.disk.find(dir, name, e.Kind == effect.Copy)
	if to.path == from.path || to.exists() && e.Is(effect.NoClobber) && to.kind != shell.Folder {
		return
	}
	if e.Is(effect.Backup) && to.exists() && !j.protect(to, editing) { // the old file is renamed
		to.file = &file{kind: shell.Missing}
	}
	j.arrive(from, to, e)
	switch {
	case e.Kind == effect.Link && to.kind != shell.Folder:
		j.disk.put(to.path, &file{kind: shell.File, link: e.Path.Text})
	case e.Kind == effect.Move && from.path != "":
		j.uproot(from, e.Path)
		if from.origin != "" || from.kind == shell.Folder {
			j.disk.put(to.path, from.file)
		}
		j.remove(from, e.Is(effect.Index))
	}
}

// arrive judges what a transfer does to its destination.
func (j *judgement) arrive(from, to spot, e *effect.Effect) {
	flags := e.Flags&effect.NoClobber | effect.Generated
	switch {
	case from.kind != shell.Folder:
		data := shell.Unknown(shell.Taint{})
		if from.path != "" {
			data = j.content(from)
		}
		j.writeTo(to, effect.Replace, flags, data)
	case !e.Is(effect.Recursive):
	case !to.exists():
		j.protect(to, seeding)
		j.touch("write", to.path)
		j.disk.put(to.path, j.clone(from.file))
	default:
		j.result.Opaque = true // the walk may not see all
		j.walk(from, quickWalk, func(s spot, rel string) bool {
			if rel == "" {
				return true
			}
			if within(s.path, to.path) && within(to.path, from.path) || !e.Select.Takes(rel) {
				return false
			}
			target := j.disk.find(to.path, rel, follow)
			if s.kind != shell.Folder {
				j.writeTo(target, effect.Replace, flags, j.content(s))
			} else if !target.exists() {
				j.disk.put(target.path, j.clone(s.file))
			}
			return target.exists()
		})
	}
}

// uproot judges taking a file from its place, which loses nothing in itself.
func (j *judgement) uproot(s spot, name shell.Word) {
	if !j.vital(&deleteVital, s.path, name) && s.exists() {
		j.protectTree(s)
		j.touch("move", s.path)
	}
}

// mirror judges the deletions by which one folder comes to match another.
func (j *judgement) mirror(dir string, e *effect.Effect) {
	name := join(e.To.Text, path.Base(e.Path.Text))
	if !known(shell.Abs(dir, name)) {
		j.deleteUnknown(dir, e.To, effect.Recursive)
		return
	}
	from, to := j.disk.find(dir, e.Path.Text, follow), j.disk.find(dir, name, follow)
	if !to.exists() || j.place(to.path) >= atRoot && j.place(to.path) != atProject {
		j.delete(dir, shell.Word{Text: to.path}, effect.Recursive)
		return
	}
	j.walk(to, thoroughWalk, func(s spot, rel string) bool {
		if rel != "" && !e.Select.Takes(rel) {
			return false
		}
		if rel == "" || j.disk.find(from.path, rel, nofollow).exists() {
			return true
		}
		j.delete(dir, shell.Word{Text: s.path}, effect.Recursive)
		return false
	})
}
