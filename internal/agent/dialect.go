package agent

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// dialect is one agent's hook protocol.
type dialect struct {
	events []eventSpec
	tools  []toolSpec

	silence string   // what to print when there is nothing to say
	signs   []string // the members by which its tool events are told from others'

	shell   func() string // the program that runs its commands, if that may not be bash
	speaks  func(payload object) likeness
	repair  func(payload string) string          // undoes damage that a payload took on its way; may be nil
	unnamed func(payload object) string          // names an event that does not name itself; may be nil
	read    func(payload object, e *Event) error // what is particular to the agent
	mcpName func(payload object, name string) string
	answer  func(e *Event, r Reply) Answer
}

// likeness is how well a payload fits a dialect. The best fit wins.
type likeness uint8

const (
	unlike   likeness = iota
	possible          // nothing speaks against it
	likely            // it has members that few agents send
	probable          // it also has what tells it from the agent that it resembles
	certain           // it has members that no other agent sends
)

// when returns l if the payload has what that takes.
func (l likeness) when(holds bool) likeness {
	if holds {
		return l
	}
	return unlike
}

// sender returns the agent that sent a payload.
func sender(p object) (best *Agent, fit likeness) {
	best = Unknown
	fit = Unknown.speaks(p)
	for _, a := range All {
		if l := a.speaks(p); l > fit {
			best = a
			fit = l
		}
	}
	return best, fit
}

// eventSpec is one of an agent's events.
type eventSpec struct {
	name    string
	kind    Kind
	can     ability
	matcher string
	alias   bool    // understood, but registered under another name
	failure bool    // fires in place of the other AfterTool event when the call fails
	since   Version // older clients reject it
}

type ability uint8

const (
	asks     ability = 1 << iota // can put a call to the user
	tells                        // shows a notice to the user
	informs                      // passes context to the model
	rewrites                     // can replace a tool's output
	goesOn                       // may go on although it is told to stop
)

// ignored stands for every event that snaphook has no use for.
var ignored eventSpec

// event takes any spelling, as agents that run Claude Code's settings do:
// PreToolUse, preToolUse or pre_tool_use.
func (d *dialect) event(name string) *eventSpec {
	name = strings.ReplaceAll(name, "_", "")
	for i := range d.events {
		if strings.EqualFold(d.events[i].name, name) {
			return &d.events[i]
		}
	}
	return &ignored
}

// eventOf returns the agent's main event of a kind.
func (d *dialect) eventOf(kind Kind) *eventSpec {
	for i := range d.events {
		if d.events[i].kind == kind {
			return &d.events[i]
		}
	}
	return &ignored
}

// Sends reports whether the agent has an event of this kind.
func (a *Agent) Sends(kind Kind) bool { return a.eventOf(kind).kind == kind }

// toolSpec is one of an agent's tools, with the keys of its input. The name of
// the one of kind MCP is a matcher for all such tools.
type toolSpec struct {
	name string
	kind tool.Kind
	path string // a path or a list of them; for a shell, its working directory
	text string // the command, content or pattern
}

func (d *dialect) tool(name string) (toolSpec, bool) {
	for _, t := range d.tools {
		if t.name == name && t.kind != tool.MCP {
			return t, true
		}
	}
	return toolSpec{}, false
}

// toolOf returns the agent's main tool of a kind, if it has one.
func (d *dialect) toolOf(kind tool.Kind) toolSpec {
	for _, t := range d.tools {
		if t.kind == kind {
			return t
		}
	}
	return toolSpec{}
}

// toolNames returns what a matcher must list for some kinds of tool, or nil if
// it must take every tool.
func (d *dialect) toolNames(kinds []tool.Kind) []string {
	if d.toolOf(tool.MCP).name == "" || slices.Contains(kinds, tool.Other) {
		return nil
	}
	var names []string
	for _, t := range d.tools {
		if slices.Contains(kinds, t.kind) {
			names = append(names, t.name)
		}
	}
	return names
}
