package guard

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

var commitSecret = Rule{
	ID: "secret.commit", Verdict: Ask, onDisk: true,
	Summary: "Writing a credential into a file that git would commit",
	problem: "would write %s, which git would commit",
	Advice:  "Read it from the environment instead, or add the file to .gitignore first.",
	Stops:   []string{"cp .env env.backup", "gh auth token > token.txt"},
	Passes:  []string{"cp .env /tmp/env.backup", "cut -d= -f1 .env > names.txt"},
}

// stowed is a credential that a call writes into a file.
type stowed struct {
	path, what, command string
}

// maxScanned is how much of a new text is searched for credentials. No model writes more at once.
const maxScanned = 128 << 10

// noteCredential notes a write that puts a credential into a file.
func noteCredential(c *check, n world.Node, e *effect.Effect, data shell.Stream) {
	if c.Policy.verdict(&commitSecret) == Pass || c.world.Place(n.Path) == world.InTemp {
		return
	}
	var what string
	switch source := data.From.File(); {
	case data.Secret && source != n.Path && (source == "" || c.world.Find("/", source, world.Follow).Exists()):
		what = "the secret values of " + describe(c.world, data.From)
	case source == "": // a copy of an ordinary file brings nothing new
		what = newCredential(c, n, e, data)
	}
	if what != "" {
		c.stowed = append(c.stowed, stowed{n.Path, what, c.command()})
	}
}

// newCredential describes the first credential in a write's text that the file does not hold yet.
func newCredential(c *check, n world.Node, e *effect.Effect, data shell.Stream) string {
	var text string
	switch {
	case e.Kind != effect.Edit:
		text = data.Read(shell.Quick).Text
	case e.Revise != nil && len(c.calls) == 0: // a file tool gives its text, so the file need not be read
		_, text = e.Revise("")
	default:
		text = addedLines(n, e, data)
	}
	text = text[:min(len(text), maxScanned)]
	find := c.Redactor.Certain
	if filekind.Fixture(c.world.Short(n.Path)) && !filekind.EnvTemplate(n.Path) { // where credentials are made up
		find = c.Redactor.Known
	}
	found := find(text)
	if len(found) == 0 {
		return ""
	}
	old := textOf(n)
	for _, m := range found {
		if value := text[m.Start:m.End]; world.Known(value) && !strings.Contains(old, value) {
			return "a credential (" + m.Kind + ")"
		}
	}
	return ""
}

// judgeStowed judges the files with a new credential that are still there when the call ends.
func judgeStowed(c *check) {
	const most = 10 // each starts git
	for _, s := range c.stowed[:min(len(c.stowed), most)] {
		n := c.world.Find("/", s.path, world.Follow)
		if !n.Removed() && !matchesAny(c, c.Policy.Except, n) && c.world.WouldTrack(s.path) {
			subject := s.what + " into " + c.world.Short(s.path)
			c.report(&commitSecret, offence{path: s.path, subject: subject, command: s.command})
		}
	}
}
