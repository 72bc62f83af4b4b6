package builtin

import "github.com/snaphook/snaphook/internal/agent"

var logHook = Hook{
	Name:   "log",
	Events: []agent.Kind{agent.BeforeTool},
}
