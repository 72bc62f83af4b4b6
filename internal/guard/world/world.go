// Package world holds the facts that the guard's rules ask about: what is on
// the disk, what a path is to the user, and what git has stored.
//
// Start with [NewLocal]. It reads the real disk only as far as it is asked, and
// lays the effects of a command over it, so that each effect sees what the
// earlier ones did. Methods such as [Local.Remove] change that overlay. The
// others are questions, which change nothing, and start git only if they must.
// [Remote] is another machine, of which little is known.
//
// Paths are absolute and have forward slashes.
package world

import (
	"context"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

// World is a machine as a command finds it. Relative names count from dir.
type World interface {
	// Find returns what a name leads to.
	Find(dir, name string, last LastLink) Node
	// Stat is Find for the shell's tests, which must know when it cannot be sure.
	Stat(dir, name string) shell.FileType
	// Glob returns the names that match a pattern, in which \ escapes.
	Glob(dir, pattern string) []string
	// Search fills in the paths of f's actions, and reports whether more effort would be in vain.
	Search(dir string, f *effect.Find, effort shell.Effort) (complete bool)
	// Place says what a path is to the user.
	Place(name string) Place
	// Short returns a path as a person would write it.
	Short(name string) string
}

// Local is the machine that the agent runs on. It serves one tool call.
type Local struct {
	ctx  context.Context //nolint:containedctx // it lives for one call
	user User

	overlay     disk                   // as the effects so far leave it
	actual      disk                   // as it is
	real        *folders               // worked out when the first path comes up
	repos       map[string]*Repo       // by root
	enclosing   map[string]*Repo       // by each folder that was asked about
	classifiers map[string]*classifier // by root

	safeguards []safeguard
	copied     int  // files that the overlay has copied
	temps      int  // temporary files that it has made
	unsettled  bool // a program has run that may have made any file
}

// User says where things are for the user. Its paths are as the system writes them.
type User struct {
	Home    string
	Project string
	Scratch func(path string) bool // recognises temporary folders beside the system's; may be nil
}

// NewLocal returns this machine as a user finds it.
func NewLocal(ctx context.Context, user User) *Local { return &Local{ctx: ctx, user: user} }

// Known reports whether a text has no unknown part.
func Known(text string) bool { return !strings.Contains(text, shell.Hole) }

// Readable shows each unknown part of a text.
func Readable(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, Everything, "*"), shell.Hole, "$…")
}
