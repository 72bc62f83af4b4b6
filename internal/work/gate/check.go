// Package gate decides which of a project's checks a set of changed files calls
// for, runs them, and tells a new failure from an old one.
//
// [Requested] and [Check.Do] serve anyone. A [Keeper] applies them to an agent's
// session: after an edit, before a commit or a push, and at a stop.
package gate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

// Check is a gate that is due, in one folder.
type Check struct {
	config.Gate
	Root    string
	Folder  string   // where its command runs, relative to Root
	Causes  []string // the changed files that it is due for, relative to Root
	Missing []string // those of Also that have not changed
}

// gatesAt returns those of the gates that run at a moment.
func gatesAt(moment config.Moment, gates []config.Gate) []config.Gate {
	return slices.DeleteFunc(slices.Clone(gates), func(g config.Gate) bool { return !g.At(moment) })
}

// dueChecks returns the checks that changes to these files, relative to root, call for.
func dueChecks(root string, gates []config.Gate, changed []string) []Check {
	var checks []Check
	for _, g := range gates {
		causes := matching(g, changed)
		if len(causes) == 0 {
			continue
		}
		if len(g.Also) > 0 {
			missing := unmatched(g.Also, changed)
			checks = append(checks, Check{Gate: g, Root: root, Folder: ".", Causes: causes, Missing: missing})
			continue
		}
		for _, c := range inFolders(root, g, causes) {
			if c.takesFiles() && len(c.files()) == 0 {
				continue // all were deleted, and with no file a linter would take every one
			}
			if !slices.ContainsFunc(checks, c.repeats) {
				checks = append(checks, c)
			}
		}
	}
	return checks
}

// matching returns those of the files that a gate cares about.
func matching(g config.Gate, files []string) []string {
	if len(g.Changed) == 0 {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(rel string) bool { return !glob.Any(g.Changed, rel) })
}

// unmatched returns the patterns that match none of the files.
func unmatched(patterns, files []string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return slices.ContainsFunc(files, func(rel string) bool { return glob.Match(pattern, rel) })
	})
}

// inFolders returns a check for each folder in which a gate's command has to run.
func inFolders(root string, g config.Gate, causes []string) []Check {
	if g.Each == "" {
		return []Check{{Gate: g, Root: root, Folder: path.Clean(filepath.ToSlash(g.Dir)), Causes: causes}}
	}
	packages := map[string]string{} // by folder, the nearest at or above it that holds the marker
	var nearest func(dir string) string
	nearest = func(dir string) string {
		if _, known := packages[dir]; !known {
			packages[dir] = ""
			if _, err := os.Stat(filepath.Join(root, dir, g.Each)); err == nil {
				packages[dir] = dir
			} else if dir != "." {
				packages[dir] = nearest(path.Dir(dir))
			}
		}
		return packages[dir]
	}
	var checks []Check
	for _, rel := range causes {
		folder := nearest(path.Dir(rel))
		if folder == "" {
			continue
		}
		i, found := slices.BinarySearchFunc(checks, folder, func(c Check, folder string) int {
			return strings.Compare(c.Folder, folder)
		})
		if !found {
			checks = slices.Insert(checks, i, Check{Gate: g, Root: root, Folder: folder})
		}
		checks[i].Causes = append(checks[i].Causes, rel)
	}
	return checks
}

// repeats reports whether two checks would run the very same command.
func (c Check) repeats(other Check) bool {
	return c.Run == other.Run && c.dir() == other.dir() && (!c.takesFiles() || slices.Equal(c.Causes, other.Causes))
}

func (c Check) dir() string { return filepath.Join(c.Root, c.Folder) }

func (c Check) takesFiles() bool { return strings.Contains(c.Run, config.FilesPlaceholder) }

// files returns the causes that still exist, as arguments for a command in the check's folder.
func (c Check) files() []string {
	var files []string
	for _, rel := range c.Causes {
		abs := filepath.Join(c.Root, rel)
		info, err := os.Stat(abs)
		if err != nil || info.IsDir() {
			continue
		}
		name, err := filepath.Rel(c.dir(), abs)
		if err != nil {
			name = abs
		}
		if strings.ContainsAny(name[:1], "-+@") { // which a program would take for an option
			name = "." + string(filepath.Separator) + name
		}
		files = append(files, name)
	}
	return files
}

// Name returns the check in a few words: "go test ./... (in api)".
func (c Check) Name() string {
	switch {
	case c.Run == "":
		return "also change " + strings.Join(c.Also, ", ")
	case c.Folder == ".":
		return c.Run
	}
	return c.Run + " (in " + c.Folder + ")"
}
