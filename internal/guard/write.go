package guard

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/work/filekind"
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
	case path.Dir(name) == "/dev" || path.Dir(name) == "/dev/fd" || strings.HasPrefix(name, "/proc/self/") || e.Path.Pipe != nil:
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
		(flags&effect.Generated != 0 || filekind.Template(data.From.File()) || filekind.Secrecy(s.path) != filekind.Env) {
		how = seeding
	}
	stopped := j.protect(s, how)
	j.touch("write", s.path)

	// A file that was read, changed and put back is edited, not replaced.
	inPlace := kind == effect.Append || kind == effect.Edit || data.Saved && (data.From.File() == s.path || data.Mixed && s.read)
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
	data.Saved = data.From.Kind != shell.Literal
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

// chmod judges a change of mode or owner.
func (j *judgement) chmod(dir string, e *effect.Effect) {
	name := shell.Abs(dir, strings.ReplaceAll(e.Path.Text, shell.Hole, ""))
	// An unknown value may be empty. "$VENV/bin" is hardly meant for the system's, but "$X/" may well be the root.
	if !known(name) || e.Path.Text == shell.Hole || strings.HasPrefix(e.Path.Text, shell.Hole) && strings.Trim(name, "/*.") != "" {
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
