package agent

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Gemini is Gemini CLI's dialect. Its undocumented "ask" hangs a run that has no
// terminal, so it counts as unable to ask.
var Gemini = &Dialect{
	Name: "gemini",
	events: []eventSpec{
		{name: "SessionStart", kind: SessionStart, can: tells | informs},
		{name: "BeforeAgent", kind: Prompt, can: tells | informs},
		{name: "BeforeTool", kind: BeforeTool, can: tells},
		{name: "AfterTool", kind: AfterTool, can: tells | informs | rewrites},
		{name: "Notification", kind: Notification},
		{name: "AfterAgent", kind: Stop, can: tells},
		{name: "PreCompress", kind: BeforeCompact, matcher: "manual"},
		{name: "SessionEnd", kind: SessionEnd},
	},
	tools: []toolSpec{
		{"run_shell_command", tool.Shell, "dir_path", "command"},
		{"read_file", tool.Read, "file_path", ""},
		{"read_many_files", tool.Read, "include", ""},
		{"grep_search", tool.Search, "dir_path", "pattern"},
		{"write_file", tool.Write, "file_path", "content"},
		{"replace", tool.Edit, "file_path", "new_string"},
	},
	mcp:     "mcp_.*",
	speaks:  speaksGemini,
	read:    readGemini,
	mcpName: geminiMCP,
	answer:  answerGemini,
}

func speaksGemini(p object) bool {
	switch name := p.text("hook_event_name"); name {
	case "SessionStart", "SessionEnd", "Notification":
		return p.has("timestamp") && p.has("transcript_path")
	default:
		return strings.HasPrefix(name, "Before") || strings.HasPrefix(name, "After") || name == "PreCompress"
	}
}

func readGemini(p object, e *Event) error {
	switch {
	case e.Kind == BeforeCompact && e.Source == "auto":
		e.Kind = Ignored // it fires before every model request
	case e.Source == "ToolPermission":
		e.Source = "permission_prompt"
	case e.Kind == AfterTool:
		response := p.find("tool_response").value.object()
		e.Output, e.Failed = Output{response.find("llmContent").value}, response.has("error")
	}
	input, err := e.readCall(p)
	hostShell(&e.Call)
	if e.Kind == AfterTool && e.Call.IsShell() && !e.Background {
		// It names the exit code, or the signal, only of a command that failed.
		output := string(e.Output.json)
		e.Succeeded = !e.Failed && !strings.Contains(output, `\nExit Code: `) && !strings.Contains(output, `\nSignal: `)
	}
	if e.Call.Kind == tool.Search {
		e.Call.Query.Glob = input.text("include_pattern")
		e.Call.Query.IgnoreCase = !input.flag("case_sensitive")
		e.Call.Query.ShowsLines = !input.flag("names_only")
	}
	return err
}

// geminiMCP returns Claude Code's name for the tool, so that one rule holds in both.
func geminiMCP(p object, name string) string {
	if origin := p.find("mcp_context").value.object(); origin != nil {
		return "mcp__" + origin.text("server_name") + "__" + origin.text("tool_name")
	}
	if rest, ok := strings.CutPrefix(name, "mcp_"); ok {
		return "mcp__" + strings.Replace(rest, "_", "__", 1)
	}
	return ""
}

func answerGemini(e *Event, r Reply) Answer {
	if e.Kind == BeforeTool && r.Decision == Block {
		return encode(answer{Decision: "deny", Reason: r.Reason, System: r.Notice})
	}
	return encode(nested(e, replacing(e, r)))
}
