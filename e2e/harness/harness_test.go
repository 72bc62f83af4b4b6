//go:build e2e

package harness_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

func TestScenario(t *testing.T) {
	m := harness.Bare(t)
	m.Write("/etc/claude-code/managed-settings.json", `{"hooks": {
		"UserPromptSubmit": [{"hooks": [{"type": "http", "url": "http://`+harness.Address+`/hook"}]}],
		"Stop": [{"hooks": [{"type": "command", "command": "echo '{\"systemMessage\": \"for the user\"}'"}]}]
	}}`)
	run := m.Claude(harness.Scenario{
		Prompts: []string{"first prompt", "second prompt"},
		Turns: []harness.Turn{
			harness.Bash("echo $GREETING $(cat /tmp/sidecar)"),
			harness.Say("over to you"),
			harness.Tool("Agent", harness.Input{"description": "side", "prompt": "a side job", "run_in_background": false}),
			harness.Bash("touch /usr/escaped"),
		},
		Side:    []harness.Side{{When: "a side job", Turns: []harness.Turn{harness.Bash("touch by-subagent")}}},
		Env:     []string{"GREETING=hello"},
		Sidecar: "echo sidecar > /tmp/sidecar; echo ready",
		HTTP: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": "for the model"}}`)
		}),
	})
	for what, held := range map[string]bool{
		"a call's result comes back":  strings.Contains(run.Calls[0].Result, "hello sidecar"),
		"the host is read-only":       run.Calls[2].Failed,
		"the second prompt is sent":   run.Heard("second prompt"),
		"the subagent has its script": m.Exists("by-subagent"),
		"the http hook is served":     run.Heard("for the model"),
		"notices are collected":       run.Told("for the user"),
		"hook runs are reported":      len(run.Hooks) >= 4,
	} {
		if !held {
			t.Errorf("want: %s\n%s", what, run)
		}
	}
}
