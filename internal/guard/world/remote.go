package world

import (
	"cmp"
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Remote is another machine or a container. Only the layout that all systems
// share is known of it.
type Remote struct {
	Fresh bool // it is a new container with nothing mounted, so nobody's work is in it
}

// UnknownHome stands for a home folder whose path is not known.
const UnknownHome = "/home/user"

// unknownDir stands for the folder in which a container starts.
const unknownDir = "/somewhere/else"

// Start returns a call as it begins on the other machine, in dir if that is set.
func (Remote) Start(call shell.Call, dir string) shell.Call {
	call.Env = shell.Env{}.Set("HOME", shell.Word{Text: UnknownHome})
	call.Dir = path.Clean(shell.Abs(unknownDir, strings.Replace(dir, "~", UnknownHome, 1)))
	return call
}

// Find returns a node that is [Node.Unseen].
func (Remote) Find(dir, name string, _ LastLink) Node {
	abs := path.Clean(shell.Abs(dir, name))
	return Node{&file{kind: shell.Unsure}, abs, abs}
}

// Stat is never sure.
func (Remote) Stat(_, _ string) shell.FileType { return shell.Unsure }

// Glob leaves every pattern as it is.
func (Remote) Glob(_, _ string) []string { return nil }

// Search gives each action one word for all that may be found under each root.
// No effort would find more.
func (Remote) Search(_ string, f *effect.Find, _ shell.Effort) (complete bool) {
	for _, root := range f.Roots {
		rest := f.Rest
		if !f.Narrow {
			rest = Everything
		} else if rest == shell.Hole { // chosen by age or size, so under any name
			rest = Join(shell.Hole, Everything)
		}
		addToActions(f, root.With(Join(root.Text, rest)))
	}
	return true
}

// Place goes by the layouts of Linux, macOS and Windows.
func (Remote) Place(name string) Place { return PlaceOnAnyMachine(name) }

// Short leaves out the folders that only stand for unknown ones.
func (Remote) Short(name string) string {
	if rel, ok := Relative(name, unknownDir); ok {
		name = cmp.Or(rel, ".")
	} else if rel, ok := Relative(name, UnknownHome); ok {
		name = path.Join("~", rel)
	}
	return Readable(name)
}

// Expendable reports whether a path's name says that it holds nobody's work: it
// is temporary, a cache, a build's output, or a single file.
func (w Remote) Expendable(name string) bool {
	name = path.Clean(name)
	if w.Fresh || w.Place(Join(name, "any")) == InTemp {
		return true
	}
	for _, packaged := range [...]string{"/var/lib/apt", "/usr/share/doc", "/usr/share/man", "/usr/local/go", "/var/log"} {
		if Within(name, packaged) {
			return true
		}
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "cache" || part == "caches" {
			return true
		}
	}
	base := strings.ReplaceAll(path.Base(name), shell.Hole, "*")
	return filekind.Disposable(name) || singleFile(base)
}

// singleFile recognises by its extension what people remove with -rf from habit.
func singleFile(base string) bool {
	const types = ".json .yaml .yml .toml .txt .conf .lock .sock .html .css .zip .gz .tgz .tar .xz .zst .deb .rpm .jar .whl"
	return filekind.Source(base) || plain.Listed(types, path.Ext(base))
}
