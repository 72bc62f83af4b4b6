package guard

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/effect"
	"github.com/snaphook/snaphook/internal/filekind"
	"github.com/snaphook/snaphook/internal/shell"
)

// Write judges a redirection.
func (j *judgement) Write(dir string, name shell.Word, data shell.Stream, add bool) {
	e := effect.Effect{Kind: effect.Replace, Path: name}
	if add {
		e.Kind = effect.Append
	}
	j.write(dir, &e, data)
}

// write judges an effect that puts data into a file.
func (j *judgement) write(dir string, e *effect.Effect, data shell.Stream) {
	name := shell.Abs(dir, e.Path.Text)
	switch {
	case isDisk(name):
		j.report(&writeDisk, offence{path: name})
	case j.remote || e.Path.Text == "":
	case strings.HasPrefix(name, "/dev/tcp/") || strings.HasPrefix(name, "/dev/udp/"):
		j.send(data.Taint)
	case path.Dir(name) == "/dev" || e.Path.Pipe != nil:
	case known(name):
		j.writeTo(j.disk.find(dir, name, follow), e.Kind, e.Flags, data)
	case e.Kind == effect.Format:
		j.deleteUnknown(dir, e.Path, 0)
	default:
		// Writing to "$out" is everyday work, and undo is the net under it.
		j.result.Opaque = true
		if j.place(name) != inTemp {
			j.protect(spot{&file{kind: shell.Missing}, name, name}, editing)
		}
	}
}

func (j *judgement) writeTo(s spot, kind effect.Kind, flags effect.Flag, data shell.Stream) {
	if s.kind == shell.Folder || flags&effect.NoClobber != 0 && s.exists() {
		return
	}
	if isDisk(s.path) {
		j.report(&writeDisk, offence{path: s.path})
	}
	how := editing
	if !s.exists() && kind != effect.Edit &&
		(flags&effect.Generated != 0 || filekind.Template(data.From) || filekind.Secrecy(s.path) != filekind.Env) {
		how = seeding
	}
	stopped := j.protect(s, how)
	j.touch("write", s.path)

	// A file that was read, changed and put back is edited, not replaced.
	inPlace := kind == effect.Append || kind == effect.Edit || data.Saved && data.From == j.short(s.path)
	written := *s.file
	switch {
	case !inPlace:
		if !stopped && s.exists() && !s.empty() {
			j.lose(&overwriteUnsaved, s)
		}
		written = file{}
	case kind == effect.Edit:
		j.result.Opaque = j.result.Opaque || len(j.calls) > 0 // a shell's edit, which the agent cannot take back
		data = j.content(s)
	case kind == effect.Append && s.exists():
		var both shell.Buffer
		both.Add(j.content(s))
		both.Add(data)
		data = both.Stream()
	}
	data.Saved = data.From != ""
	written.kind, written.data = shell.File, &data
	j.disk.put(s.path, &written)
}

// touch records that a path changes.
func (j *judgement) touch(verb, name string) {
	j.note(verb, j.short(name))
	if j.place(name) != inTemp {
		j.result.Writes = true
		j.result.Changed = append(j.result.Changed, filepath.FromSlash(name))
	} else {
		j.result.Temp = append(j.result.Temp, filepath.FromSlash(name))
	}
}

// make puts a new, empty file or folder into the picture of the disk.
func (j *judgement) make(dir string, name shell.Word, folder bool) {
	if !known(shell.Abs(dir, name.Text)) {
		return
	}
	if s := j.disk.find(dir, name.Text, follow); !s.exists() && folder {
		j.disk.put(s.path, &file{kind: shell.Folder})
	} else if !s.exists() {
		j.disk.put(s.path, &file{kind: shell.File, data: &shell.Stream{}})
	}
}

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
	if e.Is(effect.Keep) && to.exists() && !j.protect(to, editing) { // the old file is renamed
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
		j.disk.put(from.path, &file{kind: shell.Missing})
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

// chmod judges a change of mode or owner.
func (j *judgement) chmod(dir string, e *effect.Effect) {
	name := shell.Abs(dir, strings.ReplaceAll(e.Path.Text, shell.Hole, ""))
	if !known(name) || e.Path.Text == shell.Hole {
		return
	}
	if name = path.Clean(name); !j.remote {
		s := j.disk.find(dir, name, follow)
		if name = s.path; j.ours(s) {
			j.report(&touchState, offence{path: name})
		}
	}
	if e.Is(effect.Recursive) && (j.remote || j.place(name) != atProject) {
		j.vital(&chmodVital, name, e.Path)
	}
}
