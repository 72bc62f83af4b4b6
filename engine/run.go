package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/settings"
)

// MaxOutput is how many bytes are kept of each stream or reply of a hook.
const MaxOutput = 8 << 20

// A Runner runs the handlers of one type.
type Runner interface {
	// Run runs one handler until it ends or ctx does. An error means that the
	// hook failed, unless it wraps [ErrNotRun].
	Run(ctx context.Context, c *Call) (Output, error)
}

// A Connector is a [Runner] with work to do, such as starting a server, that
// the client does before any hook and that therefore counts against no timeout.
type Connector interface {
	Connect(ctx context.Context, c *Call) error
}

// ErrNotRun means that the client would run a hook but this program cannot, so
// that the outcome is incomplete.
var ErrNotRun = errors.New("not run")

// Call is one handler being run.
type Call struct {
	Handler  settings.Handler
	Event    *hook.Event
	Payload  []byte // the event as JSON
	Env      []string
	Settings *settings.Layers

	detach func() // sends the hook to the background
}

// Getenv returns a variable of the hook's environment.
func (c *Call) Getenv(name string) string { return proc.Getenv(c.Env, name) }

// MayRead reports whether the permission rules let a model read a file unasked.
func (c *Call) MayRead(file string) bool {
	f := folders{c.Settings.Dir, c.Settings.Dir, c.Settings.Home}
	return !slices.ContainsFunc(c.Settings.Rules(), func(r settings.Rule) bool {
		tool, pattern, _ := splitRule(r.Text)
		return tool == "Read" && (pattern == "" || f.covers(r, pattern, file))
	})
}

// Output is what a hook gave back. A runner that starts no process puts its
// answer in Stdout.
type Output struct {
	Code   int    `json:"exit_code"` // -1 if a signal ended it
	Stdout string `json:"stdout,omitempty"`
	Stderr string `json:"stderr,omitempty"`
	// Exports is what it wrote to CLAUDE_ENV_FILE.
	Exports string `json:"exports,omitempty"`
	// Note says how this run differs from the client's.
	Note string `json:"note,omitempty"`
}

// Status says how a step ended.
type Status string

// The statuses.
const (
	Skipped  Status = "skipped"   // the client would not run it
	NotRun   Status = "not-run"   // the client would, but it was withheld, cancelled or has no runner
	Running  Status = "running"   // it is in the background; see [Result.Later]
	Ran      Status = "ran"       // it gave an answer, or none
	Failed   Status = "failed"    // it crashed, could not start or gave an invalid answer
	TimedOut Status = "timed-out" // its output is discarded
)

// Result is what came of one step.
type Result struct {
	Step
	Status Status `json:"status"`
	// Elapsed is how long the hook ran, which decides races.
	Elapsed time.Duration `json:"-"`
	Output
	Reading
	// Detached is true if the client went on without waiting for the hook.
	Detached bool `json:"background,omitzero"`
	// Later delivers the final result of a hook that is still [Running].
	Later <-chan Result `json:"-"`
}

// Run runs a plan's steps and returns a result for each. When ctx ends, so does
// every process that it started.
//
// The steps of one stage run in parallel, on the same event. Those of the second
// stage see what the first made of the tool's input or output, and are skipped
// if a managed hook has refused the event.
func (e *Engine) Run(ctx context.Context, p *Plan) []Result {
	results := make([]Result, len(p.Steps))
	e.runStage(ctx, p, false, results)
	first := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Status == "" || r.Status == Skipped })
	if len(first) > 0 && slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Second }) {
		p = e.replan(p, first)
	}
	e.runStage(ctx, p, true, results)
	return results
}

// replan returns the plan for the second stage, given the results of the first.
func (e *Engine) replan(p *Plan, first []Result) *Plan {
	event, so := *p.Event, Merge(p, first)
	if so.UpdatedInput != nil {
		event.ToolInput = so.UpdatedInput
	}
	if so.UpdatedOutput != nil {
		event.ToolResponse = so.UpdatedOutput
	}
	next := e.Plan(&event)
	if event.Name == hook.PostToolUse {
		return next
	}
	invalid := slices.ContainsFunc(first, func(r Result) bool {
		s := r.Answer.Specific
		return s != nil && s.UpdatedInput != nil && lacks(s.UpdatedInput, inputKeys[event.Tool]) != nil
	})
	if invalid || slices.ContainsFunc(first, Result.objects) {
		for i, s := range next.Steps {
			next.Steps[i].Skip = cmp.Or(s.Skip, "a managed hook, which runs first, has refused the event")
		}
	}
	return next
}

