package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/snaphook/snaphook/engine/internal/permission"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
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
	l := c.Settings
	return permission.Folders{Cwd: l.Dir, Project: l.Dir, Home: l.Home}.MayRead(l.Rules(), file)
}

// background lets the event go on without the hook. Nobody waits on a Call that was made by hand.
func (c *Call) background() {
	if c.detach != nil {
		c.detach()
	}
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
	first := slices.DeleteFunc(slices.Clone(results), func(r Result) bool {
		return r.Status == "" || r.Status == Skipped
	})
	if len(first) > 0 && slices.ContainsFunc(p.Steps, Step.second) {
		p = e.replan(p, first)
	}
	e.runStage(ctx, p, true, results)
	return results
}

// replan returns the plan for the second stage, given the results of the first.
func (e *Engine) replan(p *Plan, first []Result) *Plan {
	event := *p.Event
	soFar := Merge(p, first)
	if soFar.UpdatedInput != nil {
		event.ToolInput = soFar.UpdatedInput
	}
	if soFar.UpdatedOutput != nil {
		event.ToolResponse = soFar.UpdatedOutput
	}
	next := *p
	next.Event = &event
	next.Steps = slices.Clone(p.Steps)
	if soFar.UpdatedInput != nil { // which "if" and the rules may take otherwise
		next.reconsider(e.Plan(&event).Steps)
	}
	refused := slices.ContainsFunc(first, func(r Result) bool {
		return r.objects() || inputMisfit(event.Tool, r.specific().UpdatedInput) != nil
	})
	if refused && event.Name != hook.PostToolUse {
		for i, s := range next.Steps {
			next.Steps[i].Skip = cmp.Or(s.Skip, "a managed hook, which runs first, has refused the event")
		}
	}
	return &next
}

// reconsider replaces each step by the fresh one for its handler, if there is one.
func (p *Plan) reconsider(fresh []Step) {
	for i, s := range p.Steps {
		j := slices.IndexFunc(fresh, func(f Step) bool { return reflect.DeepEqual(f.Handler, s.Handler) })
		if j >= 0 {
			p.Steps[i] = fresh[j]
			fresh = slices.Delete(fresh, j, j+1)
		}
	}
}

// objects reports whether a hook tried to stop its event, even one that cannot be stopped.
func (r Result) objects() bool {
	rules, _ := r.Step.Event.Rules()
	switch {
	case r.Detached:
		return false
	case r.blocks(), r.Answer.Decision == hook.Block, r.Output.Code == 2 && r.Status == Ran:
		return true
	case r.halts() && !plain.Listed("PreToolUse PreCompact PostCompact SessionEnd", string(rules.Event)):
		return true
	}
	return r.Step.FailClosed && r.failed() && !rules.Has(hook.Again)
}

func (e *Engine) runStage(ctx context.Context, p *Plan, second bool, results []Result) {
	payload := sync.OnceValues(p.Event.JSON)
	var wg sync.WaitGroup
	for i, step := range p.Steps {
		if step.second() != second {
			continue
		}
		results[i] = Result{Step: step, Status: Skipped, Decision: hook.None}
		if step.Skip != "" {
			continue
		}
		wg.Go(func() {
			detached := make(chan struct{})
			done := make(chan Result, 1)
			go func() { done <- e.run(ctx, p, step, payload, sync.OnceFunc(func() { close(detached) })) }()
			select {
			case results[i] = <-done:
			case <-detached:
				results[i] = Result{Step: step, Status: Running, Decision: hook.None, Detached: true, Later: done}
			}
		})
	}
	wg.Wait()
}

var errTimeout = errors.New("timed out")

func (e *Engine) run(ctx context.Context, p *Plan, step Step, payload func() ([]byte, error), detach func()) Result {
	r := Result{Step: step}
	c := &Call{Handler: step.Handler, Event: p.Event, Settings: e.Settings, Env: e.envFor(step.Handler, p.Event)}
	runner, err := e.runnerFor(step)
	if err == nil {
		c.Payload, err = payload()
	}
	if err == nil && step.AsBash {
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
	r.read(p.rules(), err)
	r.checkWorktree(c.dir())
	if step.Once && r.Status == Ran && r.Output.Code == 0 {
		e.spent.Store(client.Identity(step.Handler), true)
	}
	return r
}

// checkWorktree fails a hook that names a worktree which it has not made.
func (r *Result) checkWorktree(dir string) {
	path := r.specific().WorktreePath
	if path == "" {
		return
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if _, err := os.Stat(path); err != nil {
		r.fail("the worktree that it names does not exist: " + path)
		r.Answer.Specific = nil
	}
}

func (e *Engine) runnerFor(step Step) (Runner, error) {
	runner, ok := e.Runners[step.Type]
	switch obstacle := client.Unsupported(step.Handler); {
	case obstacle != nil:
		return nil, errors.New(obstacle.Why)
	case step.Withheld:
		return nil, fmt.Errorf("%w: the project's hooks are not trusted", ErrNotRun)
	case ok:
		return runner, nil
	case step.Type == settings.Command:
		return CommandRunner{}, nil
	}
	return nil, fmt.Errorf("%w: this program has no runner for %s hooks", ErrNotRun, step.Type)
}

func (e *Engine) envFor(h settings.Handler, event *hook.Event) []string {
	env := append(client.Environ(e.Settings, e.Env), "CLAUDE_CODE_SESSION_ID="+event.Session)
	if level := jsontree.Of(event.Other["effort"]).Get("level"); level != nil {
		env = append(env, "CLAUDE_EFFORT="+level.Text())
	}
	return append(env, h.Variables()...)
}

// asBash returns a Monitor call in the shape of a Bash call.
func asBash(event *hook.Event) *hook.Event {
	e := *event
	e.Tool = "Bash"
	e.ToolInput = jsontree.Encode(struct {
		Command     string `json:"command"`
		Description string `json:"description,omitempty"`
	}{e.Input("command"), e.Input("description")})
	return &e
}
