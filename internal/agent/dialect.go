package agent

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Dialect is one agent's hook protocol.
type Dialect struct {
	Name string // as --agent spells it

	events []eventSpec
	tools  []toolSpec
	mcp    string // a matcher for all MCP tools; empty if tools cannot be matched

	silence string // what to print when there is nothing to say

	speaks  func(payload object) bool
	read    func(payload object, e *Event) error // what is particular to the agent
	mcpName func(payload object, name string) string
	answer  func(e *Event, r Reply) Answer
}

// Dialects lists the agents. A payload belongs to the last that recognises it.
var Dialects = []*Dialect{Claude, Copilot, Gemini, Codex, Cursor}

// eventSpec is one of an agent's events.
type eventSpec struct {
	name    string
	kind    Kind
	can     ability
	matcher string
	alias   bool // understood, but registered under another name
	failure bool // fires in place of the other AfterTool event when the call fails
	recent  bool // older clients reject it
}

type ability uint8

const (
	asks     ability = 1 << iota // can put a call to the user
	tells                        // shows a notice to the user
	informs                      // passes context to the model
	rewrites                     // can replace a tool's output
)

// toolSpec is one of an agent's tools, with the keys of its input.
type toolSpec struct {
	name string
	kind tool.Kind
	path string // a path or a list of them; for a shell, its working directory
	text string // the command, content or pattern
}

// Registration is one entry that the agent's settings need.
type Registration struct {
	Event   string
	Matcher string // empty for everything
	Recent  bool   // only for clients that know the event: older ones reject it
}

// Register returns the entries that deliver a kind of event, none if the agent
// has no such event. Given tools, they may leave out calls of other kinds.
func (d *Dialect) Register(kind Kind, tools []tool.Kind) []Registration {
	var entries []Registration
	for _, e := range d.events {
		if e.kind != kind || e.alias {
			continue
		}
		entry := Registration{Event: e.name, Matcher: e.matcher, Recent: e.recent}
		switch {
		case e.failure:
			entry.Matcher = d.matcher([]tool.Kind{tool.Shell, tool.PowerShell})
		case tools != nil:
			entry.Matcher = d.matcher(tools)
		}
		entries = append(entries, entry)
	}
	return entries
}

// matcher returns a regular expression for the names of some kinds of tool.
func (d *Dialect) matcher(kinds []tool.Kind) string {
	if d.mcp == "" || slices.Contains(kinds, tool.Other) {
		return ""
	}
	var names []string
	for _, t := range d.tools {
		if slices.Contains(kinds, t.kind) {
			names = append(names, t.name)
		}
	}
	if slices.Contains(kinds, tool.MCP) {
		names = append(names, d.mcp)
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

// ignored stands for every event that snaphook has no use for.
var ignored eventSpec

// event ignores case, as agents that run Claude Code's settings take both spellings.
func (d *Dialect) event(name string) *eventSpec {
	for i := range d.events {
		if strings.EqualFold(d.events[i].name, name) {
			return &d.events[i]
		}
	}
	return &ignored
}
