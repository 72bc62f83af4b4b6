package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// change is how a path changes.
type change uint8

const (
	editing  change = iota
	seeding         // it is made, as a copy or as a new key
	removing        // it is deleted or moved away
)

// protections are the rules for paths that may not change, whatever the tool.
// Each is tried on the path as written and with its links followed.
var protections = [...]struct {
	rule    *Rule
	applies func(j *judgement, s spot, name string, how change) bool
}{
	{&writeGit, gitInternals},
	{&writeSettings, hookSettings},
	{&writeStartup, startupFile},
	{&writeSecret, secretFile},
	{&writeMigration, migration},
}

// protect judges a change to one path, and reports whether a rule objects.
func (j *judgement) protect(s spot, how change) bool {
	var rule *Rule
	switch {
	case j.ours(s):
		rule = &touchState
	case j.matches(j.Policy.Secret, s):
		rule = &teamSecret
	case j.matches(j.Policy.ReadOnly, s):
		rule = &teamReadOnly
	case j.matches(j.Policy.AddOnly, s) && j.committed(s, true):
		rule = &teamAddOnly
	case j.place(s.path) == inTemp || j.matches(j.Policy.Except, s):
		return false
	}
	for i := 0; rule == nil && i < len(protections); i++ {
		p := protections[i]
		if p.applies(j, s, strings.ToLower(s.path), how) || s.named != s.path && p.applies(j, s, strings.ToLower(s.named), how) {
			rule = p.rule
		}
	}
	if rule == nil || j.verdict(rule) == Pass {
		return false
	}
	j.result.Destroys = true
	j.report(rule, offence{path: s.path})
	return true
}

// protectTree judges the removal of a path and of all that is under it. It
// reports whether a rule objects to the path itself.
func (j *judgement) protectTree(root spot) bool {
	if j.protect(root, removing) {
		return true
	}
	if root.kind != shell.Folder || j.place(root.path) == inTemp && !within(j.real(j.State), root.path) {
		return false
	}
	if within(j.real(j.State), root.path) {
		j.report(&touchState, offence{path: root.path})
	}
	teamRules := len(j.Policy.Secret)+len(j.Policy.ReadOnly)+len(j.Policy.AddOnly) > 0
	j.walk(root, quickWalk, func(s spot, rel string) bool {
		// A repository inside a folder goes with it, as unsaved work or not.
		if path.Base(rel) == ".git" || !teamRules && (filekind.Disposable(j.short(s.path)) || s.kind == shell.Folder && s.child(".git").exists()) {
			return false
		}
		return rel == "" || !j.protect(s, removing)
	})
	return false
}

// ours reports whether a path is in snaphook's state, or is one of its programs.
func (j *judgement) ours(s spot) bool {
	if !strings.Contains(strings.ToLower(s.path+s.named), "snaphook") {
		return false
	}
	program := strings.TrimSuffix(path.Base(s.named), ".exe")
	if (program == "snaphook-handler" || program == "snaphook") && s.kind == shell.File && j.place(s.named) == outside {
		return true
	}
	return j.inState(s)
}

// inState also holds for the default place, which an agent started with other
// XDG variables uses.
func (j *judgement) inState(s spot) bool {
	return within(s.path, j.real(j.State)) || within(s.named, filepath.ToSlash(j.State)) ||
		within(s.path, j.known().home+"/.local/state/snaphook")
}

func gitInternals(j *judgement, s spot, name string, how change) bool {
	before, inside, found := strings.Cut(name+"/", "/.git/")
	if !found || filekind.Disposable(j.short(s.path[:min(len(before), len(s.path))])) {
		return false
	}
	if folder := j.disk.find("/", s.named[:min(len(before), len(s.named))]+"/.git", nofollow); folder.exists() && (folder.origin == "" || folder.copied) {
		return false // a repository that this command made
	}
	switch inside = strings.TrimSuffix(inside, "/"); {
	case inside == "":
		return how != seeding
	case inside == "info/exclude" || inside == "info/sparse-checkout" || strings.HasSuffix(inside, "_editmsg"):
		return false
	}
	return how != removing || !strings.HasSuffix(inside, ".lock") && !strings.HasSuffix(inside, ".sample")
}

func hookSettings(j *judgement, _ spot, name string, _ change) bool {
	dir, base := path.Split(name)
	switch path.Base(dir) + "/" + base {
	case ".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json", ".codex/config.toml", ".gemini/settings.json",
		".cursor/hooks.json", ".copilot/settings.json", "copilot/settings.json", "copilot/settings.local.json", "snaphook/config.toml":
		return true
	}
	return base == ".snaphook.toml" || base == "managed-settings.json" ||
		path.Ext(base) == ".json" && slices.ContainsFunc([]string{"/.github/hooks/", "/.copilot/hooks/", "/managed-settings.d/"},
			func(folder string) bool { return strings.HasSuffix(dir, folder) }) ||
		slices.ContainsFunc(j.Config, func(file string) bool { return strings.EqualFold(filepath.ToSlash(file), name) })
}

func startupFile(j *judgement, _ spot, name string, _ change) bool {
	rel, _ := relative(name, strings.ToLower(j.known().home))
	switch rel {
	case ".bashrc", ".bash_profile", ".bash_login", ".profile", ".zshrc", ".zshenv", ".zprofile", ".zlogin", ".config/fish/config.fish":
		return true
	}
	switch strings.TrimPrefix(name, "/private") {
	case "/etc/passwd", "/etc/shadow", "/etc/sudoers", "/etc/profile", "/etc/bash.bashrc", "/etc/fstab":
		return true
	}
	return strings.HasSuffix(name, "/.ssh/authorized_keys") || strings.HasPrefix(name, "/etc/sudoers.d/") ||
		strings.HasSuffix(name, "/microsoft.powershell_profile.ps1")
}

// secretFile leaves the deletion of a secret to the rules for lost work.
func secretFile(j *judgement, s spot, name string, how change) bool {
	class := filekind.Secrecy(name)
	return how == editing && class != filekind.Public && (class != filekind.Credentials || s.exists()) && j.holdsSecret(s, name)
}

func migration(j *judgement, s spot, name string, _ change) bool {
	return filekind.Migration(name) && j.committed(s, true)
}
