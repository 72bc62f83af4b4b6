package agent

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/settings"
)

// Claude is Claude Code. It also gets any payload that no other agent claims,
// unless that has a tool which it lacks.
var Claude = &Agent{
	Name:      "claude",
	Title:     "Claude Code",
	Programs:  []string{"claude"},
	variables: "CLAUDE_",

	Instructions:   []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"},
	SendsGitStatus: true,

	home:    userFolder{name: ".claude", variable: "CLAUDE_CONFIG_DIR"},
	managed: systemFolder{"/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`},
	Files: []File{
		{settings.Managed, Hooks, "managed-settings.json"},
		{settings.User, Hooks, "settings.json"},
		{settings.Project, Hooks, ".claude/settings.json"},
		{settings.Local, Hooks, ".claude/settings.local.json"},
		{settings.Managed, Switch, "managed-settings.d/*.json"},
		{settings.User, Skill, "skills/*/SKILL.md"},
		{settings.User, Skill, "commands/*"},
		{settings.Project, Skill, ".claude/skills/*/SKILL.md"},
		{settings.Project, Skill, ".claude/commands/*"},
	},
	scratch: []string{"plans", "todos", "tmp", "jobs/*/tmp", "shell-snapshots"},
	Format: Format{
		Entry:     claudeEntry,
		Grouped:   true,
		AnyTool:   "*", // without one, Cursor drops the whole file
		Check:     checkClaude,
		DenyRules: claudeDenyRules,
		Version:   []string{"claude", "--version"},
		Plugins:   claudePlugins,
	},
	start:     startClaude,
	obstacles: claudeObstacles,

	dialect: dialect{
		events: []eventSpec{
			{name: "SessionStart", kind: SessionStart, can: tells | informs},
			{name: "UserPromptSubmit", kind: Prompt, can: tells | informs},
			{name: "PreToolUse", kind: BeforeTool, can: asks | tells | informs},
			{name: "PreSkillShellCommand", kind: BeforeTool, since: Version{2, 1, 358}},
			{name: "PostToolUse", kind: AfterTool, can: tells | informs | rewrites},
			{name: "PostToolUseFailure", kind: AfterTool, can: tells | informs, failure: true},
			{name: "Notification", kind: Notification},
			{name: "Stop", kind: Stop, can: tells},
			{name: "SubagentStop", kind: SubagentStop},
			{name: "PreCompact", kind: BeforeCompact},
			{name: "ConfigChange", kind: ConfigChange},
			{name: "SessionEnd", kind: SessionEnd},
		},
		// Cursor splits a matcher at its bars to translate each name, and so loses
		// the two that touch its brackets. Those are tools that Cursor lacks.
		tools: []toolSpec{
			{"Monitor", tool.Shell, "", "command"},
			{"Bash", tool.Shell, "", "command"},
			{"PowerShell", tool.PowerShell, "", "command"},
			{"Read", tool.Read, "file_path", ""},
			{"Grep", tool.Search, "path", "pattern"},
			{"mcp__.*__.*", tool.MCP, "", ""},
			{"Write", tool.Write, "file_path", "content"},
			{"Edit", tool.Edit, "file_path", "new_string"},
			{"MultiEdit", tool.Edit, "file_path", "new_string"},
			{"NotebookEdit", tool.Edit, "notebook_path", "new_source"},
			{"Skill", tool.Other, "", ""},
			{"SlashCommand", tool.Other, "", ""},
		},
		signs:   []string{"prompt_id"},
		shell:   claudeShell,
		speaks:  func(p object) likeness { return max(possible, certain.when(p.has("prompt_id"))) },
		read:    readClaude,
		mcpName: claudeMCP,
		answer:  answerClaude,
	},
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
	e.Attended = (e.Kind == SessionStart || e.Kind == Stop) && os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1"
	e.Unreported = e.name == "PreSkillShellCommand"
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

// claudeShell returns the user's shell if the client can use it. In place of any
// other, such as fish, it prefers zsh.
func claudeShell() string {
	shell := cmp.Or(os.Getenv("CLAUDE_CODE_SHELL"), userShell())
	if shell == "" || strings.Contains(shell, "bash") || strings.Contains(shell, "zsh") {
		return shell
	}
	zsh, _ := exec.LookPath("zsh") // without it, bash
	return zsh
}

// discardWorktree does what ExitWorktree does when it is told to discard changes.
const discardWorktree = `git worktree remove --force "$(git rev-parse --show-toplevel)"; git update-ref -d HEAD`

func answerClaude(e *Event, r Reply) Answer {
	a := nested(e, r)
	a.Terminal = r.Terminal
	if r.Output != (Output{}) {
		// Anything but the whole of the original shape is ignored.
		a.Specific.Event = e.name
		a.Specific.Output = jsontext.Value(r.Output.json)
	}
	if e.Kind == Prompt && r.Decision == Block {
		a.Specific.Event = e.name
		a.Specific.HidePrompt = true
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

func claudeEntry(r Registration) Entry {
	e := Entry{Type: "command", Timeout: r.Timeout.Seconds()}
	if r.Guards() {
		e.OnFailure = "block"
	}
	if r.Event == Stop {
		e.Status = "Running checks"
	}
	if !claudeStartsDirectly(r) {
		e.Command = r.line(r.command("systemMessage"))
		return e
	}
	e.Command = r.Handler
	e.Args = []string{}
	if r.Label != "" {
		e.Args = append(e.Args, r.Label)
	}
	if r.Guards() {
		// When a hook cannot start, the client's refusal quotes its arguments.
		e.Args = append(e.Args, "(if this program is missing, "+r.Remedy+")")
	}
	return e
}

// claudeStartsDirectly reports whether the client should start the handler
// without a shell, which saves a third of the cost of a hook.
func claudeStartsDirectly(r Registration) bool {
	switch {
	case r.Shared():
		return false
	case r.GOOS == "windows":
		return true // there may be no POSIX shell
	case r.Scope == settings.Managed:
		return true // a user's settings can put a program in front of a shell command
	}
	// Other agents that read this file drop "args" and use a shell, as did older
	// clients, which also lacked "onFailure". Only a shell can give notice at start.
	return launch.IsPlain(r.Handler) && r.Client.atLeast(Version{2, 1, 328}) && r.Event != SessionStart
}

func startClaude(e Entry, event, goos string) Process {
	if e.Args != nil {
		return Process{append([]string{e.Command}, e.Args...), event}
	}
	return startShell(e, event, goos)
}

func checkClaude(scope settings.Source, path string, data []byte) error {
	if problem := settings.Parse(scope, path, data).Ignored(); problem != nil {
		return problem
	}
	return nil
}

// claudeDenyRules keep Claude Code from reading secret files where no hook runs,
// as for an @file in a prompt. A rule has no exceptions, so names that may be a
// template (.env.*) or a certificate (*.pem) are left to the guard.
var claudeDenyRules = []string{
	"Read(**/.env)", "Read(**/.env.local)", "Read(**/.env.*.local)", "Read(**/.env.prod)",
	"Read(**/.env.production)", "Read(**/.env.staging)",
	"Read(~/.ssh/id_rsa)", "Read(~/.ssh/id_ecdsa)", "Read(~/.ssh/id_ed25519)",
	"Read(~/.aws/credentials)", "Read(~/.config/gh/hosts.yml)", "Read(~/.git-credentials)",
	"Read(~/.netrc)", "Read(~/.pgpass)", "Read(~/.pypirc)",
}

func claudePlugins(l *settings.Layers) []string {
	var paths []string
	for _, f := range l.Files {
		if f.Source == settings.Plugin && len(f.Handlers) > 0 && f.Handlers[0].Owner == "snaphook" {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

func claudeObstacles(in Installation) []Problem {
	l := in.Layers
	file := &settings.File{Source: in.Scope, Path: in.Path}
	for _, loaded := range l.Files {
		if loaded.Source == in.Scope && loaded.Path == in.Path {
			file = loaded
		}
	}
	why := l.Off(file)
	if l.Skipped != nil && in.Scope == settings.Project {
		why = "it reads this file only when it starts in the repository's root"
	}
	chosen := in.Scope != settings.Managed && in.Scope != settings.Plugin
	if chosen && l.Sources != nil && !slices.Contains(l.Sources, in.Scope) {
		why = "--setting-sources leaves this file out"
	}
	if why == "" {
		return nil
	}
	return []Problem{{Kind: AllSkipped, File: in.Path, Message: "Claude Code will not run these hooks", Fix: why}}
}
