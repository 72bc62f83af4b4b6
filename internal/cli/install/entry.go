package install

import (
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/settings"
)

// entry is one hook, in any agent's file. Each agent uses some of the fields.
type entry struct {
	Name       string   `json:"name,omitempty"`
	Type       string   `json:"type,omitempty"`
	Matcher    string   `json:"matcher,omitempty"`
	Command    string   `json:"command,omitempty"`
	Args       []string `json:"args,omitzero"`
	Bash       string   `json:"bash,omitempty"`
	PowerShell string   `json:"powershell,omitempty"`
	Timeout    int64    `json:"timeout,omitzero"`
	TimeoutSec int64    `json:"timeoutSec,omitzero"`
	OnFailure  string   `json:"onFailure,omitempty"`
	Status     string   `json:"statusMessage,omitempty"`
}

// group is the hooks of an event that share a matcher.
type group struct {
	Matcher string  `json:"matcher,omitempty"`
	Hooks   []entry `json:"hooks"`
}

// registration is one event for which an agent must start the handler.
type registration struct {
	agent.Registration
	Options
	kind    agent.Kind
	timeout time.Duration
	label   string
}

// registrations derives what to register from the built-in hooks.
func (a *Agent) registrations(o Options) []registration {
	// Copies with one command line could not tell that they are two, and some
	// agents also run Claude Code's files.
	label := strings.TrimPrefix(a.Name+"-"+string(o.Scope), "claude-")
	if label == "user" {
		label = ""
	}
	var all []registration
	for _, need := range builtin.Needs() {
		for _, r := range a.dialect.Register(need.Event, need.Tools) {
			all = append(all, registration{r, o, need.Event, need.Timeout, label})
		}
	}
	return slices.DeleteFunc(all, registration.unknownEvent)
}

// item returns what goes into the event's array.
func (a *Agent) item(r registration) any {
	var e entry
	a.shape(&e, r)
	if a.grouped {
		return group{r.Matcher, []entry{e}}
	}
	e.Matcher = r.Matcher
	return e
}

func (r registration) seconds() int64 { return int64(r.timeout / time.Second) }

func (r registration) guards() bool { return r.kind == agent.BeforeTool }

// shared reports whether the file goes to machines other than this one.
func (o Options) shared() bool { return o.Scope == settings.Project || o.Scope == settings.Plugin }

// failsClosed reports whether tool calls stop when the handler is missing.
func (o Options) failsClosed() bool { return !o.shared() || o.Required }

// remedy says how to mend a missing handler.
func (o Options) remedy() string {
	switch {
	case o.shared():
		return "install snaphook, with snaphook-handler on your PATH"
	case o.Scope == settings.Managed:
		return "ask your administrator to reinstall snaphook"
	}
	return "reinstall snaphook and run `snaphook install" + o.flags + "`, or remove its hooks from " + o.file
}

// whenMissing says what follows from a missing handler, and how to mend it.
func (o Options) whenMissing() string {
	if o.failsClosed() {
		return "snaphook-handler is missing, so tool calls are blocked. To repair: " + o.remedy() + "."
	}
	return "This " + string(o.Scope) + " uses snaphook, which is not installed, so its guard is off. To turn it on, " + o.remedy() + "."
}

// launch starts the handler or, if it is missing, refuses a tool call and
// prints a notice under noticeKey when a session starts. At other events it says
// nothing: a failure there would block prompts, or keep the agent from stopping.
func (r registration) launch(noticeKey string) launch {
	l := launch{label: r.label}
	if !r.shared() {
		l.program = r.Handler
	}
	switch {
	case r.guards() && r.failsClosed():
		l.missing = answer{stderr: r.whenMissing(), code: 2}
	case r.kind == agent.SessionStart:
		l.missing = answer{stdout: object(noticeKey, r.whenMissing()), once: true}
	}
	return l
}

// command returns l for the shell that the agents use on this system. A shared
// file is written for a POSIX shell.
func (r registration) command(l launch) string {
	if r.goos == "windows" && !r.shared() {
		return l.powershell()
	}
	return l.sh()
}

// object returns a JSON object of strings, from keys and values in turn.
func object(pairs ...string) string {
	members := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		members[pair[0]] = strings.ToValidUTF8(pair[1], "?")
	}
	data, _ := json.Marshal(members, json.Deterministic(true)) // valid strings cannot fail
	return string(data)
}
