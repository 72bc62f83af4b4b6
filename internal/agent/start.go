package agent

import (
	"cmp"

	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Process is a program to start, and its input.
type Process struct {
	Args  []string
	Stdin string
}

// Start returns how the agent runs an entry on an event.
func (a *Agent) Start(e Entry, event, goos string) Process {
	if a.start != nil {
		return a.start(e, event, goos)
	}
	return startShell(e, event, goos)
}

func startShell(e Entry, event, goos string) Process {
	if goos == "windows" {
		return Process{powershell(cmp.Or(e.PowerShell, e.Command)), event}
	}
	return Process{[]string{"/bin/sh", "-c", cmp.Or(e.Bash, e.Command)}, event}
}

func powershell(line string) []string {
	return []string{"powershell", "-NoProfile", "-NonInteractive", "-Command", line}
}

// Sample returns the event that the agent sends before it runs a command in dir.
func (a *Agent) Sample(command, dir string) string {
	shell := a.toolOf(tool.Shell)
	event := map[string]any{
		"hook_event_name": a.eventOf(BeforeTool).name,
		"session_id":      "sample",
		"cwd":             dir,
		"tool_name":       shell.name,
		"tool_input":      map[string]string{shell.text: command},
	}
	for _, key := range a.signs {
		event[key] = "sample"
	}
	return string(jsontree.Encode(event))
}
