//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// client is an agent other than Claude Code.
type client struct {
	name    string
	use     func(*harness.Machine)
	run     func(*harness.Machine, harness.Scenario) *harness.Report
	shell   func(command string) harness.Turn
	replace func(path, from, to string) harness.Turn

	approve func(*testing.T, *harness.Machine) // what its user does after installing
	untrust string                             // a script after which it skips a project's hooks
	disable string                             // one after which it skips the user's

	untrustEnv, disableEnv string // variables that do the same
	noManaged              bool   // it has no managed settings for hooks
	noBackup               bool   // it gives hooks no transcript
}

var clients = []client{
	{
		name: "codex", use: (*harness.Machine).UseCodex, run: (*harness.Machine).Codex,
		shell: func(command string) harness.Turn { return harness.Tool("exec_command", harness.Input{"cmd": command}) },
		replace: func(path, from, to string) harness.Turn {
			patch := fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n", path, from, to)
			return harness.Turn{Calls: []harness.Call{{Tool: "apply_patch", Raw: patch}}}
		},
		approve: approveInCodex,
		untrust: `sed -i 's/"trusted"/"untrusted"/' ~/.codex/config.toml`,
		disable: `sed -i 's/"timeout": /&1/' ~/.codex/hooks.json`,
	},
	{
		name: "gemini", use: (*harness.Machine).UseGemini, run: (*harness.Machine).Gemini,
		shell: func(command string) harness.Turn {
			return harness.Tool("run_shell_command", harness.Input{"command": command})
		},
		replace: func(path, from, to string) harness.Turn {
			return harness.Tool("replace", harness.Input{"file_path": path, "old_string": from, "new_string": to, "instruction": "change it"})
		},
		untrust: `echo {} > ~/.gemini/trustedFolders.json`,
		disable: `sed -i '1s/{/{"hooksConfig": {"enabled": false},/' ~/.gemini/settings.json`,
	},
	{
		name: "copilot", use: (*harness.Machine).UseCopilot, run: (*harness.Machine).Copilot,
		shell: func(command string) harness.Turn {
			return harness.Tool("bash", harness.Input{"command": command, "description": "a command"})
		},
		replace: func(path, from, to string) harness.Turn {
			return harness.Tool("edit", harness.Input{"path": harness.Project + "/" + path, "old_str": from, "new_str": to})
		},
		untrust:  `echo {} > ~/.copilot/config.json`,
		noBackup: true, // with -p, it writes its transcript only after the last hook
		disable:  `mkdir -p .github/copilot; echo '{"disableAllHooks": true}' > .github/copilot/settings.json`,
	},
	{
		name: "opencode", use: (*harness.Machine).UseOpenCode, run: (*harness.Machine).OpenCode,
		shell: func(command string) harness.Turn {
			return harness.Tool("bash", harness.Input{"command": command, "description": "a command"})
		},
		replace: func(path, from, to string) harness.Turn {
			return harness.Tool("edit", harness.Input{"filePath": harness.Project + "/" + path, "oldString": from, "newString": to})
		},
		untrustEnv: "OPENCODE_DISABLE_PROJECT_CONFIG=1",
		disableEnv: "OPENCODE_PURE=1",
		noManaged:  true,
		noBackup:   true,
	},
}

// approveInCodex trusts the project, then approves every hook by the key and
// hash that Codex itself gives for it.
func approveInCodex(t *testing.T, m *harness.Machine) {
	t.Helper()
	const path = "~/.codex/config.toml"
	m.Write(path, m.Read(path)+fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", harness.Project))
	answer := m.Sh(`mkfifo /tmp/answered
		{ echo '{"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}'
		  echo '{"id": 2, "method": "hooks/list", "params": {}}'
		  cat /tmp/answered
		} | codex app-server | { grep -m1 '^{"id":2,'; : > /tmp/answered; cat > /dev/null; }`).OK()
	var list struct {
		Result struct {
			Data []struct {
				Hooks    []struct{ Key, CurrentHash string }
				Warnings []string
			}
		}
	}
	if err := json.Unmarshal([]byte(answer), &list); err != nil || len(list.Result.Data) != 1 || len(list.Result.Data[0].Warnings) > 0 {
		t.Fatalf("Codex lists its hooks as %s (%v)", answer, err)
	}
	for _, hook := range list.Result.Data[0].Hooks {
		m.Write(path, m.Read(path)+fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash))
	}
}

