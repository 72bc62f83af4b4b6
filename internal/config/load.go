package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/state/trust"
)

// Load merges the layers that apply in dir, which is absolute, for an event. It
// keeps a copy of each file that parses. What goes wrong is in [Config.Problems].
func Load(dir string) *Config { return load(managedFile(), dir, true) }

// Peek is [Load] for a person: it writes nothing, checks every value anew, and lists each rule in [Config.Settings].
func Peek(dir string) *Config { return load(managedFile(), dir, false) }

func load(managedFile, dir string, forEvent bool) *Config {
	root, own, others := locate(dir)
	m := &merge{forEvent: forEvent, Config: &Config{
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
	if len(m.Problems) > 1 {
		slices.SortStableFunc(m.Problems, func(a, b Problem) int {
			return cmp.Or(slices.Index(m.Files, a.File)-slices.Index(m.Files, b.File), a.Line-b.Line)
		})
	}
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
