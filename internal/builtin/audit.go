package builtin

import "github.com/snaphook/snaphook/internal/agent"

var auditHook = Hook{
	Name:   "audit",
	Events: []agent.Kind{agent.ConfigChange},
}
