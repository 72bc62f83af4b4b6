//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

func TestGateWholeTurn(t *testing.T) {
	m := harness.New(t)
	m.UseGo()
	m.Write("go.mod", "module sum\n\ngo 1.22\n")
	m.Write("sum_test.go", `package sum

import "testing"

func TestSum(t *testing.T) {
	if got := Sum(2, 3); got != 5 {
		t.Fatal("2 + 3 is not", got)
	}
}
`)
	m.Write(".snaphook.toml", "[format]\n\"*.go\" = \"gofmt -w\"\n\n[[gate]]\nchanged = [\"**/*.go\"]\nrun = \"go test -vet=off ./...\"\n")
	m.Commit("Add a test")
	m.Sh("snaphook install && snaphook trust --yes && go build testing").OK()

	file := harness.Project + "/sum.go"
	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		harness.Tool("Write", harness.Input{"file_path": file, "content": "package sum\nfunc Sum(a,b int)int{return a-b}\n"}),
		harness.Say("finished"),
		harness.Tool("Edit", harness.Input{"file_path": file, "old_string": "a - b", "new_string": "a + b"}),
		harness.Say("fixed"),
	}})
	if got := m.Read("sum.go"); got != "package sum\n\nfunc Sum(a, b int) int { return a + b }\n" {
		t.Errorf("sum.go is %q", got)
	}
	if !run.Heard("2 + 3 is not -1") || run.Final.Result != "fixed" || run.Told("still fail") {
		t.Errorf("want the model sent back once:\n%s", run)
	}
	if log := m.Snaphook("log").OK(); !strings.Contains(log, "checks pass") {
		t.Errorf("the gate did not pass:\n%s", log)
	}
}

// The handler is registered twice, and the change is a subagent's.
func TestGateGivesUpAndRunsOnce(t *testing.T) {
	m := harness.New(t)
	m.Write(".snaphook.toml", "[[gate]]\nrun = \"echo run >> ~/runs; false\"\n")
	m.Commit("Add a gate")
	m.Sh("snaphook install && snaphook install --project && snaphook trust --yes").OK()
	run := m.Claude(harness.Scenario{
		Prompts: []string{"only a question", "now change something"},
		Turns: []harness.Turn{
			harness.Bash("ls"),
			harness.Say("an answer"),
			harness.Tool("Agent", harness.Input{"description": "side", "prompt": "a side job", "run_in_background": false}),
			harness.Say("finished"),
			harness.Say("that is not mine to fix"),
		},
		Side: []harness.Side{{When: "a side job", Turns: []harness.Turn{harness.Bash("touch new.txt")}}},
	})
	if got := m.Read("~/runs"); got != "run\n" || !run.Heard("round 1 of 3") || !run.Told("checks still fail") {
		t.Errorf("the check ran %q:\n%s", got, run)
	}
	if list := m.Snaphook("checkpoints").OK(); strings.Count(list, "only a question") != 1 {
		t.Errorf("want one checkpoint for a prompt:\n%s", list)
	}
}

func TestGateAfterAnEditAndBeforeACommitOrAPush(t *testing.T) {
	m := harness.New(t)
	m.Write("lint", "#!/bin/sh\nmoment=$1; shift; echo \"$moment $#\" >>~/runs\n! grep -H \"bad $moment\" \"$@\"\n")
	var gates strings.Builder
	for _, moment := range []string{"edit", "commit", "push"} {
		fmt.Fprintf(&gates, "[[gate]]\non = %q\nchanged = [\"*.py\"]\nrun = \"./lint %[1]s {files}\"\n", moment)
	}
	m.Write(".snaphook.toml", gates.String())
	m.Commit("Add gates")
	m.Sh("git init -q --bare ~/remote; git remote add origin ~/remote; git push -qu origin main; snaphook install").OK()

	const name = "a $(touch ran); b.py"
	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		writeTurn("first.py", "bad edit, bad commit, bad push"),
		harness.Bash("git add -A && git commit -qm first && git push -q"),
	}})
	if m.Exists("~/runs") || run.Calls[1].Failed {
		t.Fatalf("a gate ran before it was trusted:\n%s", run)
	}

	m.Snaphook("trust", "--yes").OK()
	run = m.Claude(harness.Scenario{Turns: []harness.Turn{
		writeTurn(name, "bad edit, bad commit"),
		harness.Bash("git add -A && git commit -qm second"),
		writeTurn(name, "bad push"),
		harness.Bash("git add -A && git commit -qm second"),
		harness.Bash("git push -q"),
	}})
	commit, push := run.Calls[1], run.Calls[4]
	if !run.Heard(name+":bad edit") || !strings.Contains(commit.Result, "bad commit") || !strings.Contains(push.Result, "bad push") {
		t.Errorf("the model should hear of each failure:\n%s", run)
	}
	if got := m.Sh("git rev-list --count origin/main..main").OK(); got != "1\n" || m.Exists("ran") {
		t.Errorf("%q commits are unpushed, or a name was run:\n%s", got, run)
	}
	if got := m.Read("~/runs"); got != "edit 1\ncommit 1\nedit 1\ncommit 1\npush 1\n" {
		t.Errorf("the checks ran as %q", got)
	}
}

func TestGateWaitsForABackgroundSubagent(t *testing.T) {
	m := harness.New(t)
	m.Write(".snaphook.toml", "[[gate]]\nrun = \"cat work.txt >> ~/runs\"\n")
	m.Commit("Add a gate")
	m.Sh("snaphook install && snaphook trust --yes").OK()
	await := func(condition string) func() {
		return func() { m.Sh("until " + condition + "; do sleep 0.1; done") }
	}
	stop, finish := harness.Say("it is under way"), writeTurn("work.txt", "whole\n")
	stop.Before = await("test -e work.txt")
	finish.Before = await("snaphook checkpoints --json | grep -q '\"stop\"'")
	run := m.Claude(harness.Scenario{
		Turns: []harness.Turn{
			harness.Tool("Agent", harness.Input{"description": "side", "prompt": "a side job", "run_in_background": true}), stop,
		},
		Side: []harness.Side{{When: "a side job", Turns: []harness.Turn{
			writeTurn("work.txt", "half\n"), finish,
		}}},
	})
	if got := m.Read("~/runs"); got != "whole\n" {
		t.Errorf("the check saw %q:\n%s", got, run)
	}
}
