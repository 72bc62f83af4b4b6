//go:build e2e

package differential

import (
	"testing"
	"time"

	"github.com/snaphook/snaphook/e2e/harness"
)

// trigger makes a conversation bring about one of the rare events.
func trigger(event string, run *harness.Scenario) {
	// The client takes a moment to start watching files, and two seconds to load one.
	change := func(file, text string) harness.Turn {
		return harness.Bash("sleep 1; echo '" + text + "' >" + file + "; sleep 3")
	}
	enter := harness.Tool("EnterWorktree", object{"name": "w"})
	switch event {
	case "PostCompact":
		run.Prompts = []string{"go", "/compact", "again"}
	case "PostModelSwitch":
		run.Prompts = []string{"go", "/model claude-sonnet-5-5", "again"}
	case "StopFailure":
		run.Turns = []harness.Turn{{Status: 429}}
		run.Env = []string{"CLAUDE_CODE_MAX_RETRIES=0"}
	case "ConfigChange":
		run.Turns = []harness.Turn{change(local, `{"env": {"A": "applied"}}`), harness.Bash("echo $A")}
	case "FileChanged":
		run.Turns = []harness.Turn{change(".envrc", "a")}
	case "CwdChanged":
		run.Turns = []harness.Turn{harness.Bash("mkdir sub; cd sub"), harness.Bash("sleep 0.5")}
	case "Elicitation", "ElicitationResult", "Notification":
		run.Turns = []harness.Turn{harness.Tool("mcp__s__ask", object{}), harness.Bash("sleep 0.5")}
	case "WorktreeCreate":
		run.Turns = []harness.Turn{enter}
	case "WorktreeRemove":
		run.Turns = []harness.Turn{enter, harness.Tool("ExitWorktree", object{"action": "remove", "discard_changes": true})}
	}
}

// play runs the client on a scenario, in the way that its event needs.
func play(t *testing.T, m *harness.Machine, event string, run harness.Scenario) *harness.Report {
	if event == "Interrupt" {
		escape := make(chan struct{})
		defer close(escape)
		run.Escape = escape
		run.Prompts = []string{"go", "again"}
		run.Turns = []harness.Turn{harness.Bash("touch started; sleep 20"), harness.Bash("sleep 0.5")}
		go func() {
			for !m.Exists("started") && t.Context().Err() == nil {
				time.Sleep(50 * time.Millisecond)
			}
			escape <- struct{}{}
		}()
	}
	return m.Claude(run)
}
