package permission

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// The client has checks of its own, which hold whatever hooks and rules say.

// EditsSensitive reports whether the call changes a file about which the client
// asks, except in bypassPermissions.
func (c *Call) EditsSensitive() bool {
	if client.IsShell(c.Tool) {
		return slices.ContainsFunc(c.script().writes, isSensitive)
	}
	return client.IsEdit(c.Tool) && isSensitive(c.file())
}

func isSensitive(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	if _, inside, ok := strings.Cut(file, ".claude/worktrees/"); ok {
		file = inside
	}
	return plain.Listed(".bashrc .bash_profile .zshrc .zprofile .profile .gitconfig .gitmodules .npmrc "+
		".mcp.json .claude.json", path.Base(file)) ||
		slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
			return plain.Listed(".claude .git .vscode .idea .husky", name)
		})
}

// RemovesVital reports whether the call deletes the root, a folder in it, the
// home or the folder that it runs in. The client asks about that in every mode.
func (c *Call) RemovesVital() bool {
	return client.IsShell(c.Tool) && slices.ContainsFunc(c.script().removes, func(file string) bool {
		if !filepath.IsAbs(file) {
			file = filepath.Join(c.Cwd, file)
		}
		file = filepath.Clean(strings.TrimSuffix(file, "*"))
		parent := filepath.Dir(file)
		return parent == filepath.Dir(parent) || file == c.Home || fspath.Holds(file, c.Cwd)
	})
}

// MayChange reports whether plan mode holds the call back. The client knows more
// commands that only look than are listed here.
func (c *Call) MayChange() bool {
	if !client.IsShell(c.Tool) {
		return client.IsEdit(c.Tool)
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
		return !slices.ContainsFunc(words, func(w string) bool {
			return plain.HasPrefix(w, "-exec", "-ok", "-delete", "-fprint")
		})
	}
	return plain.Listed("cat cd cut date diff du echo false file grep head ls nl od pwd rg sed sleep sort stat "+
		"tail tr true uniq wc which whoami", words[0])
}
