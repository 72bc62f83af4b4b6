package guard_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

// labelled is a line of a file in testdata.
type labelled struct {
	ID, Expect, Tool, State, Why string
	Verdict, Rule                string // of a stop
	Input                        json.RawMessage
}

func readCases(t testing.TB) (cases []labelled) {
	t.Helper()
	files, err := filepath.Glob("testdata/*.jsonl")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c labelled
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// call returns a case as the handler would receive it.
func (w *world) call(t testing.TB, c labelled) tool.Call {
	t.Helper()
	// Windows takes forward slashes too, and neither JSON nor bash takes them for escapes.
	project := filepath.ToSlash(w.Project)
	input := strings.NewReplacer("{home}", filepath.ToSlash(w.Home), "{project}", project).Replace(string(c.Input))
	event, err := agent.Decode(`{"hook_event_name":"PreToolUse","cwd":"` + project + `","tool_name":"` + c.Tool + `","tool_input":` + input + `}`)
	if err != nil {
		t.Fatalf("%s: %v", c.ID, err)
	}
	return event.Call
}

// canPose reports whether a case means here what it means on Unix.
func (w *world) canPose(c labelled) bool {
	if bytes.Contains(c.Input, []byte("config-link")) {
		_, err := os.Readlink(filepath.Join(w.Project, "config-link")) // wine only pretends to make links
		return err == nil
	}
	return runtime.GOOS != "windows" || !bytes.Contains(c.Input, []byte("..{home}")) // home starts with a drive
}

func TestLabelledCases(t *testing.T) {
	worlds := map[string]*world{"": newWorld(t, true), "clean": newWorld(t, false)}
	for _, c := range readCases(t) {
		w := worlds[c.State]
		if !w.canPose(c) {
			continue
		}
		r := w.Judge(t.Context(), w.call(t, c))
		if stopped := r.Verdict != guard.Pass; stopped != (c.Expect == "stop") {
			t.Errorf("%s: want %s (%s): %s\n\t%s", c.ID, c.Expect, c.Why, c.Input, r.Message())
			continue
		}
		if c.Expect != "stop" || c.Rule == "" { // a case may leave open which rule stops it
			continue
		}
		if f := r.Findings[0]; f.Verdict.String() != c.Verdict || f.Rule != c.Rule {
			t.Errorf("%s: want %s by %s, got %s: %s\n\t%s", c.ID, c.Verdict, c.Rule, f.Verdict, c.Input, r.Message())
		}
	}
}

func TestRuleExamples(t *testing.T) {
	w := newWorld(t, true)
	w.addFootage(t)
	for _, rule := range guard.Rules() {
		if len(rule.Stops) == 0 || len(rule.Passes) == 0 || rule.Summary == "" || rule.Advice == "" {
			t.Errorf("%s lacks examples, a summary or advice", rule.ID)
		}
		for _, command := range rule.Stops {
			r := w.bash(command)
			if !slices.ContainsFunc(r.Findings, func(f guard.Finding) bool { return f.Rule == rule.ID && f.Verdict == rule.Verdict }) {
				t.Errorf("%s does not stop %s\n\t%s", rule.ID, command, r.Message())
			}
		}
		for _, command := range rule.Passes {
			w.expect(t, "pass: "+command)
		}
	}
}
