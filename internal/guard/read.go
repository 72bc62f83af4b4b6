package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Reading is no offence. These functions give what is read its taint, and the
// rules in secrets.go judge where it goes.

// read returns the content of the file that a word names.
func read(c *check, dir string, name shell.Word) shell.Stream {
	abs := shell.Abs(dir, name.Text)
	if name.Pipe != nil {
		return *name.Pipe
	}
	if abs == "/dev/null" {
		return shell.Stream{}
	}
	n := c.machine.Find(dir, abs, world.Follow)
	if name.Text == "" || n.Unseen() {
		// On another machine there is only the name to go by.
		if namedSecret(name.Text) {
			return shell.Unknown(readSecret(c, shell.FileOrigin(name.Text)))
		}
		return shell.Unknown(shell.Taint{})
	}
	if !world.Known(abs) {
		n = world.Absent(abs)
	}
	return content(c, n)
}

// content returns what a file holds.
func content(c *check, n world.Node) shell.Stream {
	c.world.MarkRead(n)
	from := shell.FileOrigin(n.Path)
	switch {
	case n.Written() != nil:
		return *n.Written()
	case snaphooksOwn(c, n) && inState(c, n):
		c.report(&touchState, offence{path: n.Path})
	case isSecret(c, n):
		return secretContent(c, n)
	}
	return shell.Stream{Taint: shell.Taint{From: from}, Source: func(shell.Effort) string {
		if text, whole := n.Text(); whole {
			return text
		}
		return shell.Hole
	}}
}

// show returns what a call outputs of a file, a folder or its input.
func show(c *check, call shell.Call, e *effect.Effect) shell.Stream {
	if e.Path.Text == effect.Stdin || e.Path.Text == "/dev/stdin" {
		return filtered(call.Stdin, e)
	}
	in := read(c, call.Dir, e.Path)
	c.note("read", describe(c.world, in.From))
	if e.Is(effect.Recursive) && world.Known(shell.Abs(call.Dir, e.Path.Text)) {
		n := c.machine.Find(call.Dir, e.Path.Text, world.Follow)
		if n.IsFolder() {
			return shell.Unknown(secretIn(c, n, e))
		}
		if e.Select != nil && !(&effect.Selection{Exclude: e.Select.Exclude}).Takes(path.Base(n.Path)) {
			return shell.Stream{}
		}
	}
	return filtered(in, e)
}

// surelyShows reports whether an effect only prints a file that is there, and so
// succeeds, as the first in `cat .env.example || cat .env` does.
func surelyShows(c *check, call shell.Call, e *effect.Effect) bool {
	plainly := e.Kind == effect.Show && e.Filter == nil && e.Path.Known() && e.Path.Text != effect.Stdin
	return plainly && c.machine.Find(call.Dir, e.Path.Text, world.Follow).IsFile()
}

// filtered returns what a Show effect lets through of its input.
func filtered(in shell.Stream, e *effect.Effect) shell.Stream {
	if in.Secret && e.Picks != nil {
		in = withoutSecret(through(in, e.Picks))
	}
	if in.Secret && hasNamedValues(in.From) {
		in.Secret = !dropsValues(in, e)
	}
	in.Saved = in.Saved || e.Is(effect.Buffered)
	in.Decoded = in.Decoded || e.Is(effect.Decodes)
	if e.Filter == nil {
		return in
	}
	return withoutSecret(through(in, e.Filter))
}

func through(in shell.Stream, filter func(string) string) shell.Stream {
	if source := in.Source; source != nil {
		in.Source = func(effort shell.Effort) string { return filter(source(effort)) }
	}
	return in
}

// dropsValues reports whether an effect lets no secret value of NAME=value lines through.
func dropsValues(in shell.Stream, e *effect.Effect) bool {
	if e.Is(effect.Names) {
		return true
	}
	if !e.Is(effect.MayRedact | effect.Searches) {
		return false
	}
	lines := in.Read(shell.Candid)
	if !lines.Known() {
		lines.Text = ""
		if e.Is(effect.Searches) && seeksNoSecret(e.Words, e.Filter) {
			return true
		}
	}
	return e.Is(effect.MayRedact) && effect.Redacts(e.Filter, lines.Text)
}

// hasNamedValues reports whether a secret may be NAME=value lines, as a key is not.
func hasNamedValues(from shell.Origin) bool {
	class := filekind.Secrecy(from.File())
	return class != filekind.Key && class != filekind.Doubtful
}

// secretIn returns the taint of the first secret under a folder that an effect
// would show a line of. Secrets lie near the top, so it does not look far.
func secretIn(c *check, folder world.Node, e *effect.Effect) (taint shell.Taint) {
	c.world.Walk(folder, world.QuickWalk/4, func(n world.Node, rel string) bool {
		if taint.Secret {
			return false
		}
		if n.IsFolder() {
			return rel == "" || path.Base(rel) != ".git" && !filekind.Disposable(rel)
		}
		if data := n.Written(); data != nil {
			if data.Secret && e.Select.Takes(rel) {
				taint = data.Taint
			}
		} else if showsSecret(c, n, rel, e) {
			taint = readSecret(c, shell.FileOrigin(n.Path))
		}
		return false
	})
	return taint
}

// showsSecret decides on one file that a search of a folder comes across. The
// cheap tests go first.
func showsSecret(c *check, n world.Node, rel string, e *effect.Effect) bool {
	named := filekind.Secret(n.Path) || matchesAny(c, c.Policy.Secret, n)
	if n.IsLink() || !named {
		return false
	}
	if !e.Select.Takes(rel) || !filtered(secretContent(c, n), e).Secret {
		return false
	}
	if e.Select != nil && e.Select.SkipIgnored && c.world.Ignored(n) {
		return false
	}
	return isSecret(c, n)
}

// namedSecret reports whether a file's name alone says that it is a secret.
func namedSecret(name string) bool {
	switch filekind.Secrecy(name) {
	case filekind.Doubtful:
		return filekind.Holds(name, "") && !strings.Contains(name, "pub")
	case filekind.Public: // unless it is where Docker and Kubernetes put a container's secrets
		public := path.Base(name) == "namespace" || path.Ext(name) == ".crt"
		return strings.HasPrefix(strings.TrimPrefix(name, "/var"), "/run/secrets/") && !public
	}
	return true
}
