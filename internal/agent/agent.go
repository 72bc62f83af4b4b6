// Package agent describes each coding agent once, in a file of its own: its
// hook dialect, its settings files and what makes it skip a hook.
//
// The handler calls [Decode] to get a neutral [Event], and [Event.Answer] to
// send back a [Reply], so that no hook knows which agent it serves. Install and
// doctor work from an [Agent]'s Files and Format, and the guard protects what
// [SettingsFiles] lists.
package agent

import (
	"os"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/settings"
)

// Agent is all that snaphook knows of one coding agent.
type Agent struct {
	Name     string // as --agent and the log spell it
	Title    string
	Programs []string // any of them on the PATH shows that it is installed

	// What it tells the model by itself when a session starts.
	Instructions   []string // files at the project's root
	SendsGitStatus bool

	Files  []File
	Format Format // of the files that hold its hooks

	// Guest lists the other agents' files whose hooks it runs too. One that
	// has no file for hooks is installed through the first of these.
	Guest []Host

	// Pastes is true if it may paste the event around a command, in place of
	// sending it on stdin.
	Pastes bool

	// KeepsDir is true if its shell stays where a command leaves it, and its
	// events do not say where that is.
	KeepsDir bool

	variables string // how the names of its environment variables begin
	home      userFolder
	managed   systemFolder
	scratch   []string // patterns for its temporary folders, within its home

	dialect

	// start returns how it runs an entry on an event; nil means through the system's shell.
	start func(e Entry, event, goos string) Process
	// obstacles returns its own reasons not to run a file's hooks.
	obstacles func(Installation) []Problem
}

// All lists the agents that snaphook can be installed in.
var All = []*Agent{Claude, Codex, Gemini, Copilot, VSCode, Cursor, OpenCode}

// Owner returns the agent in whose files snaphook is installed for this one.
func (a *Agent) Owner() *Agent {
	if slices.ContainsFunc(a.Files, func(f File) bool { return f.Role == Hooks }) {
		return a
	}
	return a.Guest[0].Agent
}

// Installs reports whether snaphook can be installed for the agent at a scope.
func (a *Agent) Installs(scope settings.Source) bool {
	if a.Owner() != a {
		return slices.Contains(a.Guest[0].Scopes, scope)
	}
	return a.HooksFile(scope) != ""
}

// InSession reports whether an agent started this process from the given session.
// That catches what the guard cannot see, such as a compiled program.
func InSession(id string) bool {
	return id != "" && slices.ContainsFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		owns := func(a *Agent) bool { return strings.HasPrefix(name, a.variables) }
		return value == id && strings.HasSuffix(name, "_ID") && slices.ContainsFunc(All, owns)
	})
}
