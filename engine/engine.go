// Package engine runs hooks as Claude Code does, closely enough to predict it.
//
// Call [New] for a session's engine, and [Engine.Fire] for each event. A
// repository's own hooks are withheld, and reported as [NotRun], until the caller
// clears [settings.Layers.Untrusted].
//
// An event passes through three steps. [Engine.Plan] picks the handlers that
// match it, [Engine.Run] runs them in parallel, and [Merge], a pure function,
// folds their results into one [Outcome]. [Engine.Fire] takes all three.
//
// Command handlers are built in. The other types are in subpackages (httphook,
// mcphook and modelhook), so that a program links only the clients it wants. A
// handler whose type has no [Runner] is reported as [NotRun], never as passed.
package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
	"github.com/snaphook/snaphook/settings/frontmatter"
)

// Engine runs the hooks of one session. Only Settings is required. Its methods
// may be called concurrently.
type Engine struct {
	Settings *settings.Layers
	// Runners holds the runner for each handler type. Commands need none.
	Runners map[settings.Type]Runner
	// Env is the client's own environment, or nil for this process's.
	Env []string
	// Skills names the skills that have been invoked, whose hooks now apply. A
	// subagent's hooks apply to the events that carry its agent_type.
	Skills []string
	// Continuations counts the stops blocked since the last prompt or tool
	// call. [Engine.Fire] keeps it.
	Continuations atomic.Int32

	spent sync.Map // the identities of "once" handlers that have succeeded
}

// New returns the engine of a session that starts with these options. It loads
// every source of hooks: settings, plugins, skills and subagents.
func New(o settings.Options) *Engine {
	l := settings.Load(o)
	frontmatter.Load(l)
	return &Engine{Settings: l, Runners: map[settings.Type]Runner{}}
}

// Report is all that came of one event.
type Report struct {
	Plan *Plan `json:"-"`
	Outcome
	// Results has one entry for each step of the plan, in the same order.
	Results []Result `json:"hooks"`
}

// Fire plans, runs and merges one event. It returns when every hook that the
// client would wait for has ended. Background hooks go on until they end or
// ctx does; see [Report.Wait].
func (e *Engine) Fire(ctx context.Context, event *hook.Event) *Report {
	plan := e.Plan(event)
	results := e.Run(ctx, plan)
	r := &Report{plan, Merge(plan, results), results}
	switch {
	case isStop(event.Name) && r.Decision == hook.Block:
		e.Continuations.Add(1)
	case isStop(event.Name), event.Name == hook.PreToolUse, event.Name == hook.UserPromptSubmit:
		e.Continuations.Store(0)
	}
	return r
}

// Wait waits for the background hooks and adds what they said to the report,
// whose decision they cannot change.
func (r *Report) Wait() {
	for i, result := range r.Results {
		if result.Later != nil {
			r.Results[i] = <-result.Later
		}
	}
	r.Outcome = Merge(r.Plan, r.Results)
}

func isStop(name hook.Name) bool { return name == hook.Stop || name == hook.SubagentStop }
