package builtin

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin/notify"
	"github.com/snaphook/snaphook/internal/secret"
)

var notifyHook = Hook{
	Name:    "notify",
	Summary: "Tells you that the agent is waiting",
	Events:  []agent.Kind{agent.Notification},
	Run:     runNotify,
}

func runNotify(_ context.Context, job *Job) (agent.Reply, error) {
	switch job.Source {
	case "", "permission_prompt", "idle_prompt", "elicitation_dialog":
		return alert(job, cmp.Or(job.Message, "The agent is waiting for you"))
	}
	return agent.Reply{}, nil // such as a login that succeeded
}

// alert reaches a user who may be looking elsewhere.
func alert(job *Job, message string) (agent.Reply, error) {
	title, body := "Agent in "+filepath.Base(job.Config.Root), secret.Redact(message)
	err := notify.Start(title, body)
	if err == nil {
		return agent.Reply{}, nil
	}
	if errors.Is(err, notify.ErrNoDesktop) {
		err = nil
	}
	return agent.Reply{Terminal: notify.Sequence(title, body)}, err
}
