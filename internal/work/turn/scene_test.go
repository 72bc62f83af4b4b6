//go:build unix

package turn_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

// scene plays an agent and its user in a repository, through the real hooks.
type scene struct {
	t       *testing.T
	root    string
	session string
	calls   int
	heard   []string // what the user was asked or told
	model   string   // all that the model was told beside its calls
}

const notes = "The cache is keyed by path.\nEviction goes by age, never by size.\nAsk whether links count as files.\n"

// source is long enough for an edit to be a small part of it.
var source = func() string {
	var b strings.Builder
	for i := range 40 {
		b.WriteString("func step" + strconv.Itoa(i) + "() int { return value" + strconv.Itoa(i) + " }\n")
	}
	return b.String()
}()

// newScene starts with unsaved work of the user's in edited, d/notes and .env.
func newScene(t *testing.T) *scene {
	s := &scene{t: t, session: "s"}
	s.root = gittest.New(t, ".gitignore", ".env\n*.log\n", "edited", source, "clean", source+"// clean\n")
	s.sh("git switch -qc other; echo other >edited; echo theirs >clean; git commit -qam other; git switch -q main")
	gittest.Write(t, s.root, "edited", source+"// my own careful remark about this\n", "d/notes", notes, ".env", "A=1\n", "debug.log", "x")
	return s
}

func (s *scene) sh(script string) {
	s.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = s.root
	cmd.Env = append(os.Environ(), "GIT_EDITOR=true")
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

type fields = map[string]any

func (s *scene) event(name string, payload fields) {
	s.t.Helper()
	payload["hook_event_name"] = name
	payload["session_id"] = s.session
	payload["cwd"] = s.root
	data, _ := json.Marshal(payload)
	event, err := agent.Decode(string(data))
	if err != nil {
		s.t.Fatal(err)
	}
	j := &builtin.Job{Event: event, Config: config.Load(s.root)}
	for _, h := range builtin.Hooks {
		if !h.Wants(event.Kind, event.Call.Kind) {
			continue
		}
		if err := j.Run(s.t.Context(), h); err != nil {
			s.t.Fatal(h.Name, err)
		}
	}
	if j.Reply.Decision != agent.Abstain {
		s.heard = append(s.heard, "stopped")
		s.t.Log(j.Reply.Reason)
	}
	if notice, _, _ := strings.Cut(j.Reply.Notice, "\n"); notice != "" {
		s.heard = append(s.heard, strings.TrimPrefix(notice, "snaphook: unsaved work was lost in this turn: "))
	}
	s.model += j.Reply.Context
}

// begin announces a call, and returns the function that reports its end.
func (s *scene) begin(tool string, input fields) (end func()) {
	s.t.Helper()
	s.calls++
	call := fields{"tool_name": tool, "tool_input": input, "tool_use_id": "call" + strconv.Itoa(s.calls)}
	s.event("PreToolUse", call)
	return func() {
		call["tool_response"] = fields{"stdout": ""}
		s.event("PostToolUse", call)
	}
}

// play takes steps, one to a line, and returns what the user heard. The user
// approves whatever is asked.
//
//	>                a prompt            .               a stop
//	$ COMMAND        the agent's         ~ SCRIPT        the same, hidden in a program
//	% SCRIPT         the user's          ^ SCRIPT        a program that is interrupted
//	write PATH TEXT  the Write tool      edit PATH A B   the Edit tool
//	as SESSION       who acts from now   clear           the user types /clear
//	&                a detached program  end             the session ends
func (s *scene) play(steps string) string {
	s.t.Helper()
	for step := range strings.Lines(strings.TrimSpace(steps)) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(step), " ")
		name, text, _ := strings.Cut(rest, " ")
		abs := filepath.Join(s.root, name)
		end := func() {}
		switch verb {
		case ">":
			s.event("UserPromptSubmit", fields{"prompt": "go on"})
		case ".":
			s.event("Stop", fields{})
		case "as":
			s.session = rest
		case "clear":
			s.event("SessionEnd", fields{"reason": "clear"})
			s.session += "+"
			s.event("SessionStart", fields{"source": "clear"})
		case "end":
			s.event("SessionEnd", fields{"reason": "other"})
		case "&":
			end = s.begin("Bash", fields{"command": "some-program &"})
		case "%":
			s.sh(rest)
		case "$":
			end = s.begin("Bash", fields{"command": rest})
			s.sh(rest)
		case "~":
			end = s.begin("Bash", fields{"command": "some-program"})
			s.sh(rest)
		case "^":
			s.begin("Bash", fields{"command": "some-program"})
			s.sh(rest)
		case "write":
			end = s.begin("Write", fields{"file_path": abs, "content": text})
			gittest.Write(s.t, s.root, name, text+"\n")
		case "edit":
			from, to, _ := strings.Cut(text, " ")
			end = s.begin("Edit", fields{"file_path": abs, "old_string": from, "new_string": to})
			old, _ := os.ReadFile(abs)
			gittest.Write(s.t, s.root, name, strings.Replace(string(old), from, to, 1))
		default:
			s.t.Fatalf("no such step: %s", step)
		}
		end()
	}
	return strings.Join(s.heard, "; ")
}

type story struct{ name, steps, heard string }

func tell(t *testing.T, stories []story) {
	for _, tt := range stories {
		t.Run(tt.name, func(t *testing.T) {
			if heard := newScene(t).play(">\n" + strings.TrimSpace(tt.steps) + "\n."); heard != tt.heard {
				t.Errorf("the user heard %q, want %q", heard, tt.heard)
			}
		})
	}
}
