package handler

import (
	"context"
	"errors"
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

func TestFailingHooks(t *testing.T) {
	type run = func(context.Context, *builtin.Job) (agent.Reply, error)
	hook := func(name string, r run) *builtin.Hook {
		return &builtin.Hook{Name: name, Events: []agent.Kind{agent.BeforeTool}, Run: r}
	}
	denies := hook("guard", func(context.Context, *builtin.Job) (agent.Reply, error) {
		return agent.Reply{Decision: agent.Block, Reason: "no"}, nil
	})
	for cause, fault := range map[string]run{
		"disk on fire": func(context.Context, *builtin.Job) (agent.Reply, error) {
			return agent.Reply{}, errors.New("disk on fire")
		},
		"internal error: oops": func(context.Context, *builtin.Job) (agent.Reply, error) { panic("oops") },
		"not finish within 5s": func(context.Context, *builtin.Job) (agent.Reply, error) {
			time.Sleep(time.Hour)
			return agent.Reply{}, nil
		},
	} {
		isolate(t)
		synctest.Test(t, func(t *testing.T) {
			defer time.Sleep(2 * time.Hour) // for what was left behind
			event, _ := agent.Decode(bashEvent("ls"))
			if r := dispatch(t.Context(), event, []*builtin.Hook{hook("guard", fault)}); r.Decision != agent.Ask || !strings.Contains(r.Reason, cause) {
				t.Errorf("guard, %s: %+v", cause, r)
			}
			for _, told := range []bool{true, false} {
				r := dispatch(t.Context(), event, []*builtin.Hook{denies, hook("other", fault)})
				if r.Reason != "no" || strings.Contains(r.Notice, cause) != told {
					t.Errorf("other, %s: %+v", cause, r)
				}
			}
		})
	}
}

func TestInputThatNeverCloses(t *testing.T) {
	whole := bashEvent("echo }")
	for text, want := range map[string]time.Duration{whole: 0, whole + "\n": 0, whole[:len(whole)-3]: patience * tick, "": patience * tick} {
		synctest.Test(t, func(t *testing.T) {
			stall, end := io.Pipe()
			defer end.Close()
			begun := time.Now()
			_, err := receive(io.MultiReader(strings.NewReader(text), stall))
			if took := time.Since(begun); (err == nil) != (want == 0) || took != want {
				t.Errorf("%q: error %v after %v", text, err, took)
			}
		})
	}
}

func TestInputInPieces(t *testing.T) {
	command := strings.Repeat("{}", 10_000)
	if e, err := receive(iotest.OneByteReader(strings.NewReader(bashEvent(command)))); err != nil || e.Call.Command != command {
		t.Errorf("error %v", err)
	}
}

func TestEventOverTheLimit(t *testing.T) {
	huge := strings.Repeat("x", maxEvent)
	for start, want := range map[string]string{
		`{"hook_event_name":"PreToolUse","a":"`:                                       `"permissionDecision":"ask"`,
		`{"hook_event_name":"PreToolUse","permission_mode":"bypassPermissions","a":"`: `"permissionDecision":"deny"`,
		`{"hook_event_name":"PostToolUse","a":"`:                                      `{"systemMessage":`,
	} {
		end := strings.NewReader(`"}`)
		a := handle(receive(io.MultiReader(strings.NewReader(start), strings.NewReader(huge), end)))
		if out := string(a.Stdout); a.Code != 0 || !strings.Contains(out, want) || !strings.Contains(out, "64 MiB") || end.Len() > 0 {
			t.Errorf("%s: exit %d, %s, %d bytes unread", start, a.Code, out, end.Len())
		}
	}
}
