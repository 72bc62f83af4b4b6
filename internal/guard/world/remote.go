package world

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Remote is another machine or a container. Only the layout that all systems
// share is known of it.
type Remote struct{}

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
func (w Remote) Search(dir string, f *effect.Find, effort shell.Effort) {
	for _, root := range f.Roots {
		rest, _ := unsearched(w, dir, f, root, effort)
		addToActions(f, rest)
	}
}

// Place goes by the layouts of Linux, macOS and Windows.
func (Remote) Place(name string) Place { return PlaceOnAnyMachine(name) }

// Short keeps the whole path.
func (Remote) Short(name string) string { return Readable(name) }
