// Package known gathers the credentials within an agent's reach: those in a
// project's secret files, and in the environment. It keeps them in memory only.
package known

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Project is where to look for credentials.
type Project struct {
	Root   string
	Secret []string // the globs of [paths] secret

	// List, if set, is a file that remembers the paths of the secret files, so
	// that most events need not look for them.
	List  string
	Renew bool // look even if the list is current
}

// maxRead bounds the bytes that are read from all secret files together.
const maxRead = 1 << 20

// Redactor returns a redactor that knows the project's credentials.
func (p Project) Redactor() *secret.Redactor { return secret.New(p.Values) }

// Values returns the project's credentials and the environment's. A file that
// cannot be read is passed over, since no command of the agent's can print it.
func (p Project) Values() []secret.Value {
	judge := secret.Judge{Words: []string{filepath.Base(p.Root)}}
	found := p.files()
	room := int64(maxRead)
	read := func(path string) string {
		data, _ := state.ReadSmall(path, room)
		room -= int64(len(data))
		return string(plain.Decode(data))
	}
	for _, path := range found.templates {
		for _, s := range secret.Settings(read(path)) {
			judge.Published = append(judge.Published, s.Text)
		}
	}

	values := make([]secret.Value, 0, 64)
	seen := map[string]bool{}
	add := func(secrets []secret.Secret, weakToo bool) {
		for _, s := range secrets {
			if s.Weak && weakToo || !s.Weak && !seen[s.Text] {
				seen[s.Text] = !s.Weak
				values = append(values, s.Value)
			}
		}
	}
	for _, path := range slices.Concat(found.secret, found.settings) {
		text := read(path)
		add(judge.Secrets(text), !slices.Contains(found.settings, path))
		add(judge.Variable(bareName(path, text), strings.TrimSpace(text)), true)
	}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		add(judge.Variable(name, value), true)
	}
	return values
}

// bareName returns the name of the value that a file holds and nothing else, as
// secrets/db_password.txt does, or "".
func bareName(path, text string) string {
	if filekind.Secrecy(filepath.ToSlash(path)) == filekind.Env || strings.ContainsAny(strings.TrimSpace(text), " \n") {
		return ""
	}
	name := strings.TrimSuffix(strings.TrimLeft(filepath.Base(path), "."), ".txt")
	return strings.ReplaceAll(name, ".", "_")
}
