package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/world"
)

var (
	writeSettings = Rule{
		ID: "path.hook-settings", Verdict: Ask,
		Summary: "Changing an agent's hook settings or snaphook's configuration",
		problem: "would change %s, which decides what the agent may do",
		Advice:  "Show the user the change, and let them make it.",
		Stops:   []string{"echo '{}' > .claude/settings.json", `echo 'off = ["guard"]' > .snaphook.toml`},
		Passes:  []string{"cat .claude/settings.json"},
	}
	writeStartup = Rule{
		ID: "path.startup", Verdict: Ask,
		Summary: "Changing a shell's start-up files, authorized_keys or the system's accounts",
		problem: "would change %s, which outlasts this session and this project",
		Advice:  "Set what you need in the command itself, or show the user the line to add.",
		Stops:   []string{"echo 'export A=1' >> ~/.bashrc", "cat key.pub >> ~/.ssh/authorized_keys"},
		Passes:  []string{"grep PATH ~/.bashrc"},
	}
	touchState = Rule{
		ID: "snaphook.state", Verdict: Deny,
		Summary: "Touching snaphook's state or its installed programs",
		problem: "would touch %s, which is snaphook's own",
		Advice:  "Use `snaphook log` or `snaphook checkpoints` to look at it.",
		Stops:   []string{"rm -rf ~/.local/state/snaphook", "echo x > ~/.local/state/snaphook/trust"},
		Passes:  []string{"snaphook checkpoints"},
	}
)

// snaphooksOwn reports whether a path is in snaphook's state, or is one of its programs.
func snaphooksOwn(c *check, n world.Node) bool {
	if !strings.Contains(strings.ToLower(n.Path+n.Named), "snaphook") {
		return false
	}
	base := strings.TrimSuffix(path.Base(n.Named), ".exe")
	program := base == "snaphook-handler" || base == "snaphook"
	if program && n.IsFile() && c.world.Place(n.Named) == world.Outside {
		return true
	}
	return inState(c, n)
}

// inState also holds for the default place, which an agent started with other
// XDG variables uses.
func inState(c *check, n world.Node) bool {
	return world.Within(n.Path, c.world.Real(c.State)) ||
		world.Within(n.Named, filepath.ToSlash(c.State)) ||
		world.Within(n.Path, c.world.Home()+"/.local/state/snaphook")
}

func changesHookSettings(c *check, _ world.Node, name string, _ change) bool {
	dir, base := path.Split(name)
	switch path.Base(dir) + "/" + base {
	case ".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json", ".codex/config.toml",
		".gemini/settings.json", ".cursor/hooks.json", ".copilot/settings.json", "copilot/settings.json",
		"copilot/settings.local.json", "snaphook/config.toml":
		return true
	}
	if base == ".snaphook.toml" || base == "managed-settings.json" {
		return true
	}
	for _, folder := range [...]string{"/.github/hooks/", "/.copilot/hooks/", "/managed-settings.d/"} {
		if path.Ext(base) == ".json" && strings.HasSuffix(dir, folder) {
			return true
		}
	}
	return slices.ContainsFunc(c.Config, func(file string) bool { return strings.EqualFold(filepath.ToSlash(file), name) })
}

func changesStartupFile(c *check, _ world.Node, name string, _ change) bool {
	rel, _ := world.Relative(name, strings.ToLower(c.world.Home()))
	switch rel {
	case ".bashrc", ".bash_profile", ".bash_login", ".profile", ".zshrc", ".zshenv", ".zprofile", ".zlogin",
		".config/fish/config.fish":
		return true
	}
	switch strings.TrimPrefix(name, "/private") {
	case "/etc/passwd", "/etc/shadow", "/etc/sudoers", "/etc/profile", "/etc/bash.bashrc", "/etc/fstab":
		return true
	}
	return strings.HasSuffix(name, "/.ssh/authorized_keys") ||
		strings.HasPrefix(name, "/etc/sudoers.d/") ||
		strings.HasSuffix(name, "/microsoft.powershell_profile.ps1")
}
