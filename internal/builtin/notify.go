package builtin

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin/notify"
)

var notifyHook = Hook{
	Name:    "notify",
	Summary: "Tells you that the agent is waiting, or that a long turn is done",
	Events:  []agent.Kind{agent.Prompt, agent.Notification, agent.Stop},
	Run:     runNotify,
}

// The session's files.
const (
	turnStartFile    = "notify-turn-start"
	notifyFailedFile = "notify-failed"
)

func runNotify(_ context.Context, j *Job) (agent.Reply, error) {
	wanted := j.Config.Notify
	if wanted.Command.Line != "" {
		tellOfFailedCommand(j)
	}
	switch {
	case j.Kind == agent.Notification && wanted.Waiting && waitsForUser(j.Source):
		return alert(j, cmp.Or(j.Message, "The agent is waiting for you"))
	case j.Kind == agent.Prompt && wanted.Done:
		return agent.Reply{}, noteTurnStart(j)
	case j.Kind == agent.Stop && wanted.Done && j.Reply.Decision != agent.Block: // a failed gate sends it back to work
		return alertIfLong(j)
	}
	return agent.Reply{}, nil
}

// waitsForUser is false for a notification such as that of a login which succeeded.
func waitsForUser(source string) bool {
	switch source {
	case "", "permission_prompt", "idle_prompt", "elicitation_dialog":
		return true
	}
	return false
}

func noteTurnStart(j *Job) error {
	if !j.startsTurn() && j.State().Has(turnStartFile) {
		return nil
	}
	return j.State().Write(turnStartFile, time.Now().AppendFormat(nil, time.RFC3339Nano))
}

func alertIfLong(j *Job) (agent.Reply, error) {
	noted, _ := j.State().Read(turnStartFile)
	_, _ = j.State().Remove(turnStartFile) // the next prompt replaces it anyway
	var took time.Duration
	if start, err := time.Parse(time.RFC3339Nano, string(noted)); err == nil {
		took = time.Since(start)
	}
	if took < j.Config.Notify.After {
		return agent.Reply{}, nil
	}
	return send(j, "done", "Done after "+took.Round(time.Second).String())
}

// alert reaches a user who may be looking elsewhere.
func alert(j *Job, message string) (agent.Reply, error) { return send(j, "waiting", message) }

func send(j *Job, event, body string) (agent.Reply, error) {
	title := "Agent in " + filepath.Base(j.Config.Root)
	m := notify.Message{Event: event, Title: title, Body: j.Redactor().Redact(body)}
	if command := j.Config.Notify.Command; command.Line != "" {
		failure, _ := j.State().Path(notifyFailedFile) // without it, only a failure goes untold
		return agent.Reply{}, notify.StartCommand(command, m, notify.CommandLimit, failure)
	}
	err := notify.Start(m.Title, m.Body)
	if err == nil {
		return agent.Reply{}, nil
	}
	if errors.Is(err, notify.ErrNoDesktop) {
		err = nil
	}
	return agent.Reply{Terminal: notify.Sequence(m.Title, m.Body)}, err
}

// tellOfFailedCommand reports an earlier run of the command, for which nobody waited.
func tellOfFailedCommand(j *Job) {
	if fate, _ := j.State().Read(notifyFailedFile); len(fate) > 0 {
		j.Tell(notifyFailedFile, "the notification command at "+j.Config.Notify.Command.Origin+" "+
			strings.TrimSpace(string(fate))+". Try it with `snaphook doctor --notify`.")
	}
}
