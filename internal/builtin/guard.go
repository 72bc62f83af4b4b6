package builtin

import (
	"os"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/state"
)

var guardHook = Hook{
	Name:   "guard",
	Events: []agent.Kind{agent.BeforeTool},
}

// NewGuard returns the guard that a configuration calls for.
func NewGuard(c *config.Config) *guard.Guard {
	// Without a home the guard has less to protect, and still guards.
	home, _ := os.UserHomeDir()
	own, _ := state.Path()
	return &guard.Guard{Policy: c.Policy, Home: home, Project: c.Root, State: own, Config: c.Files}
}
