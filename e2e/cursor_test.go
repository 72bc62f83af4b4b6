//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/settings"
)

// Cursor's agent needs its servers, but the part of its SDK that runs hooks does not.
const cursorSDK = "@cursor/sdk@1.0.18"

type cursorEvent struct {
	Step    string        `json:"step"`
	Request harness.Input `json:"request"`
}

// cursorAnswer is what Cursor makes of all the hooks' answers to one event.
type cursorAnswer struct {
	Permission string
	Continue   *bool
	User       string          `json:"user_message"`
	Context    string          `json:"additional_context"`
	FollowUp   string          `json:"followup_message"`
	Output     json.RawMessage `json:"updated_mcp_tool_output"`
}

// cursor is Cursor's hook executor on a machine, with one way of passing events.
type cursor struct {
	*harness.Machine
	t              *testing.T
	sdk, transport string
}

func newCursor(t *testing.T, transport, shell string) cursor {
	t.Helper()
	m := harness.New(t)
	m.UseNode()
	dir := harness.NPM(t, cursorSDK)
	m.Use(dir)
	m.Mount(filepath.Join(harness.Checkout(), "e2e/testdata/cursor/fire.cjs"), "/opt/fire.cjs")
	switch shell {
	case "pwsh":
		usePowerShell(t, m)
	case "zsh":
		m.Use(harness.Conda(t, "zsh=5.9"))
	}
	m.Env = append(m.Env, "SHELL="+shell)
	return cursor{m, t, dir + "/node_modules/@cursor/sdk", transport}
}

func (c cursor) fire(events ...cursorEvent) (answers []cursorAnswer) {
	c.t.Helper()
	input, err := json.Marshal(events)
	if err != nil {
		c.t.Fatal(err)
	}
	out := c.Pipe(string(input), "node", "/opt/fire.cjs", c.sdk, c.transport).OK()
	if err := json.Unmarshal([]byte(out), &answers); err != nil {
		c.t.Fatalf("%v: %s", err, out)
	}
	return answers
}

// installForWindows writes the user's file as install does there, but with this system's path.
func (c cursor) installForWindows(handler string) {
	c.t.Helper()
	target := agent.Target{Scope: settings.User, Handler: handler, Label: "user", Remedy: "reinstall", GOOS: "windows"}
	hooks := map[string][]agent.Entry{}
	for _, need := range builtin.Needs() {
		for _, r := range agent.Cursor.Register(target, need) {
			hooks[r.Name] = append(hooks[r.Name], agent.Cursor.Format.Entry(r))
		}
	}
	data, err := json.Marshal(harness.Input{"version": 1, "hooks": hooks})
	if err != nil {
		c.t.Fatal(err)
	}
	c.Write("~/.cursor/hooks.json", string(data))
}

func cursorShell(step, command string) cursorEvent {
	return cursorEvent{step, harness.Input{
		"tool_name":   "Shell",
		"tool_input":  harness.Input{"command": command, "cwd": ""},
		"tool_use_id": command,
		"cwd":         "",
	}}
}

func cursorPrompt(text string) cursorEvent {
	return cursorEvent{"beforeSubmitPrompt", harness.Input{"prompt": text}}
}

var cursorTransports = []struct{ transport, shell string }{
	{"heredoc", "bash"}, {"heredoc", "zsh"}, {"pipe", "sh"}, {"temp-file", "pwsh"}, {"here-string", "pwsh"},
}

// Cursor runs its own files and Claude Code's, each through every transport.
func TestCursorTransports(t *testing.T) {
	t.Parallel()
	for _, way := range cursorTransports {
		for _, flags := range []string{"--agent cursor", "--agent cursor --project --required", "--user", "--project"} {
			t.Run(way.transport+" "+way.shell+" "+flags, func(t *testing.T) {
				t.Parallel()
				c := newCursor(t, way.transport, way.shell)
				copyPrograms(t, c.Machine, "~/.local/bin") // a login shell may reset the PATH
				copyPrograms(t, c.Machine, "/opt/it's here")
				if way.shell == "pwsh" && flags == "--agent cursor" {
					c.installForWindows("/opt/it's here/snaphook-handler")
				} else {
					c.Sh("snaphook install " + flags).OK()
				}

				got := c.fire(
					cursorEvent{"sessionStart", nil},
					cursorShell("preToolUse", `git commit -m 'Say why; git push --force is "bad" for $USER'`),
					cursorShell("preToolUse", "sh -c 'git push --force'"),
				)
				if got[0].Continue != nil || got[1].Permission != "" {
					t.Errorf("ordinary work is stopped: %+v", got[:2])
				}
				if got[2].Permission != "deny" || !strings.HasPrefix(got[2].User, "snaphook") {
					t.Errorf("want a denial in plain words: %+v", got[2])
				}
			})
		}
	}
}

