package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/settings"
)

// Copilot is Copilot CLI. An event spelt in PascalCase, as in the Claude Code
// settings that it also runs, comes with snake_case keys and Claude Code's tool
// names; one spelt in camelCase comes with its own of both.
var Copilot = &Agent{
	Name:      "copilot",
	Title:     "Copilot CLI",
	Programs:  []string{"copilot"},
	variables: "COPILOT_",

	home:    userFolder{name: ".copilot", variable: "COPILOT_HOME"},
	managed: systemFolder{"/etc/github-copilot", "/etc/github-copilot", `GitHub\Copilot`},
	Files: []File{
		{settings.Managed, Hooks, "policy.d/snaphook.json"},
		{settings.User, Hooks, "hooks/snaphook.json"},
		{settings.Project, Hooks, ".github/hooks/snaphook.json"},
		{settings.Managed, Switch, "policy.d/*.json"},
		{settings.User, Switch, "hooks/*.json"},
		{settings.User, Switch, "settings.json"},
		{settings.Project, Switch, ".github/hooks/*.json"},
		{settings.Project, Switch, ".github/copilot/settings.json"},
		{settings.Project, Switch, ".github/copilot/settings.local.json"},
	},
	scratch:   []string{"session-state/*/files"},
	Format:    Format{Entry: copilotEntry, Versioned: true},
	Guest:     []Host{{Claude, []settings.Source{settings.Project, settings.Local}}},
	obstacles: copilotObstacles,

	dialect: dialect{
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
		signs:   []string{"timestamp"},
		speaks:  speaksCopilot,
		unnamed: copilotEvent,
		read:    readCopilot,
		mcpName: copilotMCP,
		answer:  answerCopilot,
	},
}

func speaksCopilot(p object) likeness {
	return likely.when(p.has("sessionId") || p.has("timestamp") && !p.has("permission_mode"))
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
	if e.Kind == SessionEnd && e.Transcript == "" && filepath.IsLocal(e.Session) {
		// This event alone does not say where the transcript is.
		if home := e.Agent.home.path(); home != "" {
			e.Transcript = filepath.Join(home, "session-state", e.Session, "events.jsonl")
		}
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
		// The nested form is for any agent that is taken for this one.
		a := nested(e, Reply{Decision: r.Decision, Reason: r.Reason})
		a.Permission = a.Specific.Permission
		a.PermissionReason = r.Reason
		return encode(a)
	case r.Decision != Abstain:
		return encode(answer{Decision: "block", Reason: r.Reason})
	case e.CanTell() && r.Notice != "":
		return Answer{Stderr: r.Notice, Code: 2} // a warning, and the only way to the user
	}
	return encode(answer{Context: r.Context})
}

func copilotEntry(r Registration) Entry {
	c := r.command("additionalContext") // a hook cannot address the user
	if c.Missing.Code != 0 {
		// An exit code alone would block the call without telling anyone why. VS Code,
		// which runs this file too, reads only the nested form.
		reason := c.Missing.Stderr
		c.Missing = launch.Answer{JSON: map[string]any{
			"permissionDecision":       "deny",
			"permissionDecisionReason": reason,
			"hookSpecificOutput": map[string]any{
				"hookEventName":            r.Name,
				"permissionDecision":       "deny",
				"permissionDecisionReason": reason,
			},
		}}
	}
	e := Entry{Type: "command", TimeoutSec: r.Timeout.Seconds()}
	if r.Scope == settings.User {
		e.Command = r.line(c)
		return e
	}
	// A project's file has a command for each system. A policy file has no "command".
	e.Bash = c.Sh()
	e.PowerShell = c.PowerShell()
	return e
}

func copilotObstacles(in Installation) []Problem {
	if in.Scope == settings.Managed {
		return nil // policy hooks cannot be switched off
	}
	var config struct {
		Trusted []string `json:"trustedFolders"`
	}
	_ = in.Decode(in.file(settings.User, "config.json"), &config) // a file that cannot be read trusts nothing
	trusted := os.Getenv("COPILOT_ALLOW_ALL") == "true" || slices.ContainsFunc(config.Trusted, in.within)

	var problems []Problem
	if in.Scope != settings.User && !trusted {
		problems = append(problems, Problem{
			File:    in.Path,
			Message: "Copilot CLI skips the hooks of a folder that it does not trust",
			Fix:     "start copilot here and trust the folder for future sessions",
		})
	}
	// The switch counts in the hooks' own file and in a project's settings, Claude
	// Code's included. In the user's settings the client ignores it.
	switches := []string{in.Path}
	if trusted {
		for _, folder := range []string{".github/copilot", ".claude"} {
			for _, name := range []string{"settings.json", "settings.local.json"} {
				switches = append(switches, filepath.Join(in.Project, folder, name))
			}
		}
	}
	for _, path := range switches {
		if in.disablesAllHooks(path) {
			problems = append(problems, Problem{
				File:    path,
				Message: "hooks are switched off in Copilot CLI",
				Fix:     `remove "disableAllHooks"`,
			})
		}
	}
	return problems
}

func (in Installation) disablesAllHooks(path string) bool {
	var file struct {
		Off bool `json:"disableAllHooks"`
	}
	_ = in.Decode(path, &file) // a file that cannot be read switches nothing off
	return file.Off
}
