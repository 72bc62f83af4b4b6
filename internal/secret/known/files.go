package known

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Secret files lie near the top of a project, so the search goes level by level
// and ends early, whatever the project's size.
const (
	maxDepth    = 4
	maxFolders  = 400
	maxNames    = 2500 // in all folders
	maxInFolder = 300
	maxFiles    = 64 // of each kind
)

// files are the absolute paths that a search found.
type files struct {
	secret    []string
	settings  []string // which may hold a credential among much else
	templates []string // of .env files, and Compose files
	folders   []string // in which a new secret file is likely to appear
	opened    int      // files whose content had to tell
}

// search looks for the project's secret files.
func (p Project) search() *files {
	found := &files{folders: []string{p.Root}}
	home, _ := os.UserHomeDir() // without one, no pattern is relative to it
	depth := maxDepth
	if fspath.Holds(p.Root, home) {
		depth = 0 // it is no project, and macOS asks the user before a look into Documents
	}
	for _, pattern := range p.Secret {
		found.addMatches(pattern, p.Root, home)
	}
	walk(p.Root, depth, func(rel string) { found.add(p.Root, rel, p.Secret) })

	// A linked worktree has no ignored files, so agents use those of the main one.
	if repo, ok := git.At(p.Root); ok && repo.GitDir != repo.CommonDir {
		main := filepath.Dir(repo.CommonDir)
		walk(main, min(depth, 2), func(rel string) { found.add(main, rel, p.Secret) })
	}
	return found
}

// add adds a file if its name, its content or one of the patterns says that it may hold secrets.
func (f *files) add(root, rel string, patterns []string) {
	var list *[]string
	switch class := filekind.Secrecy(rel); {
	case glob.Any(patterns, rel) || class == filekind.Env:
		list = &f.secret
	case filekind.EnvTemplate(rel):
		list = &f.templates
	case class != filekind.Public && !filekind.Fixture(rel):
		list = &f.secret
	case (filekind.LocalSettings(rel) || filekind.SettingsInCode(rel)) && !filekind.Fixture(rel):
		list = &f.settings
	case composeFile(rel):
		list = &f.templates
	case f.isKey(root, rel):
		list = &f.secret
	default:
		return
	}
	file := filepath.Join(root, rel)
	addTo(list, file)
	addTo(&f.folders, filepath.Dir(file))
}

// isKey knows a private key with no extension by its content. It passes over
// names such as Makefile and LICENSE.
func (f *files) isKey(root, rel string) bool {
	name := path.Base(rel)
	if strings.Contains(name, ".") || name[0] < 'a' || f.opened == maxFiles || filekind.Fixture(rel) {
		return false
	}
	f.opened++
	return secret.PrivateKey(read(filepath.Join(root, rel), maxKey))
}

func composeFile(file string) bool {
	name, extension := filepath.Base(file), filepath.Ext(file)
	return plain.HasPrefix(name, "compose.", "docker-compose.") && (extension == ".yml" || extension == ".yaml")
}

// addAbove adds the usual files of a folder below the root, and of the folders between.
func (f *files) addAbove(dir, root string) {
	if len(dir) <= len(root) || !fspath.Holds(root, dir) {
		return
	}
	for dir = filepath.Clean(dir); len(dir) > len(root); dir = filepath.Dir(dir) {
		for _, name := range [...]string{".env", ".env.local"} {
			if file := filepath.Join(dir, name); !slices.Contains(f.secret, file) && fspath.Exists(file) {
				f.secret = append(f.secret, file)
			}
		}
	}
}

func addTo(list *[]string, file string) {
	if len(*list) < maxFiles {
		*list = plain.AppendNew(*list, file)
	}
}

// addMatches adds the files for a pattern that says where they are, which may
// be outside the project or deep within it.
func (f *files) addMatches(pattern, root, home string) {
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		root = home
		pattern = rest
	} else if rest, ok := strings.CutPrefix(pattern, "//"); ok {
		root = "/"
		pattern = rest
	}
	base, last := doublestar.SplitPattern(strings.Trim(pattern, "/"))
	top := filepath.Join(root, base)
	if !strings.ContainsAny(last, `*?[{\`) {
		top = filepath.Join(top, last)
		last = "**"
	} else if base == "." {
		return // it could be anywhere
	}
	if info, err := os.Stat(top); err == nil && !info.IsDir() {
		addTo(&f.secret, top)
	}
	walk(top, maxDepth, func(rel string) {
		if glob.Match("/"+last, rel) {
			addTo(&f.secret, filepath.Join(top, rel))
		}
	})
}

// walk calls visit on the files under root, the shallowest first.
func walk(root string, depth int, visit func(rel string)) {
	queue := []string{""}
	room := maxNames
	for i := 0; i < len(queue); i++ {
		folder := queue[i]
		limit := min(room, maxInFolder)
		entries := list(filepath.Join(root, folder), limit)
		room -= len(entries)
		// Of what there is no time to list, the usual name is still tried.
		if env := path.Join(folder, ".env"); len(entries) == limit && fspath.Exists(filepath.Join(root, env)) {
			visit(env)
		}
		for _, e := range entries {
			rel := path.Join(folder, e.Name())
			if !e.IsDir() {
				visit(rel)
			} else if len(queue) < maxFolders && strings.Count(rel, "/") < depth && !foreign(rel) {
				queue = append(queue, rel)
			}
		}
	}
}

// foreign reports whether a folder holds what tools and other people made.
func foreign(rel string) bool {
	name := path.Base(rel)
	return name == ".git" || name == "vendor" || name == "worktrees" || filekind.Generated(rel)
}

// list returns a folder's first entries, by name, or none if it cannot be read.
func list(folder string, limit int) []fs.DirEntry {
	if limit == 0 {
		return nil
	}
	f, err := state.Open(folder, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer f.Close()
	entries, _ := f.ReadDir(limit) // those before an error still count
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}
