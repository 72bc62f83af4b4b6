//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// The guard reads a command as zsh just where the client runs it in zsh.
func TestGuardKnowsTheClientsShell(t *testing.T) {
	t.Parallel()
	for _, env := range [][]string{
		{"SHELL=/bin/bash"},
		{"SHELL=/bin/zsh"},
		{"SHELL=/usr/bin/fish"},
		{"SHELL=/bin/zsh", "CLAUDE_CODE_SHELL=/bin/bash"},
	} {
		m := harness.New(t)
		m.Env = env
		m.Snaphook("install").OK()
		m.Write("notes.md", "the user's")
		run := m.Claude(harness.Scenario{Turns: []harness.Turn{
			harness.Bash(`echo "in ${ZSH_VERSION:+zsh}"`),
			harness.Bash(`files=(absent notes.md); rm -f "${files[1]}"`),
			harness.Bash(`files="absent notes.md"; rm -f $files`),
		}})
		// Only bash counts from 0 or splits a variable, and so would delete the notes.
		zsh := strings.Contains(run.Calls[0].Result, "in zsh")
		if run.Calls[1].Failed == zsh || run.Calls[2].Failed == zsh || !m.Exists("notes.md") {
			t.Errorf("with %q, zsh is %t:\n%s", env, zsh, run)
		}
	}
}
