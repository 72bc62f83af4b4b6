package builtin

import "github.com/snaphook/snaphook/internal/agent"

var gateHook = Hook{
	Name:   "gate",
	Events: []agent.Kind{agent.Stop},
}
