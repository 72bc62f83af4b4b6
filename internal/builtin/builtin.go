// Package builtin holds snaphook's own hooks, one to a file, and the registry
// from which their registration with each agent derives.
package builtin

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Hook is one built-in hook.
type Hook struct {
	Name    string
	Summary string
	Events  []agent.Kind
	After   []tool.Kind   // the tools that it needs at AfterTool; nil for all
	Limit   time.Duration // when Run's context ends; 0 for DefaultLimit

	// EveryCopy runs the hook in each registered copy of the handler. Other
	// hooks run in just one, so that their side effects happen once.
	EveryCopy bool

	// Due, if set, says whether the hook has anything to do. A read has work
	// for none that runs in just one copy, and so need not settle which.
	Due func(*Job) bool

	// Run's reply counts even beside an error, which is logged and told to
	// the user once a session.
	Run func(context.Context, *Job) (agent.Reply, error)
}

// DefaultLimit is the time that a hook has unless it sets its own.
const DefaultLimit = 5 * time.Second

// Hooks lists the built-in hooks in the order in which they run.
var Hooks = []*Hook{
	&guardHook, &secretsHook, &formatHook, &gateHook, &checkpointHook,
	&contextHook, &notifyHook, &backupHook, &auditHook, &logHook,
}

// Wants reports whether the hook runs at an event, for a kind of tool.
func (h *Hook) Wants(event agent.Kind, kind tool.Kind) bool {
	return slices.Contains(h.Events, event) &&
		(event != agent.AfterTool || h.After == nil || slices.Contains(h.After, kind))
}

// TimeLimit returns the time that the hook has for one event.
func (h *Hook) TimeLimit() time.Duration { return cmp.Or(h.Limit, DefaultLimit) }

// Needs returns the events for which the handler must be registered, in order.
func Needs() []agent.Need {
	const slack = 10 * time.Second // to start, read the event and give up on a hook
	var needs []agent.Need
	for event := agent.SessionStart; event <= agent.SessionEnd; event++ {
		var limit time.Duration
		var tools []tool.Kind
		all := event != agent.AfterTool
		for _, h := range Hooks {
			if slices.Contains(h.Events, event) {
				limit += h.TimeLimit()
				tools = append(tools, h.After...)
				all = all || h.After == nil
			}
		}
		if all {
			tools = nil
		}
		if limit > 0 {
			slices.Sort(tools)
			timeout := (limit + slack).Round(time.Second)
			needs = append(needs, agent.Need{Event: event, Tools: slices.Compact(tools), Timeout: timeout})
		}
	}
	return needs
}
