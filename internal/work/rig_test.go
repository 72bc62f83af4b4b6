//go:build unix

// Package work_test checks that nothing is lost, through the hooks and the undo
// command together. It runs both in its own process, which is quick.
package work_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/cli"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

type object = map[string]any

// rig is a throw-away home in which an agent works. Its paths count from the home.
type rig struct {
	*testing.T
	home    string
	dir     string // in which the session runs
	session string
	calls   int
	told    map[string]string // by session, all notices
	story   []string          // what has happened, for a failure's message
}

func newRig(t *testing.T) *rig {
	gittest.Isolate(t)
	r := &rig{T: t, home: fspath.Physical(os.Getenv("HOME")), session: "s1", told: map[string]string{}}
	t.Setenv("HOME", r.home)
	t.Setenv("GIT_CEILING_DIRECTORIES", r.home)
	t.Setenv("TMPDIR", r.path("scratch"))
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + strings.ReplaceAll(strings.Join(r.story, "\n"), r.home, "~"))
		}
	})
	return r
}

func (r *rig) note(format string, args ...any) {
	r.story = append(r.story, fmt.Sprintf(format, args...))
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.home, name) }

func (r *rig) put(files ...string) { gittest.Write(r, r.home, files...) }

func (r *rig) read(name string) string {
	data, _ := os.ReadFile(r.path(name)) // a missing file reads as empty
	return string(data)
}

// start makes dir the folder in which the session runs.
func (r *rig) start(dir string) {
	r.dir = dir
	r.must(os.MkdirAll(r.path(dir), 0o755))
	r.Setenv("CLAUDE_PROJECT_DIR", r.path(dir))
}

// repo starts in a new repository, in which README.md is committed.
func (r *rig) repo(dir string, ignored ...string) {
	r.start(dir)
	r.put(dir+"/README.md", "committed\n", dir+"/.gitignore", strings.Join(ignored, "\n")+"\n")
	r.sh("git init -q --template=; git add -A; GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm first")
}

// sh runs a script in the session's folder. It must keep within the home.
func (r *rig) sh(script string) string {
	if runtime.GOOS == "darwin" {
		script = strings.ReplaceAll(script, "sed -i ", "sed -i '' ")
	}
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = r.path(r.dir)
	out, _ := cmd.CombinedOutput() // as for an agent, a command may fail
	return string(out)
}

func (r *rig) event(name string, fields object) agent.Reply {
	r.Helper()
	fields["hook_event_name"] = name
	fields["session_id"] = r.session
	fields["cwd"] = r.path(r.dir)
	fields["transcript_path"] = r.path(".claude/projects/app/" + r.session + ".jsonl")
	fields["permission_mode"] = "default"
	payload, err := json.Marshal(fields)
	r.must(err)
	event, err := agent.Decode(string(payload))
	r.must(err)
	job := &builtin.Job{Event: event, Config: config.Load(event.Dir)}
	for _, hook := range builtin.Hooks {
		if !hook.Wants(event.Kind, event.Call.Kind) {
			continue
		}
		if err := job.Run(r.Context(), hook); err != nil {
			r.note("  %s fails: %v", hook.Name, err)
			job.Fail(r.Context(), hook, err)
		}
	}
	if job.Reply.Notice != "" {
		r.note("  notice: %s", job.Reply.Notice)
		r.told[r.session] += job.Reply.Notice + "\n"
	}
	return job.Reply
}

func (r *rig) prompt() {
	r.calls++
	r.note("%s: prompt", r.session)
	r.event("UserPromptSubmit", object{"prompt": fmt.Sprint("step ", r.calls)})
}

// stop ends the turn, and returns what the user is told.
func (r *rig) stop() string {
	r.calls++
	r.note("%s: stop", r.session)
	return r.event("Stop", object{"last_assistant_message": fmt.Sprint("done ", r.calls)}).Notice
}

// use has the agent call a tool, whose effect follows unless the user is asked
// and declines. It reports whether the user was asked.
func (r *rig) use(tool string, input object, approve bool, effect func()) (asked bool) {
	r.Helper()
	r.calls++
	fields := object{"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("call", r.calls)}
	reply := r.event("PreToolUse", fields)
	asked = reply.Decision == agent.Ask || reply.Decision == agent.Block
	if asked {
		r.note("  asked, approved %t: %.150q", approve, reply.Reason)
	}
	if asked && (!approve || reply.Decision == agent.Block) {
		return true
	}
	effect()
	fields["tool_response"] = object{"stdout": "", "stderr": "", "interrupted": false}
	r.event("PostToolUse", fields)
	return asked
}

// program runs a program into which the guard cannot see, and which does what script does.
func (r *rig) program(script string) {
	r.Helper()
	r.note("%s: a program does %s", r.session, script)
	if r.use("Bash", object{"command": "make tidy"}, false, func() { r.sh(script) }) {
		r.Fatal("a plain program was stopped")
	}
}

// shell runs a command unless the guard asks, and reports whether it did.
func (r *rig) shell(command string) (asked bool) {
	r.note("%s: %s", r.session, command)
	return r.use("Bash", object{"command": command}, false, func() { r.sh(command) })
}

// write replaces a file with the Write tool.
func (r *rig) write(name, text string) (asked bool) {
	r.note("%s: Write %s", r.session, name)
	return r.use("Write", object{"file_path": r.path(name), "content": text}, false, func() { r.put(name, text) })
}

// edit adds a line to a file with the Edit tool.
func (r *rig) edit(name, line string) {
	r.note("%s: Edit %s", r.session, name)
	input := object{"file_path": r.path(name), "old_string": "\n", "new_string": "\n" + line}
	r.use("Edit", input, false, func() { r.put(name, r.read(name)+line) })
}

// snaphook runs the command in a folder, and returns all that it says.
func (r *rig) snaphook(dir string, args ...string) string {
	r.Chdir(r.path(dir))
	var out bytes.Buffer
	cmd := cli.Root()
	cmd.SetArgs(args)
	cmd.SetIn(strings.NewReader(""))
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	if err := cmd.ExecuteContext(r.Context()); err != nil {
		fmt.Fprintln(&out, "error:", err)
	}
	r.note("in %s: snaphook %s\n%s", dir, strings.Join(args, " "), out.String())
	return out.String()
}

func (r *rig) undo(args ...string) string {
	return r.snaphook(r.dir, append([]string{"undo", "--yes"}, args...)...)
}

// lines returns some text that no other resembles.
func lines(tag string, size int) string {
	var b strings.Builder
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(&b, "%s, line %d\n", tag, i)
	}
	return b.String()
}
