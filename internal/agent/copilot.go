package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Copilot is Copilot CLI's dialect. An event spelt in PascalCase, as in the
// Claude Code settings that it also runs, comes with snake_case keys and Claude
// Code's tool names; one spelt in camelCase comes with its own of both.
var Copilot = &Dialect{
	Name: "copilot",
	events: []eventSpec{
		{name: "SessionStart", kind: SessionStart, can: informs},
		{name: "UserPromptSubmit", kind: Prompt, can: informs},
		{name: "PreToolUse", kind: BeforeTool, can: asks},
		{name: "PostToolUse", kind: AfterTool, can: informs | rewrites},
		{name: "Notification", kind: Notification},
		{name: "Stop", kind: Stop, can: tells},
		{name: "SubagentStop", kind: SubagentStop},
		{name: "PreCompact", kind: BeforeCompact},
		{name: "SessionEnd", kind: SessionEnd},
	},
	tools: []toolSpec{
		{"Bash", tool.Shell, "", "command"},
		{"bash", tool.Shell, "", "command"},
		{"powershell", tool.PowerShell, "", "command"},
		{"Read", tool.Read, "path", ""},
		{"view", tool.Read, "path", ""},
		{"Grep", tool.Search, "paths", "pattern"},
		{"grep", tool.Search, "paths", "pattern"},
		{"rg", tool.Search, "paths", "pattern"},
		{"Write", tool.Write, "path", "file_text"},
		{"create", tool.Write, "path", "file_text"},
		{"Edit", tool.Edit, "path", "new_str"},
		{"edit", tool.Edit, "path", "new_str"},
		{"apply_patch", tool.Patch, "", "input"},
	},
	speaks: func(p object) bool {
		return p.has("sessionId") || p.has("timestamp") && !p.has("permission_mode", "prompt_id")
	},
	read:    readCopilot,
	mcpName: copilotMCP,
	answer:  answerCopilot,
}

// copilotEvent names a camelCase payload, which does not name itself.
func copilotEvent(p object) string {
	for _, e := range [...]struct{ key, name string }{
		{"toolResult", "PostToolUse"},
		{"error", "PostToolUseFailure"},
		{"toolName", "PreToolUse"},
		{"prompt", "UserPromptSubmit"},
		{"agentName", "SubagentStop"},
		{"stopReason", "Stop"},
		{"trigger", "PreCompact"},
		{"source", "SessionStart"},
		{"reason", "SessionEnd"},
	} {
		if p.has(e.key) {
			return e.name
		}
	}
	return ""
}

func readCopilot(p object, e *Event) error {
	if e.Source == "new" {
		e.Source = "startup"
	}
	if home, err := os.UserHomeDir(); err == nil && e.Kind == SessionEnd && filepath.IsLocal(e.Session) {
		// This event alone does not say where the transcript is.
		dir := cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))
		e.Transcript = cmp.Or(e.Transcript, filepath.Join(dir, "session-state", e.Session, "events.jsonl"))
	}
	if e.Kind == AfterTool {
		result := p.find("tool_result", "toolResult").value.object()
		e.Output = Output{result.find("text_result_for_llm", "textResultForLlm").value}
	}
	input, err := e.readCall(p)
	if e.Call.Name == "Bash" {
		hostShell(&e.Call)
	}
	e.Succeeded = e.Call.IsShell() && strings.HasSuffix(string(e.Output.json), ` with exit code 0>"`)
	readGrep(input, &e.Call)
	return err
}

// copilotMCP returns Claude Code's name for a tool that Copilot calls
// server-tool. Both parts may hold dashes, but a tool in snake_case holds none.
func copilotMCP(p object, name string) string {
	dash := strings.LastIndexByte(name, '-')
	if dash < 0 || claudeMCP(p, name) != "" {
		return claudeMCP(p, name)
	}
	if !strings.Contains(name[dash:], "_") {
		dash = strings.IndexByte(name, '-')
	}
	return "mcp__" + name[:dash] + "__" + name[dash+1:]
}

func answerCopilot(e *Event, r Reply) Answer {
	r = replacing(e, r)
	switch {
	case r.Decision != Abstain && e.Kind == BeforeTool:
		return encode(answer{Permission: r.Decision.permission(), PermissionReason: r.Reason})
	case r.Decision != Abstain:
		return encode(answer{Decision: "block", Reason: r.Reason})
	case e.CanTell() && r.Notice != "":
		return Answer{Stderr: r.Notice, Code: 2} // a warning, and the only way to the user
	}
	return encode(answer{Context: r.Context})
}
