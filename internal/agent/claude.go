package agent

import (
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Claude is Claude Code's dialect, and that of any payload that no other claims.
var Claude = &Dialect{
	Name: "claude",
	events: []eventSpec{
		{name: "SessionStart", kind: SessionStart, can: tells | informs},
		{name: "UserPromptSubmit", kind: Prompt, can: tells | informs},
		{name: "PreToolUse", kind: BeforeTool, can: asks | tells | informs},
		{name: "PreSkillShellCommand", kind: BeforeTool, recent: true},
		{name: "PostToolUse", kind: AfterTool, can: tells | informs | rewrites},
		{name: "PostToolUseFailure", kind: AfterTool, can: tells | informs, failure: true},
		{name: "Notification", kind: Notification},
		{name: "Stop", kind: Stop, can: tells},
		{name: "SubagentStop", kind: SubagentStop},
		{name: "PreCompact", kind: BeforeCompact},
		{name: "ConfigChange", kind: ConfigChange},
		{name: "SessionEnd", kind: SessionEnd},
	},
	tools: []toolSpec{
		{"Bash", tool.Shell, "", "command"},
		{"Monitor", tool.Shell, "", "command"},
		{"PowerShell", tool.PowerShell, "", "command"},
		{"Read", tool.Read, "file_path", ""},
		{"Grep", tool.Search, "path", "pattern"},
		{"Write", tool.Write, "file_path", "content"},
		{"Edit", tool.Edit, "file_path", "new_string"},
		{"MultiEdit", tool.Edit, "file_path", "new_string"},
		{"NotebookEdit", tool.Edit, "notebook_path", "new_source"},
	},
	mcp:     "mcp__.*",
	speaks:  func(object) bool { return true },
	read:    readClaude,
	mcpName: claudeMCP,
	answer:  answerClaude,
}

func readClaude(p object, e *Event) error {
	// The client sends a background task's notice as a prompt, marked only by its text.
	e.Automatic = strings.HasPrefix(e.Prompt, "<task-notification>")
	if e.Kind == SubagentStop && p.find("agent_type").value == `""` {
		e.Kind = Ignored // the summariser that compaction runs
	}
	if e.Kind == SessionStart {
		e.ShellInit = os.Getenv("CLAUDE_ENV_FILE")
	}
	for _, task := range p.find("background_tasks").value.objects() {
		e.Tasks = append(e.Tasks, Task{ID: task.text("id"), Type: task.text("type"), Command: task.text("command")})
	}
	e.Output = Output{p.find("tool_response", "error").value}
	input, err := e.readCall(p)
	readGrep(input, &e.Call)
	switch {
	case e.Call.Name == "Monitor":
		e.Background = true
	case e.Call.Name == "ExitWorktree" && input.text("action") == "remove" && input.flag("discard_changes"):
		e.Call = tool.Call{Kind: tool.Shell, Name: e.Call.Name, Command: discardWorktree}
	case e.Kind == AfterTool && e.Call.IsShell():
		response := e.Output.json.object()
		// The client moves a command that outlasts its timeout to the background.
		e.Background = e.Background || response.has("backgroundTaskId")
		e.Interrupted = p.flag("is_interrupt") || response.flag("interrupted")
		// It counts some other exit codes as success, and then says how it read them.
		ended := !e.Background && !e.Interrupted
		e.Succeeded = ended && !e.Failed && !response.has("returnCodeInterpretation")
	}
	return err
}

// discardWorktree does what ExitWorktree does when it is told to discard changes.
const discardWorktree = `git worktree remove --force "$(git rev-parse --show-toplevel)"`

// readGrep reads the options of Claude Code's Grep, which others copy.
func readGrep(input object, call *tool.Call) {
	if call.Kind == tool.Search {
		call.Query.Glob = input.text("glob")
		call.Query.IgnoreCase = input.flag("-i")
		call.Query.ShowsLines = input.text("output_mode") == "content"
	}
}

func claudeMCP(_ object, name string) string {
	if strings.HasPrefix(name, "mcp__") {
		return name
	}
	return ""
}

func answerClaude(e *Event, r Reply) Answer {
	a := nested(e, r)
	a.Terminal = r.Terminal
	if r.Output != (Output{}) {
		// Anything but the whole of the original shape is ignored.
		a.Specific.Event, a.Specific.Output = e.spec.name, jsontext.Value(r.Output.json)
	}
	if e.Kind == Prompt && r.Decision == Block {
		a.Specific.Event, a.Specific.HidePrompt = e.spec.name, true
	}
	return encode(a)
}

// ClaudeCall returns the call that a tool_use block in one of Claude Code's
// transcripts describes, given the tool's name and its input as JSON.
func ClaudeCall(name, input, dir string) (tool.Call, error) {
	e := Event{Agent: Claude, Kind: BeforeTool, Call: tool.Call{Dir: dir}}
	quoted, _ := jsontext.AppendQuote(nil, name) // invalid UTF-8 is replaced
	err := readClaude(object{
		{name: "tool_name", value: value(quoted)},
		{name: "tool_input", value: value(input), inner: value(input).object()},
	}, &e)
	e.Call.Dir = dir
	return e.Call, err
}
