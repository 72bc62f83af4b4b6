package agent

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/settings"
)

// Codex is Codex CLI. Its dialect is Claude Code's, without asking, and with
// patches in place of file tools.
var Codex = &Agent{
	Name:      "codex",
	Title:     "Codex",
	Programs:  []string{"codex"},
	variables: "CODEX_",

	Instructions: []string{"AGENTS.md"},

	home:    userFolder{name: ".codex", variable: "CODEX_HOME"},
	managed: systemFolder{"/etc/codex", "/etc/codex", `OpenAI\Codex`},
	Files: []File{
		{settings.Managed, Hooks, "hooks.json"},
		{settings.User, Hooks, "hooks.json"},
		{settings.Project, Hooks, ".codex/hooks.json"},
		{settings.Managed, Switch, "*.toml"},
		{settings.User, Switch, "config.toml"},
		{settings.Project, Switch, ".codex/config.toml"},
	},
	scratch:   []string{"tmp"},
	Format:    Format{Entry: codexEntry, Grouped: true, Keys: []string{"hooks", "description"}, Approves: true},
	obstacles: codexObstacles,

	dialect: dialect{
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
			{"mcp__.*", tool.MCP, "", ""},
		},
		signs:   []string{"turn_id"},
		shell:   userShell,
		speaks:  speaksCodex,
		read:    readCodex,
		mcpName: claudeMCP,
		answer:  func(e *Event, r Reply) Answer { return encode(nested(e, replacing(e, r))) },
	},
}

func speaksCodex(p object) likeness {
	transcript := p.text("transcript_path")
	file := transcript[strings.LastIndexAny(transcript, `/\`)+1:]
	return max(likely.when(p.has("turn_id")), certain.when(strings.HasPrefix(file, "rollout-")))
}

func readCodex(p object, e *Event) error {
	if e.Kind == Notification {
		e.Source = "permission_prompt"
		e.Message = "Codex needs your permission"
	}
	e.Parent = p.text("parent_tool_use_id") // a patch in a shell command comes again by itself
	e.Output = Output{p.find("tool_response").value}
	_, err := e.readCall(p)
	hostShell(&e.Call)
	return err
}

func codexEntry(r Registration) Entry {
	e := Entry{Type: "command", Command: r.line(r.command("systemMessage")), Timeout: r.Timeout.Seconds()}
	if r.Event == SessionEnd {
		e.Timeout = min(e.Timeout, 3) // Codex cuts it to this, with a warning
	}
	return e
}

// codexConfig is the part of config.toml that decides whether hooks run.
type codexConfig struct {
	Features struct{ Hooks *bool }
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Enabled     *bool
			TrustedHash string `toml:"trusted_hash"`
		}
	}
}

func codexObstacles(in Installation) []Problem {
	path := in.file(settings.User, "config.toml")
	var config codexConfig
	if err := in.Decode(path, &config); err != nil {
		return skipped(path, "Codex cannot read its configuration: "+err.Error(), "correct the file")
	}
	if isFalse(config.Features.Hooks) {
		return skipped(path, "hooks are switched off in Codex", "remove hooks = false from [features]")
	}
	if in.Scope == settings.Managed {
		return nil
	}
	var problems []Problem
	if in.Scope == settings.Project && !config.trusts(in.Dir) {
		problems = append(problems, Problem{
			File:    in.Path,
			Message: "Codex skips the hooks of a project that it does not trust",
			Fix:     "start codex here and trust the folder",
		})
	}
	for _, entry := range in.Entries {
		if !config.approves(in.Path, entry) {
			return append(problems, Problem{
				File:    in.Path,
				Line:    entry.Line,
				Message: "Codex skips hooks that are not approved and enabled, and `codex exec` does not say so",
				Fix:     "start codex and approve snaphook's hooks when asked, or under /hooks",
			})
		}
	}
	return problems
}

// trusts reports whether dir is a trusted project. A worktree shares the trust
// of its main checkout.
func (c codexConfig) trusts(dir string) bool {
	folders := []string{dir}
	if repo, ok := git.Find(dir); ok {
		folders = append(folders, repo.Root, filepath.Dir(repo.CommonDir))
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		return c.Projects[folder].TrustLevel == "trusted" || c.Projects[fspath.Physical(folder)].TrustLevel == "trusted"
	})
}

// approves reports whether the user has approved the entry, as it is and where it stands.
func (c codexConfig) approves(path string, e Placed) bool {
	event := strings.ReplaceAll(nameWords(e.Event), " ", "_")
	place := fmt.Sprintf(":%s:%d:%d", event, e.Group, e.Index)
	approval, known := c.Hooks.State[path+place]
	if !known { // Codex may have followed links
		approval = c.Hooks.State[fspath.Physical(path)+place]
	}
	return approval.TrustedHash == codexHash(event, e.Entry) && !isFalse(approval.Enabled)
}

// codexHash returns what Codex records when a hook is approved: a hash of the
// hook, with its defaults filled in, as JSON with sorted keys.
func codexHash(event string, e Entry) string {
	timeout := cmp.Or(e.Timeout, 600)
	handler := map[string]any{"type": "command", "command": e.Command, "timeout": timeout, "async": false}
	if e.Status != "" {
		handler["statusMessage"] = e.Status
	}
	identity := map[string]any{"event_name": event, "hooks": []any{handler}}
	if e.Matcher != "" {
		identity["matcher"] = e.Matcher
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(jsontree.Encode(identity)))
}
