//go:build unix

package engine_test

// What the real client can confirm is in e2e/differential. These tests cover
// the rest: state across events, limits and cancellation.

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/internal/enginetest"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/settings"
)

func ExampleEngine_Fire() {
	file := settings.Parse(settings.User, "settings.json", []byte(`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
		{"type": "command", "if": "Bash(git push *)", "command": "echo 'Not on a Friday.' >&2; exit 2"}
	]}]}}`))
	e := &engine.Engine{Settings: &settings.Layers{Files: []*settings.File{file}}}

	for _, input := range []string{`{"command": "git status"}`, `{"command": "make && git push"}`} {
		r := e.Fire(context.Background(), &hook.Event{Name: hook.PreToolUse, Tool: "Bash", ToolInput: []byte(input)})
		fmt.Println(r.Results[0].Status, r.Decision, r.Reason+r.Results[0].Step.Skip)
	}
	// Output:
	// skipped none the call does not meet "if" "Bash(git push *)"
	// ran deny Not on a Friday.
}

func command(line string, more ...string) string {
	return fmt.Sprintf(`{"type": "command", "command": %q%s}`, line, strings.Join(append([]string{""}, more...), ", "))
}

func TestStopCap(t *testing.T) {
	e := enginetest.New(t, hook.Stop, command("exit 2"))
	blocks := func(most int) (n int) {
		for n < most && e.Fire(t.Context(), &hook.Event{Name: hook.Stop}).Decision == hook.Block {
			n++
		}
		return n
	}
	blocks(5)
	e.Fire(t.Context(), enginetest.Push())
	if n := blocks(20); n != 8 {
		t.Errorf("after a tool call, %d stops were blocked", n)
	}
	e.Env = append(e.Env, "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP=2")
	if n := blocks(20); n != 2 {
		t.Errorf("with a cap of 2, %d stops were blocked", n)
	}
}

func TestOnce(t *testing.T) {
	for source, want := range map[settings.Source][]engine.Status{
		settings.Skill: {engine.Failed, engine.Ran, engine.Skipped},
		settings.User:  {engine.Failed, engine.Ran, engine.Ran},
	} {
		e := enginetest.New(t, hook.PreToolUse, command("test -e tried || { touch tried; exit 1; }", `"once": true`))
		h := &e.Settings.Files[0].Handlers[0]
		h.Source, h.Owner, e.Skills = source, "ship", []string{"ship"}
		for i, status := range want {
			if r := e.Fire(t.Context(), enginetest.Push()).Results[0]; r.Status != status {
				t.Errorf("%s, call %d: %s, want %s", source, i, r.Status, status)
			}
		}
	}
}

func TestBackground(t *testing.T) {
	const wait = "while [ ! -e go ]; do sleep 0.01; done; "
	e := enginetest.New(t, hook.PreToolUse, strings.Join([]string{
		command(wait+`echo '{"systemMessage": "one"}'; exit 2`, `"async": true`, `"timeout": 0.001`),
		command(wait+"echo two >&2; exit 2", `"asyncRewake": true`, `"rewakeSummary": "Woken"`, `"rewakeMessage": "Now:"`),
		command(`echo '{"async": true}'; ` + wait + `echo '{"decision": "block", "systemMessage": "three"}'`),
	}, ","))
	r := e.Fire(t.Context(), enginetest.Push())
	if slices.ContainsFunc(r.Results, func(r engine.Result) bool { return r.Status != engine.Running }) {
		t.Errorf("before they end: %+v", r.Results)
	}
	enginetest.Write(t, e, "go", "")
	r.Wait()
	if slices.Sort(r.Later); r.Decision != hook.None || strings.Join(r.Later, " ") != "Woken\nNow: two one three" {
		t.Errorf("%+v", r.Outcome)
	}
}

