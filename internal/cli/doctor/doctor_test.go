//go:build unix

package doctor_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/cli/doctor"
	"github.com/snaphook/snaphook/settings"
)

// project is a folder in a home of its own. Only sh, bash, python3, grep, npm and prettier are installed.
type project struct {
	t         *testing.T
	home, dir string
}

func newProject(t *testing.T, files map[string]string) project {
	t.Helper()
	home := t.TempDir()
	p := project{t, home, filepath.Join(home, "app")}
	for name := range strings.FieldsSeq("XDG_CONFIG_HOME XDG_STATE_HOME CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME") {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", filepath.Join(home, "bin"))
	for name := range strings.FieldsSeq("sh bash python3 grep npm prettier") {
		p.write("../bin/"+name, "#!/bin/sh\n: >\"$HOME/ran\"\n")
	}
	p.write(".git/HEAD", "")
	for name, text := range files {
		p.write(name, strings.ReplaceAll(text, "{{home}}", home))
	}
	return p
}

// write makes a file, which is executable unless it has "plain" in its name.
func (p project) write(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	mode := os.FileMode(0o755)
	if strings.Contains(name, "plain") {
		mode = 0o644
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), mode)); err != nil {
		p.t.Fatal(err)
	}
}

func (p project) layers(start string) *settings.Layers {
	l := settings.Load(settings.Options{Dir: filepath.Join(p.dir, start), ManagedDir: p.home})
	l.Untrusted = false
	return l
}

func (p project) examine(start string) *doctor.Report {
	p.t.Helper()
	p.write(start+"/keep", "")
	r := doctor.Examine(p.t.Context(), p.layers(start))
	for _, f := range slices.Concat(r.Findings, r.Warnings) {
		if f.Path == "" || f.Line == 0 || len(f.Consequence) < 2 || len(f.Fix) < 2 {
			p.t.Errorf("incomplete: %+v", f)
		}
	}
	if _, err := os.Stat(filepath.Join(p.home, "ran")); err == nil {
		p.t.Error("a program was run")
	}
	return r
}

func checksOf(findings []doctor.Finding) string {
	var checks []string
	for _, f := range findings {
		checks = append(checks, f.Check)
	}
	return strings.Join(checks, " ")
}

// examine returns the checks of the faults and warnings, and "tip" for each tip, in a project with these files.
func examine(t *testing.T, start string, files map[string]string) string {
	t.Helper()
	r := newProject(t, files).examine(start)
	return strings.TrimSpace(checksOf(slices.Concat(r.Findings, r.Warnings)) + strings.Repeat(" tip", len(r.Tips)))
}

func file(event, matcher, handler string) string {
	return fmt.Sprintf(`{"hooks": {%q: [{"matcher": %q, "hooks": [%s]}]}}`, event, matcher, handler)
}

func command(line string, more ...string) string {
	return fmt.Sprintf(`{"type": "command", "command": %q%s}`, line, strings.Join(append([]string{""}, more...), ", "))
}

