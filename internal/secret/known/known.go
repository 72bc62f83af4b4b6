// Package known gathers the credentials within an agent's reach: those in a
// project's secret files, and in the environment. It keeps them in memory only.
package known

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Project is where to look for credentials.
type Project struct {
	Root   string
	Secret []string // the globs of [paths] secret
	Dir    string   // where the agent works, which may be further than the search goes

	Former    []secret.File // earlier versions of its secret files
	Variables []string      // NAME=value, beyond this process's own

	// List, if set, is a file that remembers the paths of the secret files, so
	// that most events need not look for them.
	List  string
	Renew bool // look even if the list is current
}

const (
	maxRead     = 4 << 20 // bytes from all secret files together
	maxTemplate = 128 << 10
	maxCode     = 16 << 10 // a longer secrets.py is a module, and no list of settings
	maxKey      = 16 << 10
)

// Redactor returns a redactor that knows the project's credentials and the environment's.
func (p Project) Redactor() *secret.Redactor { return secret.New(p.sources) }

// sources reads the project's secret files. One that cannot be read is passed
// over, since no command of the agent's can print it.
func (p Project) sources() secret.Sources {
	found := p.files()
	found.addAbove(p.Dir, p.Root)
	sources := secret.Sources{
		Judge: secret.Judge{
			Project:   filepath.Base(p.Root),
			Published: sync.OnceValue(func() []string { return published(found.templates) }),
		},
		Environ: append(os.Environ(), p.Variables...),
		Files:   slices.Clip(p.Former),
	}
	room := maxRead
	for i, path := range slices.Concat(found.secret, found.settings) {
		file := secret.File{Name: valueName(path), Mixed: i >= len(found.secret)}
		file.Code = file.Mixed && filekind.SettingsInCode(path)
		limit := room
		if file.Code {
			limit = min(room, maxCode)
		}
		file.Text = read(path, limit)
		room -= len(file.Text)
		sources.Files = append(sources.Files, file)
	}
	return sources
}

// published returns the values in some templates. Of a Compose file, into which
// people also write the real thing, only those with a fallback count.
func published(templates []string) (values []string) {
	for _, path := range templates {
		for _, s := range secret.Settings(read(path, maxTemplate)) {
			if !composeFile(path) || strings.Contains(s.Text, ":-") {
				values = append(values, s.Text)
			}
		}
	}
	return values
}

func read(path string, limit int) string {
	data, _ := state.ReadSmall(path, int64(limit))
	data = plain.Decode(data)
	return unsafe.String(unsafe.SliceData(data), len(data)) // nothing else has the bytes
}

// valueName returns the name for a file's value, should it hold just one.
func valueName(path string) string {
	name := filepath.Base(path)
	if strings.Contains(name, ".env") {
		return ""
	}
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimLeft(name, "."), ".txt"), ".", "_")
}
