package agent

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/settings"
)

// VSCode is the agent of VS Code's own chat, as its source gives it. It runs
// Copilot CLI's files, but has other tools, and reads other answers.
var VSCode = &Agent{
	Name:      "vscode",
	Title:     "VS Code",
	Programs:  []string{"code", "code-insiders"},
	variables: "VSCODE_",

	home: userFolder{name: ".vscode"},
	Guest: []Host{
		{Copilot, []settings.Source{settings.User, settings.Project}},
		{Claude, []settings.Source{settings.User, settings.Project, settings.Local}},
	},
	KeepsDir:  true,
	obstacles: vscodeObstacles,

	dialect: dialect{
		events: []eventSpec{
			{name: "SessionStart", kind: SessionStart, can: tells | informs},
			{name: "UserPromptSubmit", kind: Prompt, can: tells | informs},
			{name: "PreToolUse", kind: BeforeTool, can: asks | tells | informs},
			{name: "PostToolUse", kind: AfterTool, can: tells | informs},
			{name: "Stop", kind: Stop, can: tells},
			{name: "SubagentStop", kind: SubagentStop},
			{name: "PreCompact", kind: BeforeCompact},
		},
		tools: []toolSpec{
			{"run_in_terminal", tool.Shell, "", "command"},
			{"send_to_terminal", tool.Shell, "", "command"},
			{"read_file", tool.Read, "filePath", ""},
			{"view_image", tool.Read, "filePath", ""},
			{"grep_search", tool.Search, "", "query"},
			{"create_file", tool.Write, "filePath", "content"},
			{"replace_string_in_file", tool.Edit, "filePath", "newString"},
			{"multi_replace_string_in_file", tool.Edit, "filePath", "newString"},
			{"insert_edit_into_file", tool.Edit, "filePath", "code"},
			{"edit_notebook_file", tool.Edit, "filePath", ""}, // its new code may be a list of lines
			{"apply_patch", tool.Patch, "", "input"},
			{"create_and_run_task", tool.Other, "", ""},
			{"memory", tool.Other, "", ""}, // its paths are not the disk's
		},
		signs:   []string{"timestamp", "tool_use_id"},
		shell:   userShell,
		speaks:  speaksVSCode,
		read:    readVSCode,
		mcpName: prefixedMCP,
		answer:  answerVSCode,
	},
}

func speaksVSCode(p object) likeness {
	transcript := p.text("transcript_path")
	switch {
	case !p.has("timestamp") || !p.has("hook_event_name"):
		return unlike
	case strings.Contains(transcript, ".copilot-chat"):
		return certain
	case p.has("permission_mode", "stop_reason") || strings.HasSuffix(transcript, "events.jsonl"):
		return unlike
	case transcript != "" || p.has("tool_use_id", "stop_hook_active"):
		return probable
	}
	// What is left looks just like Copilot CLI's.
	return probable.when(os.Getenv("VSCODE_PID") != "" && os.Getenv("COPILOT_CLI") == "")
}

func readVSCode(p object, e *Event) error {
	e.Output = Output{p.find("tool_response").value}
	// A call that the user skips in a dialog still has a result.
	e.Interrupted = strings.HasPrefix(string(e.Output.json), `"The user chose to skip the tool call`)
	input, err := e.readCall(p)
	switch e.Call.Name {
	case "run_in_terminal":
		e.Background = e.Background || input.text("mode") == "async"
		e.InheritsDir = !e.Background // which gets a terminal of its own
		e.LeavesDir = !e.Background
	case "grep_search":
		e.Call.Query.Glob = input.text("includePattern")
		e.Call.Query.IgnoreCase = true
		e.Call.Query.Ignored = input.flag("includeIgnoredFiles")
		e.Call.Query.ShowsLines = true
	case "edit_notebook_file":
		e.Call.Content = strings.Join(input.find("newCode").value.texts(""), "\n")
	case "create_and_run_task":
		task := input.find("task").value.object()
		e.Call = tool.Call{Kind: tool.Shell, Name: e.Call.Name, Dir: input.text("workspaceFolder")}
		e.Call.Command = task.text("command")
		for _, arg := range task.find("args").value.texts("") {
			e.Call.Command += " " + launch.ShWord(arg)
		}
	}
	hostShell(&e.Call)
	if e.Call.Name == "send_to_terminal" && e.Call.Kind == tool.Shell && shell.IsProse(e.Call.Command) {
		e.Call = tool.Call{Name: e.Call.Name} // an answer to a program's question
	}
	return err
}

func answerVSCode(e *Event, r Reply) Answer {
	a := nested(e, r)
	switch {
	case r.Decision == Abstain:
		return encode(a)
	case e.Kind == Prompt:
		a = answer{Continue: new(false), StopReason: r.Reason}
	case e.Kind == Stop || e.Kind == SubagentStop:
		a = answer{System: r.Notice, Specific: specific{Event: e.name, Decision: "block", Reason: r.Reason}}
	}
	return encode(a)
}

// vscodeSettings is the part of settings.json that decides whether hooks run.
type vscodeSettings struct {
	Hooks       *bool `json:"chat.useHooks"`
	ClaudeHooks bool  `json:"chat.useClaudeHooks"`
}

func vscodeObstacles(in Installation) []Problem {
	config, _ := os.UserConfigDir() // without one, there are no user settings
	user := filepath.Join(config, "Code", "User", "settings.json")
	var merged vscodeSettings
	off := Problem{Message: "hooks are switched off in VS Code", Fix: `remove "chat.useHooks": false`}
	for _, path := range []string{user, filepath.Join(in.Project, ".vscode", "settings.json")} { // the last wins
		_ = in.Decode(path, &merged) // VS Code too takes what it can read
		if line := in.Line(path, "chat.useHooks"); line > 0 {
			off.File = path
			off.Line = line
		}
	}
	switch {
	case isFalse(merged.Hooks):
		return []Problem{off}
	case in.Owner != in.Agent.Owner() && !merged.ClaudeHooks:
		return skipped(user,
			"VS Code runs "+in.Owner.Title+"'s hooks only if it is told to",
			"run `snaphook install --agent vscode`")
	case in.Owner != in.Agent.Owner() && in.disablesAllHooks(in.Path):
		return skipped(in.Path, "this file's hooks are switched off in VS Code", `remove "disableAllHooks"`)
	}
	return nil
}
