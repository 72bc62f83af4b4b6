package agent

import (
	"cmp"
	"os"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Cursor is Cursor's dialect, as its documentation gives it. Cursor ignores an
// ask before a tool, and before a command in some modes, so it never asks.
var Cursor = &Dialect{
	Name: "cursor",
	events: []eventSpec{
		{name: "sessionStart", kind: SessionStart, can: tells | informs},
		{name: "beforeSubmitPrompt", kind: Prompt},
		{name: "preToolUse", kind: BeforeTool},
		{name: "postToolUse", kind: AfterTool, can: tells | informs},
		{name: "postToolUseFailure", kind: AfterTool, failure: true},
		{name: "stop", kind: Stop},
		{name: "subagentStop", kind: SubagentStop},
		{name: "preCompact", kind: BeforeCompact},
		{name: "sessionEnd", kind: SessionEnd},

		{name: "UserPromptSubmit", kind: Prompt, alias: true},
		{name: "beforeShellExecution", kind: BeforeTool, alias: true},
		{name: "beforeMCPExecution", kind: BeforeTool, alias: true},
		{name: "beforeReadFile", kind: BeforeTool, alias: true},
		{name: "afterFileEdit", kind: AfterTool, alias: true},
	},
	tools: []toolSpec{
		{"Shell", tool.Shell, "working_directory", "command"},
		{"Read", tool.Read, "file_path", ""},
		{"Grep", tool.Search, "path", "pattern"},
		{"Write", tool.Write, "file_path", "content"},
		{"Delete", tool.Delete, "file_path", ""},
	},
	mcp:     "MCP:.*",
	silence: "{}\n", // with failClosed, no output is a failure
	speaks:  func(p object) bool { return p.has("cursor_version", "conversation_id") },
	read:    readCursor,
	mcpName: cursorMCP,
	answer:  answerCursor,
}

func readCursor(p object, e *Event) (err error) {
	e.Session = cmp.Or(p.text("conversation_id"), e.Session)
	// A user's hooks start in ~/.cursor, so the process's own folder says nothing.
	root := os.Getenv("CURSOR_PROJECT_DIR")
	if roots := p.find("workspace_roots").value.texts(""); len(roots) > 0 {
		if root = roots[0]; len(root) > 2 && root[0] == '/' && root[2] == ':' {
			root = root[1:] // "/c:/app"
		}
	}
	e.Dir = resolve(root, e.Dir)

	// The events for one kind of tool hold its input at the top level.
	whole := member{value: "{", inner: p}
	switch e.spec.name {
	case "beforeShellExecution":
		e.Call.Name = "Shell"
		err = toolSpec{kind: tool.Shell, text: "command"}.read(whole, &e.Call)
	case "beforeReadFile":
		e.Call.Name = "Read"
		err = toolSpec{kind: tool.Read}.read(whole, &e.Call)
	case "afterFileEdit":
		e.Call.Name = "Write"
		err = toolSpec{kind: tool.Edit, text: "new_string"}.read(whole, &e.Call)
	case "stop":
		if status := p.text("status"); status == "aborted" || status == "error" {
			e.Kind = Ignored // a follow-up would restart what the user stopped
		}
	default:
		var input object
		input, err = e.readCall(p)
		readGrep(input, &e.Call)
		if e.Call.Kind == tool.Search && !input.has("output_mode") {
			e.Call.Query.ShowsLines = true
		}
		e.Output = Output{p.find("tool_output").value}
	}
	hostShell(&e.Call)
	return err
}

// cursorMCP leaves the name as it is, since Cursor does not name the server.
func cursorMCP(p object, name string) string {
	if strings.HasPrefix(name, "MCP:") || p.text("hook_event_name") == "beforeMCPExecution" {
		return name
	}
	return ""
}

func answerCursor(e *Event, r Reply) Answer {
	var a struct {
		Permission string `json:"permission,omitzero"`
		Continue   *bool  `json:"continue,omitzero"`
		User       string `json:"user_message,omitzero"`
		Agent      string `json:"agent_message,omitzero"`
		FollowUp   string `json:"followup_message,omitzero"`
		Context    string `json:"additional_context,omitzero"`
	}
	if r.Notice != "" && e.CanTell() { // only the model can
		r.Context = paragraphs(r.Context, "Pass this on to the user: "+r.Notice)
	}
	switch {
	case r.Decision == Abstain:
		a.Context = r.Context
	case e.Kind == BeforeTool:
		// Cursor sometimes loses a fast hook's output, but not its exit code.
		a.Permission, a.User, a.Agent = "deny", r.Reason, r.Reason
		return Answer{Stdout: encode(a).Stdout, Stderr: r.Reason, Code: 2}
	case e.Kind == Prompt:
		a.Continue, a.User = new(false), r.Reason
	case e.Kind == AfterTool:
		a.Context = paragraphs(r.Reason, r.Context)
	default:
		a.FollowUp = r.Reason
	}
	return encode(a)
}
