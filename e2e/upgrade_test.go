//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
	"github.com/snaphook/snaphook/internal/agent"
)

var released = flag.String("released", "", "make the upgrade's home folder again, with the first release's programs in this `folder`")

func upgradeFile(name string) string {
	return filepath.Join(harness.Checkout(), "e2e/testdata/upgrade", name)
}

// makeReleasedHome has the first release set up a home folder, and stores that.
func makeReleasedHome(t *testing.T) {
	m := harness.Bare(t)
	m.Mount(*released, harness.Bin)
	m.Mount(upgradeFile("use.sh"), "/opt/use.sh")
	m.Path = append(m.Path, harness.Bin)
	m.Run("sh", "/opt/use.sh").OK()
	archive := m.Sh("tar -cz --sort=name --numeric-owner -C /home dev").OK()
	if err := os.WriteFile(upgradeFile("home.tar.gz"), []byte(archive), 0o644); err != nil {
		t.Fatal(err)
	}
}

// upgraded returns a machine with today's programs, in the place of those that set up its home.
func upgraded(t *testing.T) *harness.Machine {
	t.Helper()
	m := harness.New(t)
	m.Mount(upgradeFile("home.tar.gz"), "/opt/home.tar.gz")
	m.Sh("rm -rf .git README.md && tar -xzf /opt/home.tar.gz -C /home").OK()
	m.Sh("cd ~/.local/state/snaphook && touch log/* transcripts/*").OK() // old ones would be cleared out
	return m
}

// TestUpgrade opens a home folder byte for byte as the first release left it.
// The sandbox keeps its paths, which the stored names are hashes of. To make it
// again: go test -tags e2e ./e2e -run TestUpgrade -released FOLDER
func TestUpgrade(t *testing.T) {
	t.Parallel()
	if *released != "" {
		makeReleasedHome(t)
	}
	for name, test := range map[string]func(*testing.T, *harness.Machine){
		"entries":       oldEntriesGuard,
		"stored":        storedDataOpens,
		"configuration": configurationMeansTheSame,
		"uninstall":     uninstallRestores,
		"reinstall":     reinstallUpdates,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, upgraded(t))
		})
	}
}

// oldEntriesGuard also shows that the project's approval still holds.
func oldEntriesGuard(t *testing.T, m *harness.Machine) {
	write := func(name string) harness.Turn {
		return harness.Tool("Write", harness.Input{"file_path": harness.Project + "/" + name, "content": "abc\n"})
	}
	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		harness.Bash("git commit --allow-empty -m x"), write("new.txt"), write("keep.txt"), write("src/new.js"),
	}})
	for what, held := range map[string]bool{
		"the guard stops the commit": run.Calls[0].Failed && strings.Contains(run.Calls[0].Result, "Make a branch first"),
		"the note reaches the model": run.Heard("Money is in cents."),
		"the last formatter wins":    m.Read("new.txt") == "ABC\n" && m.Read("keep.txt") == "abc\n",
		"the gate runs its command":  m.Exists("~/gate.log"),
		"and asks for the changelog": run.Heard("CHANGELOG.md"),
	} {
		if !held {
			t.Errorf("want: %s\n%s", what, run)
		}
	}
	if out := m.Snaphook("fire", "Stop").OK(); !strings.Contains(out, "own hook ran") {
		t.Errorf("the project's own hook is no longer approved:\n%s", out)
	}

	// Each other agent's entry, as it stands, with that agent's event.
	for path, a := range map[string]*agent.Agent{
		"~/.codex/hooks.json":            agent.Codex,
		"~/.gemini/settings.json":        agent.Gemini,
		"~/.copilot/hooks/snaphook.json": agent.Copilot,
		"~/.cursor/hooks.json":           agent.Cursor,
	} {
		var command string
		quoted := regexp.MustCompile(`"\[ -x [^"]*exit 2"|"\[ -x (?:[^"\\]|\\.)*permissionDecision(?:[^"\\]|\\.)*"`).FindString(m.Read(path))
		if err := json.Unmarshal([]byte(quoted), &command); err != nil {
			t.Fatalf("%s has no guard: %v", path, err)
		}
		if out := m.Pipe(a.Sample("cat .env", harness.Project), "sh", "-c", command); !strings.Contains(out.Stdout, "[secret.") {
			t.Errorf("%s is not guarded: %+v", a.Title, out)
		}
	}
}

