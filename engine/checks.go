package engine

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// The client has checks of its own, which hold whatever hooks and rules say.

// The keys of built-in tools' input and output, each followed by ":" if it is
// required or "?" if not, and by the first characters that its JSON may have.
var (
	inputKeys = map[string]string{
		"Bash":         `command:" description?" timeout?0 run_in_background?tf`,
		"PowerShell":   `command:" description?" timeout?0`,
		"Read":         `file_path:" offset?0 limit?0`,
		"Write":        `file_path:" content:"`,
		"Edit":         `file_path:" old_string:" new_string:" replace_all?tf`,
		"NotebookEdit": `notebook_path:" new_source:"`,
		"Grep":         `pattern:" path?" glob?"`,
		"Glob":         `pattern:" path?"`,
		"WebFetch":     `url:" prompt:"`,
		"WebSearch":    `query:"`,
		"Agent":        `description:" prompt:" subagent_type?" model?"`,
		"Skill":        `skill:" args?"`,
	}
	outputKeys = map[string]string{
		"Bash":  `stdout:" stderr:" interrupted:tf`,
		"Read":  `type:" file:{`,
		"Write": `type:" filePath:" content:" structuredPatch:[`,
		"Edit":  `filePath:" oldString:" newString:" structuredPatch:[`,
	}
)

// lacks says how value falls short of an object with the given keys.
func lacks(value jsontext.Value, keys string) error {
	o := objectOf(value)
	if o == nil {
		return errors.New("is not an object")
	}
	for spec := range strings.FieldsSeq(keys) {
		i := strings.IndexAny(spec, ":?")
		key, optional := spec[:i], spec[i] == '?'
		fits := func(v jsontext.Value) bool { return strings.ContainsRune(spec[i+1:], rune(v.Kind())) }
		quoted := jsontext.Value(textOf(o[key])) // "5" will do for 5, and "true" for true
		if !fits(o[key]) && (!optional || o[key] != nil && (!quoted.IsValid() || !fits(quoted))) {
			return fmt.Errorf("lacks a valid %q", key)
		}
	}
	return nil
}

// editsSensitive reports whether the call changes a file about which the client
// asks, except in bypassPermissions.
func (c *toolCall) editsSensitive() bool {
	if plain.Listed(shellTools, c.Tool) {
		return slices.ContainsFunc(c.script().writes, isSensitive)
	}
	return plain.Listed(editTools, c.Tool) && isSensitive(c.file())
}

func isSensitive(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	if _, inside, ok := strings.Cut(file, ".claude/worktrees/"); ok {
		file = inside
	}
	return plain.Listed(".bashrc .bash_profile .zshrc .zprofile .profile .gitconfig .gitmodules .npmrc .mcp.json .claude.json", path.Base(file)) ||
		slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return plain.Listed(".claude .git .vscode .idea .husky", name) })
}

// removesVital reports whether the call deletes the root, a folder in it, the
// home or the folder that it runs in. The client asks about that in every mode.
func (c *toolCall) removesVital() bool {
	return plain.Listed(shellTools, c.Tool) && slices.ContainsFunc(c.script().removes, func(file string) bool {
		if !filepath.IsAbs(file) {
			file = filepath.Join(c.cwd, file)
		}
		file = filepath.Clean(strings.TrimSuffix(file, "*"))
		parent := filepath.Dir(file)
		return parent == filepath.Dir(parent) || file == c.home || fspath.Holds(file, c.cwd)
	})
}

// mayChange reports whether plan mode holds the call back. The client knows more
// commands that only look than are listed here.
func (c *toolCall) mayChange() bool {
	if !plain.Listed(shellTools, c.Tool) {
		return plain.Listed(editTools, c.Tool)
	}
	s := c.script()
	return s.opaque || s.vagueArguments ||
		slices.ContainsFunc(s.writes, func(file string) bool { return file != "/dev/null" }) ||
		slices.ContainsFunc(s.commands, func(words []string) bool { return !onlyLooks(words) })
}

func onlyLooks(words []string) bool {
	switch words[0] {
	case "git":
		return len(words) > 1 && plain.Listed("status log diff show blame ls-files rev-parse", words[1])
	case "find":
		return !slices.ContainsFunc(words, func(w string) bool { return hasPrefix(w, "-exec", "-ok", "-delete", "-fprint") })
	}
	return plain.Listed("cat cd cut date diff du echo false file grep head ls nl od pwd rg sed sleep sort stat tail tr true uniq wc which whoami", words[0])
}
