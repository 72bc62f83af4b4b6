package builtin

import "github.com/snaphook/snaphook/internal/agent"

var guardHook = Hook{
	Name:   "guard",
	Events: []agent.Kind{agent.BeforeTool},
}
