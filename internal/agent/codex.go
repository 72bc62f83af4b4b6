package agent

import (
	"runtime"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Codex is Codex CLI's dialect: Claude Code's, without asking, and with patches
// in place of file tools.
var Codex = &Dialect{
	Name: "codex",
	events: []eventSpec{
		{name: "SessionStart", kind: SessionStart, can: tells | informs},
		{name: "UserPromptSubmit", kind: Prompt, can: tells | informs},
		{name: "PreToolUse", kind: BeforeTool, can: tells},
		{name: "PostToolUse", kind: AfterTool, can: tells | informs | rewrites},
		{name: "PermissionRequest", kind: Notification},
		{name: "Stop", kind: Stop, can: tells},
		{name: "SubagentStop", kind: SubagentStop},
		{name: "PreCompact", kind: BeforeCompact},
		{name: "SessionEnd", kind: SessionEnd},
	},
	tools: []toolSpec{
		{"Bash", tool.Shell, "workdir", "command"},
		{"apply_patch", tool.Patch, "", "command"},
		{"view_image", tool.Read, "path", ""},
	},
	mcp:     "mcp__.*",
	speaks:  speaksCodex,
	read:    readCodex,
	mcpName: claudeMCP,
	answer:  func(e *Event, r Reply) Answer { return encode(nested(e, replacing(e, r))) },
}

func speaksCodex(p object) bool {
	transcript := p.text("transcript_path")
	file := transcript[strings.LastIndexAny(transcript, `/\`)+1:]
	return p.has("turn_id") && !p.has("prompt_id") || strings.HasPrefix(file, "rollout-")
}

func readCodex(p object, e *Event) error {
	if e.Kind == Notification {
		e.Source, e.Message = "permission_prompt", "Codex needs your permission"
	}
	e.Parent = p.text("parent_tool_use_id") // a patch in a shell command comes again by itself
	e.Output = Output{p.find("tool_response").value}
	_, err := e.readCall(p)
	hostShell(&e.Call)
	return err
}

// hostShell corrects a call of an agent whose one shell tool is PowerShell on Windows.
func hostShell(call *tool.Call) {
	if call.Kind == tool.Shell && runtime.GOOS == "windows" {
		call.Kind = tool.PowerShell
	}
}
