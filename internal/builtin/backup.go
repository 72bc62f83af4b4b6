package builtin

import "github.com/snaphook/snaphook/internal/agent"

var backupHook = Hook{
	Name:   "backup",
	Events: []agent.Kind{agent.BeforeCompact, agent.SessionEnd},
}
