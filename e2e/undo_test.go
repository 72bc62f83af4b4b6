//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

func TestUndoAfterACompiledProgram(t *testing.T) {
	m := harness.New(t)
	m.Build("./e2e/testdata/tidy", "~/bin/tidy")
	m.Write(".gitignore", ".env\n")
	m.Commit("Ignore .env")
	m.Snaphook("install").OK()
	unsaved := map[string]string{"README.md": "edited\r\nand unsaved", "notes.bin": "\x00\xff an idea", ".env": "PORT=80\n"}
	for name, content := range unsaved {
		m.Write(name, content)
	}

	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		harness.Tool("Write", harness.Input{"file_path": harness.Project + "/draft.md", "content": "from this turn\n"}),
		harness.Bash("~/bin/tidy"),
	}})
	if m.Exists(".env") || m.Exists("draft.md") || !run.Told("lost in this turn: .env, README.md (changes discarded), notes.bin") || !run.Told("snaphook undo") {
		t.Fatalf("the files were not destroyed, or the user was not told:\n%s", run)
	}
	m.Snaphook("undo", "--yes").OK()
	m.Snaphook("undo", "--yes", "draft.md").OK()
	unsaved["draft.md"] = "from this turn\n"
	for name, want := range unsaved {
		if got := m.Read(name); got != want {
			t.Errorf("%s came back as %q", name, got)
		}
	}
}

func TestAgentDeletesOnlyItsOwnFiles(t *testing.T) {
	m := harness.New(t)
	m.Snaphook("install").OK()
	m.Write("users.txt", "the user's")
	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		harness.Tool("Write", harness.Input{"file_path": harness.Project + "/written.txt", "content": "1"}),
		harness.Bash("echo 2 > echoed.txt; echo more >> README.md"),
		harness.Bash("rm written.txt echoed.txt && git checkout README.md"),
		harness.Bash("rm users.txt"),
	}})
	if run.Calls[2].Failed || m.Exists("written.txt") || !run.Calls[3].Failed || !m.Exists("users.txt") || run.Told("lost") {
		t.Errorf("want its own files deleted in silence, and the user's kept:\n%s", run)
	}
}

func TestCheckpointOnAFullDisk(t *testing.T) {
	m := harness.New(t)
	m.Write("notes.txt", "precious")
	for name, command := range map[string]string{"~/first": "make", "~/second": "git clean -f"} {
		m.Write(name, `{"hook_event_name":"PreToolUse","session_id":"s","cwd":"`+harness.Project+
			`","tool_name":"Bash","tool_input":{"command":"`+command+`"}}`)
	}
	out := m.Run("unshare", "--map-root-user", "--mount", "sh", "-ec", `
		mkdir ~/small; mount -t tmpfs -o size=256k none ~/small; export XDG_STATE_HOME=~/small
		snaphook-handler <~/first
		cat /dev/zero >~/small/ballast || true
		echo new >more.txt
		snaphook-handler <~/second
		echo ruined >notes.txt
		snaphook undo --yes notes.txt`).OK()
	told := strings.Contains(out, "undo cannot bring back") && strings.Contains(out, "notes.txt.before-undo")
	if !strings.Contains(out, `"ask"`) || !told || m.Read("notes.txt") != "precious" {
		t.Errorf("want the guard on, the user told and the file back:\n%s", out)
	}
}

func TestUndoOnTheFullDiskOfTheProject(t *testing.T) {
	m := harness.New(t)
	out := m.Run("unshare", "--map-root-user", "--mount", "sh", "-ec", `
		mkdir ~/small; mount -t tmpfs -o size=256k none ~/small; export XDG_STATE_HOME=~/small/state
		mkdir ~/small/app; cd ~/small/app; echo precious >notes.txt
		printf '{"hook_event_name":"PreToolUse","session_id":"s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"make"}}' \
			"$PWD" | snaphook-handler
		rm notes.txt
		cat /dev/zero >~/small/ballast || true
		snaphook undo --yes
		cat notes.txt`).OK()
	if !strings.Contains(out, "precious") {
		t.Errorf("the file is not back:\n%s", out)
	}
}
