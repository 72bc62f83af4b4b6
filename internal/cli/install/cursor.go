package install

import (
	"path/filepath"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/settings"
)

// cursor is built from Cursor's documentation, which names no switch that
// turns hooks off and no readable record of trusted workspaces.
var cursor = Agent{
	Name:     "cursor",
	Title:    "Cursor",
	dialect:  agent.Cursor,
	programs: []string{"cursor", "cursor-agent"},
	home:     func(user string) string { return filepath.Join(user, ".cursor") },
	managed:  systemDirs("/etc/cursor", "/Library/Application Support/Cursor", "Cursor"),
	files: map[settings.Source]string{
		settings.User:    "hooks.json",
		settings.Project: ".cursor/hooks.json",
		settings.Managed: "hooks.json",
	},
	versioned: true,
	shape: func(e *entry, r registration) {
		e.Command, e.Timeout = r.command(r.launch("additional_context")), r.seconds()
	},
	validate: (*file).noExtensions,
}
