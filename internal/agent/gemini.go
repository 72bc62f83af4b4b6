package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// Gemini is Gemini CLI. Its undocumented "ask" hangs a run that has no terminal,
// so it counts as unable to ask.
var Gemini = &Agent{
	Name:      "gemini",
	Title:     "Gemini CLI",
	Programs:  []string{"gemini"},
	variables: "GEMINI_",

	Instructions: []string{"GEMINI.md"},

	home:    userFolder{name: ".gemini", variable: "GEMINI_CLI_HOME", below: ".gemini"},
	managed: systemFolder{"/etc/gemini-cli", "/Library/Application Support/GeminiCli", "gemini-cli"},
	Files: []File{
		{settings.Managed, Hooks, "settings.json"},
		{settings.User, Hooks, "settings.json"},
		{settings.Project, Hooks, ".gemini/settings.json"},
		{settings.Managed, Switch, "system-defaults.json"},
		{settings.User, Switch, "trustedFolders.json"},
	},
	scratch:   []string{"tmp"},
	Format:    Format{Entry: geminiEntry, Grouped: true, Comments: true},
	obstacles: geminiObstacles,

	dialect: dialect{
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
			{"mcp_.*", tool.MCP, "", ""},
		},
		speaks:  speaksGemini,
		read:    readGemini,
		mcpName: geminiMCP,
		answer:  answerGemini,
	},
}

func speaksGemini(p object) likeness {
	switch name := p.text("hook_event_name"); name {
	case "SessionStart", "SessionEnd", "Notification":
		// Copilot CLI names no transcript here, and VS Code's sessions are all "new".
		return certain.when(p.has("timestamp") && p.has("transcript_path") && p.text("source") != "new")
	default:
		return certain.when(plain.HasPrefix(name, "Before", "After", "PreCompress"))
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
		e.Output = Output{response.find("llmContent").value}
		e.Failed = response.has("error")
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

func geminiMCP(p object, name string) string {
	if origin := p.find("mcp_context").value.object(); origin != nil {
		return "mcp__" + origin.text("server_name") + "__" + origin.text("tool_name")
	}
	return prefixedMCP(p, name)
}

func answerGemini(e *Event, r Reply) Answer {
	if e.Kind == BeforeTool && r.Decision == Block {
		return encode(answer{Decision: "deny", Reason: r.Reason, System: r.Notice})
	}
	return encode(nested(e, replacing(e, r)))
}

func geminiEntry(r Registration) Entry {
	return Entry{
		Name:    "snaphook", // without a name, its interface shows the command
		Type:    "command",
		Command: r.line(r.command("systemMessage")),
		Timeout: float64(r.Timeout.Milliseconds()),
	}
}

// geminiSettings is the part of settings.json that decides whether hooks run.
type geminiSettings struct {
	Hooks struct {
		Enabled  *bool    `json:"enabled"`
		Disabled []string `json:"disabled"`
	} `json:"hooksConfig"`
	Security struct {
		FolderTrust struct {
			Enabled *bool `json:"enabled"`
		} `json:"folderTrust"`
	} `json:"security"`
}

func geminiObstacles(in Installation) []Problem {
	var problems, off []Problem
	checksTrust := true
	for _, scope := range []settings.Source{settings.User, settings.Project, settings.Managed} { // the last wins
		path := in.file(scope, in.Agent.HooksFile(scope))
		var layer geminiSettings
		if in.Decode(path, &layer) != nil {
			continue // reported as that layer's own fault
		}
		if layer.Hooks.Enabled != nil {
			off = nil
		}
		if isFalse(layer.Hooks.Enabled) {
			off = []Problem{{
				File:    path,
				Line:    in.Line(path, "hooksConfig", "enabled"),
				Message: "hooks are switched off in Gemini CLI",
				Fix:     `remove "enabled": false`,
			}}
		}
		if slices.Contains(layer.Hooks.Disabled, "snaphook") {
			problems = append(problems, Problem{
				File:    path,
				Line:    in.Line(path, "hooksConfig", "disabled"),
				Message: "snaphook is among Gemini CLI's disabled hooks",
				Fix:     "remove it from the list",
			})
		}
		if enabled := layer.Security.FolderTrust.Enabled; enabled != nil && scope != settings.Project {
			checksTrust = *enabled
		}
	}
	problems = append(problems, off...)

	rules := cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), in.file(settings.User, "trustedFolders.json"))
	trusted := !checksTrust || geminiTrusts(in, rules)
	if forced := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); forced == "true" || forced == "false" {
		trusted = forced == "true"
	}
	if !trusted {
		problems = append(problems, Problem{
			File:    rules,
			Message: "Gemini CLI runs no hooks in a folder that it does not trust, such as this one",
			Fix:     "start gemini in each project and trust the folder, or use /permissions",
		})
	}
	return problems
}

// geminiTrusts applies the longest rule in the file at path that covers the folder.
func geminiTrusts(in Installation, path string) bool {
	var rules map[string]string
	_ = in.Decode(path, &rules) // a file that cannot be read trusts nothing
	longest := ""
	for key, level := range rules {
		folder := key
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if in.within(folder) && len(key) > len(longest) {
			longest = key
		}
	}
	return rules[longest] == "TRUST_FOLDER" || rules[longest] == "TRUST_PARENT"
}
