// Package handler is the snaphook-handler program: it decodes one event, runs
// the built-in hooks on it and encodes their answer. Whatever goes wrong, a tool
// call is never waved through unjudged, and nothing else is ever blocked.
package handler

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/secret/trap"
	"github.com/snaphook/snaphook/internal/sys/version"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// Main handles the event on stdin, and exits. Arguments other than its own flags
// only tell one registration of the handler from another.
func Main() {
	checkpoint.ServePruning()
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		exit(agent.Answer{Stdout: []byte(version.OfHandler())})
	}
	if os.Getenv(version.Announce) != "" {
		_, _ = os.Stderr.WriteString(version.OfHandler()) // without it, doctor asks with --version
	}
	if len(os.Args) == 3 && os.Args[1] == trap.Flag {
		// Nobody listens. After a failure here, the next event tells the user what got out.
		_ = builtin.MaskFile(os.Stdin, os.Args[2])
		exit(agent.Answer{})
	}
	serve(os.Stdin, room[:0], builtin.Hooks, exit)
}

func exit(answer agent.Answer) {
	// If the agent has stopped listening, there is nobody to tell.
	if len(answer.Stdout) > 0 {
		_, _ = os.Stdout.Write(answer.Stdout)
	}
	if answer.Stderr != "" {
		_, _ = os.Stderr.WriteString(answer.Stderr + "\n")
	}
	os.Exit(answer.Code)
}

func serve(in io.Reader, buf []byte, hooks []*builtin.Hook, deliver func(agent.Answer)) {
	supervise(func(s *supervisor) agent.Answer {
		return s.receive(in, buf, func(event *agent.Event, err error) agent.Answer {
			if err != nil {
				return refuse(event, err)
			}
			return s.handle(event, hooks)
		})
	}, deliver)
}

func (s *supervisor) handle(event *agent.Event, hooks []*builtin.Hook) agent.Answer {
	if event.Kind != agent.BeforeTool {
		// The runtime's own fatal errors exit with 2, which agents take for a block.
		debug.SetTraceback("crash")
	}
	job := &builtin.Job{Event: event, Copy: strings.Join(os.Args, " ") + os.Getenv("CLAUDE_PLUGIN_ROOT")}
	return s.dispatch(context.Background(), job, plan(event, hooks))
}

// refuse answers an event that could not be read.
func refuse(event *agent.Event, err error) agent.Answer {
	switch {
	case event.Kind != agent.BeforeTool:
		notice := "snaphook skipped an event that it cannot read: " + err.Error() + "."
		answer := event.Answer(agent.Reply{Notice: notice})
		if answer.Code != 0 || !event.CanTell() {
			answer = event.Answer(agent.Reply{})
		}
		return answer
	case errors.Is(err, agent.ErrTooLarge):
		reason := "snaphook cannot judge this call: " + err.Error() + ". Split it into smaller ones."
		reply := agent.Reply{Decision: agent.Ask, Reason: reason}
		if event.Bypass {
			reply.Decision = agent.Block
		}
		return event.Answer(reply)
	}
	return agent.Answer{Code: 2, Stderr: "snaphook-handler cannot read the event on stdin: " + err.Error() +
		". It may be a tool call, so it is stopped. Run `snaphook doctor`."}
}
