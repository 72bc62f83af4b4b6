package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/trust"
)

// maxFile holds a thousand rules.
const maxFile = 128 << 10

// Load merges the layers that apply in dir, which is absolute, and keeps a
// copy of each file that parses. What goes wrong is in [Config.Problems].
func Load(dir string) *Config { return load(managedFile(), dir, true) }

// Peek is [Load], but writes nothing.
func Peek(dir string) *Config { return load(managedFile(), dir, false) }

func load(managedFile, dir string, keep bool) *Config {
	root, own, others := locate(dir)
	m := &merge{keep: keep, Config: &Config{
		Root:       root,
		Notify:     Notify{Waiting: true},
		Checkpoint: defaultLimits,
		Grant:      trust.Grant{Subject: trust.Config},
	}}
	m.add(managed, managedFile)
	if file := userFile(); file != "" {
		m.add(user, file)
	}
	for _, file := range others {
		m.add(enclosing, file)
	}
	m.add(project, own)
	if file := filepath.Join(root, FileName); file != own {
		m.Files = append(m.Files, file)
	}

	// Tables are read in a fixed order, but people mend a file from the top.
	slices.SortStableFunc(m.Problems, func(a, b Problem) int {
		return cmp.Or(slices.Index(m.Files, a.File)-slices.Index(m.Files, b.File), a.Line-b.Line)
	})
	if len(m.held) == 0 {
		return m.Config
	}
	m.Grant.Repo = trust.Repo(root)
	if !m.Grant.Approved() {
		first := max(0, slices.IndexFunc(m.held, func(c change) bool { return c.File == own }))
		m.Problems = append(m.Problems, Problem{
			Kind:  Untrusted,
			Place: m.held[first].Place,
			Text:  "this project is not trusted with " + describe(m.Grant.Items),
			Fix:   "Run `snaphook trust`.",
		})
		return m.Config
	}
	for _, c := range m.held {
		m.commit(c)
	}
	return m.Config
}

// describe counts items by their effect: "2 commands and 1 note".
func describe(items []trust.Item) string {
	var parts []string
	for _, kind := range []struct{ effect, noun string }{
		{trust.Runs, "command"}, {trust.Loosens, "loosening"}, {trust.Reads, "file"}, {trust.Notes, "note"},
	} {
		n := 0
		for _, item := range items {
			if item.Effect == kind.effect {
				n++
			}
		}
		if n == 1 {
			parts = append(parts, "1 "+kind.noun)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", n, kind.noun))
		}
	}
	return strings.Replace(strings.Join(parts, " and "), " and", ",", max(0, len(parts)-2))
}

// open returns the document in a file, or its last good copy. It reports
// whether the file is there at all.
func (m *merge) open(file string) (doc *node, present bool) {
	var f *fault
	data, err := state.ReadSmall(file, maxFile)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, false
	case errors.Is(err, fs.ErrPermission) && !exists(file):
		return nil, false // behind a closed folder, as when HOME is another user's
	case err != nil:
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		f = &fault{0, "cannot be read: " + err.Error(), "Replace or remove it."}
	default:
		doc, f = parse(data)
	}
	if f == nil && !m.keep {
		return doc, true
	}

	path, pathErr := state.Path("config", state.Name(file)[:32]+".toml")
	good, err := state.ReadSmall(path, maxFile)
	if f == nil {
		if pathErr == nil && (err != nil || !bytes.Equal(good, data)) {
			keepCopy(path, data)
		}
		return doc, true
	}
	problem := Problem{Kind: Unreadable, Place: Place{File: file, Line: f.line}, Fix: f.fix}
	problem.Text = f.text + ", so its rules are unknown"
	if doc, f2 := parse(good); err == nil && f2 == nil {
		problem.Kind = Stale
		problem.Text = f.text + ", so its last good copy applies"
		m.Problems = append(m.Problems, problem)
		return doc, true
	}
	m.Problems = append(m.Problems, problem)
	return nil, true
}

// keepCopy may fail unnoticed: without a copy, a broken file makes the guard ask.
func keepCopy(path string, data []byte) {
	_ = state.WriteFile(path, data)
	_ = state.Prune(filepath.Dir(path), state.Limits{Count: 500})
}
