package builtin

import "github.com/snaphook/snaphook/internal/agent"

var formatHook = Hook{
	Name:   "format",
	Events: []agent.Kind{agent.AfterTool},
}