func TestMatchers(t *testing.T) {
	for _, c := range []struct{ event, matcher, rule, want string }{
		{"PreToolUse", "Edit|Write|MultiEdit", "", ""},
		{"PreToolUse", "mcp__db__query, BrandNewTool", "", ""},
		{"PreToolUse", "mcp__.*__write.*", "", ""},
		{"PreToolUse", ".*query", "", ""},
		{"PreToolUse", "Notebook.*", "", ""},
		{"PreToolUse", "Bash", "Bash(git push *)", ""},
		{"PreToolUse", "Task", "Agent", ""},
		{"SessionStart", "startup|compact", "", ""},
		{"SubagentStop", "my-agent", "", ""},
		{"Stop", "*", "", ""},
		{"PreToolUse", "Bash|BashOutput|TeamCreate", "", ""},
		{"PreToolUse", "^(Edit|mcp__a__b)$", "", ""},
		{"PreToolUse", "^Edit|rite$", "", ""},
		{"Notification", "idle_prompt|brand_new", "", ""},
		{"SubagentStop", "Shell", "", ""},
		{"Stop", "Bash", "", "matcher"},

		{"PreToolUse", "Bash|bash|run_shell_command", "", ""},
		{"PreToolUse", "Edit||Write", "", ""},

		{"PreToolUse", "Edit.*|", "", "matcher"},
		{"PreToolUse", "Edit | mcp__.*|Write", "", "matcher"},
		{"PreToolUse", "Write|Bash(git push:*)", "", "matcher"},
		{"PreToolUse", "bash", "", "matcher"},
		{"PreToolUse", "Edit|Wirte", "", "matcher"},
		{"PreToolUse", "Edit Write", "", "matcher"},
		{"PreToolUse", "MultiEdit", "", "matcher"},
		{"PreToolUse", "mcp__notes", "", "matcher"},
		{"PreToolUse", "^bash$", "", "matcher"},
		{"PreToolUse", "Bash(git push:*)", "", "matcher"},
		{"PreToolUse", "*.ts", "", "matcher"},
		{"PreToolUse", `.*\.ts$`, "", "matcher"},
		{"PreToolUse", "(?i)bash", "", "matcher"},
		{"PreToolUse", "/Bash/", "", "matcher"},
		{"PreToolUse", `tool == "Bash"`, "", "matcher"},
		{"PreToolUse", "npm test.*", "", "matcher"},
		{"PreToolUse", "BashTool", "", "matcher"},
		{"PreToolUse", "mcp_notes_.*", "", "matcher"},
		{"PreToolUse", "^mcp__notes$", "", "matcher"},
		{"PreToolUse", "^(Edit|write)$", "", "matcher"},
		{"Notification", "idle", "", "matcher"},
		{"StopFailure", "ratelimit", "", "matcher"},
		{"SessionStart", "start", "", "matcher"},
		{"PreCompact", "^Bash", "", "matcher"},

		{"Stop", "", "Bash", "if"},
		{"PreToolUse", "Bash", "Bash(git push *) || Bash(git commit *)", "if"},
		{"PreToolUse", "Bash", "Bash(git push*|git commit*)", "if"},
		{"PreToolUse", "Edit", "Edit(*.ts|*.js)", "if"},
		{"PreToolUse", "", "Bash|Write", "if"},
		{"PreToolUse", "", "bash(ls)", "if"},
		{"PreToolUse", "", "Bsah(ls)", "if"},
		{"PreToolUse", "", "Bash(ls", "if"},
		{"PreToolUse", "", "mcp__notes", "if"},
		{"PreToolUse", "", "Write(*.{ts,go})", "if"},
		{"PreToolUse", "", "Write({{home}}/app/src/**)", "if"},
		{"PreToolUse", "Write", "Bash(ls)", "if"},
		{"PostToolUse", "Edit|Write", "Edit(*.ts)", "if"},
	} {
		got := examine(t, ".", map[string]string{".claude/settings.json": file(c.event, c.matcher, command("true", fmt.Sprintf(`"if": %q`, c.rule)))})
		if got != c.want {
			t.Errorf("%s %q if %q: %q, want %q", c.event, c.matcher, c.rule, got, c.want)
		}
	}
}

