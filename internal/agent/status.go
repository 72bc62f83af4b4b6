package agent

import (
	"path/filepath"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/settings"
)

// Installation is one file with snaphook's entries, as seen from a folder in
// which an agent would start.
type Installation struct {
	Agent   *Agent // the one that would start, whose file it need not be
	Owner   *Agent // the one whose file it is
	Scope   settings.Source
	Path    string
	Entries []Placed

	Dir, Project string
	Layers       *settings.Layers // Claude Code's settings for Dir
	Reader
}

// Placed is an entry and where it stands in its file.
type Placed struct {
	Entry
	Event        string
	Group, Index int // in the event's array, and within that group
	Line         int
}

// Reader reads agents' other settings. It comes from outside, which keeps its
// parsers out of the handler.
type Reader interface {
	// Decode fills in a struct from a TOML file, or a JSON file that may hold
	// comments. A file that is not there changes nothing.
	Decode(path string, into any) error
	// Line returns where a member of a JSON file is, or 0.
	Line(path string, keys ...string) int
}

// Problem is a reason why an agent would not run snaphook as it should.
type Problem struct {
	Kind         ProblemKind
	File         string
	Line         int
	Message, Fix string
}

func skipped(file, message, fix string) []Problem {
	return []Problem{{File: file, Message: message, Fix: fix}}
}

// ProblemKind says what a problem means for the user.
type ProblemKind uint8

// The kinds of problem.
const (
	Skipped    ProblemKind = iota // the agent does not run the entries
	AllSkipped                    // nor any other hook there, as package settings reports
	Missing                       // the guard's entry or the handler is not there
	Blocking                      // the entries fail in a way that stops every prompt or call
	Broken                        // the handler does not answer
	Unguarded                     // the handler lets the sample pass
	Untried                       // the program may be the project's own
	Incomplete                    // the guard is on, but another hook is not
	Mismatched                    // the handler is of another version
	Outdated                      // nothing is wrong here yet
)

// Disables reports whether the problem leaves the entries without a guard.
func (k ProblemKind) Disables() bool { return k != Incomplete && k != Mismatched && k != Outdated }

// Obstacles returns the agent's own reasons not to run the file's hooks, such
// as a switch or a want of trust. It starts no program.
func (in Installation) Obstacles() []Problem {
	if in.Agent != in.Owner && in.Scope == settings.User && !in.Owner.home.isUsual() {
		home := in.Owner.home
		return skipped(in.Path,
			in.Agent.Title+" looks for hooks in ~/"+home.name+", whatever "+home.variable+" says",
			"unset it, and run `snaphook install --agent "+in.Agent.Name+"`")
	}
	if in.Agent.obstacles == nil {
		return nil
	}
	return in.Agent.obstacles(in)
}

// file returns the path of one of the agent's files.
func (in Installation) file(scope settings.Source, name string) string {
	return filepath.Join(in.Agent.Folder(scope, in.Project), name)
}

// within reports whether the agent would start in or below a folder.
func (in Installation) within(folder string) bool {
	return filepath.IsAbs(folder) && fspath.Holds(fspath.Physical(folder), fspath.Physical(in.Dir))
}

// isFalse reports whether a setting is there, and false.
func isFalse(setting *bool) bool { return setting != nil && !*setting }
