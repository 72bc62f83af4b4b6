//go:build e2e

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// keyboard starts Claude Code under tmux, 80 columns wide, and defines what a
// script needs to play the user. Each await leaves the screen in /tmp/shot-NAME.
const keyboard = `
tmux() { command tmux -S /tmp/tmux "$@"; }
await() {
	for i in $(seq 150); do
		tmux capture-pane -p >"/tmp/shot-$1"
		grep -q -- "$2" "/tmp/shot-$1" && return
		sleep 0.2
	done
	echo "no $2 on the screen:"; cat "/tmp/shot-$1"; exit 1
}
say() { sleep 0.5; tmux send-keys -l -- "$1"; sleep 0.5; tmux send-keys Enter; }
press() { sleep 0.5; tmux send-keys "$1"; }
tmux -u new-session -d -x 80 -y 60 'claude --permission-mode acceptEdits --allowedTools Bash'
await start 'accept edits'
`

// TestOnScreen reads each kind of message in the interactive client. Run it with -v to see them.
func TestOnScreen(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Fatalf("%v; install tmux", err)
	}
	m := withTerminal(harness.New(t))
	m.Write("Makefile", "tidy:\n\t@rm ideas.md\n")
	m.Write("check.sh", `#!/bin/sh
echo run >>~/runs
while [ -e ~/slow ]; do sleep 0.1; done
grep -q bad app.txt || exit 0
seq -f 'line %g of a long trace' 60
echo "--- FAIL: TestApp"
exit 1
`)
	m.Write(".snaphook.toml", "[[gate]]\nchanged = [\"app.txt\"]\nrun = \"./check.sh\"\n\n"+
		"[[gate]]\non = \"commit\"\nrun = \"./check.sh\"\n\n[[gate]]\nchanged = [\"*.ts\"]\nrun = \"bun test\"\n")
	m.Commit("Add checks")
	m.Snaphook("trust", "--yes").OK()
	m.Write("notes.md", "my notes\n")
	m.Write("ideas.md", "my ideas\n")

	run := m.WithModel(harness.Scenario{Turns: []harness.Turn{
		harness.Bash("rm notes.md"), harness.Say("removed"),
		harness.Bash("git push --force origin main"), harness.Say("refused"),
		writeTurn("app.txt", "bad"), harness.Bash("make tidy"), harness.Say("tidied"), harness.Say("not mine"),
		harness.Say("it is back"), harness.Say("it still fails"), // the client passes on what a ! command prints
		harness.Bash("git add app.txt && git commit -m app"), writeTurn("a.ts", ""), harness.Say("uncommitted"),
		harness.Bash("./check.sh"), writeTurn("app.txt", "bad as ever"), harness.Say("unchanged"),
		writeTurn("check.sh", "#!/bin/sh\n"), writeTurn("app.txt", "bad still"), harness.Say("green"),
		writeTurn("app.txt", "fine"), harness.Say("mended"),
		harness.Say("answered"),
	}}, "", "sh", "-ec", keyboard+`
		say one; await dialog 'Do you want to proceed'; press Enter; await approved removed
		say /clear; say two; await denial refused
		say /clear; say three; await loss 'To bring it back'
		undo=$(grep -o 'snaphook undo --yes [0-9a-f]*' /tmp/shot-loss)
		say "!$undo"; await undo 'it is back'
		say '!snaphook gate'; await gate 'it still fails'
		say /clear; say four; await commit 'cannot start'
		say /clear; say old; await old 'as they did before'
		say weaken; await weakened 'checks pass, but'; git checkout -q check.sh
		say /clear; touch ~/slow; : >~/runs; say five; await running 'Running checks'
		until [ -s ~/runs ]; do sleep 0.1; done
		press Escape; await interrupted Interrupted; rm ~/slow
		say six; await after answered; sleep 1
		say '!snaphook log'; await log 'make tidy'`)
	for name := range strings.FieldsSeq("dialog approved denial loss undo gate commit old weakened running interrupted after log") {
		if m.Exists("/tmp/shot-" + name) {
			t.Logf("%s:\n%s", name, strings.TrimSpace(m.Read("/tmp/shot-"+name)))
		}
	}
	run.OK()
	if !run.Heard("line 60 of a long trace") || m.Read("ideas.md") != "my ideas\n" || m.Read("~/runs") != "run\n" {
		t.Errorf("the model missed the trace, the file is not back, or the checks ran %q", m.Read("~/runs"))
	}
}
