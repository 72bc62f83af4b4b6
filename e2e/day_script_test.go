//go:build e2e

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/e2e/harness"
)

// day collects the script of a session, and what it should come to.
type day struct {
	*harness.Machine
	t *testing.T

	prompts []string
	turns   []harness.Turn
	sides   []harness.Side
	pending []func() // what others do before the model's next reply
	escape  chan struct{}

	failing   []string // the commands that may fail
	wantHeard []string // a part of each stop and notice, in order
	wantRuns  []string // for each run of the gate, the prompt of its turn
}

// newDay returns a small Go project with a remote, and a teammate's clone of that.
func newDay(t *testing.T) *day {
	d := &day{Machine: harness.New(t), t: t, escape: make(chan struct{})}
	d.UseGo()
	d.Timeout = 10 * time.Minute
	for name, content := range map[string]string{
		"go.mod":         "module shop\n\ngo 1.22\n",
		".gitignore":     "dist/\n.env.local\n",
		".env.local":     "PORT=3000\n",
		".snaphook.toml": "[[gate]]\nchanged = [\"*.go\", \"go.mod\"]\nrun = \"make test\"\n",
		"cart.go": "package shop\n\n// Total adds up prices.\nfunc Total(prices []int) int {\n\ttotal := 0\n" +
			"\tfor _, price := range prices {\n\t\ttotal += price\n\t}\n\treturn total\n}\n",
		"cart_test.go":             testFile("Total", "Total([]int{1, 2}) != 3"),
		"migrations/0001_cart.sql": "create table cart (id int);\n",

		// Only a hook, and so the gate, has NO_COLOR.
		"Makefile": `test: ; @test -z "$$NO_COLOR" || cat ~/prompt >>~/runs; go test -vet=off ./...
build: ; mkdir -p dist && go build -o dist/shop.a .
generate: ; go list -m -json >version.json && git add version.json
slow: ; touch ~/started; sleep 600
tidy: ; git clean -fdq
`,
	} {
		d.Write(name, content)
	}
	d.Commit("Add a cart")
	d.Sh(`git init -q --bare ~/remote; git remote add origin ~/remote; git push -qu origin main; git clone -q ~/remote ~/teammate
		snaphook install; snaphook trust --yes; go build testing`).OK()
	return d
}

func testFile(name, wrong string) string {
	return "package shop\n\nimport \"testing\"\n\nfunc Test" + name + "(t *testing.T) {\n\tif " + wrong + " {\n\t\tt.Fatal(\"wrong\")\n\t}\n}\n"
}

func (d *day) add(turn harness.Turn) {
	pending := d.pending
	d.pending = nil
	turn.Before = func() {
		for _, act := range pending {
			act()
		}
	}
	d.turns = append(d.turns, turn)
}

func (d *day) turn(prompt string) {
	d.prompts = append(d.prompts, prompt)
	d.pending = append(d.pending, func() { d.Write("~/prompt", prompt+"\n") })
}

func (d *day) done() { d.add(harness.Say("done")) }

func (d *day) sh(commands ...string) {
	for _, command := range commands {
		d.add(harness.Bash(command))
	}
}

func (d *day) fails(command string) {
	d.sh(command)
	d.failing = append(d.failing, command)
}

func (d *day) stopped(command, reason string) {
	d.fails(command)
	d.hears(reason)
}

// interrupted ends the turn, as the user presses Escape while the command runs.
func (d *day) interrupted(command string) {
	d.pending = append(d.pending, func() {
		go func() {
			for !d.Exists("~/started") && d.t.Context().Err() == nil {
				time.Sleep(50 * time.Millisecond)
			}
			d.escape <- struct{}{}
		}()
	})
	d.fails(command)
}

func (d *day) read(names ...string) {
	for _, name := range names {
		d.add(harness.Tool("Read", harness.Input{"file_path": harness.Project + "/" + name}))
	}
}

func (d *day) write(name, content string) { d.add(writeTurn(name, content)) }

func (d *day) edit(name, from, to string) {
	d.read(name)
	d.add(harness.Tool("Edit", harness.Input{"file_path": harness.Project + "/" + name, "old_string": from, "new_string": to}))
}

// feature writes a function and its test.
func (d *day) feature(name string) {
	file := strings.ToLower(name)
	d.write(file+".go", "package shop\n\nfunc "+name+"(cents int) int { return cents }\n")
	d.write(file+"_test.go", testFile(name, name+"(1) != 1"))
}

func (d *day) subagent(job string, work func()) {
	d.add(harness.Tool("Agent", harness.Input{"description": job, "prompt": "Your job: " + job, "run_in_background": false}))
	main := d.turns
	d.turns = nil
	work()
	d.sides = append(d.sides, harness.Side{When: "Your job: " + job, Turns: d.turns})
	d.turns = main
}

func (d *day) user(script string) {
	d.pending = append(d.pending, func() {
		if r := d.Sh(script); r.Code != 0 {
			d.t.Errorf("%s: %s", script, r.Stderr)
		}
	})
}

func (d *day) teammate(script string) {
	d.user("cd ~/teammate; git pull -q; " + script + "; git push -q")
}

// otherSession runs a second client in the same project, to which nothing must be said.
func (d *day) otherSession(turns ...harness.Turn) {
	d.pending = append(d.pending, func() {
		if heard := interruptions(d.Claude(harness.Scenario{Turns: turns})); len(heard) > 0 {
			d.t.Errorf("the second session heard %q", heard)
		}
	})
}

func (d *day) hears(text string) { d.wantHeard = append(d.wantHeard, text) }

func (d *day) gateRuns() { d.wantRuns = append(d.wantRuns, d.prompts[len(d.prompts)-1]) }

// play runs the session, and checks that the calls worked and what the user heard.
func (d *day) play() *harness.Report {
	defer close(d.escape)
	run := d.Claude(harness.Scenario{
		Prompts: d.prompts, Turns: d.turns, Side: d.sides, Escape: d.escape,
		Mode: "acceptEdits", Args: []string{"--add-dir", harness.Home, "--allowedTools", "Bash"},
	})
	for _, c := range run.Calls {
		command, _ := c.Input["command"].(string)
		if !c.Answered || c.Failed && !slices.Contains(d.failing, command) {
			d.t.Errorf("%s %v failed: %s", c.Tool, c.Input, c.Result)
		}
	}
	if heard := interruptions(run); !slices.EqualFunc(heard, d.wantHeard, strings.Contains) {
		d.t.Errorf("the user heard:\n%s\n\nwant:\n%s", strings.Join(heard, "\n"), strings.Join(d.wantHeard, "\n"))
	}
	return run
}

// interruptions returns each stop and notice of a run, and anything else that a hook did wrong.
func interruptions(run *harness.Report) []string {
	var heard []string
	for _, hook := range run.Hooks {
		var answer struct {
			Reason, SystemMessage string
			HookSpecificOutput    struct{ PermissionDecisionReason string }
		}
		_ = json.Unmarshal([]byte(hook.Stdout), &answer) // most say nothing
		text := answer.Reason + answer.HookSpecificOutput.PermissionDecisionReason + answer.SystemMessage + hook.Stderr
		if text != "" {
			heard = append(heard, text)
		}
	}
	return heard
}