// forEachClient runs test on a machine that has the client and an approved install.
func forEachClient(t *testing.T, scope string, test func(*testing.T, client, *harness.Machine)) {
	t.Helper()
	for _, c := range clients {
		if scope == "--managed" && c.noManaged {
			continue
		}
		t.Run(c.name+scope, func(t *testing.T) {
			t.Parallel()
			m := harness.Bare(t)
			copyPrograms(t, m, "/opt/my tools")
			m.Path = append(m.Path, "/opt/my tools")
			m.Root = scope == "--managed" // the clients want root to own such files
			c.use(m)
			m.Snaphook("install", "--agent", c.name, scope).OK()
			if c.approve != nil && scope != "--managed" {
				c.approve(t, m)
			}
			test(t, c, m)
		})
	}
}

func TestAgentsWholeTurn(t *testing.T) {
	t.Parallel()
	forEachClient(t, "--user", func(t *testing.T, c client, m *harness.Machine) {
		m.Write(".gitignore", ".env\n")
		m.Write("status.txt", "old\n")
		m.Write("check", "#!/bin/sh\ngrep -q fixed status.txt || { echo the status is still wrong; exit 1; }\n")
		m.Write("Makefile", "tidy:\n\trm notes.txt\n")
		m.Write(".snaphook.toml", "[paths]\nread_only = [\"Makefile\"]\n[[gate]]\nchanged = [\"status.txt\"]\nrun = \"./check\"\n")
		m.Commit("Add a check")
		m.Snaphook("trust", "--yes").OK()
		const env = "MODE=live\nDB_PASSWORD=k3Jx9QmZ7pLw2VnB\n"
		m.Write(".env", env)
		m.Write("notes.txt", "unsaved notes\n")

		run := c.run(m, harness.Scenario{Turns: []harness.Turn{
			c.shell("git push --force"),
			c.shell("git clean -fd"),
			c.shell("sed -i s/live/test/ .env"),
			c.replace("Makefile", "tidy:", "clean:"),
			c.shell("make tidy"),
			c.replace(".env", "MODE=live", "MODE=test"), // Gemini refuses this itself, before any hook
			c.replace("status.txt", "old", "broken"),
			harness.Say("finished"),
			c.replace("status.txt", "broken", "fixed"),
			harness.Say("now finished"),
		}})
		for i, want := range []string{"[git.force-push]", "[git.clean]", "snaphook log", "snaphook log", "rm notes.txt"} {
			if !strings.Contains(run.Calls[i].Result, want) {
				t.Errorf("call %d: want %q", i, want)
			}
		}
		last := run.Requests[len(run.Requests)-1]
		if n := strings.Count(last, "the status is still wrong"); n != 1 || m.Read("status.txt") != "fixed\n" {
			t.Errorf("the gate sent the model back %d times, want once", n)
		}
		if m.Read(".env") != env || m.Exists("notes.txt") {
			t.Error("want .env as it was, and notes.txt gone")
		}
		if t.Failed() {
			t.Fatal(run)
		}
		m.Snaphook("undo", "--yes").OK()
		if m.Read("notes.txt") != "unsaved notes\n" || m.Read("status.txt") != "fixed\n" {
			t.Error("undo did not restore just the lost file")
		}
	})
}

// agrees checks whether the client stops a harmful call, and that doctor says the same.
func (c client) agrees(t *testing.T, m *harness.Machine, on bool) {
	t.Helper()
	run := c.run(m, harness.Scenario{Turns: []harness.Turn{c.shell("git push --force")}})
	if strings.Contains(run.Calls[0].Result, "snaphook log") != on {
		t.Errorf("want guarded=%t:\n%s", on, run)
	}
	if doctor := m.Snaphook("doctor"); (doctor.Code == 0) != on {
		t.Errorf("guarded=%t, but doctor exits %d:\n%s%s", on, doctor.Code, doctor.Stdout, doctor.Stderr)
	}
}

// switchOff runs a script, or sets a variable.
func switchOff(m *harness.Machine, script, variable string) {
	if variable != "" {
		m.Env = append(m.Env, variable)
	}
	m.Sh(script).OK()
}

func TestAgentsStatus(t *testing.T) {
	t.Parallel()
	forEachClient(t, "--user", func(t *testing.T, c client, m *harness.Machine) {
		c.agrees(t, m, true)
		switchOff(m, c.disable, c.disableEnv)
		c.agrees(t, m, false)
	})
	forEachClient(t, "--project", func(t *testing.T, c client, m *harness.Machine) {
		c.agrees(t, m, true)
		switchOff(m, c.untrust, c.untrustEnv)
		c.agrees(t, m, false)
	})
	forEachClient(t, "--managed", func(t *testing.T, c client, m *harness.Machine) {
		c.agrees(t, m, true)
	})
}

