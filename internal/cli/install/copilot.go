package install

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/settings"
)

var copilot = Agent{
	Name:     "copilot",
	Title:    "Copilot CLI",
	dialect:  agent.Copilot,
	programs: []string{"copilot"},
	home:     homeIn("COPILOT_HOME", ".copilot"),
	managed:  systemDirs("/etc/github-copilot", "/etc/github-copilot", `GitHub\Copilot`),
	files: map[settings.Source]string{
		settings.User:    "hooks/snaphook.json",
		settings.Project: ".github/hooks/snaphook.json",
		settings.Managed: "policy.d/snaphook.json",
	},
	versioned: true,
	shape:     copilotEntry,
	validate:  (*file).noComments,
	inspect:   inspectCopilot,
}

func copilotEntry(e *entry, r registration) {
	l := r.launch("additionalContext") // a hook cannot address the user
	if l.missing.code != 0 {
		// An exit code would block the call without telling anyone why.
		l.missing = answer{stdout: object("permissionDecision", "deny", "permissionDecisionReason", l.missing.stderr)}
	}
	e.Type, e.TimeoutSec = "command", r.seconds()
	if r.Scope == settings.User {
		e.Command = r.command(l)
		return
	}
	// A project's file needs a command that each system can parse, as any failure
	// blocks a call. A policy file has no "command".
	e.Bash, e.PowerShell = l.sh(), l.powershell()
}

func inspectCopilot(f *file, dir string) []Problem {
	if f.scope == settings.Managed {
		return nil // policy hooks cannot be switched off
	}
	folders, _ := contents(lookup(readJSON(filepath.Join(f.agent.userDir(), "config.json")), "trustedFolders"))
	trusted := os.Getenv("COPILOT_ALLOW_ALL") == "true" ||
		slices.ContainsFunc(folders, func(it item) bool { return within(text(it.value), dir) })

	var problems []Problem
	if f.scope == settings.Project && !trusted {
		problems = append(problems, Problem{File: f.path, Message: "Copilot CLI skips the hooks of a folder that it does not trust", Fix: "start copilot here and trust the folder for future sessions"})
	}
	// The switch counts in the hooks' own file and in a project's settings, Claude
	// Code's included. In the user's settings the client ignores it.
	switches := []string{f.path}
	if trusted {
		for _, folder := range []string{".github/copilot", ".claude"} {
			folder = filepath.Join(projectRoot(dir), folder)
			switches = append(switches, filepath.Join(folder, "settings.json"), filepath.Join(folder, "settings.local.json"))
		}
	}
	for _, path := range switches {
		if text(lookup(readJSON(path), "disableAllHooks")) == "true" {
			problems = append(problems, Problem{File: path, Message: "hooks are switched off in Copilot CLI", Fix: `remove "disableAllHooks"`})
		}
	}
	return problems
}
