package mcphook_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/internal/enginetest"
	"github.com/snaphook/snaphook/engine/mcphook"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

// The test binary doubles as a server on standard input and output.
func TestMain(m *testing.M) {
	if os.Getenv("SERVE") == "stdio" {
		_ = newServer().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	m.Run()
}

func newServer() *mcp.Server {
	type input struct {
		Say []string `json:"say"`
	}
	s := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "say"}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		result := &mcp.CallToolResult{}
		for _, text := range in.Say {
			switch text {
			case "fail":
				return nil, nil, errors.New("it broke")
			case "hang":
				time.Sleep(300 * time.Millisecond)
			}
			result.Content = append(result.Content, &mcp.TextContent{Text: text})
		}
		return result, nil, nil
	})
	return s
}

func fire(t *testing.T, server, handler string, untrusted bool) engine.Result {
	t.Helper()
	e := enginetest.New(t, hook.PreToolUse, `{"type": "mcp_tool", "server": "s", `+handler+`}`)
	enginetest.Write(t, e, ".mcp.json", `{"mcpServers": {`+server+`}}`)
	var runner mcphook.Runner
	defer runner.Close()
	e.Runners[settings.MCPTool], e.Env, e.Settings.Untrusted = &runner, []string{"KEY=k"}, untrusted
	return e.Fire(t.Context(), enginetest.Push()).Results[0]
}

func TestRun(t *testing.T) {
	server := func(*http.Request) *mcp.Server { return newServer() }
	mux := http.NewServeMux()
	mux.Handle("/http", mcp.NewStreamableHTTPHandler(server, nil))
	mux.Handle("/sse", mcp.NewSSEHandler(server, nil))
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "k" {
			http.Error(w, "no key", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	defer web.Close()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	stdio := fmt.Sprintf(`"s": {"command": %q, "env": {"SERVE": "${HOW:-stdio}"}}`, self)
	remote := func(kind, key string) string {
		return fmt.Sprintf(`"s": {"type": %q, "url": %q, "headers": {"X-Key": %q}}`, kind, web.URL+"/"+kind, key)
	}

	for _, server := range []string{stdio, remote("http", "${KEY}"), remote("sse", "${KEY}")} {
		for _, c := range []struct {
			handler string
			status  engine.Status
			text    string
		}{
			{`"tool": "say", "input": {"say": ["${tool_input.command}|${no.such}|$cwd", "${tool_input}"]}`, engine.Ran, "git push||$cwd\n" + `{"command":"git push"}`},
			{`"tool": "say", "input": {"say": ["{\"decision\": \"block\",", "\"reason\": \"no\"}"]}`, engine.Ran, "deny"},
			{`"tool": "say", "input": {"say": []}`, engine.Ran, "none"},
			{`"tool": "say", "input": {"say": ["fail"]}`, engine.Failed, "it broke"},
			{`"tool": "say", "input": {"say": ["hang"]}, "timeout": 0.05`, engine.TimedOut, "50ms"},
			{`"tool": "other"`, engine.Failed, "other"},
		} {
			if r := fire(t, server, c.handler, false); r.Status != c.status || !strings.Contains(r.Output.Stdout+r.Output.Stderr+r.Error+string(r.Decision), c.text) {
				t.Errorf("%s, %s: %s %+v %+v", server, c.handler, r.Status, r.Output, r)
			}
		}
	}
	for server, want := range map[string]string{"": "no MCP server", `"s": {"command": "missing"}`: "not found", remote("http", "wrong"): "connecting"} {
		if r := fire(t, server, `"tool": "say"`, false); r.Status != engine.Failed || !strings.Contains(r.Error, want) {
			t.Errorf("%s: %s, %s", server, r.Status, r.Error)
		}
	}
	if r := fire(t, stdio, `"tool": "say"`, true); r.Status != engine.NotRun {
		t.Errorf("an untrusted project's server: %s", r.Status)
	}
}
