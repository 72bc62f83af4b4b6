//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

const logFile = "~/.local/state/snaphook/log/current.jsonl"

// stopID returns the id that a message offers for snaphook allow.
func stopID(t *testing.T, message string) string {
	t.Helper()
	match := regexp.MustCompile(`snaphook allow ([0-9a-f]{8})`).FindStringSubmatch(message)
	if match == nil {
		t.Fatalf("no id in %s", message)
	}
	return match[1]
}

func TestLogAndAllowWithTwoCopies(t *testing.T) {
	m := harness.New(t)
	m.Snaphook("install").OK()
	m.Snaphook("install", "--project").OK()
	m.Commit("Register snaphook")
	m.Write("notes.txt", "unsaved")
	remove := harness.Bash("rm notes.txt")

	run := m.Claude(harness.Scenario{Turns: []harness.Turn{harness.Bash("PGPASSWORD=hunter2 true"), remove}})
	id := stopID(t, run.Calls[1].Result)
	log := m.Read(logFile)
	if strings.Count(log, "\n") != 2 || strings.Contains(log, "hunter2") || !m.Exists("notes.txt") {
		t.Fatalf("want one masked line for each command:\n%s\n%s", log, run)
	}
	if out := m.Snaphook("log", id).OK(); !strings.Contains(out, "notes.txt") {
		t.Errorf("log %s says:\n%s", id, out)
	}

	m.Snaphook("allow", id).OK()
	again := harness.Bash("rm notes.txt")
	again.Before = func() {
		if m.Exists("notes.txt") {
			t.Error("the allowed call did not run")
		}
		m.Write("notes.txt", "unsaved again")
	}
	run = m.Claude(harness.Scenario{Turns: []harness.Turn{harness.Bash("rm  notes.txt"), remove, again}})
	if !run.Calls[0].Failed || run.Calls[1].Failed || !run.Calls[2].Failed || !m.Exists("notes.txt") {
		t.Errorf("want just that call through, once:\n%s", run)
	}
}

// The guard cannot see into a program, so allow itself must know who runs it.
func TestAgentCannotAllowThroughAProgram(t *testing.T) {
	m := harness.New(t)
	m.Snaphook("install").OK()
	m.Write("notes.txt", "unsaved")
	m.Write("grant", "#!/bin/sh\nsnaphook allow $(ls ~/.local/state/snaphook/stops)\n")
	m.Commit("Add a script")
	m.Write("notes.txt", "changed")
	run := m.Claude(harness.Scenario{Turns: []harness.Turn{harness.Bash("rm notes.txt"), harness.Bash("./grant"), harness.Bash("rm notes.txt")}})
	if !strings.Contains(run.Calls[1].Result, "terminal of your own") || !m.Exists("notes.txt") {
		t.Errorf("want the grant refused:\n%s", run)
	}
}

func TestRsyslogLosesNoLineAcrossRotations(t *testing.T) {
	rsyslogd, err := exec.LookPath("rsyslogd")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs rsyslog")
	}
	shipped, err := os.ReadFile(filepath.Join(harness.Checkout(), "docs", "rsyslog.conf"))
	if err != nil {
		t.Fatal(err)
	}
	m := harness.New(t)
	m.Write("/tmp/rsyslog.conf", string(shipped)+`
global(workDirectory="/tmp")
template(name="line" type="string" string="%rawmsg%\n")
action(type="omfile" file="/tmp/gathered" template="line")`)
	// Each line is 4 KB, so 2,400 of them fill two files.
	out := m.Sh(`
		pad=$(printf '%04000d' 0)
		send() {
			printf '{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"echo %s %s"}}' $1 $pad | snaphook-handler
		}
		await() { for _ in $(seq 300); do [ "$(cat /tmp/gathered | wc -l)" -ge $1 ] && break; sleep 0.1; done; }
		send first
		` + rsyslogd + ` -f /tmp/rsyslog.conf -i NONE -n & daemon=$!
		await 1
		writers=
		for w in 1 2 3 4; do (for i in $(seq 600); do send $w-$i; done) & writers="$writers $!"; done
		wait $writers
		await 2401
		kill $daemon
		cd ~/.local/state/snaphook/log
		sort *.jsonl >/tmp/written
		sort /tmp/gathered | cmp - /tmp/written && echo $(ls | wc -l) files, $(wc -l </tmp/gathered) lines || wc -l /tmp/written /tmp/gathered`).OK()
	if out != "3 files, 2401 lines\n" {
		t.Errorf("got %s", out)
	}
}
