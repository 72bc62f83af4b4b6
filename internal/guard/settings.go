package guard

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/world"
)

var (
	writeSettings = Rule{
		ID: "path.hook-settings", Verdict: Ask,
		Summary: "Changing an agent's hook settings or snaphook's configuration",
		problem: "would change %s, which decides what the agent may do",
		Advice:  "Show the user the change, and let them make it.",
		Stops: []string{
			"echo '{}' > .claude/settings.json", `echo 'off = ["guard"]' > .snaphook.toml`, "snaphook doctor --fix",
		},
		Passes: []string{"cat .claude/settings.json", "snaphook doctor"},
	}
	writeStartup = Rule{
		ID: "path.startup", Verdict: Ask,
		Summary: "Changing a shell's start-up files, login items, authorized_keys or the system's accounts",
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
	// Elsewhere the state folder may be a link to one of any name.
	if c.world.Place(n.Path) == world.InProject && !strings.Contains(strings.ToLower(n.Path+n.Named), "snaphook") {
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

// changesHookSettings holds for the names that are settings in any folder.
func changesHookSettings(c *check, _ world.Node, name string, _ change) bool {
	if path.Base(name) == ".snaphook.toml" || strings.HasSuffix(name, "/snaphook/config.toml") {
		return true
	}
	return isSettings(c, name, func(folder, _ string) bool { return folder == "" })
}

// isLiveSettings reports whether a path is a settings file by the folder that it
// is in. That holds even in a temporary folder, where a variable may have put it.
func isLiveSettings(c *check, name string) bool {
	for _, file := range c.Config {
		if strings.EqualFold(filepath.ToSlash(file), name) {
			return true
		}
	}
	return isSettings(c, strings.ToLower(name), func(folder, parent string) bool {
		return folder != "" && isFolder(c, parent, folder)
	})
}

// isSettings reports whether a path in lower case ends in one of the patterns of
// [Guard.Settings], after a parent that fits the pattern's folder.
func isSettings(c *check, name string, fits func(folder, parent string) bool) bool {
	if c.Settings == nil {
		return false
	}
	for folder, pattern := range c.Settings(name) {
		if parent, matches := cutPattern(name, strings.ToLower(pattern)); matches && fits(folder, parent) {
			return true
		}
	}
	return false
}

// cutPattern reports whether a path ends in what a pattern matches, and returns the folder before that.
func cutPattern(name, pattern string) (parent string, matches bool) {
	start := len(name)
	for range strings.Count(pattern, "/") + 1 {
		start = strings.LastIndexByte(name[:start], '/')
		if start < 0 {
			return "", false
		}
	}
	matches, _ = path.Match(pattern, name[start+1:]) // a bad pattern matches nothing
	return name[:start], matches
}

// isFolder reports whether a path in lower case is the folder, which may be
// written for any system, or where that leads.
func isFolder(c *check, name, folder string) bool {
	folder = strings.ReplaceAll(folder, `\`, "/")
	is := func(folder string) bool {
		rel, inside := world.Relative(name, strings.ToLower(folder))
		return inside && rel == ""
	}
	return is(folder) || is(c.world.Real(folder))
}

func changesStartupFile(c *check, _ world.Node, name string, _ change) bool {
	rel, _ := world.Relative(name, strings.ToLower(c.world.Home()))
	switch rel {
	case ".bashrc", ".bash_profile", ".bash_login", ".profile", ".zshrc", ".zshenv", ".zprofile", ".zlogin",
		".config/fish/config.fish":
		return true
	}
	// What is put into these folders runs at each login or start.
	switch path.Dir(rel) {
	case "library/launchagents", ".config/autostart":
		return true
	}
	switch path.Dir(name) {
	case "/library/launchagents", "/library/launchdaemons":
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
