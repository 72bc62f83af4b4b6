// Package frontmatter reads the hooks that skills, slash commands and subagents
// declare in the YAML at the top of their Markdown files. It is apart from
// package settings so that a program which needs no YAML links none.
package frontmatter

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/settings"
)

// Load adds to l the skills, commands and subagents that declare hooks: the
// user's, those of the project's folders from l.Dir up to l.Root, and the skills
// of plugins. The client ignores hooks in a plugin's subagents.
func Load(l *settings.Layers) {
	var user, project []*settings.File
	if l.UserDir != "" && l.Loads(settings.User) {
		user = readAll(l.UserDir)
	}
	for dir := l.Dir; l.Loads(settings.Project) && len(dir) >= len(l.Root); dir = filepath.Dir(dir) {
		if base := filepath.Join(dir, ".claude"); base != l.UserDir {
			project = append(project, readAll(base)...)
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	// Of two with one name, the user's skill counts, but the project's subagent.
	shadowed := func(source settings.Source, by []*settings.File) func(*settings.File) bool {
		return func(f *settings.File) bool {
			return f.Source == source && slices.ContainsFunc(by, func(g *settings.File) bool {
				return g.Source == source && owner(g) == owner(f) && owner(f) != ""
			})
		}
	}
	project = slices.DeleteFunc(project, shadowed(settings.Skill, user))
	user = slices.DeleteFunc(user, shadowed(settings.Subagent, project))
	for _, f := range project {
		f.FromProject = true
	}
	l.Files = slices.Concat(l.Files, user, project)
	for _, p := range l.Plugins {
		for _, f := range readSkills(p.Root) {
			f.FromProject = p.FromProject
			f.Own(p.Name+":"+owner(f), p.Root, "")
			l.Files = append(l.Files, f)
		}
	}
}

func owner(f *settings.File) string {
	if len(f.Handlers) == 0 {
		return ""
	}
	return f.Handlers[0].Owner
}

func readSkills(base string) (files []*settings.File) {
	entries, _ := os.ReadDir(filepath.Join(base, "skills")) // the folder is optional
	for _, e := range entries {
		files = append(files, read(settings.Skill, filepath.Join(base, "skills", e.Name(), "SKILL.md"))...)
	}
	return files
}

func readAll(base string) []*settings.File {
	files := readSkills(base)
	for _, folder := range []struct {
		name   string
		source settings.Source
	}{{"commands", settings.Skill}, {"agents", settings.Subagent}} {
		dir := filepath.Join(base, folder.name)
		_ = fs.WalkDir(os.DirFS(dir), ".",
			func(name string, _ fs.DirEntry, _ error) error { // what cannot be read declares nothing
				if filepath.Ext(name) == ".md" {
					files = append(files, read(folder.source, filepath.Join(dir, name))...)
				}
				return nil
			})
	}
	return files
}

func read(source settings.Source, path string) []*settings.File {
	data, _ := state.ReadFile(path) // what cannot be read declares nothing
	if f := Parse(source, path, data); f != nil {
		return []*settings.File{f}
	}
	return nil
}

// Parse reads the hooks of a [settings.Skill] or [settings.Subagent] from the
// text of its Markdown file. It returns nil if the file declares none.
func Parse(source settings.Source, path string, data []byte) *settings.File {
	lines := header(data)
	// Descriptions are often not valid YAML, which the client forgives. So blank
	// every other top-level key, keeping the lines in their places.
	var name string
	var keep, found bool
	for i, line := range lines {
		if line != "" && !strings.ContainsAny(line[:1], " \t#-") {
			key, value, _ := strings.Cut(line, ":")
			keep = strings.Trim(key, `"' `) == "hooks"
			found = found || keep
			if key == "name" {
				name = strings.Trim(value, `"' `)
			}
		}
		if !keep {
			lines[i] = ""
		}
	}
	if !found {
		return nil
	}
	text, err := toJSON([]byte(strings.Join(lines, "\n")))
	if err != nil {
		return &settings.File{Source: source, Path: path, Problems: []settings.Problem{{
			Origin: settings.Origin{Source: source, Path: path, Line: 1},
			Loses:  settings.WholeFile, Message: err.Error(), Fix: "correct the front matter",
		}}}
	}
	f := settings.Parse(source, path, text)
	stem := strings.TrimSuffix(filepath.Base(path), ".md")
	switch {
	case source == settings.Subagent:
		f.Own(cmp.Or(name, stem), "", "")
	case stem == "SKILL":
		f.Own(filepath.Base(filepath.Dir(path)), filepath.Dir(path), "")
	default:
		f.Own(stem, "", "")
	}
	return f
}

// header returns the lines before the front matter's closing "---".
func header(data []byte) (lines []string) {
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		text := string(bytes.TrimRight(line, "\r\n"))
		fence := strings.TrimSpace(text) == "---"
		if fence != (lines == nil) {
			return lines
		}
		lines = append(lines, text)
	}
	return nil
}

// toJSON turns a YAML document into JSON in which each value is on the same line.
func toJSON(text []byte) ([]byte, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil {
		return nil, err
	}
	// The library refuses alias loops and explosions only when it decodes values.
	if err := doc.Decode(new(any)); err != nil {
		return nil, err
	}
	w := writer{line: 1}
	for _, n := range doc.Content {
		w.node(n)
	}
	return w.Bytes(), nil
}

type writer struct {
	bytes.Buffer
	line int
}

func (w *writer) node(n *yaml.Node) {
	for ; w.line < n.Line; w.line++ {
		w.WriteByte('\n')
	}
	switch n.Kind {
	case yaml.AliasNode:
		w.node(n.Alias)
	case yaml.MappingNode:
		w.collection(n, "{", ",:", "}")
	case yaml.SequenceNode:
		w.collection(n, "[", ",,", "]")
	default:
		var v any
		if n.Decode(&v) != nil || n.ShortTag() == "!!timestamp" {
			v = n.Value
		}
		text, _ := json.Marshal(v, jsontree.Lenient()) // .inf gives no text, and so an error on its line
		w.Write(text)
	}
}

func (w *writer) collection(n *yaml.Node, start, separators, end string) {
	w.WriteString(start)
	for i, item := range n.Content {
		if i > 0 {
			w.WriteByte(separators[i%2])
		}
		w.node(item)
	}
	w.WriteString(end)
}
