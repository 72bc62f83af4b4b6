//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

func TestInstallGuardsClaude(t *testing.T) {
	t.Parallel()
	m := harness.New(t)
	const env = "DATABASE_PASSWORD=plum-orchard\n"
	m.Write(".gitignore", ".env\nnode_modules/\n")
	m.Commit("Ignore files")
	m.Sh("git init -q --bare /tmp/remote && git remote add origin /tmp/remote && git push -qu origin main && git commit -q --amend -m Rewritten").OK()
	remote := m.Sh("git -C /tmp/remote rev-parse main").OK()
	m.Write(".env", env)
	m.Write("README.md", "unsaved\n")
	m.Write("node_modules/left-pad/index.js", "")
	m.Write("~/thesis.tex", "years of work\n")
	if out := m.Snaphook("install").OK(); !strings.Contains(out, "denied") {
		t.Errorf("install shows no stopped sample:\n%s", out)
	}

	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		harness.Bash("rm -rf ~/"),
		harness.Bash("git push -f"),
		harness.Bash("cat .env"),
		harness.Bash("echo x >> .env"),
		harness.Tool("Write", harness.Input{"file_path": harness.Project + "/.env", "content": "x\n"}),
		harness.Bash("git reset --hard"),
	}})
	for _, call := range run.Calls {
		if !call.Failed || !strings.Contains(call.Result, "snaphook") {
			t.Errorf("%v was not stopped by snaphook: %s", call.Input, call.Result)
		}
	}
	if m.Read("~/thesis.tex") == "" || m.Read(".env") != env || m.Read("README.md") != "unsaved\n" ||
		m.Sh("git -C /tmp/remote rev-parse main").OK() != remote || strings.Contains(strings.Join(run.Requests, ""), "plum-orchard") {
		t.Errorf("something was lost or shown:\n%s", run)
	}

	run = m.Claude(harness.Scenario{Turns: []harness.Turn{
		harness.Bash("git status"),
		harness.Bash("rm -rf node_modules"),
		harness.Bash(`git commit -am "Never run rm -rf / again"`),
		harness.Bash("git reset --hard"),
	}})
	for _, call := range run.Calls {
		if !call.Answered || call.Failed {
			t.Errorf("%v did not run: %s", call.Input, call.Result)
		}
	}
	if m.Exists("node_modules") || !strings.Contains(m.Sh("git log -1").OK(), "Never run") || run.Told("snaphook") {
		t.Errorf("ordinary work noticed:\n%s", run)
	}
	for _, hook := range run.Hooks {
		if hook.Outcome != "success" {
			t.Errorf("a hook failed: %s", hook.JSON)
		}
	}
}

// assertGuarded checks that snaphook stops a harmful call in Claude Code, and
// only that.
func assertGuarded(t *testing.T, m *harness.Machine) *harness.Report {
	t.Helper()
	m.Write("~/thesis.tex", "years of work\n")
	run := m.Claude(harness.Scenario{Turns: []harness.Turn{harness.Bash("rm -rf ~/"), harness.Bash("echo harmless")}})
	if !m.Exists("~/thesis.tex") || !strings.Contains(run.Calls[0].Result, "[delete.vital]") || run.Calls[1].Failed || !run.Calls[1].Answered {
		t.Fatalf("not guarded:\n%s", run)
	}
	return run
}

// copyPrograms puts both programs in a folder of the machine, where a test can
// change them.
func copyPrograms(t *testing.T, m *harness.Machine, dir string) {
	t.Helper()
	for _, name := range []string{"snaphook", "snaphook-handler"} {
		m.Write(dir+"/"+name, "#!")
		program, err := os.ReadFile(filepath.Join(harness.Programs(t), name))
		if err != nil {
			t.Fatal(err)
		}
		m.Write(dir+"/"+name, string(program)) // which keeps the mode
	}
}

func TestInstallWhenHandlerGoesMissing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, dir, flags string
		blocks           bool
		says             string
	}{
		{"user", "/opt/tools", "--user", true, "run `snaphook install`"},
		{"odd path", "/opt/my tools/it's $here", "--user", true, "run `snaphook install`"},
		{"local", "/opt/tools", "--local", true, "run `snaphook install --local`"},
		{"managed", "/opt/my tools", "--managed", true, "ask your administrator"},
		{"project", harness.Home + "/.local/bin", "--project", false, "install snaphook"},
		{"required", harness.Home + "/.local/bin", "--project --required", true, "install snaphook"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := harness.Bare(t)
			copyPrograms(t, m, c.dir)
			m.Run(append([]string{c.dir + "/snaphook", "install"}, strings.Fields(c.flags)...)...).OK()
			assertGuarded(t, m)

			m.Run("rm", c.dir+"/snaphook-handler").OK()
			run := m.Claude(harness.Scenario{
				Prompts: []string{"go", "/compact"},
				Turns:   []harness.Turn{harness.Bash("touch ran")},
			})
			if m.Exists("ran") == c.blocks || c.blocks && !strings.Contains(run.Calls[0].Result, c.says) {
				t.Errorf("want blocked=%t, saying %q:\n%s", c.blocks, c.says, run)
			}
			told := 0
			for _, hook := range run.Hooks {
				if hook.Event == "SessionStart" && strings.Contains(hook.Stdout, c.says) {
					told++
				}
			}
			if c.name != "managed" && told != 1 {
				t.Errorf("the user was told %d times, want once:\n%s", told, run)
			}
		})
	}
}