func TestHandlers(t *testing.T) {
	const (
		script = `"$CLAUDE_PROJECT_DIR"/hook`
		python = "python3 " + script + ".plain.py"
		sh     = "#!/bin/sh\n"
	)
	for _, c := range []struct{ event, handler, script, want string }{
		{"PreToolUse", command(script, `"timeout": 3600`), sh + "grep -q x && exit 2\ncd a || exit 1\n", ""},
		{"PreToolUse", command(script), sh + "# exit 1 would not block\ncd a || exit 1\ngrep x >>log\n", ""},
		{"PreToolUse", command(script, `"onFailure": "block"`), sh + "grep -q x && exit 1\n", ""},
		{"PreToolUse", command(script, `"async": true`), sh + "cat >>log\n", ""},
		{"PreToolUse", command(script), "\x7fELF\x00 exit 1 blocked", ""},
		{"PreToolUse", command(script), sh + "command -v jq >/dev/null || exit 0\njq .\n", ""},
		{"PreToolUse", command(python), "import sys\r\nsys.exit(2)\r\n", ""},
		{"PreToolUse", command("${CLAUDE_PROJECT_DIR}/hook", `"args": ["a b"]`), sh, ""},
		{"PreToolUse", command(`cd "$CLAUDE_PROJECT_DIR" && ./hook`), sh, ""},
		{"PreToolUse", command(`[ -x ~/mine ] && ~/mine; command -v say && say hi; "$TOOL" x; sh -c "$A"/b`), "", ""},
		{"PreToolUse", command(`. ~/.profile; f() { :; }; f; mytool`), "", ""},
		{"SessionEnd", command(`afplay a 2>/dev/null || paplay a; if [ -d /System ]; then say hi; fi`), "", ""},
		{"Stop", command(script), sh + "grep -q stop_hook_active.:true && exit 0\nexit 2\n", ""},
		{"Stop", command(script, `"asyncRewake": true`), sh + "exit 2\n", ""},
		{"Stop", `{"type": "prompt", "prompt": "Done?"}`, "", ""},
		{"PreToolUse", command(script + " go"), sh + "case $1 in\n*)\n  exit 1 ;;\nesac\n", ""},
		{"PreToolUse", command(python), "if 'tool_input' not in x:\n    sys.exit(1)\n", ""},
		{"Stop", command(`[ -n "$CLAUDE_PLUGIN_ROOT" ] && "$CLAUDE_PLUGIN_ROOT"/x`), "", ""},
		{"Stop", command(python), "mode = 'ask'\njson.dump(x, f, indent=2)\n", ""},
		{"Stop", command(`echo $CLAUDE_PROJECT_DIR; "${CLAUDE_PROJECT_ROOT:-$CLAUDE_PROJECT_DIR}"/hook`), sh, ""},
		{"PreToolUse", command(script), sh + "if ! command -v grep; then\n  exit 1\nfi\ngrep x >>log\n", ""},
		{"PreToolUse", command(python), "try:\n    load()\nexcept Error:\n    sys.exit(1)\nfor block in x: log(block)\n", ""},
		{"PreToolUse", command(python), "if 'a' in x:\n    sys.exit(1)\nsys.exit(VERDICT)\n", ""},
		{"PreToolUse", command(`cd "$CLAUDE_PROJECT_DIR"; grep x >>.claude/log`), "", ""},

		{"PreToolUse", command(script + "s"), sh, "missing-script"},
		{"PreToolUse", command(`"$(git rev-parse --show-toplevel)"/gone`), "", "missing-program missing-script"},
		{"PreToolUse", command(`cd "$HOME" && sh app/hook`), "grep -q x && { echo No; exit 2; }", "no-reason"},
		{"PreToolUse", command(`(cd "$HOME"); ./hook`), sh, "relative-path"},
		{"PreToolUse", command("python3 -u ~/gone.py"), "", "missing-script"},
		{"PreToolUse", command(script + ".plain.py"), "#!/usr/bin/env python3\n", "not-executable"},
		{"PreToolUse", command(script), "#!/bin/sh\r\nexit 0\r\n", "crlf"},
		{"PreToolUse", command(script), "\ufeff" + sh, "shebang"},
		{"PreToolUse", command(script), "#!/usr/bin/env -S ruby -w\n", "missing-interpreter"},
		{"PreToolUse", command("node " + script), "", "missing-program"},
		{"PreToolUse", command("jq -r .cwd | grep x || true"), "", "missing-program"},
		{"PreToolUse", command(script), sh + "c=$(jq -r .cwd)\n", "missing-program"},
		{"PreToolUse", command("./hook"), sh, "relative-path"},
		{"PreToolUse", command("A=1 python3 hook.plain.py"), "", "relative-path"},
		{"PreToolUse", command(`timeout 5 "$PWD"/hook`), sh, "relative-path"},
		{"PreToolUse", command("bash -c ./hook"), sh, "relative-path"},
		{"PreToolUse", command(". .claude/env; grep x >>.claude/log"), "", "relative-path"},
		{"PreToolUse", command("npx tsx " + script + ".ts"), "", "missing-program missing-script"},
		{"PreToolUse", command(`"$CLAUDE_PROJECT_ROOT"/hook`), sh, "variable"},
		{"PreToolUse", command(script), "#!/usr/bin/env bash\nif [[ $c == *rm* ]]; then\n  echo No >&2\n  exit 1\nfi\n", "exit-1"},
		{"PreToolUse", command(python), "json.dump(x, indent=2)\nif 'a' in x:\n    sys.exit('No')\n", "exit-1"},
		{"PreToolUse", command(`python3 -c "sys.exit(1 if 'a' in x else 0)"`), "", "exit-1"},
		{"PreToolUse", command(script), sh + "if grep -q 'npm install'; then\n  exit 1\nfi\n", "exit-1"},
		{"PreToolUse", command(script), sh + "case $f in\n*.pem)\n  exit 1 ;;\nesac\n", "exit-1"},
		{"Stop", command("npm test || exit 1"), "", "exit-1 tip"},
		{"Stop", command(python), "exit_code = 2\nsys.exit(exit_code)\n", "stop-loop"},
		{"PreToolUse", command("$CLAUDE_PROJECT_DIR/hook"), sh, "unquoted"},
		{"PreToolUse", command("$CLAUDE_PROJECT_DIR/hook", `"args": []`), sh, "args"},
		{"PreToolUse", command("npm run x", `"args": []`), "", "args"},
		{"PreToolUse", command(`"${CLAUDE_PLUGIN_ROOT}"/hook`), "", "command"},
		{"PreToolUse", command("echo 'a"), "", "syntax"},
		{"PreToolUse", command(script + " || true"), sh + "echo No >&2; exit 2\n", "lost-status"},
		{"PreToolUse", command(script), sh + "if grep -q x; then\n  exit 1\nfi\n", "exit-1"},
		{"PreToolUse", command(python), "if bad:\n    print('Blocked')\n    sys.exit(1)\n", "exit-1"},
		{"PreToolUse", command(script, `"async": true`), sh + "exit 2\n", "async"},
		{"PreToolUse", command("true", `"timeout": 5000`), "", "timeout"},
		{"PreToolUse", command("true", `"matcher": "Bash"`), "", "dropped-key"},
		{"PreToolUse", command("true", `"timout": 5`), "", "dropped-key"},
		{"PreToolUse", command("true", `"condition": "a"`), "", "dropped-key"},
		{"PreToolUse", `{"type": "command"}`, "", "ignored-file"},
		{"PreTooluse", command("true"), "", "dropped-entry"},
		{"PermissionRequest", command("exit 2"), "", "exit-2"},
		{"Stop", command(script), sh + `echo '{"decision": "block"}'`, "stop-loop"},
		{"SessionStart", `{"type": "prompt", "prompt": "Hi"}`, "", "type"},
		{"Stop", `{"type": "mcp_tool", "server": "s", "tool": "t"}`, "", "mcp"},
		{"Stop", `{"type": "http", "url": "http://localhost", "headers": {"A": "$KEY"}}`, "", "http"},
		{"PostToolUse", command(`prettier --write "$CLAUDE_FILE_PATHS"`), "", "variable"},
		{"PreToolUse", command(`grep -q 'rm -rf' && exit 2`), "", ""},
	} {
		got := examine(t, ".", map[string]string{".claude/settings.json": file(c.event, "", c.handler), "hook": c.script, "hook.plain.py": c.script})
		if got != c.want {
			t.Errorf("%s %s with %q: %q, want %q", c.event, c.handler, c.script, got, c.want)
		}
	}
}

