package builtin

import "github.com/snaphook/snaphook/internal/agent"

var secretsHook = Hook{
	Name:   "secrets",
	Events: []agent.Kind{agent.Prompt, agent.AfterTool},
}