func storedDataOpens(t *testing.T, m *harness.Machine) {
	for command, want := range map[string]string{
		"log --json":               "delete.vital",
		"log":                      "make tidy",
		"checkpoints":              "Tidy up",
		"transcripts --json":       "5e55",
		"transcripts restore 5e55": "5e55",
	} {
		if out := m.Sh("snaphook " + command).OK(); !strings.Contains(out, want) {
			t.Errorf("%s: want %q in\n%s", command, want, out)
		}
	}
	if m.Read("~/.claude/projects/p/5e55.jsonl") != m.Read("~/transcript.jsonl") {
		t.Error("the transcript differs")
	}
	out := m.Snaphook("undo", "--yes").OK()
	if !m.Exists("notes.md") || m.Read("notes.md") != "unsaved notes\n" || m.Read("src/app.js") != "unsaved edit\n" {
		t.Errorf("undo does not bring back what the last turn lost:\n%s", out)
	}
}

func configurationMeansTheSame(t *testing.T, m *harness.Machine) {
	type result struct {
		Verdict  string
		Findings []struct{ Rule string }
	}
	m.Write("draft.md", "draft\n")
	for line := range strings.Lines(m.Read("~/verdicts.jsonl")) {
		var old struct {
			Command string
			Result  result
		}
		var now result
		if err := json.Unmarshal([]byte(line), &old); err != nil {
			t.Fatal(err)
		}
		out := m.Snaphook("check", "--json", old.Command)
		if err := json.Unmarshal([]byte(out.Stdout), &now); err != nil {
			t.Fatalf("%s: %v: %+v", old.Command, err, out)
		}
		if now.Verdict != old.Result.Verdict || !slices.Equal(now.Findings, old.Result.Findings) {
			t.Errorf("%s: %v, and it was %v", old.Command, now, old.Result)
		}
	}
	const call = `{"hook_event_name": "PreToolUse", "tool_name": "mcp__prod_db__list", "tool_input": {}}`
	if out := m.Pipe(call, "snaphook-handler").OK(); !strings.Contains(out, `"ask"`) {
		t.Errorf("the rule for a tool does not hold: %s", out)
	}
	if out := m.Snaphook("doctor", "--json").Stdout; strings.Contains(out, `"config-`) {
		t.Errorf("doctor finds fault with the configuration:\n%s", out)
	}
}

func uninstallRestores(t *testing.T, m *harness.Machine) {
	m.Sh("snaphook uninstall --agent all; snaphook uninstall --project").OK()
	m.Sh(`mkdir /tmp/was; tar -xf ~/originals.tar -C /tmp/was
		for file in $(tar -tf ~/originals.tar); do diff /tmp/was/$file ~/$file; done`).OK()
	if m.Exists("~/.copilot/hooks") {
		t.Error("Copilot's file is left")
	}
}

// Cursor cannot start the old entries, so doctor asks for a new install.
func reinstallUpdates(t *testing.T, m *harness.Machine) {
	out := m.Snaphook("doctor").Stdout
	for _, want := range []string{"on in Claude Code", "off in Cursor", "Fault ~/.cursor/hooks.json", "Fault .claude/settings.json"} {
		if !strings.Contains(out, want) {
			t.Errorf("want %q in\n%s", want, out)
		}
	}
	m.Sh("snaphook install --agent all; snaphook install --project").OK()
	out = m.Snaphook("doctor").Stdout
	if !strings.Contains(out, "on in Cursor") || strings.Contains(out, "snaphook install") {
		t.Errorf("the entries are not up to date:\n%s", out)
	}
	uninstallRestores(t, m)
}
