package modelhook_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/internal/enginetest"
	"github.com/snaphook/snaphook/engine/modelhook"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

func text(s string) string { return fmt.Sprintf(`{"type": "text", "text": %q}`, s) }

func use(tool, input string) string {
	return fmt.Sprintf(`{"type": "tool_use", "id": "t", "name": %q, "input": %s}`, tool, input)
}

// fire serves the replies in turn, then the last one for ever, and returns the last request.
func fire(t *testing.T, e *engine.Engine, event *hook.Event, replies ...string) (report *engine.Report, request string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request = r.Header.Get("Authorization") + string(body)
		w.Header().Set("Content-Type", "application/json")
		switch reply := replies[0]; reply {
		case "refuse":
			http.Error(w, `{"error": {"message": "bad key"}}`, http.StatusUnauthorized)
		case "busy":
			http.Error(w, "{}", http.StatusTooManyRequests)
		case "hang":
			<-r.Context().Done()
		case "nothing":
		default:
			fmt.Fprintf(w, `{"role": "assistant", "content": [%s]}`, reply)
		}
		replies = replies[min(1, len(replies)-1):]
	}))
	e.Runners[settings.Prompt], e.Runners[settings.Agent] = modelhook.Runner{}, modelhook.Runner{}
	e.Env = []string{"ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL=" + server.URL}
	report = e.Fire(t.Context(), event)
	server.Close()
	return report, request
}

func TestFailures(t *testing.T) {
	for _, kind := range []string{"prompt", "agent"} {
		for reply, want := range map[string]engine.Status{
			"refuse": engine.Failed, "nothing": engine.Failed, "": engine.Failed, text("maybe"): engine.Failed,
			text(`{"ok": "no"}`): engine.Failed, use("Glob", `{"pattern": "*"}`): engine.Failed, "hang": engine.TimedOut,
		} {
			timeout := map[bool]float64{true: 0.05, false: 60}[reply == "hang"]
			e := enginetest.New(t, hook.PreToolUse, fmt.Sprintf(`{"type": %q, "prompt": "Safe?", "timeout": %v}`, kind, timeout))
			if r, _ := fire(t, e, enginetest.Push(), reply); r.Results[0].Status != want || r.Decision != hook.None {
				t.Errorf("%s, %s: %s, %s", kind, reply, r.Results[0].Status, r.Decision)
			}
		}
	}
}

func TestABusyAPIIsAskedAgain(t *testing.T) {
	e := enginetest.New(t, hook.PreToolUse, `{"type": "prompt", "prompt": "Safe?"}`)
	if r, _ := fire(t, e, enginetest.Push(), "busy", text(`{"ok": false, "reason": "No."}`)); r.Decision != hook.Deny {
		t.Errorf("%+v", r.Results)
	}
}

func TestNoKey(t *testing.T) {
	e := enginetest.New(t, hook.PreToolUse, `{"type": "prompt", "prompt": "Safe?"}`)
	e.Runners[settings.Prompt] = modelhook.Runner{}
	if r := e.Fire(t.Context(), enginetest.Push()); r.Results[0].Status != engine.NotRun || !r.Incomplete {
		t.Errorf("%+v", r)
	}
}

func contains(t *testing.T, request string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(request, part) {
			t.Errorf("no %s in %s", part, request)
		}
	}
}

func TestPrompt(t *testing.T) {
	e := enginetest.New(t, hook.Stop, `{"type": "prompt", "prompt": "Under \\$5? $ARGUMENTS", "model": "small"}`)
	enginetest.Write(t, e, "t.jsonl", `{"message": {"role": "user", "content": "Fix the build"}}`+"\nbroken\n")
	r, request := fire(t, e, &hook.Event{Name: hook.Stop, Transcript: filepath.Join(e.Settings.Dir, "t.jsonl")}, text(`{"ok": false, "reason": "Not yet."}`))
	if r.Decision != hook.Block || r.Reason != "Not yet." || r.Halt {
		t.Errorf("%+v", r.Outcome)
	}
	contains(t, request, "made-up", `"model":"small"`, "json_schema", "Fix the build", `Under $5? {\"transcript_path`)
}

func TestAgentOnlyLooks(t *testing.T) {
	e := enginetest.New(t, hook.PreToolUse, `{"type": "agent", "prompt": "Safe?"}`)
	e.Settings.Files[0].Permissions.Deny = []string{"Read(*.key)"}
	enginetest.Write(t, e, "a.go", "one\nneedle two\nthree\n")
	enginetest.Write(t, e, "a.key", "needle HIDDEN\n")
	outside := filepath.Join(t.TempDir(), "outside")
	if err := os.WriteFile(outside, []byte("needle HIDDEN\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(e.Settings.Dir, "link")); err != nil {
		t.Skip(err)
	}
	r, request := fire(t, e, enginetest.Push(),
		use("Read", `{"file_path": "a.go", "offset": 3}`), use("Grep", `{"pattern": "need.e"}`), use("Grep", `{"pattern": "^one", "path": "a.go"}`),
		use("Glob", `{"pattern": "**/*.go"}`), use("Read", `{"file_path": "a.key"}`), use("Read", `{"file_path": "link"}`),
		use("Read", fmt.Sprintf(`{"file_path": %q}`, outside)), use("Bash", `{"command": "true"}`),
		text("Hmm."), use("StructuredOutput", `{"ok": 0}`), use("StructuredOutput", `{"ok": false, "reason": "No."}`))
	contains(t, request, `"3:three\n"`, `a.go:2:needle two\n"`, "a.go:1:one", `a.go\n"`, "Bash is not available", "ARGUMENTS: {")
	if strings.Contains(request, "HIDDEN") || r.Decision != hook.Deny || r.Halt || !strings.Contains(r.Results[0].Output.Note, "Bash, Edit and Write") {
		t.Errorf("%+v\n%s", r, request)
	}
}
