package agent

import (
	"cmp"
	"iter"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/settings"
)

// File is a file that an agent reads its settings from.
type File struct {
	Scope settings.Source
	Role  Role

	// Name is the path within the agent's folder for the scope, or within the
	// project. Unless the Role is Hooks, one of its elements may be a pattern.
	Name string
}

// Role is what a file means to snaphook.
type Role uint8

// The roles.
const (
	Hooks  Role = iota // install writes to it
	Switch             // it can add hooks, or turn them off
	Skill              // it tells the model what to do, and may grant permissions
)

// Host is another agent's files, which an agent reads as well as its own.
type Host struct {
	Agent  *Agent
	Scopes []settings.Source
}

// userFolder is where an agent keeps one user's settings.
type userFolder struct {
	name     string // within the home folder
	variable string // moves it
	below    string // its name within the variable's folder, if it is not that folder
}

// systemFolder is where an administrator's settings are. On Windows it may be
// relative to ProgramData.
type systemFolder struct {
	linux, darwin, windows string
}

// Folder returns the folder that holds the agent's files of a scope, or "" if
// there is none on this machine.
func (a *Agent) Folder(scope settings.Source, project string) string {
	switch scope {
	case settings.User:
		return a.home.path()
	case settings.Managed:
		return a.managed.path(runtime.GOOS)
	}
	return project
}

// HooksFile returns the name of the file that install writes for a scope, or ""
// if the agent has none.
func (a *Agent) HooksFile(scope settings.Source) string {
	for _, f := range a.Files {
		if f.Scope == scope && f.Role == Hooks {
			return f.Name
		}
	}
	return ""
}

func (f userFolder) path() string { return cmp.Or(f.moved(), f.usual()) }

func (f userFolder) isUsual() bool { return f.path() == f.usual() }

// usual returns the folder in the user's home, or "" if there is no home.
func (f userFolder) usual() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, f.name)
}

// moved returns the folder where a variable has moved it, else "".
func (f userFolder) moved() string {
	dir := os.Getenv(f.variable)
	if dir == "" {
		return ""
	}
	dir, _ = filepath.Abs(filepath.Join(dir, f.below)) // it fails only for a relative one, in a deleted folder
	return dir
}

func (f systemFolder) path(goos string) string {
	switch {
	case goos == "darwin":
		return f.darwin
	case goos != "windows":
		return f.linux
	case f.windows == "" || isAbs(f.windows):
		return f.windows
	}
	return cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`) + `\` + f.windows
}

// SettingsFiles yields a folder and a pattern for each file, of any agent, that
// decides which hooks run, and ends as a given path does. Where the folder
// is "", the pattern holds in every folder.
//
// That includes where the files are by default and on other systems, since
// the next session may start with other variables, or on another machine.
func SettingsFiles(name string) iter.Seq2[string, string] {
	return func(yield func(folder, pattern string) bool) {
		for _, a := range All {
			for _, f := range a.Files {
				if f.Role != Skill && f.endsAs(name) && !a.places(f, yield) {
					return
				}
			}
		}
	}
}

// endsAs reports whether a path ends in what follows the last wildcard of the file's name.
func (f File) endsAs(name string) bool {
	ending := f.Name[strings.LastIndexByte(f.Name, '*')+1:]
	return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
}

// places yields where a file may be, and reports whether to go on.
func (a *Agent) places(f File, yield func(folder, pattern string) bool) bool {
	switch f.Scope {
	case settings.User:
		if moved := a.home.moved(); moved != "" && !yield(moved, f.Name) {
			return false
		}
		return yield("", path.Join(a.home.name, f.Name))
	case settings.Managed:
		for _, goos := range [...]string{"linux", "darwin", "windows"} {
			if !yield(a.managed.path(goos), f.Name) {
				return false
			}
		}
		return true
	}
	return yield("", f.Name)
}

// Variables yields the environment variables that move an agent's folder.
func Variables() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, a := range All {
			if a.home.variable != "" && !yield(a.home.variable) {
				return
			}
		}
	}
}

// IsScratch reports whether an absolute path is inside one of the folders in
// which an agent keeps its own temporary files. It goes by the text alone.
func IsScratch(name string) bool {
	for _, a := range All {
		if a.scratch == nil {
			continue
		}
		rel, inside := fspath.Rel(a.home.path(), name)
		if inside && slices.ContainsFunc(a.scratch, func(folder string) bool { return glob.Match(folder+"/*", rel) }) {
			return true
		}
	}
	return false
}
