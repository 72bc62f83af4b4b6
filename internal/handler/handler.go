// Package handler is the snaphook-handler program: it decodes one event, runs
// the built-in hooks on it and encodes their answer. Whatever goes wrong, a tool
// call is never waved through unjudged, and nothing else is ever blocked.
package handler

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/version"
)

// Main handles the event on stdin and returns the exit code. Arguments other
// than --version only tell one registration of the handler from another.
func Main() int {
	answer := agent.Answer{}
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		answer.Stdout = []byte("snaphook-handler " + version.String() + "\n")
	} else {
		answer = handle(receive(os.Stdin))
	}
	// If the agent has stopped listening, there is nobody to tell.
	if len(answer.Stdout) > 0 {
		_, _ = os.Stdout.Write(answer.Stdout)
	}
	if answer.Stderr != "" {
		_, _ = os.Stderr.WriteString(answer.Stderr + "\n")
	}
	return answer.Code
}

func handle(event *agent.Event, err error) agent.Answer {
	if err != nil {
		return refuse(event, err)
	}
	ctx := context.Background()
	if event.Kind != agent.BeforeTool {
		// The runtime's own fatal errors exit with 2, which agents take for a block.
		debug.SetTraceback("crash")
	}
	if event.Kind == agent.Stop || event.Kind == agent.SubagentStop {
		// Checks run in process groups of their own, which must end with the handler.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
	}
	return event.Answer(dispatch(ctx, event, builtin.Hooks))
}

// refuse answers an event that could not be read.
func refuse(event *agent.Event, err error) agent.Answer {
	switch {
	case event.Kind != agent.BeforeTool:
		answer := event.Answer(agent.Reply{Notice: "snaphook skipped an event that it cannot read: " + err.Error() + "."})
		if answer.Code != 0 || !event.CanTell() {
			answer = event.Answer(agent.Reply{})
		}
		return answer
	case errors.Is(err, agent.ErrTooLarge):
		reply := agent.Reply{Decision: agent.Ask, Reason: "snaphook cannot judge this call: " + err.Error() + ". Split it into smaller ones."}
		if event.Bypass {
			reply.Decision = agent.Block
		}
		return event.Answer(reply)
	}
	return agent.Answer{Code: 2, Stderr: "snaphook-handler cannot read the event on stdin: " + err.Error() +
		". It may be a tool call, so it is stopped. Run `snaphook doctor`."}
}

// dispatch runs the hooks that want the event, one after another.
func dispatch(ctx context.Context, event *agent.Event, hooks []*builtin.Hook) agent.Reply {
	wants := func(h *builtin.Hook) bool { return h.Wants(event.Kind, event.Call.Kind) }
	if !slices.ContainsFunc(hooks, wants) {
		return agent.Reply{}
	}
	job := &builtin.Job{Event: event, Copy: strings.Join(os.Args, " ") + os.Getenv("CLAUDE_PLUGIN_ROOT")}
	job, err := attempt(ctx, job, builtin.DefaultLimit, func(_ context.Context, j *builtin.Job) error {
		j.Config = config.Load(event.Dir)
		return nil
	})
	if err != nil {
		job.Config = unknownConfig(event.Dir, hooks, err)
	}

	for _, h := range hooks {
		if !wants(h) || !job.Config.On(h.Name) {
			continue
		}
		var failure error
		job, failure = attempt(ctx, job, h.TimeLimit(event.Kind), func(ctx context.Context, j *builtin.Job) error { return j.Run(ctx, h) })
		if failure == nil {
			continue
		}
		job, err = attempt(ctx, job, lastWords, func(ctx context.Context, j *builtin.Job) error {
			j.Fail(ctx, h, failure)
			return nil
		})
		if err != nil && h.Name == "guard" { // the state folder hangs too
			return agent.Reply{Decision: agent.Block, Reason: "snaphook could not judge this call: " + failure.Error() + ". Run `snaphook doctor`."}
		}
	}

	job, _ = attempt(ctx, job, lastWords, func(ctx context.Context, j *builtin.Job) error {
		for _, p := range j.Config.Problems {
			j.Tell(p.String(), p.String())
		}
		j.Finish(ctx)
		return nil
	})
	return job.Reply
}

// unknownConfig stands in for a configuration that could not be loaded at all.
// It leaves on only the hooks that need no settings, and makes the guard ask.
func unknownConfig(dir string, hooks []*builtin.Hook, err error) *config.Config {
	c := &config.Config{Root: dir, Problems: []config.Problem{{
		Kind:  config.Unreadable,
		Place: config.Place{File: "snaphook's configuration"},
		Text:  err.Error(),
		Fix:   "Run `snaphook doctor`.",
	}}}
	for _, h := range hooks {
		if !h.EveryCopy {
			c.Off = append(c.Off, h.Name)
		}
	}
	return c
}
