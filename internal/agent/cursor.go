package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/settings"
)

// Cursor is Cursor's editor, CLI and SDK. It ignores an ask before a tool, and
// before a command in some modes, so it never asks. It has no switch that turns
// hooks off, and no readable record of trusted workspaces.
var Cursor = &Agent{
	Name:      "cursor",
	Title:     "Cursor",
	Programs:  []string{"cursor", "cursor-agent"},
	variables: "CURSOR_",

	home:    userFolder{name: ".cursor"},
	managed: systemFolder{"/etc/cursor", "/Library/Application Support/Cursor", "Cursor"},
	Files: []File{
		{settings.Managed, Hooks, "hooks.json"},
		{settings.User, Hooks, "hooks.json"},
		{settings.Project, Hooks, ".cursor/hooks.json"},
	},
	Format: Format{
		Entry:     cursorEntry,
		Versioned: true,
		Comments:  true,
		Trust:     "Cursor runs a project's hooks once you trust the workspace.",
	},
	Guest:     []Host{{Claude, []settings.Source{settings.User, settings.Project, settings.Local}}},
	Pastes:    true,
	KeepsDir:  true,
	obstacles: cursorObstacles,
	start:     startCursor,

	dialect: dialect{
		events: []eventSpec{
			{name: "sessionStart", kind: SessionStart, can: tells | informs},
			{name: "beforeSubmitPrompt", kind: Prompt},
			{name: "preToolUse", kind: BeforeTool},
			{name: "postToolUse", kind: AfterTool, can: tells | informs},
			{name: "postToolUseFailure", kind: AfterTool, can: tells | informs, failure: true},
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
			{"MCP:.*", tool.MCP, "", ""},
			{"ReadLints", tool.Other, "", ""},
		},
		silence: "{}\n", // with failClosed, no output is a failure
		signs:   []string{"cursor_version"},
		shell:   userShell,
		speaks:  speaksCursor,
		repair:  repairCursor,
		read:    readCursor,
		mcpName: cursorMCP,
		answer:  answerCursor,
	},
}

func speaksCursor(p object) likeness {
	return max(likely.when(p.has("conversation_id")), certain.when(p.has("cursor_version")))
}

// repairCursor undoes a fault of the here-string in which Cursor may hand
// PowerShell the event: it doubles each single quote, and PowerShell keeps both.
// That would turn a quoted argument into commands. Its other way through
// PowerShell leaves a byte-order mark.
func repairCursor(payload string) string {
	if !underPowerShell() || strings.HasPrefix(payload, byteOrderMark) {
		return payload
	}
	if strings.Count(payload, "'") != 2*strings.Count(payload, "''") {
		return payload
	}
	return strings.ReplaceAll(payload, "''", "'")
}

func readCursor(p object, e *Event) (err error) {
	e.Session = cmp.Or(p.text("conversation_id"), e.Session)

	// The events for one kind of tool hold its input at the top level.
	whole := member{value: "{", inner: p}
	switch e.name {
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
		err = readCursorTool(p, e)
	}
	hostShell(&e.Call)

	e.InheritsDir = e.Call.IsShell() && e.Dir == "" && e.Call.Dir == ""
	e.LeavesDir = e.Call.IsShell() && !e.Background

	// "cwd" is the call's own folder, and a user's hooks start in ~/.cursor.
	root := cursorWorkspace(p, e.Dir)
	e.Call.Dir = resolve(resolve(root, e.Dir), e.Call.Dir)
	e.Dir = cmp.Or(root, e.Dir)
	return err
}

func readCursorTool(p object, e *Event) error {
	input, err := e.readCall(p)
	readGrep(input, &e.Call)
	if e.Call.Kind == tool.Search && !input.has("output_mode") {
		e.Call.Query.ShowsLines = true
	}
	if e.Call.IsShell() && e.Dir == "" {
		e.Dir = input.text("cwd")
	}
	if e.Kind != AfterTool {
		return err
	}
	e.Output = Output{p.find("tool_output", "error_message").value.unwrapped()}
	e.Interrupted = p.flag("is_interrupt") || p.text("failure_type") == "permission_denied"
	if e.Call.IsShell() {
		result := e.Output.json.object()
		e.Succeeded = result.find("exitCode").value == "0"
		e.Background = e.Background || result.has("shell_id")
	}
	if e.Call.Kind == tool.MCP {
		e.can |= rewrites
	}
	return err
}

