package guard

import (
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// isSecret reports whether some of a file's content may not be shown.
func isSecret(c *check, n world.Node) bool {
	if matchesAny(c, c.Policy.Secret, n) {
		return true
	}
	if matchesAny(c, c.Policy.Except, n) {
		return false
	}
	for _, name := range [...]string{n.Path, n.Named, n.Origin()} {
		if filekind.Secret(name) {
			missingScratch := !n.Exists() && c.world.Place(n.Path) == world.InTemp
			return !missingScratch && holdsSecret(c, n, name)
		}
	}
	return isPrivateKey(n) && !committedFixture(c, n)
}

// isPrivateKey knows a key by its content.
func isPrivateKey(n world.Node) bool {
	const largestKey = 16 << 10
	if !n.IsFile() || filekind.Source(n.Path) {
		return false
	}
	if size, known := n.Size(); !known || size > largestKey {
		return false
	}
	text, _ := n.Text()
	return secret.PrivateKey(text)
}

// holdsSecret decides on a file whose name suggests a secret.
func holdsSecret(c *check, n world.Node, name string) bool {
	if n.IsFolder() {
		return false
	}
	text, whole := settingsIn(n)
	class := filekind.Secrecy(name)
	if class == filekind.Doubtful && !filekind.Holds(name, text) {
		return false
	}
	if class != filekind.Env {
		return !committedFixture(c, n)
	}
	judge := judgeFor(c, n)
	if whole && len(judge.Secrets(text)) == 0 {
		return false
	}
	// What is committed is source, unless its name says that it never should be
	// and it holds more than defaults.
	base := strings.ToLower(path.Base(name))
	judge.Wary = false
	shared := base != ".env" && !strings.HasSuffix(base, ".local") || whole && len(judge.Secrets(text)) == 0
	if shared {
		return !committed(c, n)
	}
	return !committedFixture(c, n)
}

func committedFixture(c *check, n world.Node) bool {
	return filekind.Fixture(c.world.Short(n.Path)) && committed(c, n)
}

func committed(c *check, n world.Node) bool {
	committed, _ := c.world.Committed(n) // if git cannot tell, it stays a secret
	return committed
}

// settingsIn returns a real file's text, and whether that is all of it.
func settingsIn(n world.Node) (text string, whole bool) {
	text, whole = n.Text()
	return string(plain.Decode([]byte(text))), whole
}

// judgeFor returns the judge of a secret file's lines.
func judgeFor(c *check, n world.Node) secret.Judge {
	published := func() (values []string) {
		own := path.Base(n.Path) + ".example"
		for _, name := range [...]string{".env.example", ".env.sample", ".env.template", own} {
			text, _ := settingsIn(c.world.Find(path.Dir(n.Path), name, world.Follow))
			for _, s := range secret.Settings(text) {
				values = append(values, s.Text)
			}
		}
		return values
	}
	return secret.Judge{Project: path.Base(c.world.Project()), Published: published, Wary: true}
}

// secretContent returns the stream of a secret file. Its text is unknown to all
// but [withoutSecret], so none of it can reach a message.
func secretContent(c *check, n world.Node) shell.Stream {
	texts := sync.OnceValues(func() (candid, decoy string) { return bothTexts(c, n) })
	return shell.Stream{Taint: readSecret(c, shell.FileOrigin(n.Path)), Source: func(effort shell.Effort) string {
		if effort != shell.Candid && effort != shell.Decoy {
			return shell.Hole
		}
		candid, decoy := texts()
		if effort == shell.Decoy {
			return decoy
		}
		return candid
	}}
}

// bothTexts returns a secret file's text, and the same with other secrets in it.
func bothTexts(c *check, n world.Node) (candid, decoy string) {
	candid, whole := settingsIn(n)
	if !whole {
		return shell.Hole, shell.Hole
	}
	secrets := judgeFor(c, n).Secrets(candid)
	if len(secrets) == 0 || matchesAny(c, c.Policy.Secret, n) {
		secrets = []secret.Secret{{End: len(candid)}}
	}
	text := []byte(candid)
	for _, s := range secrets {
		for i := s.Start; i < s.End; i++ {
			if text[i] == 'Q' {
				text[i] = 'Z'
			} else if text[i] > ' ' {
				text[i] = 'Q'
			}
		}
	}
	return candid, string(text)
}

// withoutSecret takes the taint off a stream that would be the same whatever
// the secrets were, as the line that `grep ^PORT= .env` shows is.
func withoutSecret(in shell.Stream) shell.Stream {
	if !in.Secret {
		return in
	}
	candid := in.Read(shell.Candid)
	if !candid.Known() || candid.Text != in.Read(shell.Decoy).Text {
		return in
	}
	candid.Secret = false
	return candid.Stream()
}

// sourced returns the script that a secret file is to a shell: a [shell.Hole],
// which loads the secrets, and then its harmless variables.
func sourced(c *check, n world.Node) shell.Word {
	in := content(c, n)
	script := in.Read(shell.Quick)
	if n.Written() != nil || !in.Secret {
		return script
	}
	decoy := in.Read(shell.Decoy).Text
	for _, s := range secret.Settings(in.Read(shell.Candid).Text) {
		harmless := s.Text == decoy[s.Start:s.End] && !strings.ContainsAny(s.Text, "$`'\\~")
		if harmless && !s.Disabled && syntax.ValidName(s.Name) {
			script.Text += "\n" + s.Name + "='" + s.Text + "'"
		}
	}
	return script
}

// typicalEnv stands for a secret that cannot be looked at.
const typicalEnv = "API_KEY=x\nACCESS_TOKEN=x\nDB_PASSWORD=x\nCLIENT_SECRET=x\nAWS_ACCESS_KEY_ID=x\n" +
	"DATABASE_URL=postgres://user:x@host/db\nMONGODB_URI=x\n"

// seeksNoSecret reports whether a search of settings that cannot be looked at
// asks only for harmless ones, by their names.
func seeksNoSecret(patterns []shell.Word, filter func(string) string) bool {
	names := strings.FieldsFunc(shell.Concat(patterns, " ").Text, func(r rune) bool {
		return strings.ContainsRune(` ^$=|()\:"`, r)
	})
	for _, name := range names {
		if !secret.Harmless(name) && !intent.Split(name).Public() {
			return false
		}
	}
	return len(names) > 0 && filter(typicalEnv) == ""
}