func TestRequireInAModule(t *testing.T) {
	for manifest, want := range map[string]string{`{"type": "module"}`: "syntax", `{}`: ""} {
		got := examine(t, ".", map[string]string{
			".claude/settings.json": file("Stop", "", command(`node "$CLAUDE_PROJECT_DIR"/.claude/a.js`)),
			".claude/a.js":          "const fs = require('fs')\n",
			"package.json":          manifest,
			"../bin/node":           "",
		})
		if got != want {
			t.Errorf("with %s: %q", manifest, got)
		}
	}
}

func TestPlugin(t *testing.T) {
	got := examine(t, ".", map[string]string{
		"../.claude/skills/p/.claude-plugin/plugin.json": `{"name": "p"}`,
		"../.claude/skills/p/hooks/hooks.json":           file("Stop", "", command("${CLAUDE_PLUGIN_ROOT}/gone", `"timeout": 5000`)),
	})
	if want := "missing-script unquoted timeout"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestLayers(t *testing.T) {
	users := file("PreToolUse", "Bash", command("true", `"timeout": 60`, `"onFailure": "block"`))
	for _, c := range []struct{ start, projects, want string }{
		{".", users, ""},
		{".", file("PreToolUse", "Write", command("true", `"timeout": 1`)), ""},
		{".", file("PreToolUse", "Ba.*", command("true", `"timeout": 1`, `"onFailure": "block"`)), "shortened"},
		{".", file("PreToolUse", "", command("true")), "shortened"},
		{".", `{"disableAllHooks": true}`, "disabled"},
		{"web", `{"model": "opus"}`, ""},
		{"web", users, "subfolder"},
	} {
		if got := examine(t, c.start, map[string]string{"../.claude/settings.json": users, ".claude/settings.json": c.projects}); got != c.want {
			t.Errorf("in %s with %s: %q, want %q", c.start, c.projects, got, c.want)
		}
	}
}

func TestManyHooks(t *testing.T) {
	var hooks []string
	for i := range 50 {
		hooks = append(hooks, command(fmt.Sprint("absent", i)))
	}
	got := examine(t, ".", map[string]string{".claude/settings.json": file("Stop", "", strings.Join(hooks, ","))})
	if strings.Count(got, "missing-program") != len(hooks) {
		t.Error(got)
	}
}

func TestNoHooksOnOneProcessor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if got := examine(t, ".", nil); got != "" {
		t.Error(got)
	}
}

