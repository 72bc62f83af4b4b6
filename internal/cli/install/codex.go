package install

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/settings"
)

var codex = Agent{
	Name:     "codex",
	Title:    "Codex",
	dialect:  agent.Codex,
	programs: []string{"codex"},
	home:     homeIn("CODEX_HOME", ".codex"),
	managed:  systemDirs("/etc/codex", "/etc/codex", `OpenAI\Codex`),
	files: map[settings.Source]string{
		settings.User:    "hooks.json",
		settings.Project: ".codex/hooks.json",
		settings.Managed: "hooks.json",
	},
	grouped: true,
	shape: func(e *entry, r registration) {
		e.Type, e.Command, e.Timeout = "command", r.command(r.launch("systemMessage")), r.seconds()
		if r.kind == agent.SessionEnd {
			e.Timeout = min(e.Timeout, 3) // Codex cuts it to this, with a warning
		}
	},
	validate: validateCodex,
	inspect:  inspectCodex,
}

func validateCodex(f *file) error {
	members, _ := contents(&f.root)
	for _, m := range members {
		if m.key != "hooks" && m.key != "description" {
			return f.fault(m.value, fmt.Sprintf("Codex ignores a file that has the key %q", m.key), "remove it")
		}
	}
	return f.noComments()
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

func inspectCodex(f *file, dir string) []Problem {
	path := filepath.Join(f.agent.userDir(), "config.toml")
	var config codexConfig
	if data, err := state.ReadFile(path); err == nil {
		if err := toml.Unmarshal(data, &config); err != nil {
			return []Problem{{File: path, Message: "Codex cannot read its configuration: " + err.Error(), Fix: "correct the file"}}
		}
	}
	if on := config.Features.Hooks; on != nil && !*on {
		return []Problem{{File: path, Message: "hooks are switched off in Codex", Fix: "remove hooks = false from [features]"}}
	}
	if f.scope == settings.Managed {
		return nil
	}
	var problems []Problem
	if f.scope == settings.Project && !config.trusts(dir) {
		problems = append(problems, Problem{File: f.path, Message: "Codex skips the hooks of a project that it does not trust", Fix: "start codex here and trust the folder"})
	}
	for _, h := range f.hooks() {
		event := snakeCase(h.event)
		approval, known := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", f.path, event, h.index, h.inner)]
		if !known { // Codex may have followed links
			approval = config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", target(f.path), event, h.index, h.inner)]
		}
		if approval.TrustedHash != codexHash(event, h) || approval.Enabled != nil && !*approval.Enabled {
			return append(problems, Problem{f.path, f.line(h.value.StartOffset),
				"Codex skips hooks that are not approved and enabled, and `codex exec` does not say so",
				"start codex and approve snaphook's hooks when asked, or under /hooks"})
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
		return c.Projects[folder].TrustLevel == "trusted" || c.Projects[target(folder)].TrustLevel == "trusted"
	})
}

// codexHash returns what Codex records when a hook is approved: a hash of the
// hook, with its defaults filled in, as JSON with sorted keys.
func codexHash(event string, h hook) string {
	timeout, err := strconv.Atoi(text(lookup(h.value, "timeout")))
	if err != nil {
		timeout = 600
	}
	handler := map[string]any{"type": "command", "command": text(lookup(h.value, "command")), "timeout": timeout, "async": false}
	if status := lookup(h.value, "statusMessage"); status != nil {
		handler["statusMessage"] = text(status)
	}
	identity := map[string]any{"event_name": event, "hooks": []any{handler}}
	if h.matcher != "" {
		identity["matcher"] = h.matcher
	}
	data, _ := json.Marshal(identity, json.Deterministic(true)) // what fails matches no approval
	return fmt.Sprintf("sha256:%x", sha256.Sum256(data))
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// shiftsOthers reports whether someone else's hook comes after one of snaphook's.
func (f *file) shiftsOthers() bool {
	return slices.ContainsFunc(f.hooks(), func(h hook) bool {
		groups, _ := contents(lookup(&f.root, "hooks", h.event))
		return h.index < len(groups)-1
	})
}
