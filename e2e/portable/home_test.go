// Package portable_test uses the built programs as a user and an agent would, with
// nothing that is particular to one system. It runs wherever `go test` does, and
// package systems_test runs it under wine, qemu, other gits and another kind of disk.
package portable_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

// programs is the folder that holds snaphook and its handler.
var programs = os.Getenv("SNAPHOOK_PROGRAMS")

func TestMain(m *testing.M) {
	if programs != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "snaphook")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if out, err := exec.Command("go", "build", "-o", dir, "../../cmd/...").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	programs = dir
	m.Run()
}

// user is a home folder and a project with one commit.
type user struct {
	t       *testing.T
	home    string
	project string
	calls   atomic.Int64
}

func newUser(t *testing.T, files ...string) *user {
	t.Helper()
	gittest.Isolate(t)
	home, err := filepath.EvalSymlinks(os.Getenv("HOME"))
	must(t, err)
	u := &user{t: t, home: home, project: filepath.Join(home, "My Projects", "App")}
	u.write(append(files, "README.md", "# App\n")...)
	gittest.Run(t, u.project, "init", "-q")
	gittest.Commit(t, u.project)
	return u
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (u *user) write(files ...string) { gittest.Write(u.t, u.project, files...) }

// read returns a file of the project, or "" if it is gone.
func (u *user) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(u.project, name))
	return string(data)
}

// run returns all that a program prints. It must succeed.
func (u *user) run(stdin []byte, program string, args ...string) string {
	u.t.Helper()
	cmd := exec.Command(filepath.Join(programs, program), args...)
	cmd.Dir = u.project
	cmd.Stdin = bytes.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Errorf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func (u *user) snaphook(args ...string) string {
	u.t.Helper()
	return u.run(nil, "snaphook", args...)
}

type fields = map[string]any

// event sends the handler one of Claude Code's events, and returns its answer.
func (u *user) event(name string, more fields) string {
	u.t.Helper()
	payload := fields{"hook_event_name": name, "session_id": "one", "cwd": u.project}
	maps.Copy(payload, more)
	data, err := json.Marshal(payload)
	if err != nil {
		u.t.Error(err)
	}
	return u.run(data, "snaphook-handler")
}

// call sends the events of a tool call that has the given effect, if it is not
// stopped, and returns the answers.
func (u *user) call(tool string, input fields, effect func()) string {
	u.t.Helper()
	call := fields{"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("call", u.calls.Add(1))}
	answer := u.event("PreToolUse", call)
	if strings.Contains(answer, "permissionDecision") {
		return answer
	}
	effect()
	call["tool_response"] = fields{"stdout": "", "stderr": ""}
	return answer + u.event("PostToolUse", call)
}

// command is a shell call that is only judged.
func (u *user) command(tool, line string) string {
	u.t.Helper()
	return u.call(tool, fields{"command": line}, func() {})
}

func (u *user) expect(got string, parts ...string) {
	u.t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			u.t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

func (u *user) expectSilence(got string) {
	u.t.Helper()
	if got != "" {
		u.t.Errorf("expected no answer, and got:\n%s", got)
	}
}
