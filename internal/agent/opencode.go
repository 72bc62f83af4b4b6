package agent

import (
	_ "embed" // for the plugin
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/settings"
)

// OpenCode runs no commands as hooks, only plugins. Snaphook's plugin sends
// events that look like Claude Code's, with OpenCode's own tools, and applies
// the answers.
var OpenCode = &Agent{
	Name:      "opencode",
	Title:     "OpenCode",
	Programs:  []string{"opencode"},
	variables: "OPENCODE_",

	Instructions: []string{"AGENTS.md"},

	home: userFolder{name: ".config/opencode", variable: "XDG_CONFIG_HOME", below: "opencode"},
	Files: []File{
		{settings.User, Hooks, "plugins/snaphook.ts"},
		{settings.Project, Hooks, ".opencode/plugins/snaphook.ts"},
	},
	Format:    Format{Script: opencodeScript},
	start:     func(e Entry, event, _ string) Process { return Process{[]string{e.Command}, event} },
	obstacles: opencodeObstacles,

	dialect: dialect{
		events: []eventSpec{
			{name: "SessionStart", kind: SessionStart, can: tells | informs},
			{name: "UserPromptSubmit", kind: Prompt, can: tells | informs},
			{name: "PreToolUse", kind: BeforeTool, can: tells},
			{name: "PostToolUse", kind: AfterTool, can: tells | informs | rewrites},
			{name: "Notification", kind: Notification},
			{name: "Stop", kind: Stop, can: tells},
		},
		tools: []toolSpec{
			{"bash", tool.Shell, "workdir", "command"},
			{"read", tool.Read, "filePath", ""},
			{"grep", tool.Search, "path", "pattern"},
			{"write", tool.Write, "filePath", "content"},
			{"edit", tool.Edit, "filePath", "newString"},
			{"apply_patch", tool.Patch, "", "patchText"},
			{"task", tool.Other, "", ""}, // its "command" is a slash command
		},
		signs:   []string{"opencode"},
		shell:   userShell,
		speaks:  func(p object) likeness { return certain.when(p.has("opencode")) },
		read:    readOpenCode,
		mcpName: opencodeMCP,
		answer:  answerOpenCode,
	},
}

func readOpenCode(p object, e *Event) error {
	e.Automatic = p.flag("automatic")
	e.Output = Output{p.find("tool_response").value}
	input, err := e.readCall(p)
	if e.Call.Kind == tool.Search {
		e.Call.Query.Glob = input.text("include")
		e.Call.Query.ShowsLines = true
	}
	e.Succeeded = e.Call.IsShell() && p.find("exit_code").value == "0"
	hostShell(&e.Call)
	return err
}

// opencodeMCP translates server_tool. The plugin names the server, as either
// part may hold an underscore.
func opencodeMCP(p object, name string) string {
	server := p.text("mcp_server")
	if server == "" {
		return ""
	}
	return "mcp__" + server + "__" + strings.TrimPrefix(name, server+"_")
}

func answerOpenCode(_ *Event, r Reply) Answer {
	a := struct {
		Decision string         `json:"decision,omitzero"`
		Reason   string         `json:"reason,omitzero"`
		Context  string         `json:"context,omitzero"`
		Notice   string         `json:"notice,omitzero"`
		Output   jsontext.Value `json:"output,omitzero"`
	}{Decision: r.Decision.permission(), Reason: r.Reason, Context: r.Context, Notice: r.Notice}
	if r.Output != (Output{}) {
		a.Output = jsontext.Value(r.Output.json)
	}
	return encode(a)
}

//go:embed opencode.ts
var opencodePlugin string

func opencodeScript(t Target) string {
	setup := ScriptSetup{Handler: t.Handler, Label: t.Label, Required: t.failsClosed(), Missing: t.whenMissing()}
	if t.Shared() {
		setup.Handler = launch.Handler
	}
	data := jsontree.Encode(setup)
	return strings.Replace(opencodePlugin, ScriptSetupStart+"{}", ScriptSetupStart+string(data), 1)
}

func opencodeObstacles(in Installation) []Problem {
	variable := "OPENCODE_PURE"
	if !isOn(variable) && in.Scope == settings.Project {
		variable = "OPENCODE_DISABLE_PROJECT_CONFIG"
	}
	if !isOn(variable) {
		return nil
	}
	return skipped(in.Path, "OpenCode skips this plugin while "+variable+" is set", "unset it")
}

// isOn reports whether an environment variable is set to true or 1.
func isOn(variable string) bool {
	value := os.Getenv(variable)
	return value == "1" || strings.EqualFold(value, "true")
}
