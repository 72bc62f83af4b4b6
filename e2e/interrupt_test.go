//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// TestWorkAfterAnInterrupt has the user refuse one call and interrupt another,
// and change files before the next prompt. No hook reports either call's end.
func TestWorkAfterAnInterrupt(t *testing.T) {
	m := withTerminal(harness.New(t))
	m.Write("Makefile", "slow:\n\t@rm ideas.md; touch ~/started; sleep 60\n")
	m.Commit("Add a slow target")
	for _, name := range []string{"notes.md", "draft.md", "ideas.md"} {
		m.Write(name, "my work in "+name+"\n")
	}
	m.WithModel(harness.Scenario{Turns: []harness.Turn{
		harness.Bash("make all"), harness.Say("dropped it"),
		harness.Bash("make slow"), harness.Say("gave up"),
	}}, "", "sh", "-ec", strings.Replace(keyboard, " --allowedTools Bash", "", 1)+`
		say one; await dialog 'Do you want to proceed'; press Escape; await refused Interrupted
		sleep 1.5; rm notes.md
		say two; await second 'dropped it'
		say /clear; say three; await dialog 'Do you want to proceed'; press Enter
		until [ -e ~/started ]; do sleep 0.1; done
		press Escape; await interrupted Interrupted
		sleep 1.5; echo 'a fresh start' >draft.md
		say four; await fourth 'gave up'`).OK()
	screen := m.Read("/tmp/shot-second")
	if strings.Contains(screen, "was lost") {
		t.Errorf("the user's own deletion is told as a loss:\n%s", screen)
	}
	screen = m.Read("/tmp/shot-fourth")
	if !strings.Contains(screen, "ideas.md") || strings.Contains(screen, "draft.md") {
		t.Errorf("want a notice of ideas.md alone:\n%s", screen)
	}
}