// cursorWorkspace returns the workspace folder that holds dir, or else the first.
func cursorWorkspace(p object, dir string) string {
	roots := p.find("workspace_roots").value.texts("")
	for i, root := range roots {
		if rest := strings.TrimPrefix(root, "/"); shell.HasDrive(rest) {
			roots[i] = rest // "/c:/app"
		}
	}
	if len(roots) == 0 {
		return os.Getenv("CURSOR_PROJECT_DIR")
	}
	holder := slices.IndexFunc(roots, func(root string) bool { return fspath.Holds(root, dir) })
	return roots[max(holder, 0)]
}

// cursorMCP leaves the name as it is, since Cursor does not name the server.
func cursorMCP(p object, name string) string {
	if strings.HasPrefix(name, "MCP:") || p.text("hook_event_name") == "beforeMCPExecution" {
		return name
	}
	return ""
}

// cursorContextLimit is the length, in UTF-16 units, above which Cursor drops
// context whole. No text has more of those than it has bytes.
const cursorContextLimit = 10_000

func answerCursor(e *Event, r Reply) Answer {
	var a struct {
		Permission string         `json:"permission,omitzero"`
		Continue   *bool          `json:"continue,omitzero"`
		User       string         `json:"user_message,omitzero"`
		Agent      string         `json:"agent_message,omitzero"`
		FollowUp   string         `json:"followup_message,omitzero"`
		Context    string         `json:"additional_context,omitzero"`
		Output     jsontext.Value `json:"updated_mcp_tool_output,omitzero"`
	}
	if r.Output != (Output{}) {
		a.Output = jsontext.Value(r.Output.json)
	}
	if r.Notice != "" && e.CanTell() { // only the model can
		r.Context = paragraphs("Pass this on to the user: "+r.Notice, r.Context)
	}
	switch {
	case r.Decision == Abstain:
		a.Context = r.Context
	case e.Kind == BeforeTool && !underPowerShell():
		// Cursor sometimes loses a fast hook's output, but not its exit code.
		// Beside that code it shows stdout as it is.
		return Answer{Stdout: []byte(r.Reason + "\n"), Stderr: r.Reason, Code: 2}
	case e.Kind == BeforeTool:
		a.Permission = "deny"
		a.User = r.Reason
		a.Agent = r.Reason
	case e.Kind == Prompt:
		a.Continue = new(false)
		a.User = r.Reason
	case e.Kind == AfterTool:
		a.Context = paragraphs(r.Reason, r.Context)
	default:
		a.FollowUp = r.Reason
	}
	if len(a.Context) > cursorContextLimit {
		a.Context = strings.ToValidUTF8(a.Context[:cursorContextLimit], "")
	}
	return encode(a)
}

// underPowerShell reports whether PowerShell may stand between the agent and the
// handler. It turns exit code 2 into 1, which lets a call run.
func underPowerShell() bool { return os.Getenv("PSModulePath") != "" }

func cursorEntry(r Registration) Entry {
	c := r.command("additional_context")
	e := Entry{Command: r.line(c), Timeout: r.Timeout.Seconds()}
	if r.GOOS == "windows" && !r.Shared() {
		e.Command = c.Piped()
	}
	return e
}

// startCursor pastes the event around the command, as Cursor's CLI does. What
// works so also works where it sends the event on stdin.
func startCursor(e Entry, event, goos string) Process {
	if goos == "windows" {
		return Process{Args: powershell("@'\n" + event + "\n'@ | & " + e.Command)}
	}
	sh := userShell()
	if name := filepath.Base(sh); name != "bash" && name != "zsh" {
		sh = "/bin/sh"
	}
	return Process{Args: []string{sh, "-c", e.Command + " <<'CURSOR_HOOK_EOF'\n" + event + "\nCURSOR_HOOK_EOF"}}
}

func cursorObstacles(in Installation) []Problem {
	if in.Owner == in.Agent {
		return nil
	}
	var file struct {
		Hooks map[string][]struct {
			Matcher *string `json:"matcher"`
		} `json:"hooks"`
	}
	_ = in.Decode(in.Path, &file) // its owner's checks report what cannot be read
	for _, group := range slices.Concat(file.Hooks["PreToolUse"], file.Hooks["PostToolUse"]) {
		if group.Matcher == nil {
			return skipped(in.Path,
				"Cursor ignores this file, since a tool's hook in it has no matcher",
				"run `snaphook install --agent cursor`")
		}
	}
	return nil
}
