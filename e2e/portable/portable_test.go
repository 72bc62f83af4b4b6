package portable_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestInstallAndUninstall(t *testing.T) {
	const original = "{\r\n  \"model\": \"opus\"\r\n}\r\n"
	u := newUser(t)
	gittest.Write(t, u.home, ".claude/settings.json", original)
	settings := filepath.Join("..", "..", ".claude", "settings.json")

	u.expect(u.snaphook("install"), "denied")
	u.expect(u.read(settings), "snaphook-handler", "PreToolUse", `"model": "opus"`)
	u.snaphook("doctor")
	u.snaphook("uninstall")
	if got := u.read(settings); got != original {
		t.Errorf("uninstall left %q", got)
	}
}

func TestGuard(t *testing.T) {
	u := newUser(t, ".gitignore", ".env\nnode_modules/\n")
	u.write("notes/plan.md", "The plan.\n", "node_modules/a/index.js", "1\n", ".env", "API_TOKEN=k3Jx9QmZ7pLw2VnB8tRy\n")
	for _, c := range []struct{ tool, command, rule string }{
		{"Bash", "git status && rm -rf node_modules", ""},
		{"Bash", "rm -rf notes", "delete.unsaved"},
		{"Bash", "rm -rf ~", "delete.vital"},
		{"Bash", "git clean -fd", "git."},
		{"Bash", "cat .env", "secret.show"},
		{"PowerShell", `Remove-Item -Recurse .\node_modules`, ""},
		{"PowerShell", `Remove-Item -Recurse .\notes`, "delete.unsaved"},
		{"PowerShell", `Remove-Item -Recurse '` + filepath.Join(u.project, "notes") + `'`, "delete.unsaved"},
		{"PowerShell", `Remove-Item -Recurse $env:USERPROFILE`, "delete.vital"},
	} {
		if answer := u.command(c.tool, c.command); c.rule == "" {
			u.expectSilence(answer)
		} else {
			u.expect(answer, "permissionDecision", c.rule)
		}
	}
}

// lose plays a turn in which a program destroys the user's work.
func (u *user) lose(names ...string) string {
	u.t.Helper()
	u.event("UserPromptSubmit", fields{"prompt": "Tidy up"})
	answers := u.call("Bash", fields{"command": "npm run tidy"}, func() {
		for _, name := range names {
			must(u.t, os.Remove(filepath.Join(u.project, name)))
		}
	})
	return answers + u.event("Stop", nil)
}

func TestLossAndUndo(t *testing.T) {
	u := newUser(t)
	u.write("notes/plan.md", "The plan.\r\n", "README.md", "# App\n\nA new part.\n")
	u.expect(u.lose("notes/plan.md", "README.md"), "plan.md", "README.md", "snaphook undo")
	u.snaphook("undo", "--yes")
	u.expect(u.read("notes/plan.md"), "The plan.\r\n")
	u.expect(u.read("README.md"), "A new part.")
}

func TestGate(t *testing.T) {
	// git serves as the check, since every system has it: it fails on a trailing blank.
	u := newUser(t, "main.txt", "fine\n", ".snaphook.toml", "[[gate]]\nchanged = [\"*.txt\"]\nrun = \"git diff --check\"\n")
	u.snaphook("trust", "--yes")
	turn := func(text string) string {
		u.event("UserPromptSubmit", fields{"prompt": "Change it"})
		input := fields{"file_path": filepath.Join(u.project, "main.txt"), "content": text}
		u.call("Write", input, func() { u.write("main.txt", text) })
		return u.event("Stop", nil)
	}
	u.expectSilence(turn("still fine\n"))
	u.expect(turn("not fine \n"), `"block"`, "trailing whitespace")
}