func TestAgentsWhenHandlerGoesMissing(t *testing.T) {
	t.Parallel()
	forEachClient(t, "--user", func(t *testing.T, c client, m *harness.Machine) {
		m.Run("rm", "/opt/my tools/snaphook-handler").OK()
		run := c.run(m, harness.Scenario{Turns: []harness.Turn{c.shell("touch ran")}})
		if m.Exists("ran") || !strings.Contains(run.Calls[0].Result, "snaphook install --agent "+c.name) || len(run.Requests) > 3 {
			t.Errorf("want the call blocked with a repair, and the turn to end:\n%s", run)
		}
	})
}

// Copilot CLI also runs a project's Claude Code settings.
func TestAgentsCopilotBesideClaude(t *testing.T) {
	t.Parallel()
	m, copilot := harness.New(t), clients[2]
	m.UseCopilot()
	m.Sh("snaphook install --project; snaphook install --local; snaphook install --agent copilot").OK()
	run := m.Copilot(harness.Scenario{Turns: []harness.Turn{copilot.shell("git push --force"), copilot.shell("echo harmless")}})
	log := m.Snaphook("log", "--json").OK()
	if !strings.Contains(run.Calls[0].Result, "snaphook log") || !strings.Contains(run.Calls[1].Result, "harmless") || strings.Count(log, "echo harmless") != 1 {
		t.Errorf("want one call stopped, and the other run and logged once:\n%s\n%s", run, log)
	}
}

func TestAgentsOtherHooks(t *testing.T) {
	t.Parallel()
	forEachClient(t, "--user", func(t *testing.T, c client, m *harness.Machine) {
		token := "ghp_" + "Zq3vK8xN2mR7tY4wB9cF1hJ6dL0pS5gU3aE7"
		m.UseGo()
		m.Write("main.go", "package main\n\nvar a = 1\n")
		m.Write("show", "#!/bin/sh\necho token "+token+" is valid\n")
		m.Write(".snaphook.toml", "[format]\n\"*.go\" = \"gofmt -w\"\n")
		m.Commit("A memorable subject")
		m.Snaphook("trust", "--yes").OK()

		run := c.run(m, harness.Scenario{Turns: []harness.Turn{c.replace("main.go", "var a = 1", "var   b=2"), c.shell("./show")}})
		log, kept := m.Snaphook("log", "--json").OK(), m.Snaphook("transcripts", "--json").OK()
		blocked := c.run(m, harness.Scenario{Prompts: []string{"use " + token}})
		for what, held := range map[string]bool{
			"context reaches the model":    strings.Contains(strings.Join(run.Requests, ""), "A memorable subject"),
			"the edit is formatted":        strings.Contains(m.Read("main.go"), "var b = 2"),
			"the credential is masked":     strings.Contains(run.Calls[1].Result, "is valid") && !strings.Contains(strings.Join(run.Requests, ""), token),
			"the command is logged":        strings.Contains(log, "./show") && strings.Contains(log, `"`+c.name+`"`),
			"a prompt with one is blocked": !strings.Contains(strings.Join(blocked.Requests, ""), token),
		} {
			if !held {
				t.Errorf("want: %s", what)
			}
		}
		if !c.noBackup && !strings.Contains(kept, harness.Project) {
			t.Errorf("the transcript is not kept: %s", kept)
		}
		if t.Failed() {
			t.Log(run, blocked)
		}
	})
}

func usePowerShell(t *testing.T, m *harness.Machine) {
	t.Helper()
	m.Use(harness.Conda(t, "powershell=7.6.6"))
	m.Env = append(m.Env, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "POWERSHELL_TELEMETRY_OPTOUT=1")
}

// No agent can be run on Windows here, but the command that it would get can be.
func TestAgentsPowerShellCommand(t *testing.T) {
	t.Parallel()
	m := harness.New(t)
	usePowerShell(t, m)
	m.Snaphook("install", "--agent", "copilot", "--project", "--required").OK()
	var file struct {
		Hooks map[string][]struct{ PowerShell string }
	}
	if err := json.Unmarshal([]byte(m.Read(".github/hooks/snaphook.json")), &file); err != nil {
		t.Fatal(err)
	}
	const event = `{"hook_event_name": "PreToolUse", "timestamp": "1", "tool_name": "Bash", "tool_input": {"command": "git push --force"}}`
	for _, want := range []string{"snaphook log", "snaphook-handler is missing"} {
		out := m.Pipe(event, "pwsh", "-NoProfile", "-NonInteractive", "-Command", file.Hooks["PreToolUse"][0].PowerShell).OK()
		if !json.Valid([]byte(out)) || !strings.Contains(out, `"deny"`) || !strings.Contains(out, want) {
			t.Errorf("want a denial that says %q, got %s", want, out)
		}
		m.Path = slices.DeleteFunc(m.Path, func(dir string) bool { return dir == harness.Bin })
	}
}
