package builtin

import "github.com/snaphook/snaphook/internal/agent"

var checkpointHook = Hook{
	Name:   "checkpoint",
	Events: []agent.Kind{agent.Prompt, agent.BeforeTool, agent.AfterTool, agent.Stop},
}
