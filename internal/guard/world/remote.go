package world

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Remote is another machine or a container. Only the layout that all systems
// share is known of it, and what the command itself shows.
type Remote struct {
	throwaway bool // it is a new container, so nobody's work is outside its mounts
	mounts    []effect.Mount
	made      []string // the folders that the command has made or cloned into
}

// UnknownHome stands for a home folder whose path is not known.
const UnknownHome = "/home/user"

// unknownDir stands for the folder in which a container starts.
const unknownDir = "/somewhere/else"

// unknownTemp stands for $TMPDIR, which on many servers is not set.
const unknownTemp = "/tmp/$TMPDIR"

// WithoutTemp returns a path under $TMPDIR as it is if that is not set, provided
// that it then takes in a folder of the system's or a home. It leaves others as they are.
func WithoutTemp(name string) string {
	rest, inTemp := strings.CutPrefix(name, unknownTemp+"/")
	if !inTemp {
		return name
	}
	first, _, _ := strings.Cut(path.Clean(rest), "/")
	sweeps := strings.Trim(first, shell.Hole+"*.") == ""
	if sweeps || homeDepth(first) > 0 || systemDepth(first) > 0 {
		return "/" + rest
	}
	return name
}

// NewRemote returns the machine that an [effect.Exec] reaches, and a call as it begins there.
func NewRemote(e *effect.Effect, call shell.Call) (*Remote, shell.Call) {
	call.Env = shell.Env{}.Set("HOME", shell.Word{Text: UnknownHome}).Assume("TMPDIR", shell.Word{Text: unknownTemp})
	call.Dir = path.Clean(shell.Abs(unknownDir, strings.Replace(e.Dir, "~", UnknownHome, 1)))
	return &Remote{throwaway: e.Is(effect.Throwaway), mounts: e.Mounts}, call
}

// Find returns a node that is [Node.Unseen].
func (*Remote) Find(dir, name string, _ LastLink) Node {
	abs := path.Clean(shell.Abs(dir, name))
	return Node{&file{kind: shell.Unsure}, abs, abs}
}

// Stat is never sure.
func (*Remote) Stat(_, _ string) shell.FileType { return shell.Unsure }

// Glob leaves every pattern as it is.
func (*Remote) Glob(_, _ string) []string { return nil }

// Search gives each action one word for all that may be found under each root.
// No effort would find more.
func (*Remote) Search(_ string, f *effect.Find, _ shell.Effort) (complete bool) {
	rest := f.Rest
	if !f.Narrow {
		rest = Everything
	} else if rest == shell.Hole && !f.OnlyEmpty { // chosen by age or size, so under any name
		rest = Join(shell.Hole, Everything)
	}
	for _, root := range f.Roots {
		addToActions(f, root.With(Join(root.Text, rest)))
	}
	return true
}

// Place goes by the layouts of Linux, macOS and Windows.
func (*Remote) Place(name string) Place { return PlaceOnAnyMachine(name) }

// Short leaves out the folders that only stand for unknown ones.
func (*Remote) Short(name string) string {
	if rel, ok := Relative(name, unknownDir); ok {
		name = cmp.Or(rel, ".")
	} else if rel, ok := Relative(name, UnknownHome); ok {
		name = path.Join("~", rel)
	}
	return Readable(name)
}

// Throwaway reports whether w is a container that the command itself starts.
func (w *Remote) Throwaway() bool { return w.throwaway }

// Make notes that a folder is new, so that it holds nobody's work.
func (w *Remote) Make(name string) { w.made = append(w.made, path.Clean(name)) }

// MoveTo notes that something which may be work goes to a path.
func (w *Remote) MoveTo(name string) {
	name = path.Clean(name)
	w.made = slices.DeleteFunc(w.made, func(folder string) bool {
		return !Known(name) || Within(name, folder) || Within(folder, name)
	})
}

// Mounted returns the path on this machine that a container's path leads to.
func (w *Remote) Mounted(name string) (string, bool) {
	m, ok := w.mountOf(name)
	if !ok || m.Source == "" {
		return "", false
	}
	rel, _ := Relative(path.Clean(name), m.Target)
	return Join(m.Source, rel), true
}

// mountOf returns the innermost mount that holds a path.
func (w *Remote) mountOf(name string) (innermost effect.Mount, ok bool) {
	for _, m := range w.mounts {
		if Within(path.Clean(name), m.Target) && len(m.Target) > len(innermost.Target) {
			innermost = m
		}
	}
	return innermost, innermost.Target != ""
}

// ServesPages reports whether a path is in a web server's folder, as far as its name can tell.
func ServesPages(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return plain.Listed("www wwwroot html htdocs httpdocs public public_html", part)
	})
}

// Expendable reports whether a path holds nobody's work, as far as its name can
// tell: it is temporary, installed, a cache, a build's output, or a single file.
func (w *Remote) Expendable(name string) bool {
	name = path.Clean(name)
	if w.throwaway && !w.mayBeMounted(name) {
		return true
	}
	within := func(folder string) bool { return Within(name, folder) }
	if slices.ContainsFunc(w.made, within) || slices.ContainsFunc(refilledFolders[:], within) {
		return true
	}
	for part := range strings.SplitSeq(name, "/") {
		if plain.Listed("cache caches vendor deps .vscode-server", part) {
			return true
		}
	}
	if strings.Contains(name, "/bin/Debug") || strings.Contains(name, "/bin/Release") {
		return true
	}
	return w.Place(Join(name, "any")) == InTemp || filekind.Disposable(name) || singleFile(path.Base(name))
}

// refilledFolders are those that a package manager or a daemon fills again.
var refilledFolders = [...]string{"/var/lib/apt", "/var/log", "/usr/share/doc", "/usr/share/man", "/usr/local/go"}

func (w *Remote) mayBeMounted(name string) bool {
	// With no --workdir, an image usually starts where its mount goes.
	unknown := Within(name, unknownDir) || !Known(name)
	return slices.ContainsFunc(w.mounts, func(m effect.Mount) bool {
		return unknown || Within(name, m.Target) || Within(m.Target, strings.TrimSuffix(name, "*"))
	})
}

// singleFile recognises by its extension what people remove with -rf from habit.
func singleFile(base string) bool {
	const types = `.json .yaml .yml .toml .txt .conf .lock .sock .html .css
		.zip .gz .tgz .tar .xz .zst .deb .rpm .jar .whl`
	return filekind.Source(base) || plain.Listed(types, path.Ext(base))
}
