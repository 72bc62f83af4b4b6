package agent

import (
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/settings"
)

// Format is how an agent's hooks are written.
type Format struct {
	// Entry returns the hook for one event, in a JSON file with a "hooks" object.
	Entry func(Registration) Entry
	// Script, in place of Entry, returns the whole of a file that is snaphook's alone.
	Script func(Target) string

	Grouped   bool     // an event lists groups of hooks, not hooks
	Versioned bool     // a file starts with "version": 1
	Comments  bool     // a file may hold comments
	AnyTool   string   // the matcher for every tool, if it is not to be left out
	Keys      []string // if set, any other key at the top voids the file

	// Check, if set, says why the agent would ignore a file, in place of the
	// rules of plain JSON.
	Check func(scope settings.Source, path string, data []byte) error

	DenyRules []string // the agent's own rules against reading secret files
	Approves  bool     // the user approves each hook, which is known by its place
	Trust     string   // what to tell the user, if trust in a project cannot be checked
	Version   []string // a command that prints the client's version, if entries depend on it

	// Plugins, if set, returns the hook files that snaphook brings as a plugin of the agent.
	Plugins func(*settings.Layers) []string
}

// Entry is one hook, in any agent's file. Each agent uses some of the fields.
type Entry struct {
	Name       string   `json:"name,omitempty"`
	Type       string   `json:"type,omitempty"`
	Matcher    string   `json:"matcher,omitempty"`
	Command    string   `json:"command,omitempty"`
	Args       []string `json:"args,omitzero"`
	Bash       string   `json:"bash,omitempty"`
	PowerShell string   `json:"powershell,omitempty"`
	Timeout    float64  `json:"timeout,omitzero"`
	TimeoutSec float64  `json:"timeoutSec,omitzero"`
	OnFailure  string   `json:"onFailure,omitempty"`
	Status     string   `json:"statusMessage,omitempty"`
}

// Lines returns all of the entry's command lines.
func (e Entry) Lines() [3]string { return [...]string{e.Command, e.Bash, e.PowerShell} }

// ShorterThan reports whether the entry sets less time than another for the same agent.
func (e Entry) ShorterThan(other Entry) bool {
	own := max(e.Timeout, e.TimeoutSec)
	return own > 0 && own < max(other.Timeout, other.TimeoutSec)
}

// Target is one file that the handler is registered in.
type Target struct {
	Scope    settings.Source
	Handler  string // its absolute path
	Label    string // tells this copy of the handler from one in another file
	Required bool   // a shared file stops tool calls where snaphook is missing
	Remedy   string // how to fix a missing handler
	GOOS     string
	Client   Version // zero if unknown
}

// Version is a client's major, minor and patch numbers.
type Version [3]int

func (v Version) atLeast(other Version) bool { return slices.Compare(v[:], other[:]) >= 0 }

// Shared reports whether the file goes to machines other than this one.
func (t Target) Shared() bool { return t.Scope == settings.Project || t.Scope == settings.Plugin }

// failsClosed reports whether tool calls stop when the handler is missing.
func (t Target) failsClosed() bool { return !t.Shared() || t.Required }

// whenMissing says what follows from a missing handler, and how to fix it.
func (t Target) whenMissing() string {
	if t.failsClosed() {
		return "snaphook-handler is missing, so tool calls are blocked. To repair: " + t.Remedy + "."
	}
	return "This " + string(t.Scope) + " uses snaphook, which is not installed, so its guard is off. " +
		"To turn it on, " + t.Remedy + "."
}

// Need is what snaphook's hooks together ask of an agent at one kind of event.
type Need struct {
	Event   Kind
	Tools   []tool.Kind   // nil for all
	Timeout time.Duration // whole seconds, and longer than the handler can take
}

// Registration is one of an agent's events for which it must start the handler.
type Registration struct {
	Target
	Need
	Name    string   // the agent's name for the event
	Matcher string   // may be empty, for everything
	Matches []string // the names that the Matcher is there for
}

// Register returns the entries that meet a need, none if the agent has no such
// event or the target's client would reject it.
func (a *Agent) Register(t Target, need Need) []Registration {
	var all []Registration
	for _, e := range a.events {
		if e.kind != need.Event || e.alias || !t.Client.atLeast(e.since) {
			continue
		}
		r := Registration{Target: t, Need: need, Name: e.name}
		if need.Event == BeforeTool || need.Event == AfterTool {
			r.Matcher = a.Format.AnyTool
		}
		switch {
		case e.matcher != "":
			r.Matcher = e.matcher
			r.Matches = []string{e.matcher}
		case e.failure:
			r.match(a.toolNames(failingTools))
		default:
			r.match(a.toolNames(need.Tools))
		}
		all = append(all, r)
	}
	return all
}

func (r *Registration) match(names []string) {
	if names != nil {
		r.Matcher = "^(" + strings.Join(names, "|") + ")$"
		r.Matches = names
	}
}

// Guards reports whether the event is one at which calls are judged.
func (r Registration) Guards() bool { return r.Event == BeforeTool }

// command starts the handler or, if it is missing, refuses a tool call and
// prints a notice under noticeKey when a session starts. At other events it says
// nothing: a failure there would block prompts, or keep the agent from stopping.
func (r Registration) command(noticeKey string) launch.Command {
	c := launch.Command{Label: r.Label}
	if !r.Shared() {
		c.Program = r.Handler
	}
	switch {
	case r.Guards() && r.failsClosed():
		c.Missing = launch.Answer{Stderr: r.whenMissing(), Code: 2}
	case r.Event == SessionStart:
		c.Missing = launch.Answer{JSON: map[string]any{noticeKey: r.whenMissing()}, Once: true}
	}
	return c
}

// line returns c for the shell that agents use on the target's system, or on
// any system if the file is shared.
func (r Registration) line(c launch.Command) string {
	switch {
	case r.Shared():
		return c.Portable()
	case r.GOOS == "windows":
		return c.PowerShell()
	}
	return c.Sh()
}

// ScriptSetup is what install fills in, in a [Format]'s script. It stands on one
// line, as JSON, after [ScriptSetupStart].
type ScriptSetup struct {
	Handler  string `json:"handler"`
	Label    string `json:"label"`
	Required bool   `json:"required"` // tool calls stop if the handler is missing
	Missing  string `json:"missing"`  // what to say then
}

// ScriptSetupStart begins the line that holds a script's setup.
const ScriptSetupStart = "\nconst setup: Setup = "
