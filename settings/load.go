package settings

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Options says how the client was started. Only Dir is required.
type Options struct {
	// Dir is the absolute path of the folder in which the client starts.
	Dir string
	// Home, UserDir and ManagedDir default to where the client looks.
	Home, UserDir, ManagedDir string

	// Settings is claude's --settings: a file's path, or JSON text.
	Settings string
	// Sources is --setting-sources: those of User, Project and Local to load.
	// Nil loads all three.
	Sources []Source
	// PluginDirs is --plugin-dir.
	PluginDirs []string
	// Bare is --bare, under which only managed hooks run.
	Bare bool
}

// UserDir returns the folder of the user's settings, or "" if there is no home.
func UserDir() string {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return dir
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".claude")
	}
	return ""
}

// ManagedDir returns the folder of an organisation's managed settings.
func ManagedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

// Load reads every settings file and plugin that a session would. It runs
// nothing. A file that cannot be read is one with a problem. The result is
// [Layers.Untrusted].
func Load(o Options) *Layers {
	if o.Home == "" {
		o.Home, _ = os.UserHomeDir() // with no home there are no user settings
	} else if o.UserDir == "" {
		o.UserDir = filepath.Join(o.Home, ".claude")
	}
	o.UserDir = cmp.Or(o.UserDir, UserDir())
	o.ManagedDir = cmp.Or(o.ManagedDir, ManagedDir())
	l := &Layers{Options: o, Root: repositoryRoot(o.Dir), Untrusted: true}

	if o.UserDir != "" {
		l.add(User, filepath.Join(o.UserDir, "settings.json"))
	}
	l.add(Project, filepath.Join(o.Dir, ".claude", "settings.json"))
	l.add(Local, filepath.Join(o.Dir, ".claude", "settings.local.json"))
	if l.Root != o.Dir && l.Root != o.Home {
		l.add(Local, filepath.Join(l.Root, ".claude", "settings.local.json"))
		l.Skipped = Read(Project, filepath.Join(l.Root, ".claude", "settings.json"))
	}
	if strings.HasPrefix(strings.TrimSpace(o.Settings), "{") {
		l.Files = append(l.Files, Parse(Flag, "--settings", []byte(o.Settings)))
	} else if o.Settings != "" {
		l.add(Flag, o.Settings)
	}
	l.add(Managed, filepath.Join(o.ManagedDir, "managed-settings.json"))
	dropIns := filepath.Join(o.ManagedDir, "managed-settings.d")
	entries, _ := os.ReadDir(dropIns) // most machines have none
	for _, e := range entries {
		if name := e.Name(); filepath.Ext(name) == ".json" && name[0] != '.' {
			l.add(Managed, filepath.Join(dropIns, name))
		}
	}
	l.loadPlugins()
	return l
}

// Loads reports whether --setting-sources lets the client read a source.
func (o Options) Loads(source Source) bool {
	return o.Sources == nil || source == Flag || source == Managed || slices.Contains(o.Sources, source)
}

func (l *Layers) add(source Source, path string) {
	// Started in the home folder, the project's file is the user's.
	if !l.Loads(source) || slices.ContainsFunc(l.Files, func(f *File) bool { return f.Path == path }) {
		return
	}
	if f := Read(source, path); f != nil {
		f.FromProject = source == Project || source == Local
		l.Files = append(l.Files, f)
	}
}

// Read parses the file at path. It returns nil if there is none.
func Read(source Source, path string) *File {
	data, err := state.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		f := &File{Source: source, Path: path}
		f.lose(WholeFile, fault(0, "it cannot be read: "+pathErr.Err.Error(), "make it a file that you may read"))
		return f
	}
	return Parse(source, path, data)
}

// readJSON returns the object in a file that the client keeps for itself, or
// nil. The client, too, takes a damaged one for an empty one.
func readJSON(elem ...string) *jsontree.Node {
	data, _ := state.ReadFile(filepath.Join(elem...))
	return new(File).readTree(data)
}

func repositoryRoot(dir string) string {
	for d := dir; d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Lstat(filepath.Join(d, ".git")); err == nil {
			return d
		}
	}
	return dir
}
