package detect

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	maxDepth = 3 // folders between the root and a package that no workspace lists

	// The folders that hold others' code or output, and those whose packages are for show or for tests.
	foreignFolders = "node_modules vendor third_party third-party thirdparty external deps target dist build venv"
	sampleFolders  = "test tests testing spec specs e2e testdata fixture fixtures example examples sample samples " +
		"demo demos template templates starters playground playgrounds bench benches benchmark benchmarks fuzz " +
		"archived"
)

// project is a tree of files. Its paths are relative to the root, with slashes.
type project struct {
	root   string
	files  []string            // in order; without those that git ignores, and installed packages
	names  map[string][]string // of the files in each folder
	habits habits

	tolerated habits // the commands whose failure CI ignores

	broken []string // the manifests that were read and do not parse
	parsed map[string]bool
}

func readProject(ctx context.Context, root string) *project {
	p := &project{root: root, files: listFiles(ctx, root), names: map[string][]string{}, parsed: map[string]bool{}}
	for _, file := range p.files {
		p.names[path.Dir(file)] = append(p.names[path.Dir(file)], path.Base(file))
	}
	p.readHabits()
	return p
}

func listFiles(ctx context.Context, root string) []string {
	if repo, ok := git.At(root); ok {
		if files, err := repo.VisibleFiles(ctx); err == nil {
			return slices.DeleteFunc(files, func(file string) bool { return strings.Contains(file, "node_modules/") })
		}
	}
	var files []string
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil, name == ".": // what cannot be read holds nothing to find
		case !d.IsDir():
			files = append(files, name)
		case plain.Listed(foreignFolders+" .git .venv", d.Name()), strings.Count(name, "/") > maxDepth+1:
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(files)
	return files
}

// read returns a file's text, or nothing if there is no such text.
func (p *project) read(dir, name string) string {
	data, _ := state.ReadSmall(filepath.Join(p.root, dir, name), 1<<20)
	text := strings.ReplaceAll(string(plain.Decode(data)), "\r\n", "\n")
	// Fixtures may be broken on purpose.
	isOwn := under(".github", dir) || sideFolder(dir) == ""
	if file := path.Join(dir, name); text != "" && isOwn && !p.parsed[file] {
		p.parsed[file] = true
		if err := checkSyntax(name, text); err != nil {
			p.broken = append(p.broken, file+": "+plain.Flat(err.Error(), 200))
		}
	}
	return text
}

// readTOML fills in as much of v as a file has.
func (p *project) readTOML(dir, name string, v any) {
	_ = toml.Unmarshal([]byte(p.read(dir, name)), v) // read notes a fault of syntax
}

// matching returns the names of the files in dir that match one of the patterns.
func (p *project) matching(dir string, patterns ...string) []string {
	return slices.DeleteFunc(slices.Clone(p.names[dir]), func(name string) bool { return !matchesName(patterns, name) })
}

func matchesName(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

func (p *project) has(dir string, patterns ...string) bool {
	return len(p.matching(dir, patterns...)) > 0
}

// readAll returns the texts of the files in dir that match one of the patterns.
func (p *project) readAll(dir string, patterns ...string) string {
	var texts []string
	for _, name := range p.matching(dir, patterns...) {
		texts = append(texts, p.read(dir, name))
	}
	return strings.Join(texts, "\n")
}

// readUnder is [project.readAll] for the project's own folders at any depth under dir.
func (p *project) readUnder(dir string, patterns ...string) string {
	var texts []string
	for _, folder := range p.folders(patterns...) {
		if under(dir, folder) && sideFolder(folder) == "" {
			texts = append(texts, p.readAll(folder, patterns...))
		}
	}
	return strings.Join(texts, "\n")
}

// exists reports whether anything is at a path, even if git ignores it.
func (p *project) exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(p.root, dir, name))
	return err == nil
}

// holds reports whether a file at any depth under dir matches one of the patterns.
func (p *project) holds(dir string, patterns ...string) bool {
	return slices.ContainsFunc(p.files, func(file string) bool {
		return under(dir, file) && matchesName(patterns, path.Base(file))
	})
}

// folders returns all that hold a file which matches one of the patterns, each before those inside it.
func (p *project) folders(patterns ...string) []string {
	var dirs []string
	for dir := range p.names {
		if p.has(dir, patterns...) && !strings.ContainsFunc(dir, needsQuoting) {
			dirs = append(dirs, dir)
		}
	}
	slices.SortFunc(dirs, func(a, b string) int { return strings.Compare(sortKey(a), sortKey(b)) })
	return dirs
}

// packages is like [project.folders], but for the project's own packages near its root.
func (p *project) packages(patterns ...string) []string {
	return slices.DeleteFunc(p.folders(patterns...), func(dir string) bool {
		return strings.Count(dir, "/") >= maxDepth || sideFolder(dir) != ""
	})
}

// outermost drops the folders that lie in an earlier one.
func outermost(dirs []string) []string {
	var outer []string
	for _, dir := range dirs {
		if !slices.ContainsFunc(outer, func(o string) bool { return under(o, dir) }) {
			outer = append(outer, dir)
		}
	}
	return outer
}

// sideFolder returns the folder on a path that takes it out of the project's own code, or "".
func sideFolder(dir string) string {
	if dir == "." {
		return ""
	}
	parts := strings.Split(dir, "/")
	for i, part := range parts {
		words := strings.FieldsFunc(strings.ToLower(part), func(r rune) bool { return r == '-' || r == '_' })
		isSample := len(words) > 0 && plain.Listed(sampleFolders, words[len(words)-1])
		leadsAsSample := len(words) > 1 && plain.Listed("test playground example demo", words[0])
		if isSample || leadsAsSample || part[0] == '.' || plain.Listed(foreignFolders, part) {
			return path.Join(parts[:i+1]...)
		}
	}
	return ""
}

// needsQuoting reports whether a character would mean something in a glob or a shell.
func needsQuoting(r rune) bool {
	return !unicode.IsPrint(r) || strings.ContainsRune(`*?[]{}\!"'$;&|<>`+"`", r)
}

// under reports whether name is dir or lies in it. Both are the project's own
// spellings, so unlike fspath.Holds it needs no rules of the system's.
func under(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// upwards returns dir and each folder above it, the root last.
func upwards(dir string) []string {
	dirs := []string{dir}
	for dir != "." {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// nearest returns the closest folder at or above dir that has such a file.
func (p *project) nearest(dir string, patterns ...string) (string, bool) {
	for _, d := range upwards(dir) {
		if p.has(d, patterns...) {
			return d, true
		}
	}
	return "", false
}

// listed reports whether a workspace's globs, of which "!" negates one, take a folder.
func listed(globs []string, workspace, dir string) (taken bool) {
	for _, pattern := range globs {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(path.Join(workspace, pattern), dir) {
			if negated {
				return false
			}
			taken = true
		}
	}
	return taken
}
