package handler

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/deadline"
)

// A step is one stage in handling an event.
type step struct {
	limit time.Duration
	run   func(context.Context, *builtin.Job) error

	// failed is told of an error, a panic or an overrun, and may add steps to
	// run next. It must not block.
	failed func(*builtin.Job, error) []step
}

const (
	grace     = 500 * time.Millisecond // for a step to notice that its context has ended
	lastWords = 2 * time.Second        // for logging and telling
)

// plan returns the steps for an event: none if no hook wants it.
func plan(event *agent.Event, hooks []*builtin.Hook) []step {
	steps := append(make([]step, 0, 8), step{builtin.DefaultLimit, loadConfig, withoutConfig})
	for _, h := range hooks {
		if h.Wants(event.Kind, event.Call.Kind) {
			steps = append(steps, hookStep(h, event.Kind))
		}
	}
	if len(steps) == 1 {
		return nil
	}
	return append(steps, step{limit: lastWords, run: finish})
}

// dispatch takes a job through the steps.
func (s *supervisor) dispatch(ctx context.Context, job *builtin.Job, steps []step) agent.Answer {
	for len(steps) > 0 {
		st := steps[0]
		rest := steps[1:]
		before := *job
		var err error
		s.within(st.limit+grace, func() { err = st.try(ctx, job) }, func() agent.Answer {
			// The step keeps the job that it is stuck with.
			overrun := fmt.Errorf("it did not finish within %v", st.limit)
			return s.dispatch(ctx, &before, st.after(&before, overrun, rest))
		})
		steps = st.after(job, err, rest)
	}
	return job.Answer(job.Reply)
}

func (st step) try(ctx context.Context, job *builtin.Job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	ctx, cancel := deadline.After(ctx, st.limit)
	defer cancel()
	return st.run(ctx, job)
}

// after returns the steps that remain once st has ended with err.
func (st step) after(job *builtin.Job, err error, rest []step) []step {
	if err == nil || st.failed == nil {
		return rest
	}
	return slices.Concat(st.failed(job, err), rest)
}

func loadConfig(_ context.Context, j *builtin.Job) error {
	j.Config = config.Load(j.Dir)
	j.LocateCall()
	return nil
}

// withoutConfig leaves on only the hooks that need no settings, and makes the guard ask.
func withoutConfig(j *builtin.Job, err error) []step {
	j.Config = &config.Config{Root: j.Dir, Problems: []config.Problem{{
		Kind:  config.Unreadable,
		Place: config.Place{File: "snaphook's configuration"},
		Text:  err.Error(),
		Fix:   "Run `snaphook doctor`.",
	}}}
	for _, h := range builtin.Hooks {
		if !h.EveryCopy {
			j.Config.Off = append(j.Config.Off, h.Name)
		}
	}
	return nil
}

func hookStep(h *builtin.Hook, event agent.Kind) step {
	return step{
		limit: h.TimeLimit(),
		run:   func(ctx context.Context, j *builtin.Job) error { return j.Run(ctx, h) },
		failed: func(_ *builtin.Job, cause error) []step {
			return []step{{
				limit: lastWords,
				run: func(ctx context.Context, j *builtin.Job) error {
					j.Fail(ctx, h, cause)
					return nil
				},
				failed: func(j *builtin.Job, _ error) []step { // the state folder hangs too
					if h.Name == builtin.GuardName && event == agent.BeforeTool {
						reason := "snaphook could not judge this call: " + cause.Error() + ". Run `snaphook doctor`."
						j.Reply.Merge(agent.Reply{Decision: agent.Block, Reason: reason})
					}
					return nil
				},
			}}
		},
	}
}

func finish(ctx context.Context, j *builtin.Job) error {
	for _, p := range j.Config.Problems {
		j.Tell(p.String(), p.String())
	}
	j.Finish(ctx)
	return nil
}
