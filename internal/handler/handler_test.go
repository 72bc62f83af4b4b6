package handler

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
)

func isolate(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
}

func bashEvent(command string) string {
	return `{"hook_event_name":"PreToolUse","session_id":"s","cwd":"/","tool_name":"Bash","tool_input":{"command":` + strconv.Quote(command) + `}}`
}

type run = func(context.Context, *builtin.Job) (agent.Reply, error)

func hook(name string, r run) *builtin.Hook {
	return &builtin.Hook{Name: name, Events: []agent.Kind{agent.BeforeTool}, Run: r}
}

// echo denies every call, giving its command as the reason.
var echo = hook(builtin.GuardName, func(_ context.Context, j *builtin.Job) (agent.Reply, error) {
	return agent.Reply{Decision: agent.Block, Reason: "<" + j.Call.Command + ">"}, nil
})

// answer serves one event, and returns all that the agent would see.
func answer(in io.Reader, hooks ...*builtin.Hook) string {
	done := make(chan agent.Answer)
	go serve(in, make([]byte, 0, 4<<10), hooks, func(a agent.Answer) { done <- a })
	a := <-done
	return fmt.Sprintf("exit %d: %s%s", a.Code, a.Stdout, a.Stderr)
}

// inFakeTime runs a test, and then lets whatever it left behind end.
func inFakeTime(t *testing.T, test func(*testing.T)) {
	isolate(t)
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(2 * time.Hour)
		test(t)
	})
}

func TestFailingHooks(t *testing.T) {
	for cause, fault := range map[string]func() error{
		"disk on fire":         func() error { return errors.New("disk on fire") },
		"internal error: oops": func() error { panic("oops") },
		"not finish within 5s": func() error { time.Sleep(time.Hour); return errors.New("too late") },
	} {
		faulty := func(_ context.Context, j *builtin.Job) (agent.Reply, error) { return j.Reply, fault() }
		inFakeTime(t, func(t *testing.T) {
			got := answer(strings.NewReader(bashEvent("ls")), hook(builtin.GuardName, faulty))
			if !strings.Contains(got, `"permissionDecision":"ask"`) || !strings.Contains(got, cause) {
				t.Errorf("guard, %s: %s", cause, got)
			}
			for _, told := range []bool{true, false} {
				got := answer(strings.NewReader(bashEvent("ls")), hook("other", faulty), echo)
				if !strings.Contains(got, `"<ls>"`) || strings.Contains(got, cause) != told {
					t.Errorf("other, %s: %s", cause, got)
				}
			}
		})
	}
}

func TestInputThatNeverCloses(t *testing.T) {
	whole := bashEvent("echo }")
	for text, want := range map[string]string{
		whole:                `"<echo }>"`,
		whole + "\n":         `"<echo }>"`,
		whole[:len(whole)-3]: "exit 2: snaphook-handler cannot read the event on stdin: its input stalled",
		"":                   "exit 2: snaphook-handler cannot read the event on stdin: its input stalled",
	} {
		inFakeTime(t, func(t *testing.T) {
			stall, end := io.Pipe()
			defer end.Close()
			begun := time.Now()
			got := answer(io.MultiReader(strings.NewReader(text), stall), echo)
			if took := time.Since(begun); !strings.Contains(got, want) || took >= time.Second || took > 0 && got[5] == '0' {
				t.Errorf("%q: after %v, %s", text, took, got)
			}
		})
	}
}

func TestInputInPieces(t *testing.T) {
	isolate(t)
	command := strings.Repeat("{}", 10_000)
	if got := answer(iotest.OneByteReader(strings.NewReader(bashEvent(command))), echo); !strings.Contains(got, "<"+command+">") {
		t.Errorf("%.200s", got)
	}
}

func TestEventOverTheLimit(t *testing.T) {
	huge := strings.Repeat("x", maxEvent)
	for start, want := range map[string]string{
		`{"hook_event_name":"PreToolUse","a":"`:                                       `"permissionDecision":"ask"`,
		`{"hook_event_name":"PreToolUse","permission_mode":"bypassPermissions","a":"`: `"permissionDecision":"deny"`,
		`{"hook_event_name":"PostToolUse","a":"`:                                      `exit 0: {"systemMessage":`,
	} {
		inFakeTime(t, func(t *testing.T) {
			end := strings.NewReader(`"}`)
			got := answer(io.MultiReader(strings.NewReader(start), strings.NewReader(huge), end))
			if !strings.Contains(got, want) || !strings.Contains(got, "64 MiB") || end.Len() > 0 {
				t.Errorf("%s: %s, with %d bytes unread", start, got, end.Len())
			}
		})
	}
}

func TestConfigurationThatCannotBeLoaded(t *testing.T) {
	isolate(t)
	event, err := agent.Decode(bashEvent("ls"))
	if err != nil {
		t.Fatal(err)
	}
	steps := plan(event, builtin.Hooks)
	steps[0].run = func(context.Context, *builtin.Job) error { panic("oops") }
	job := &builtin.Job{Event: event}

	var got agent.Answer
	supervise(func(s *supervisor) agent.Answer { return s.dispatch(t.Context(), job, steps) }, func(a agent.Answer) { got = a })
	if out := string(got.Stdout); !strings.Contains(out, `"permissionDecision":"ask"`) || !strings.Contains(out, "oops") {
		t.Errorf("the call is not put to the user: %s", out)
	}
	// A hook with side effects may have been switched off in what could not be read.
	for _, h := range builtin.Hooks {
		if job.Config.On(h.Name) != h.EveryCopy {
			t.Errorf("%s: on is %t", h.Name, !h.EveryCopy)
		}
	}
}
