package builtin

import "github.com/snaphook/snaphook/internal/agent"

var notifyHook = Hook{
	Name:   "notify",
	Events: []agent.Kind{agent.Notification},
}
