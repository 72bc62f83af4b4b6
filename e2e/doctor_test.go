//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// The hooks are copies of printf and sleep, so only a transcript can show their faults.
func TestDoctorLearnsFromASession(t *testing.T) {
	m := harness.New(t)
	m.Write(".claude/settings.json", `{"hooks": {
		"PreToolUse": [{"hooks": [
			{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/say", "args": ["{\"hookSpecificOutput\": {\"permissionDecision\": \"deny\"}}"]},
			{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/wait", "args": ["9"], "timeout": 0.3}]}],
		"PostToolUse": [{"hooks": [
			{"type": "command", "command": "${CLAUDE_PROJECT_DIR}/say", "args": ["Warning: regenerate the client"]}]}]}}`)
	m.Sh(`cp /usr/bin/printf say; cp /usr/bin/sleep wait`).OK()
	m.Snaphook("doctor").OK()

	m.Claude(harness.Scenario{Turns: []harness.Turn{harness.Bash("true"), harness.Bash("true")}})
	found := m.Snaphook("doctor", "--json").Stdout
	for _, want := range []string{`"invalid-answer"`, "hookEventName", `"timed-out"`, `"lost-message"`, "2 times"} {
		if !strings.Contains(found, want) {
			t.Errorf("no %s in %s", want, found)
		}
	}
	if list := m.Snaphook("list").OK(); !strings.Contains(list, "2 recorded runs, 2 failed") {
		t.Error(list)
	}

	m.Sh(`touch say wait`).OK()
	m.Snaphook("doctor").OK()
}
