package httphook_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/httphook"
	"github.com/snaphook/snaphook/engine/internal/enginetest"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

func TestRun(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch r.URL.Path {
		case "/echo":
			fmt.Fprintf(w, `{"decision": "block", "reason": %q}`, r.Header.Get("X-Key")+string(body))
		case "/text":
			fmt.Fprint(w, "hello")
		case "/error":
			http.Error(w, `{"decision": "block"}`, http.StatusInternalServerError)
		case "/moved":
			http.Redirect(w, r, "/echo", http.StatusTemporaryRedirect)
		case "/slow":
			<-r.Context().Done()
		case "/hangup":
			panic(http.ErrAbortHandler)
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat("{", 1<<16))
			}
		}
	}))
	defer server.Close()
	for _, c := range []struct {
		path    string
		timeout float64
		status  engine.Status
		text    string
	}{
		{"/echo", 60, engine.Ran, `ab--{"hook_event_name":"PreToolUse","tool_name":"Bash"`},
		{"/empty", 60, engine.Ran, ""},
		{"/text", 60, engine.Failed, "not a JSON object"},
		{"/error", 60, engine.Failed, "500"},
		{"/moved", 60, engine.Failed, "307"},
		{"/hangup", 60, engine.Failed, "EOF"},
		{"/endless", 60, engine.Failed, "not a JSON object"},
		{"/slow", 0.05, engine.TimedOut, "50ms"},
	} {
		e := enginetest.New(t, hook.PreToolUse, fmt.Sprintf(
			`{"type": "http", "url": %q, "timeout": %v, "headers": {"X-Key": "${KEY}-$OTHER-"}, "allowedEnvVars": ["KEY"]}`, server.URL+c.path, c.timeout))
		e.Runners[settings.HTTP], e.Env = httphook.Runner{}, []string{"KEY=a\r\nb", "OTHER=secret"}
		r := e.Fire(t.Context(), enginetest.Push()).Results[0]
		if r.Status != c.status || !strings.Contains(r.Reason+r.Error, c.text) || (r.Decision == hook.Deny) != (c.path == "/echo") {
			t.Errorf("%s: %s, %s, %q %q", c.path, r.Status, r.Decision, r.Reason, r.Error)
		}
	}
}
