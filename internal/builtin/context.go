package builtin

import "github.com/snaphook/snaphook/internal/agent"

var contextHook = Hook{
	Name:   "context",
	Events: []agent.Kind{agent.SessionStart},
}