func TestCursorWhenHandlerGoesMissing(t *testing.T) {
	t.Parallel()
	for _, way := range cursorTransports {
		t.Run(way.transport+" "+way.shell, func(t *testing.T) {
			t.Parallel()
			c := newCursor(t, way.transport, way.shell)
			c.Snaphook("install", "--agent", "cursor", "--project").OK()
			c.Path = slices.DeleteFunc(c.Path, func(dir string) bool { return dir == harness.Bin })
			got := c.fire(cursorEvent{"sessionStart", nil}, cursorShell("preToolUse", "ls"))
			if !strings.Contains(got[0].Context, "not installed") || got[1].Permission != "" {
				t.Errorf("want a notice, and the call to run: %+v", got)
			}

			if way.shell == "pwsh" {
				c.installForWindows("/opt/gone/snaphook-handler")
			} else {
				copyPrograms(t, c.Machine, "/opt/gone")
				c.Sh("/opt/gone/snaphook install --agent cursor; rm /opt/gone/*").OK()
			}
			got = c.fire(cursorPrompt("go"), cursorShell("preToolUse", "ls"))
			if got[0].Continue != nil || got[1].Permission != "deny" || !strings.Contains(got[1].User, "is missing") {
				t.Errorf("want the prompt to pass, and the call blocked with a repair: %+v", got)
			}
		})
	}
}

func TestCursorWholeTurn(t *testing.T) {
	t.Parallel()
	token := "ghp_" + "Zq3vK8xN2mR7tY4wB9cF1hJ6dL0pS5gU3aE7"
	for _, name := range []string{"cursor", "claude"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCursor(t, "heredoc", "bash")
			c.Write("check", "#!/bin/sh\necho the check fails; ! grep -q B a.txt\n")
			c.Write("upper", "#!/bin/sh\nsed -i s/b/B/ \"$1\"\n")
			c.Write("a.txt", "a\n")
			c.Write(".snaphook.toml", "[format]\n\"a.txt\" = \"./upper\"\n[[gate]]\nchanged = [\"a.txt\"]\nrun = \"./check\"\n")
			c.Commit("A memorable subject")
			c.Sh("snaphook trust --yes; snaphook install --agent " + name).OK()
			c.Write("notes.txt", "unsaved notes\n")
			write := harness.Input{
				"tool_name":   "Write",
				"tool_input":  harness.Input{"file_path": harness.Project + "/a.txt", "content": "b\n"},
				"tool_use_id": "write",
			}
			query := harness.Input{
				"tool_name":   "MCP:query",
				"tool_input":  harness.Input{"sql": "select 1"},
				"tool_output": fmt.Sprintf(`{"content":[{"type":"text","text":"it is %s"}],"isError":false}`, token),
			}

			start := c.fire(
				cursorEvent{"sessionStart", nil}, cursorPrompt("use "+token), cursorPrompt("go"),
				cursorEvent{"preToolUse", write},
			)
			c.Write("a.txt", "b\n")
			c.fire(cursorEvent{"postToolUse", write}, cursorShell("preToolUse", "./tidy"))
			c.Run("rm", "notes.txt").OK()
			end := c.fire(
				cursorShell("postToolUse", "./tidy"),
				cursorEvent{"postToolUse", query},
				cursorEvent{"stop", harness.Input{"status": "completed", "loop_count": 0}},
			)
			c.Snaphook("undo", "--yes").OK()
			for what, held := range map[string]bool{
				"context reaches the model":    strings.Contains(start[0].Context, "A memorable subject"),
				"a prompt with one is blocked": start[1].Continue != nil && !*start[1].Continue && start[2].Continue == nil,
				"the edit is formatted":        c.Read("a.txt") == "B\n",
				"an MCP tool's output is masked": strings.Contains(string(end[1].Output), "it is ") &&
					!strings.Contains(string(end[1].Output), token),
				"the gate sends the model back": strings.Contains(end[2].FollowUp, "the check fails"),
				"the lost file comes back":      c.Exists("notes.txt"),
				"the command is logged":         strings.Contains(c.Snaphook("log", "--json").OK(), `"cursor"`),
				"doctor says that it is on":     strings.Contains(c.Sh("mkdir -p ~/.cursor; snaphook doctor").OK(), "on in Cursor"),
			} {
				if !held {
					t.Errorf("want: %s\n%+v\n%+v", what, start, end)
				}
			}
		})
	}
}
