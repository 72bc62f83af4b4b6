// Package builtin holds snaphook's own hooks, one to a file.
package builtin

import (
	"context"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
)

// Hook is one built-in hook.
type Hook struct {
	Name    string
	Summary string
	Events  []agent.Kind
	Run     func(context.Context, *Job) (agent.Reply, error)
}

// Job is one event being handled, and what its hooks share.
type Job struct {
	*agent.Event
	Config *config.Config
}

// Hooks lists the built-in hooks in the order in which they run.
var Hooks = []*Hook{
	&guardHook, &secretsHook, &formatHook, &checkpointHook, &gateHook,
	&contextHook, &notifyHook, &backupHook, &auditHook, &logHook,
}
