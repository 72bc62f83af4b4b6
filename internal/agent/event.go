package agent

import (
	"cmp"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Kind is a point in an agent's life at which hooks run.
type Kind uint8

// The points that snaphook acts on.
const (
	Ignored Kind = iota
	SessionStart
	Prompt
	BeforeTool
	AfterTool
	Notification
	Stop
	SubagentStop
	BeforeCompact
	ConfigChange
	SessionEnd
)

// Event is what an agent tells its hooks.
type Event struct {
	Agent      *Agent
	Kind       Kind
	Session    string
	Subagent   string // set inside a subagent
	Dir        string // the agent's working directory, absolute
	Transcript string // path of the session's transcript, if the agent gives it
	Source     string // why it fired: "compact", "idle_prompt", "project_settings"
	Planning   bool   // the agent is in plan mode, in which it changes nothing

	ShellInit string // SessionStart: a file of shell text that runs before each of the agent's commands
	Attended  bool   // SessionStart and Stop: a person is at the client, and can run commands there

	Prompt    string // Prompt
	Automatic bool   // Prompt: sent by the client, not typed, as a background task's notice is

	Call   tool.Call // BeforeTool and AfterTool
	CallID string    // empty where the agent gives none
	Parent string    // the id of the call that made this one, if any
	Bypass bool      // BeforeTool: the user has switched permission prompts off
	Output Output    // AfterTool

	InheritsDir bool // BeforeTool and AfterTool: Call.Dir holds only until a command has left the shell elsewhere
	LeavesDir   bool // BeforeTool and AfterTool: the shell stays where this command leaves it
	Background  bool // BeforeTool and AfterTool: the work goes on after the call returns
	Unreported  bool // BeforeTool: the output goes to the model through no further event
	Failed      bool // AfterTool: the call failed; only a shell's or an MCP tool's failure is an event
	Succeeded   bool // AfterTool: a command is known to have ended with status 0
	Interrupted bool // AfterTool: the call was stopped, or refused before it ran

	Tasks   []Task // Stop and SubagentStop: what still runs in the background
	Message string // Notification; at Stop, the model's last words
	File    string // ConfigChange

	name    string // the agent's own for the event
	can     ability
	guessed bool // no table lists the tool, which is known by its shape
}

// Task is work that an agent runs in the background.
type Task struct {
	ID      string
	Type    string // such as "shell" or "subagent"
	Command string // for a shell
}

// CanBlock reports whether the agent is sure to obey a Block of this event.
func (e *Event) CanBlock() bool { return e.can&goesOn == 0 }

// CanAsk reports whether the agent can put this call to the user.
func (e *Event) CanAsk() bool { return e.can&asks != 0 }

// CanTell reports whether a [Reply]'s Notice reaches the user from this event.
func (e *Event) CanTell() bool { return e.can&tells != 0 }

// CanInform reports whether a [Reply]'s Context reaches the model from this event.
func (e *Event) CanInform() bool { return e.can&informs != 0 }

// CanRewrite reports whether the model gets a [Reply]'s Output in place of the tool's.
func (e *Event) CanRewrite() bool { return e.can&rewrites != 0 }

// Decision is what a hook wants done. A greater one overrules a lesser.
type Decision uint8

// The decisions. There is no "allow", which would skip the user's own prompt.
const (
	Abstain Decision = iota
	Ask              // BeforeTool: put the call to the user
	Block            // deny a call, drop a prompt, object to a result or refuse to stop
)

// Reply is what a hook answers.
type Reply struct {
	Decision Decision
	Reason   string // explains the Decision
	Context  string // for the model
	Notice   string // for the user
	Terminal string // an escape sequence for the user's terminal
	Output   Output // AfterTool: replaces the event's
}

// Merge adds a later hook's reply. The reasons for the winning decision are kept.
func (r *Reply) Merge(next Reply) {
	switch {
	case next.Decision > r.Decision:
		r.Decision = next.Decision
		r.Reason = next.Reason
	case next.Decision == r.Decision:
		r.Reason = paragraphs(r.Reason, next.Reason)
	}
	r.Context = paragraphs(r.Context, next.Context)
	r.Notice = paragraphs(r.Notice, next.Notice)
	r.Terminal += next.Terminal
	r.Output = cmp.Or(next.Output, r.Output)
}

func paragraphs(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n\n" + b
}