func TestCancellationLeavesNothing(t *testing.T) {
	for _, option := range []string{`"async": false`, `"async": true`} {
		e := enginetest.New(t, hook.PreToolUse, command("sleep 600 >pipe & wait", option))
		pipe := filepath.Join(e.Settings.Dir, "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		childGone := make(chan struct{})
		go func() {
			f, _ := os.Open(pipe) // returns once the child runs
			cancel()
			_, _ = io.Copy(io.Discard, f)
			close(childGone)
		}()
		r := e.Fire(ctx, enginetest.Push())
		if r.Wait(); r.Results[0].Status != engine.NotRun {
			t.Errorf("%+v", r.Results[0])
		}
		<-childGone
	}
}

func TestOutputIsCapped(t *testing.T) {
	e := enginetest.New(t, hook.SessionStart, command(`head -c 9000000 /dev/zero | tr '\0' x; echo 'export A=1' >"$CLAUDE_ENV_FILE"`))
	r := e.Fire(t.Context(), &hook.Event{Name: hook.SessionStart})
	if out := r.Results[0].Output; len(out.Stdout) != engine.MaxOutput || out.Note == "" || out.Exports != "export A=1\n" || len(r.Context[0]) != 2000 {
		t.Errorf("%d bytes, note %q, exports %q, context of %d", len(out.Stdout), out.Note, out.Exports, len(r.Context[0]))
	}
}

func TestNoRunnerIsNoPass(t *testing.T) {
	r := enginetest.New(t, hook.PreToolUse, `{"type": "prompt", "prompt": "Safe?"}`).Fire(t.Context(), enginetest.Push())
	if r.Results[0].Status != engine.NotRun || !r.Incomplete {
		t.Errorf("%+v", r)
	}
}

func TestRaces(t *testing.T) {
	answer := func(behavior string) string {
		return command(`echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "` + behavior + `"}}}'`)
	}
	e := enginetest.New(t, hook.PermissionRequest, answer("allow")+","+answer("deny"))
	plan := e.Plan(&hook.Event{Name: hook.PermissionRequest, Tool: "Bash"})
	results := e.Run(t.Context(), plan)
	for first, want := range []hook.Decision{hook.Allow, hook.Deny} {
		results[first].Elapsed, results[1-first].Elapsed = time.Millisecond, time.Second
		if o := engine.Merge(plan, results); o.Decision != want || len(o.Races) != 1 || o.Races[0].Decision == want {
			t.Errorf("%+v", o)
		}
	}
	e = enginetest.New(t, hook.PreToolUse, command("exit 2")+","+command(`echo '{"decision": "approve"}'`))
	if r := e.Fire(t.Context(), enginetest.Push()); r.Races != nil {
		t.Errorf("a deny and an allow race: %+v", r.Races)
	}
}

func TestOtherFields(t *testing.T) {
	for _, c := range []struct {
		event    hook.Name
		line     string
		decision hook.Decision
		extra    string
	}{
		{hook.WorktreeCreate, "echo making; mkdir w; echo w", hook.None, `map[worktreePath:"w"]`},
		{hook.WorktreeCreate, "echo w", hook.Block, "map[]"},
		{hook.WorktreeCreate, "true", hook.Block, "map[]"},
		{hook.WorktreeCreate, "exit 1", hook.Block, "map[]"},
		{hook.Elicitation, `echo '{"hookSpecificOutput": {"hookEventName": "Elicitation", "action": "decline"}}'`, hook.Block, `map[action:"decline"]`},
		{hook.Notification, `printf %s '{"terminalSequence": "\u001b]9;hi\u0007"}'`, hook.None, `map[terminalSequence:"\u001b]9;hi\u0007"]`},
		{hook.Notification, `printf %s '{"terminalSequence": "\u001b[31m\u0007"}'`, hook.None, "map[]"},
	} {
		r := enginetest.New(t, c.event, command(c.line)).Fire(t.Context(), &hook.Event{Name: c.event})
		if r.Decision != c.decision || fmt.Sprint(r.Extra) != c.extra {
			t.Errorf("%s %s: %s %s", c.event, c.line, r.Decision, r.Extra)
		}
	}
}

// canned is a runner that gives the same output every time.
type canned engine.Output

func (c canned) Run(context.Context, *engine.Call) (engine.Output, error) {
	return engine.Output(c), nil
}

func FuzzOutput(f *testing.F) {
	f.Add(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"x"}}}`, uint8(0), uint8(4))
	f.Add(`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny"}}}`, uint8(2), uint8(6))
	f.Add("{\"async\":true}\n{\"continue\":false}", uint8(1), uint8(11))
	events := slices.Collect(hook.Events())
	f.Fuzz(func(t *testing.T, stdout string, code, which uint8) {
		rules := events[int(which)%len(events)]
		file := &settings.File{Source: settings.User, Handlers: []settings.Handler{{Event: rules.Event, Type: settings.Command}}}
		e := &engine.Engine{
			Settings: &settings.Layers{Files: []*settings.File{file}}, Env: []string{},
			Runners: map[settings.Type]engine.Runner{settings.Command: canned{Code: int(code), Stdout: stdout}},
		}
		r := e.Fire(t.Context(), &hook.Event{Name: rules.Event, Tool: "Bash"})
		if code == 2 && rules.Event == hook.PreToolUse && r.Decision != hook.Deny || rules.Blocking == "" && r.Decision != hook.None {
			t.Errorf("%s, exit %d: %s", rules.Event, code, r.Decision)
		}
	})
}

func FuzzPlan(f *testing.F) {
	f.Add("Bash|Wri.e", "Bash(git push *)", "A=1 sudo -u x git push \"$(cat <<'E'\nx\nE\n)\" $X; export B; [[ -f a ]]")
	f.Add(`(?<!x)\w[[:a]`, "Write(//a/**)", "/a/b")
	f.Fuzz(func(t *testing.T, matcher, rule, text string) {
		file := &settings.File{
			Source: settings.User, Permissions: settings.Permissions{Ask: []string{rule}},
			Handlers: []settings.Handler{{Event: hook.PreToolUse, Type: settings.HTTP, Matcher: matcher, If: rule}},
		}
		e := &engine.Engine{Settings: &settings.Layers{Options: settings.Options{Dir: "/a"}, Files: []*settings.File{file}}, Env: []string{}}
		for _, tool := range []string{"Bash", "Write"} {
			quoted, _ := jsontext.AppendQuote(nil, text)
			r := e.Fire(t.Context(), &hook.Event{Name: hook.PreToolUse, Tool: tool, ToolInput: fmt.Appendf(nil, `{"command":%s,"file_path":%[1]s}`, quoted)})
			if client.Unreachable(file.Handlers[0]) != nil && r.Results[0].Status != engine.Skipped {
				t.Errorf("an unreachable hook is %s", r.Results[0].Status)
			}
		}
	})
}

func BenchmarkPlan(b *testing.B) {
	handlers := make([]string, 100)
	for i := range handlers {
		handlers[i] = command(fmt.Sprint("hook ", i), `"if": "Bash(git push *)"`)
	}
	e := enginetest.New(b, hook.PreToolUse, strings.Join(handlers, ","))
	for b.Loop() {
		e.Plan(enginetest.Push())
	}
}