func TestOnceInSettings(t *testing.T) {
	files := map[string]string{".claude/settings.json": file("Stop", "", command("true", `"once": true`))}
	if got := examine(t, ".", files); got != "dropped-key" {
		t.Error(got)
	}
}

func TestPluginHooksInTheWrongPlace(t *testing.T) {
	const plugin = "../.claude/skills/kit/"
	hooks := file("Stop", "", command(`grep a "${CLAUDE_PLUGIN_ROOT}"/a`))
	for want, files := range map[string]map[string]string{
		"unread-file":    {plugin + "hooks.json": hooks},
		"":               {plugin + "hooks.json": hooks, plugin + "hooks/hooks.json": hooks},
		"ignored-plugin": {plugin + ".claude-plugin/plugin.json": `{"name": "kit", "dependencies": ["kit", "gone"]}`},
		"dropped-entry":  {plugin + ".claude-plugin/plugin.json": `{"name": "kit", "hooks": "./gone.json"}`},
	} {
		all := map[string]string{plugin + ".claude-plugin/plugin.json": `{"name": "kit"}`}
		maps.Copy(all, files)
		if got := examine(t, ".", all); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	for line, want := range map[string]string{
		"prettier --write {{file_path}}": "variable",
		"grep -c {{.Names}} /etc/hosts":  "",
	} {
		files := map[string]string{".claude/settings.json": file("PostToolUse", "Edit", command(line))}
		if got := examine(t, ".", files); got != want {
			t.Errorf("%s: %q", line, got)
		}
	}
}
