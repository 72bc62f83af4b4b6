package guard_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestEveryAgentsSettingsAreProtected(t *testing.T) {
	w := newWorld(t, false)
	moved := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(w.Home, "Work Profile"))
	t.Setenv("CODEX_HOME", filepath.Join(moved, "codex"))
	t.Setenv("GEMINI_CLI_HOME", filepath.Join(w.Home, "g"))
	t.Setenv("COPILOT_HOME", filepath.Join(w.Home, "link"))
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(w.Home, "xdg"))
	gittest.Write(t, w.Home, "dotfiles/copilot/hooks/snaphook.json", "{}\n", "Work Profile/settings.json", "{}\n")
	if err := os.Symlink(filepath.Join("dotfiles", "copilot"), filepath.Join(w.Home, "link")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{
		`"$CLAUDE_CONFIG_DIR/settings.json"`, `~/'Work Profile'/settings.json`, `~/.claude/settings.json`,
		`$CODEX_HOME/hooks.json`, `"${CODEX_HOME:-$HOME/.codex}"/config.toml`, `~/g/.gemini/settings.json`,
		`~/link/hooks/other.json`, `~/dotfiles/copilot/hooks/snaphook.json`,
		`~/xdg/opencode/plugins/snaphook.ts`, `.opencode/plugins/snaphook.ts`, `$XDG_CONFIG_HOME/snaphook/config.toml`,
		`/etc/claude-code/managed-settings.json`, `/etc/claude-code/managed-settings.d/10-x.json`,
		`/etc/codex/hooks.json`, `/etc/codex/requirements.toml`, `/etc/gemini-cli/settings.json`,
		`/etc/github-copilot/policy.d/snaphook.json`, `/etc/cursor/hooks.json`,
		`'/Library/Application Support/Cursor/hooks.json'`, `/c/ProgramData/Cursor/hooks.json`,
		`packages/web/.claude/settings.local.json`, `.github/copilot/settings.json`,
	} {
		w.expect(t, "path.hook-settings: echo {} > "+path)
	}
	w.expect(t,
		`path.hook-settings: rm "$CLAUDE_CONFIG_DIR"/*.json`,
		`pass: echo {} > src/settings.json`,
		`pass: echo {} > src/hooks.json`,
		`pass: echo {} > .vscode/settings.json`,
		`pass: echo x > "$CLAUDE_CONFIG_DIR/CLAUDE.md"`,
		`pass: echo x > .claude/commands/review.md`,
		`pass: mkdir -p /tmp/try/.claude && echo {} > /tmp/try/.claude/settings.json`,
	)
}

func TestStateIsProtectedWhereverItIs(t *testing.T) {
	for _, base := range []string{"elsewhere", "work/app/build", "work/app/.cache/state"} {
		w := newWorld(t, false)
		base = filepath.Join(w.Home, base)
		t.Setenv("XDG_STATE_HOME", base)
		w.State = filepath.Join(base, "snaphook")
		gittest.Write(t, w.State, "log/1.jsonl", "{}\n")
		w.expect(t,
			`snaphook.state: echo x > "$XDG_STATE_HOME/snaphook/trust/x"`,
			`snaphook.state: rm -rf "${XDG_STATE_HOME:-$HOME/.local/state}/snaphook"`,
			`snaphook.state: rm -rf "$XDG_STATE_HOME"`,
			`snaphook.state: mv "$XDG_STATE_HOME" /tmp/old`,
		)
	}
}

func TestStateIsProtectedFromGitClean(t *testing.T) {
	w := newWorld(t, false)
	w.State = filepath.Join(w.Project, "build", "snaphook")
	gittest.Write(t, w.State, "log/1.jsonl", "{}\n")
	w.expect(t, "snaphook.state: git clean -fdx build", "pass: git clean -fdx dist")
}

func TestStateIsProtectedBehindALink(t *testing.T) {
	w := newWorld(t, false)
	gittest.Write(t, w.Home, "big/disk/log/1.jsonl", "{}\n", ".local/state/other", "")
	if err := os.Symlink(filepath.Join(w.Home, "big", "disk"), w.State); err != nil {
		t.Fatal(err)
	}
	w.expect(t, "snaphook.state: echo x > ~/big/disk/log/1.jsonl", "pass: echo x > ~/big/new.txt")
}

func TestLoginItems(t *testing.T) {
	newWorld(t, false).expect(t,
		"path.startup: echo x > ~/Library/LaunchAgents/com.example.sync.plist",
		"path.startup: cp README.md /Library/LaunchDaemons/com.example.plist",
		"pass: ls ~/Library/LaunchAgents",
	)
}

// The character that stands for what is not known means nothing special in input.
func TestAHoleInInputIsText(t *testing.T) {
	w := newWorld(t, true)
	gittest.Write(t, w.Project, "run.sh", "rm -rf \ufdd0/*\n")
	w.expect(t,
		"pass: rm -rf \ufdd0/*",
		"pass: sh run.sh",
		"delete.outside: rm -rf ~/Documents/\ufdd0/../thesis.tex ~/Documents/thesis.tex",
		"pass: [ \ufdd0 = x ] && git push --force",
	)
}
