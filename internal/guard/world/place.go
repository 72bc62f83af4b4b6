package world

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Place is what a path is to the user.
type Place uint8

// The places.
const (
	Outside   Place = iota // none of the others
	InProject              // under the project's root
	InTemp                 // in a temporary folder, outside the project
	AtRoot                 // the root, or a drive
	AtHome                 // a home folder, or one that holds it
	AtSystem               // a folder that the system or a database server needs
	AtProject              // the project's root, or a folder that holds it
)

// MachineWide reports whether p is the root, a home or a system folder.
func (p Place) MachineWide() bool { return p == AtRoot || p == AtHome || p == AtSystem }

// folders holds the real paths of the folders that matter.
type folders struct{ home, project, temp string }

func (w *Local) folders() *folders {
	if w.real == nil {
		f := &folders{home: w.Real(w.user.Home), project: w.Real(w.user.Project), temp: w.Real(os.TempDir())}
		if Within(f.home, f.project) || f.project == f.temp {
			f.project = ""
		}
		w.real = f
	}
	return w.real
}

// Home returns the real path of the user's home folder, or "" if it is not known.
func (w *Local) Home() string { return w.folders().home }

// Project returns the real path of the project's root. It is "" for an agent that
// was started in no project, such as in the home folder.
func (w *Local) Project() string { return w.folders().project }

// Short returns a path as a person would write it in the project.
func (w *Local) Short(name string) string {
	if name == "" {
		return ""
	}
	if rel, ok := Relative(name, w.Project()); ok && rel != "" {
		return Readable(rel)
	}
	if rel, ok := Relative(name, w.Home()); ok {
		return Readable(path.Join("~", rel))
	}
	return Readable(name)
}

// Place says what a path is to the user.
func (w *Local) Place(name string) Place {
	common := PlaceOnAnyMachine(name)
	if common == AtRoot {
		return common
	}
	f := w.folders()
	switch {
	case Within(f.home, name):
		return AtHome
	case Within(f.project, name):
		return AtProject
	case Within(name, f.project):
		return InProject
	case f.inTemp(name), w.user.Scratch != nil && w.user.Scratch(filepath.FromSlash(name)):
		return InTemp
	case Within(name, f.home):
		return Outside
	}
	return common
}

func (f *folders) inTemp(name string) bool {
	if !Within(name, f.temp) || Within(f.temp, name) {
		return false
	}
	// Where one of the two holds the other, the inner one counts.
	return !Within(name, f.home) || Within(f.temp, f.home)
}

// MayAppear reports whether a path that is missing here still counts as a
// target: one outside home, which may be a mount or closed to this user, or
// one of home's own folders.
func (w *Local) MayAppear(name string) bool {
	rel, inHome := Relative(name, w.Home())
	switch strings.ToLower(rel) {
	case "desktop", "documents", "downloads", "pictures", "music", "videos", "movies", "library", "projects",
		".config", ".local", ".ssh", ".gnupg", ".aws", ".kube":
		return true
	}
	where := w.Place(name)
	return !inHome && where != InTemp && where != InProject
}

// PlaceOnAnyMachine classifies a path by the layouts of Linux, macOS and Windows.
func PlaceOnAnyMachine(name string) Place {
	name = strings.ToLower(canonical(name))
	if shell.HasDrive(name) {
		name = name[2:]
	}
	name = strings.TrimPrefix(name, "/private") // where macOS keeps /etc, /tmp and /var
	_, rest, belowRoot := strings.Cut(name, "/")
	if !belowRoot {
		return AtRoot
	}
	first, _, _ := strings.Cut(rest, "/")
	depth := strings.Count(name, "/")
	under := func(dirs ...string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix("/"+rest, dir) })
	}
	switch {
	case under("/tmp/", "/temp/", "/var/tmp/", "/var/folders/", "/dev/shm/", "/windows/temp/"),
		strings.Contains(name, "/appdata/local/temp/"):
		return InTemp
	case depth <= homeDepth(first):
		return AtHome
	case depth <= systemDepth(first),
		depth == 3 && under("/var/lib/"),
		under("/var/lib/postgresql/", "/var/lib/mysql/", "/var/lib/docker/volumes/"):
		return AtSystem
	}
	return Outside
}

// homeDepth returns how deep the home folders lie in a top-level folder, if it has any.
func homeDepth(top string) int {
	switch top {
	case "home", "users":
		return 2
	case "root":
		return 1
	}
	return 0
}

// systemDepth returns to what depth a top-level folder is the system's own.
func systemDepth(top string) int {
	switch top {
	case "usr", "var", "etc", "boot", "lib", "lib64", "system", "library", "windows":
		return 2
	case "bin", "sbin", "dev", "proc", "sys", "run", "opt", "srv", "mnt", "media", "tmp", "applications", "volumes",
		"program files", "program files (x86)", "programdata":
		return 1
	}
	return 0
}