// objects reports whether a hook tried to stop its event, even one that cannot be stopped.
func (r Result) objects() bool {
	rules, _ := r.Event.Rules()
	halts := r.Answer.Continue != nil && !*r.Answer.Continue && !plain.Listed("PreToolUse PreCompact PostCompact SessionEnd", string(r.Event))
	failed := r.FailClosed && (r.Status == Failed || r.Status == TimedOut) && !rules.Has(hook.Again)
	return !r.Detached && (r.blocks() || r.Code == 2 && r.Status == Ran || r.Answer.Decision == hook.Block || halts || failed)
}

func (e *Engine) runStage(ctx context.Context, p *Plan, second bool, results []Result) {
	payload := sync.OnceValues(p.Event.JSON)
	var wg sync.WaitGroup
	for i, step := range p.Steps {
		if step.Second != second {
			continue
		}
		results[i] = Result{Step: step, Status: Skipped, Reading: Reading{Decision: hook.None}}
		if step.Skip != "" {
			continue
		}
		wg.Go(func() {
			detached, done := make(chan struct{}), make(chan Result, 1)
			go func() { done <- e.run(ctx, p, step, payload, sync.OnceFunc(func() { close(detached) })) }()
			select {
			case results[i] = <-done:
			case <-detached:
				results[i].Status, results[i].Detached, results[i].Later = Running, true, done
			}
		})
	}
	wg.Wait()
}

var errTimeout = errors.New("timed out")

func (e *Engine) run(ctx context.Context, p *Plan, step Step, payload func() ([]byte, error), detach func()) Result {
	r := Result{Step: step}
	c := &Call{Handler: step.Handler, Event: p.Event, Settings: e.Settings, Env: p.envFor(step.Handler)}
	runner, err := e.runnerFor(step)
	if err == nil {
		c.Payload, err = payload()
	}
	if err == nil && step.asBash {
		c.Payload, err = asBash(p.Event).JSON()
	}
	if connector, ok := runner.(Connector); ok && err == nil {
		err = connector.Connect(ctx, c)
	}
	if err == nil {
		limited, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		timer := time.AfterFunc(step.Limit(), func() { cancel(errTimeout) })
		defer timer.Stop()
		c.detach = func() {
			r.Detached = true
			timer.Stop()
			detach()
		}
		start := time.Now()
		r.Output, err = runner.Run(limited, c)
		r.Elapsed = time.Since(start)
		if err != nil && errors.Is(context.Cause(limited), errTimeout) {
			err = errTimeout
		}
	}
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%w: it was cancelled", ErrNotRun)
	}
	r.read(p.rules, err)
	if step.Once && r.Status == Ran && r.Code == 0 {
		e.spent.Store(Identity(step.Handler), true)
	}
	return r
}

// Unsupported says why the client fails a handler of this type on its event
// without running it, or returns "".
func Unsupported(h settings.Handler) string {
	rules, _ := h.Event.Rules()
	if (h.Type == settings.Prompt || h.Type == settings.Agent) && !rules.Has(hook.Model) || h.Type == settings.MCPTool && rules.Has(hook.Early) {
		return fmt.Sprintf("%s hooks do not work on %s", h.Type, h.Event)
	}
	return ""
}

func (e *Engine) runnerFor(step Step) (Runner, error) {
	runner, ok := e.Runners[step.Type]
	switch why := Unsupported(step.Handler); {
	case why != "":
		return nil, errors.New(why)
	case step.Withheld:
		return nil, fmt.Errorf("%w: the project's hooks are not trusted", ErrNotRun)
	case ok:
		return runner, nil
	case step.Type == settings.Command:
		return CommandRunner{}, nil
	}
	return nil, fmt.Errorf("%w: this program has no runner for %s hooks", ErrNotRun, step.Type)
}

func (p *Plan) envFor(h settings.Handler) []string {
	env := append(slices.Clip(p.env), "CLAUDE_CODE_SESSION_ID="+p.Event.Session)
	var effort struct {
		Level string `json:"level"`
	}
	if json.Unmarshal(p.Event.Other["effort"], &effort) == nil {
		env = append(env, "CLAUDE_EFFORT="+effort.Level)
	}
	return append(env, h.Variables()...)
}

// asBash returns a Monitor call in the shape of a Bash call.
func asBash(event *hook.Event) *hook.Event {
	e := *event
	e.Tool = "Bash"
	input, _ := json.Marshal(struct { // strings always encode
		Command     string `json:"command"`
		Description string `json:"description,omitempty"`
	}{e.Input("command"), e.Input("description")}, hook.Lenient())
	e.ToolInput = jsontext.Value(input)
	return &e
}
