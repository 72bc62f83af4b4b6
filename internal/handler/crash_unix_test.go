//go:build unix

package handler

import (
	"context"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
)

// Exit code 2 stops a tool call, as it should when the guard dies. At a prompt
// or a stop it would leave the user stuck.
func TestFatalErrorsBlockOnlyToolCalls(t *testing.T) {
	if event := os.Getenv("CRASH_AT"); event != "" {
		crash(event)
	}
	isolate(t)
	for event, blocks := range map[string]bool{
		bashEvent("ls"): true,
		`{"hook_event_name":"UserPromptSubmit","cwd":"/"}`: false,
		`{"hook_event_name":"Stop","cwd":"/"}`:             false,
	} {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "CRASH_AT="+event)
		out, _ := cmd.CombinedOutput() // how it ended is checked
		if !strings.Contains(string(out), "fatal error") || (cmd.ProcessState.ExitCode() == 2) != blocks {
			t.Errorf("%s: %v\n%.300s", event, cmd.ProcessState, out)
		}
	}
}

// crash serves an event with a hook that meets an error from which Go cannot recover.
func crash(event string) {
	debug.SetTraceback("single")                                  // as outside a test
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) // at worst a core file is left
	serve(strings.NewReader(event), room[:0], []*builtin.Hook{{
		Name:      builtin.GuardName,
		Events:    []agent.Kind{agent.BeforeTool, agent.Prompt, agent.Stop},
		EveryCopy: true,
		Run: func(context.Context, *builtin.Job) (agent.Reply, error) {
			new(sync.Mutex).Unlock()
			return agent.Reply{}, nil
		},
	}}, exit)
}
