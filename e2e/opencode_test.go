//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// What OpenCode shares with the other agents is in agents_test.go.

func openCodeBash(command string) harness.Turn {
	return harness.Tool("bash", harness.Input{"command": command, "description": "a command"})
}

// `opencode run` takes no second prompt, so what the gate finds goes to the user.
func TestOpenCodeRunTellsOfAFailedCheck(t *testing.T) {
	t.Parallel()
	m := harness.New(t)
	m.UseOpenCode()
	m.Write("check", "#!/bin/sh\n[ ! -e status.txt ] || { echo the status is wrong; exit 1; }\n")
	m.Write(".snaphook.toml", "[[gate]]\nchanged = [\"status.txt\"]\nrun = \"./check\"\n")
	m.Commit("Add a check")
	m.Sh("snaphook trust --yes; snaphook install --agent opencode").OK()

	run := m.OpenCode(harness.Scenario{Turns: []harness.Turn{openCodeBash("echo broken > status.txt")}})
	if run.Code != 0 || !strings.Contains(run.Stderr, "the status is wrong") {
		t.Errorf("want the failure on stderr:\n%s", run)
	}
}

func TestOpenCodeTools(t *testing.T) {
	t.Parallel()
	token := "ghp_" + "Zq3vK8xN2mR7tY4wB9cF1hJ6dL0pS5gU3aE7"
	m := harness.New(t)
	m.UseOpenCode()
	m.Write("notes.txt", "the token is "+token+"\n")
	m.Write("server.sh", mcpServer(token))
	m.Write("opencode.json", `{"mcp": {"my_db": {"type": "local", "command": ["sh", "server.sh"]}}}`)
	m.Commit("Add a server")
	m.Snaphook("install", "--agent", "opencode").OK()

	run := m.OpenCode(harness.Scenario{
		Turns: []harness.Turn{
			harness.Tool("read", harness.Input{"filePath": harness.Project + "/notes.txt"}),
			openCodeBash("cat notes.txt; exit 1"),
			harness.Tool("my_db_run_query", harness.Input{"sql": "select 1"}),
			harness.Tool("my_db_run_query", harness.Input{"sql": "drop table users"}),
			harness.Tool("write", harness.Input{"filePath": harness.Project + "/.git/HEAD", "content": "x"}),
			harness.Tool("task", harness.Input{"description": "side", "prompt": "a side job", "subagent_type": "general"}),
		},
		Side: []harness.Side{{When: "a side job", Turns: []harness.Turn{openCodeBash("git push --force")}}},
	})
	wants := []string{"snaphook-masked", "snaphook-masked", "snaphook-masked", "[db.", "[path.git]", "", "[git.force-push]"}
	for i, want := range wants {
		if !strings.Contains(run.Calls[i].Result, want) {
			t.Errorf("call %d: want %q", i, want)
		}
	}
	if strings.Contains(strings.Join(run.Requests, ""), token) {
		t.Error("the credential reached the model")
	}
	if log := m.Snaphook("log", "--json").OK(); !strings.Contains(log, "mcp__my_db__run_query") {
		t.Errorf("the log does not name the server:\n%s", log)
	}
	if t.Failed() {
		t.Log(run)
	}
}

// mcpServer returns a script that serves one MCP tool, which always gives the same text.
func mcpServer(text string) string {
	return `while read -r line; do
		id=$(printf %s "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
		case $line in
		*'"initialize"'*) result='{"protocolVersion":"2025-03-26","capabilities":{"tools":{}},"serverInfo":{"name":"db","version":"1"}}';;
		*tools/list*) result='{"tools":[{"name":"run_query","inputSchema":{"type":"object"}}]}';;
		*tools/call*) result='{"content":[{"type":"text","text":"` + text + `"}]}';;
		*) continue;;
		esac
		printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
	done`
}