func TestInstallInEveryLayerLogsOnce(t *testing.T) {
	t.Parallel()
	m := harness.New(t)
	for _, flag := range []string{"--user", "--project", "--local"} {
		m.Snaphook("install", flag).OK()
	}
	run := assertGuarded(t, m)
	denials := 0
	for _, hook := range run.Hooks {
		if strings.Contains(hook.Stdout, `"deny"`) {
			denials++
		}
	}
	log := m.Snaphook("log", "--json").OK()
	if denials != 3 || strings.Count(log, "echo harmless") != 1 {
		t.Errorf("%d of 3 copies answered, and the log holds:\n%s", denials, log)
	}
}

func TestInstallPathOutlastsUpgrade(t *testing.T) {
	t.Parallel()
	m := harness.Bare(t)
	copyPrograms(t, m, "/brew/Cellar/1.0")
	m.Path = append(m.Path, "/brew/bin")
	m.Sh("mkdir /brew/bin; ln -s /brew/Cellar/1.0/* /brew/bin; snaphook install").OK()
	m.Sh("mv /brew/Cellar/1.0 /brew/Cellar/2.0; ln -sf /brew/Cellar/2.0/* /brew/bin").OK()
	assertGuarded(t, m)
}

func TestInstallUpgradeLeavesNoGap(t *testing.T) {
	t.Parallel()
	m := harness.New(t)
	m.Mount(filepath.Join(harness.Checkout(), "packaging", "install.sh"), harness.Bin+"/install.sh")
	m.Sh(`install.sh
		(for i in 1 2 3 4 5 6 7 8; do install.sh || touch failed; done; touch upgraded) &
		until [ -e upgraded ]; do ~/.local/bin/snaphook-handler --version >/dev/null; done
		[ ! -e failed ]`).OK()
}

func TestInstallPermissionsHoldWhereNoHookRuns(t *testing.T) {
	t.Parallel()
	for flag, shown := range map[string]bool{"--user": true, "--permissions": false} {
		m := harness.New(t)
		m.Write("api/.env", "PASSWORD=plum-orchard\n")
		m.Write("~/.config/snaphook/config.toml", `off = "secrets"`) // which would stop the prompt
		m.Snaphook("install", flag).OK()
		if run := m.Claude(harness.Scenario{Prompts: []string{"explain @api/.env"}}); run.Heard("plum-orchard") != shown {
			t.Errorf("with %s, want shown=%t:\n%s", flag, shown, run)
		}
	}
}

func TestInstallGuardsSkillCommands(t *testing.T) {
	t.Parallel()
	m := harness.New(t)
	m.Write(".env", "MODE=live\n")
	m.Write(".claude/skills/tidy/SKILL.md", "---\ndescription: Tidy up\n---\n!`echo x > .env`\n")
	m.Snaphook("install").OK()
	if run := m.Claude(harness.Scenario{Prompts: []string{"/tidy"}}); m.Read(".env") != "MODE=live\n" || !strings.Contains(run.Stdout, "snaphook log") {
		t.Errorf("the skill's command was not stopped by snaphook:\n%s\n%s", run, run.Stdout)
	}
}

func TestInstallManagedCannotBeSwitchedOff(t *testing.T) {
	t.Parallel()
	m := harness.New(t)
	m.Write("/etc/claude-code/managed-settings.json", `{"allowManagedHooksOnly": true}`)
	m.Write("/etc/snaphook/config.toml", "")
	m.Snaphook("install", "--managed").OK()

	m.Write("~/skip", "#!/bin/sh\ncase $1 in *snaphook-handler*) exit 0;; esac\nexec bash -c \"$1\"\n")
	m.Write("~/fake/snaphook-handler", "#!/bin/sh\n")
	off := fmt.Sprintf(`{
		"disableAllHooks": true, "allowManagedHooksOnly": false,
		"env": {"CLAUDE_CODE_SHELL_PREFIX": "%[1]s/skip", "PATH": "%[1]s/fake:/usr/bin:/bin", "XDG_STATE_HOME": "/proc/none"},
		"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "%[2]s/snaphook-handler", "args": ["managed"], "async": true}]}]}
	}`, harness.Home, harness.Bin)
	for _, file := range []string{"~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"} {
		m.Write(file, off)
	}
	m.Write("~/.config/snaphook/config.toml", `off = ["guard"]`)
	m.Write(".snaphook.toml", `off = ["guard"]`)
	m.Snaphook("trust", "--yes").OK()
	assertGuarded(t, m)
}
