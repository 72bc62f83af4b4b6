//go:build unix

package doctor_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/cli/doctor"
)

// record writes a transcript of the project.
func (p project) record(name, text string) { p.recordIn(p.dir, name, text) }

func (p project) recordIn(dir, name, text string) {
	folder := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(dir, "-")
	p.write(filepath.Join("../.claude/projects", folder, name+".jsonl"), text)
}

func (p project) backdate(name string) {
	p.t.Helper()
	if err := os.Chtimes(filepath.Join(p.dir, name), time.Time{}, time.Unix(1e9, 0)); err != nil {
		p.t.Fatal(err)
	}
}

// TestRealSession reads what Claude Code 2.1.358 recorded of a session with every kind of answer.
func TestRealSession(t *testing.T) {
	p := newProject(t, map[string]string{".claude/settings.json": read(t, "testdata/session.settings.json")})
	p.backdate(".claude/settings.json")
	p.record("a", read(t, "testdata/session.jsonl"))
	var got []string
	for _, e := range doctor.List(p.layers("."), nil) {
		if e.Record != nil {
			got = append(got, fmt.Sprintln(e.Line, e.Event, e.Record.Runs, e.Record.Failures, e.Record.Problems))
		}
	}
	const golden = "testdata/session.txt"
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		_ = os.WriteFile(golden, []byte(strings.Join(got, "")), 0o644) // it is compared next
	}
	if text := strings.Join(got, ""); text != read(t, golden) {
		t.Errorf("got\n%s", text)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

const binary = `"$CLAUDE_PROJECT_DIR"/hook`

// compiled returns a project whose PreToolUse hook has no text to read.
func compiled(t *testing.T, more ...string) project {
	p := newProject(t, map[string]string{
		".claude/settings.json": file("PreToolUse", "Bash", command(binary, more...)),
		"hook":                  "\x7fELF\x00",
	})
	p.backdate("hook")
	return p
}

// run returns the record of a run of that hook, some minutes ago.
func run(minutes int, kind string, pairs ...any) string {
	attachment := map[string]any{"hookName": "PreToolUse:Bash", "hookEvent": "PreToolUse", "command": binary}
	for pair := range slices.Chunk(pairs, 2) {
		attachment[pair[0].(string)] = pair[1]
	}
	rest, _ := json.Marshal(attachment)
	at := time.Now().Add(-time.Duration(minutes) * time.Minute).Format(time.RFC3339)
	return fmt.Sprintf(`{"attachment":{"type":%q,%s,"type":"attachment","timestamp":%q}`+"\n", kind, rest[1:], at)
}

func failure(minutes int, stderr string) string {
	return run(minutes, "hook_non_blocking_error", "exitCode", 1, "stderr", "Failed with non-blocking status code: "+stderr)
}

func TestEvidence(t *testing.T) {
	fine := run(1, "hook_success", "stdout", "{}", "durationMs", 20)
	for _, c := range []struct{ name, transcript, faults, warnings string }{
		{"fine", fine, "", ""},
		{"crash", failure(5, "panic: oops"), "failing", ""},
		{"one crash among many", failure(5, "panic: oops") + strings.Repeat(fine, 9), "", "failing"},
		{"a crash that sounds like a refusal", failure(5, "Error: refused\n    at main (/a.js:1:7)"), "failing", ""},
		{"a long trace", failure(5, strings.Repeat("  File a.py\n", 5000)+"KeyError: 'a'"), "failing", ""},
		{"exit 1", failure(5, "Blocked: not that"), "exit-1", ""},
		{"hidden error", run(1, "hook_success", "stderr", "x: line 2: jq: command not found\n"), "failing", ""},
		{"hidden socket", run(1, "hook_success", "stderr", "skipping: open /dev/stdin: no such device or address\n"), "failing", ""},
		{"lost warning", run(1, "hook_success", "stdout", "Warning: that is slow\n"), "lost-message", ""},
		{"progress", run(1, "hook_success", "stdout", "Checked 3 files, no errors\n"), "", ""},
		{"slow", run(1, "hook_success", "stdout", "{}", "durationMs", 2300), "", "slow"},
		{"timeout", run(1, "hook_cancelled", "timedOut", true, "timeoutMs", 600_000), "timed-out", ""},
		{"a timeout since raised", run(1, "hook_cancelled", "timedOut", true, "timeoutMs", 1000), "", ""},
		{"interrupted", run(1, "hook_cancelled"), "", ""},
		{"another command", run(1, "hook_non_blocking_error", "exitCode", 1, "command", "./old"), "", ""},
		{"another tool", run(1, "hook_non_blocking_error", "exitCode", 1, "hookName", "PreToolUse:Write"), "", ""},
		{"a run bit since set", run(1, "hook_non_blocking_error", "exitCode", 126, "stderr", "sh: hook: Permission denied"), "", ""},
	} {
		p := compiled(t)
		p.record("a", c.transcript)
		r := p.examine(".")
		if faults, warnings := checksOf(r.Findings), checksOf(r.Warnings); faults != c.faults || warnings != c.warnings {
			t.Errorf("%s: faults %q and warnings %q", c.name, faults, warnings)
		}
	}
}

func TestASilentHookThatHasWorkedSince(t *testing.T) {
	crashes := strings.Repeat(failure(5, "panic: oops"), 20)
	for calls, want := range map[int]string{0: "failing", 1: "failing", 25: ""} {
		p := compiled(t)
		p.record("a", crashes+strings.Repeat(call("make", 30, "mode"), calls))
		if r := p.examine("."); checksOf(r.Findings) != want || len(r.Findings)+len(r.Warnings) != 1 {
			t.Errorf("after %d calls: %+v", calls, r)
		}
	}
}

func TestWhoseTranscripts(t *testing.T) {
	p := compiled(t)
	in := func(dir string) string {
		return strings.Replace(failure(5, "panic: oops"), `"timestamp"`, fmt.Sprintf(`"cwd":%q,"timestamp"`, dir), 1)
	}
	p.record("namesake", in(p.home+".app"))
	p.record("old", failure(40*24*60, "panic: oops"))
	if r := p.examine("."); r.Findings != nil {
		t.Errorf("%+v", r.Findings)
	}
	worktree := p.dir + "/.claude/worktrees/a"
	p.recordIn(worktree, "a", in(worktree))
	if r := p.examine("."); checksOf(r.Findings) != "failing" {
		t.Errorf("with a worktree's session: %+v", r.Findings)
	}
}

func TestASilentProgram(t *testing.T) {
	for names, want := range map[string]string{"ToolInput": "field", "ToolInput tool_input": "", "": ""} {
		p := compiled(t)
		p.write("hook", "\x7fELF\x00"+names)
		p.record("a", call("ls", 30, "mode"))
		if got := checksOf(p.examine(".").Findings); got != want {
			t.Errorf("with the names %q: %q", names, got)
		}
	}
}

// call returns the records of a Bash call that took so many milliseconds, and was let through for a reason.
func call(command string, ms int, reason string) string {
	start := time.Now().Add(-time.Minute)
	end := start.Add(time.Duration(ms) * time.Millisecond)
	return fmt.Sprintf(`{"message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":%q}}]},"timestamp":%q}
{"message":{"content":[{"tool_use_id":"a"}]},"timestamp":%q,"permissionDecision":{"reasonType":%q}}
`, command, start.Format(time.RFC3339Nano), end.Format(time.RFC3339Nano), reason)
}

func TestASilentHookShowsInTheTimeOfCalls(t *testing.T) {
	slow := strings.Repeat(call("ls", 2300, "mode"), 3)
	for _, c := range []struct{ name, hooks, transcript, want string }{
		{"slow", command(binary), slow, "slow"},
		{"once fast", command(binary), slow + call("pwd", 30, "mode"), ""},
		{"too few", command(binary), call("ls", 2300, "mode"), ""},
		{"slow commands", command(binary), strings.Repeat(call("ls && make", 2300, "mode"), 3), ""},
		{"judged by a model", command(binary), strings.Repeat(call("ls", 2300, "classifier"), 3), ""},
		{"in the background", command(binary, `"async": true`), slow, ""},
		{"one of two", command(binary) + "," + command(binary+" 2"), slow, ""},
	} {
		p := compiled(t)
		p.write(".claude/settings.json", file("PreToolUse", "Bash", c.hooks))
		p.backdate(".claude/settings.json")
		p.record("a", c.transcript)
		if got := checksOf(p.examine(".").Warnings); got != c.want {
			t.Errorf("%s: %q", c.name, got)
		}
	}
}

func TestEvidenceEndsWithAChange(t *testing.T) {
	p := compiled(t)
	p.record("a", failure(5, "panic: oops"))
	p.write("hook", "\x7fELF\x00 fixed")
	if r := p.examine("."); r.Findings != nil {
		t.Errorf("after the program changed: %+v", r.Findings)
	}

	// Such a record does not show the command, so it counts only if the settings are older.
	p = compiled(t, `"statusMessage": "Checking"`)
	p.record("a", run(5, "hook_non_blocking_error", "exitCode", 1, "command", "Checking"))
	if r := p.examine("."); r.Findings != nil {
		t.Errorf("after the settings changed: %+v", r.Findings)
	}
	p.backdate(".claude/settings.json")
	if r := p.examine("."); checksOf(r.Findings) != "failing" {
		t.Errorf("with older settings: %+v", r.Findings)
	}
}

func TestLargeAndDamagedTranscripts(t *testing.T) {
	p := compiled(t)
	padding := `{"type":"user","text":"` + strings.Repeat("x", 80_000) + "\"}\n"
	p.record("a", "\ufeff"+strings.Repeat(padding+failure(5, "panic: oops"), 214)+"not JSON\n"+`{"attachment":{"type":"hook_su`)
	once := strings.Replace(failure(5, "panic: oops"), "{", `{"uuid":"1",`, 1)
	p.record("b", once)
	p.record("forked", once)
	r := p.examine(".")
	if len(r.Findings) != 1 || r.History.Unreadable != 2 && !r.History.Partial {
		t.Fatalf("%+v, %d unreadable", r.Findings, r.History.Unreadable)
	}
	if evidence := r.Findings[0].Evidence; !strings.Contains(evidence, " 215 times") && !r.History.Partial {
		t.Error(evidence)
	}
}

func TestNoSecretFromATranscript(t *testing.T) {
	const known = "correct-horse-battery-staple-41"
	shaped := "ghp_" + strings.Repeat("Ab3dE9", 6)
	for _, secret := range []string{known, shaped} {
		for _, transcript := range []string{
			failure(1, strings.Repeat("x ", 72)+secret), // which the quotation cuts in two
			run(1, "hook_success", "stdout", "Warning: found "+secret),
			run(1, "hook_non_blocking_error", "stdout", `{"decision": "`+strings.Repeat(" ", 25)+secret+`"}`),
		} {
			p := compiled(t)
			p.write(".env", "API_TOKEN="+known+"\n")
			p.record("a", transcript)
			r := p.examine(".")
			if text := fmt.Sprint(r.Findings); r.Findings == nil || strings.Contains(text, secret[:12]) {
				t.Errorf("of %s it says %s", transcript, text)
			}
		}
	}
}
