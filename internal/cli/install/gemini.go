package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/settings"
)

var gemini = Agent{
	Name:     "gemini",
	Title:    "Gemini CLI",
	dialect:  agent.Gemini,
	programs: []string{"gemini"},
	home:     func(user string) string { return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), user), ".gemini") },
	managed:  systemDirs("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "gemini-cli"),
	files: map[settings.Source]string{
		settings.User:    "settings.json",
		settings.Project: ".gemini/settings.json",
		settings.Managed: "settings.json",
	},
	grouped: true,
	shape: func(e *entry, r registration) {
		e.Name, e.Type = "snaphook", "command" // without a name, its interface shows the command
		e.Command, e.Timeout = r.command(r.launch("systemMessage")), r.timeout.Milliseconds()
	},
	validate: (*file).noExtensions,
	inspect:  inspectGemini,
}

func inspectGemini(f *file, dir string) []Problem {
	var problems []Problem
	var off *Problem
	checksTrust := true
	for _, scope := range []settings.Source{settings.User, settings.Project, settings.Managed} { // the last wins
		layer, err := f.agent.open(scope, dir)
		if err != nil {
			continue // reported as that layer's own fault
		}
		if v := lookup(&layer.root, "hooksConfig", "enabled"); text(v) == "false" {
			off = &Problem{layer.path, layer.line(v.StartOffset), "hooks are switched off in Gemini CLI", `remove "enabled": false`}
		} else if v != nil {
			off = nil
		}
		disabled, _ := contents(lookup(&layer.root, "hooksConfig", "disabled"))
		if i := slices.IndexFunc(disabled, func(it item) bool { return text(it.value) == "snaphook" }); i >= 0 {
			problems = append(problems, Problem{layer.path, layer.line(disabled[i].value.StartOffset), "snaphook is among Gemini CLI's disabled hooks", "remove it from the list"})
		}
		if v := lookup(&layer.root, "security", "folderTrust", "enabled"); v != nil && scope != settings.Project {
			checksTrust = text(v) != "false"
		}
	}
	if off != nil {
		problems = append(problems, *off)
	}
	trusted := cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(f.agent.userDir(), "trustedFolders.json"))
	if forced := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); forced == "false" || forced != "true" && checksTrust && !geminiTrusts(trusted, dir) {
		problems = append(problems, Problem{File: trusted,
			Message: "Gemini CLI runs no hooks in a folder that it does not trust, such as this one",
			Fix:     "start gemini in each project and trust the folder, or use /permissions"})
	}
	return problems
}

// geminiTrusts applies the longest rule in the file at path that covers dir.
func geminiTrusts(path, dir string) bool {
	var longest, level string
	rules, _ := contents(readJSON(path))
	for _, rule := range rules {
		folder := rule.key
		if text(rule.value) == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if within(folder, dir) && len(rule.key) > len(longest) {
			longest, level = rule.key, text(rule.value)
		}
	}
	return level == "TRUST_FOLDER" || level == "TRUST_PARENT"
}
