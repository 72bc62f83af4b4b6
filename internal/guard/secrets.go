package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Read returns a file's content, for a redirection.
func (j *judgement) Read(dir string, name shell.Word) shell.Stream {
	abs := shell.Abs(dir, name.Text)
	switch {
	case name.Pipe != nil:
		return *name.Pipe
	case abs == "/dev/null":
		return shell.Stream{}
	case j.remote || name.Text == "":
		return shell.Unknown(shell.Taint{})
	case !known(abs):
		return j.content(spot{&file{kind: shell.Missing}, abs, abs})
	}
	return j.content(j.disk.find(dir, abs, follow))
}

// content returns what a file holds. The text of a secret is never read into it.
func (j *judgement) content(s spot) shell.Stream {
	switch s.read = true; {
	case s.data != nil:
		return *s.data
	case j.ours(s) && j.inState(s):
		j.report(&touchState, offence{path: s.path})
	case j.secret(s):
		return shell.Unknown(j.secretly(shell.FileOrigin(s.path)))
	}
	return shell.Stream{Taint: shell.Taint{From: shell.FileOrigin(s.path)}, Source: func(shell.Effort) string {
		if text, whole := s.head(maxRead); whole {
			return text
		}
		return shell.Hole
	}}
}

// secretly returns the taint of a secret that the current command reads.
func (j *judgement) secretly(what shell.Origin) shell.Taint {
	if j.readers == nil {
		j.readers = map[shell.Origin]string{}
	}
	j.readers[what] = j.command()
	return shell.Taint{From: what, Secret: !j.excused(&showSecret, what.File())}
}

// secret reports whether a file's content may not be shown.
func (j *judgement) secret(s spot) bool {
	if j.matches(j.Policy.Secret, s) {
		return true
	}
	for _, name := range [...]string{s.path, s.named, s.origin} {
		if filekind.Secret(name) {
			return !j.matches(j.Policy.Except, s) && (s.exists() || j.place(s.path) != inTemp) && j.holdsSecret(s, name)
		}
	}
	return false
}

// holdsSecret decides on a file whose name suggests a secret.
func (j *judgement) holdsSecret(s spot, name string) bool {
	class := filekind.Secrecy(name)
	if s.kind == shell.Folder {
		return false
	}
	if class == filekind.Doubtful {
		if text, _ := s.head(maxRead); !filekind.Holds(name, text) {
			return false
		}
	}
	// What is committed is source, unless its name says that it never should be.
	base := strings.ToLower(path.Base(name))
	source := class == filekind.Env && base != ".env" && !strings.HasSuffix(base, ".local") || filekind.Fixture(j.short(s.path))
	return !source || !j.committed(s, false)
}

// show returns what a call outputs of a file, a folder or its input.
func (j *judgement) show(call shell.Call, e *effect.Effect) shell.Stream {
	in, text := call.Stdin, ""
	if e.Path.Text != effect.Stdin && e.Path.Text != "/dev/stdin" {
		in = j.Read(call.Dir, e.Path)
		j.note("read", j.describe(in.From))
		if in.Secret && e.Is(effect.Searches|effect.MayRedact) {
			s := j.disk.find(call.Dir, e.Path.Text, follow)
			text, _ = s.head(maxRead)
			in.Secret = !e.Is(effect.Searches) || !j.swept(call, e.Path) || showsLine(s, e)
		}
		if e.Is(effect.Recursive) && !j.remote && known(shell.Abs(call.Dir, e.Path.Text)) {
			if s := j.disk.find(call.Dir, e.Path.Text, follow); s.kind == shell.Folder {
				return shell.Unknown(j.secretIn(s, e))
			} else if e.Select != nil && !(&effect.Selection{Exclude: e.Select.Exclude}).Takes(path.Base(s.path)) {
				return shell.Stream{}
			}
		}
	}
	if in.Secret && filekind.Secrecy(in.From.File()) != filekind.Key && filekind.Secrecy(in.From.File()) != filekind.Doubtful {
		in.Secret = !e.Is(effect.Names) && (!e.Is(effect.MayRedact) || !effect.Redacts(e.Filter, text))
	}
	in.Saved = in.Saved || e.Is(effect.Buffered)
	if source, filter := in.Source, e.Filter; filter != nil && source != nil {
		in.Source = func(effort shell.Effort) string { return filter(source(effort)) }
	}
	if e.Is(effect.Decodes) {
		in.Decoded = true
	}
	return in
}

// secretIn returns the taint of the first secret under a folder that an effect
// would show a line of. Secrets lie near the top, so it does not look far.
func (j *judgement) secretIn(folder spot, e *effect.Effect) (taint shell.Taint) {
	if e.Is(effect.MayRedact) && effect.Redacts(e.Filter, "") {
		return taint
	}
	j.walk(folder, quickWalk/4, func(s spot, rel string) bool {
		switch {
		case taint.Secret:
		case s.kind == shell.Folder:
			return rel == "" || path.Base(rel) != ".git" && !filekind.Disposable(rel)
		case s.data != nil:
			if s.data.Secret && e.Select.Takes(rel) {
				taint = s.data.Taint
			}
		case s.link == "" && (filekind.Secret(s.path) || j.matches(j.Policy.Secret, s)) && e.Select.Takes(rel):
			if showsLine(s, e) && (e.Select == nil || !e.Select.SkipIgnored || !j.ignored(s)) && j.secret(s) {
				taint = j.secretly(shell.FileOrigin(s.path))
			}
		}
		return false
	})
	return taint
}

// swept reports whether a file came up among all others, not by its name. Only
// then is a search of it judged by what it would find.
func (j *judgement) swept(call shell.Call, name shell.Word) bool {
	const typed = 16 // more arguments than these come from a listing
	return j.sweeping || len(call.Args) > typed || name.Glob != "" && strings.Trim(path.Base(name.Glob), "*?.[!^]") == ""
}

// showsLine reports whether an effect lets any of a file through.
func showsLine(s spot, e *effect.Effect) bool {
	if e.Filter == nil || s.data != nil || !s.exists() {
		return true
	}
	text, _ := s.head(maxRead)
	return e.Filter(text) != ""
}

// send judges data that leaves the machine. One value out of a loaded secret
// file is a credential being used, not a file being uploaded.
func (j *judgement) send(t shell.Taint) {
	if t.Secret && t.From.Kind != shell.FromVar {
		j.report(&sendSecret, offence{subject: j.describe(t.From)})
	}
}

func (j *judgement) describe(o shell.Origin) string {
	switch o.Kind {
	case shell.FromFile:
		return j.short(o.Name)
	case shell.FromVar:
		return "$" + o.Name
	}
	return o.Name
}

// leak reports a secret that reaches the call's output.
func (j *judgement) leak(t shell.Taint) {
	before := len(j.result.Findings)
	j.report(&showSecret, offence{subject: j.describe(t.From)})
	if len(j.result.Findings) > before {
		f := &j.result.Findings[before]
		if f.Command = j.readers[t.From]; filekind.Secret(t.From.File()) {
			f.Path = j.describe(t.From)
		}
	}
}