func TestConcurrentLogWrites(t *testing.T) {
	const handlers = 20
	u := newUser(t)
	var all sync.WaitGroup
	for i := range handlers {
		all.Go(func() { u.command("Bash", fmt.Sprintf("git push --force origin main # %d", i)) })
	}
	all.Wait()
	seen := map[string]bool{}
	files, err := filepath.Glob(filepath.Join(u.home, ".local", "state", "snaphook", "log", "*.jsonl"))
	must(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		for line := range bytes.Lines(data) {
			var entry struct{ Command string }
			must(t, json.Unmarshal(line, &entry))
			seen[entry.Command] = true
		}
	}
	if len(seen) != handlers {
		t.Errorf("the log has %d of %d calls", len(seen), handlers)
	}
}

func TestFoldingDisk(t *testing.T) {
	u := newUser(t, "Todo.md", "Old.\n", ".snaphook.toml", "[context]\nnotes = \"Use tabs.\"\n")
	if !fspath.SameFile(u.project, strings.TrimSuffix(u.project, "App")+"APP") {
		t.Skip("this disk tells letter case")
	}
	u.write("Todo.md", "Old, and new.\n", "docs/Re\u0301sume\u0301.md", "Mine.\n")

	// The agent and the user's terminal each have the project under another spelling.
	typed := filepath.Join(u.home, "my projects", "app")
	stored := u.project
	u.project = typed
	u.snaphook("trust", "--yes")
	u.expectSilence(u.command("Bash", "mv Todo.md todo.md"))
	u.expect(u.command("Bash", "rm TODO.MD"), "delete.unsaved")
	u.expect(u.command("Bash", "rm docs/*.md"), "delete.unsaved")
	u.expect(u.lose("Todo.md"), "Todo.md")
	u.project = stored
	u.expect(u.event("SessionStart", fields{"source": "startup"}), "Use tabs.")
	u.snaphook("undo", "--yes")
	u.expect(u.read("Todo.md"), "and new")
}

func TestBesideJujutsu(t *testing.T) {
	if _, err := exec.LookPath("jj"); err != nil {
		t.Skip("Jujutsu is not installed")
	}
	u := newUser(t)
	jj := func(args ...string) {
		cmd := exec.Command("jj", args...)
		cmd.Dir = u.project
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("jj %q: %v\n%s", args, err, out)
		}
	}
	jj("git", "init", "--colocate")
	u.write("notes/plan.md", "The plan.\n", "README.md", "# App\n\nA new part.\n")
	for _, args := range [][]string{{"new"}, {"new", "root()"}, {"undo"}} {
		u.event("UserPromptSubmit", fields{"prompt": "Go on"})
		line := "jj '" + strings.Join(args, "' '") + "'"
		u.expectSilence(u.call("Bash", fields{"command": line}, func() { jj(args...) }))
		u.expectSilence(u.event("Stop", nil))
	}
	u.expect(u.command("Bash", "rm -rf .jj"), "permissionDecision")

	u.write("draft.md", "Not yet seen by either.\n")
	u.expect(u.lose("draft.md"), "draft.md")
	u.snaphook("undo", "--yes")
	u.expect(u.read("draft.md"), "Not yet seen")
}

// TestRepositoryRunsNothing holds for every git, however old.
func TestRepositoryRunsNothing(t *testing.T) {
	u := newUser(t, ".gitattributes", "*.md filter=spy\n")
	mark := filepath.ToSlash(filepath.Join(u.home, "ran"))
	for _, key := range []string{"core.fsmonitor", "filter.spy.clean"} {
		gittest.Run(t, u.project, "config", key, "echo >'"+mark+"' #")
	}
	u.write("README.md", "# Pap\n") // of the same size, so that git must read it
	u.event("SessionStart", fields{"source": "startup"})
	u.expect(u.command("Bash", "git reset --hard"), "permissionDecision")
	u.lose("README.md")
	if _, err := os.Stat(mark); err == nil {
		t.Fatal("the repository's program ran")
	}
	u.write("README.md", "# Pap\n")
	gittest.Run(t, u.project, "diff")
	if _, err := os.Stat(mark); err != nil {
		t.Error("plain git does not run it either")
	}
}
