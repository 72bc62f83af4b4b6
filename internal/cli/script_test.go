package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/snaphook/snaphook/internal/cli"
	"github.com/snaphook/snaphook/internal/handler"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"snaphook":         func() { os.Exit(cli.Main()) },
		"snaphook-handler": handler.Main,
	})
}

// A script skips itself where a tool is missing. In CI on Linux none may.
func TestScriptsHaveTheirTools(t *testing.T) {
	if os.Getenv("CI") == "" || runtime.GOOS != "linux" {
		t.Skip("only CI installs every tool")
	}
	scripts, _ := filepath.Glob("testdata/*/*.txtar") // the pattern is valid
	condition := regexp.MustCompile(`(?m)^\[!exec:(.+?)\] skip`)
	for _, script := range scripts {
		text, err := os.ReadFile(script)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range condition.FindAllStringSubmatch(string(text), -1) {
			if _, err := exec.LookPath(match[1]); err != nil {
				t.Errorf("%s would be skipped: %v", script, err)
			}
		}
	}
}

// TestScript runs testdata/script/*.txtar. Each starts in $WORK with an empty
// home in $WORK/home, and inherits no variable but PATH.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup:               setup,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":  status,
			"event":   event,
			"capture": capture,
			"call":    call,
			"write":   write,
		},
	})
}

func setup(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	for name, value := range map[string]string{
		"HOME":                    home,
		"USERPROFILE":             home,
		"STATE":                   filepath.Join(home, ".local", "state", "snaphook"),
		"SESSION":                 "s1",
		"TZ":                      "UTC",
		"GIT_CONFIG_NOSYSTEM":     "1",
		"GIT_CEILING_DIRECTORIES": filepath.Dir(env.WorkDir),
		"GIT_AUTHOR_NAME":         "Test",
		"GIT_AUTHOR_EMAIL":        "test@example.com",
		"GIT_COMMITTER_NAME":      "Test",
		"GIT_COMMITTER_EMAIL":     "test@example.com",
		"GIT_CONFIG_COUNT":        "1",
		"GIT_CONFIG_KEY_0":        "init.defaultBranch",
		"GIT_CONFIG_VALUE_0":      "main",
	} {
		env.Setenv(name, value)
	}
	return os.MkdirAll(home, 0o700)
}

// status runs a program and checks its exit code:
//
//	status 1 snaphook check 'git push -f'
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

var calls atomic.Int64

// event sends the handler a Claude Code event from the current folder, in session
// $SESSION, and leaves the answer in stdout. Tool events get a fresh tool_use_id.
// A field is name=text, name:=JSON or name=@file; a dot nests it. $EVENT names
// a file that holds the payload. After "!" the handler must exit with a failure.
//
//	event PreToolUse tool_name=Bash 'tool_input.command=git status'
//	event Stop stop_hook_active:=true
func event(ts *testscript.TestScript, fails bool, args []string) {
	payload := map[string]any{"hook_event_name": args[0], "session_id": ts.Getenv("SESSION"), "cwd": ts.MkAbs(".")}
	if strings.Contains(args[0], "ToolUse") {
		payload["tool_use_id"] = "toolu_" + strconv.FormatInt(calls.Add(1), 10)
	}
	for _, field := range args[1:] {
		name, text, _ := strings.Cut(field, "=")
		if file, ok := strings.CutPrefix(text, "@"); ok {
			text = ts.ReadFile(file)
		}
		var value any = text
		name, raw := strings.CutSuffix(name, ":")
		if raw {
			value = nil
			ts.Check(json.Unmarshal([]byte(text), &value))
		}
		set(payload, name, value)
	}
	data, err := json.Marshal(payload, json.Deterministic(true))
	ts.Check(err)

	file := filepath.Join(ts.Getenv("TMPDIR"), "event.json")
	ts.Check(os.WriteFile(file, data, 0o600))
	ts.Setenv("EVENT", file)
	if err := ts.Exec("sh", "-c", `exec snaphook-handler <"$EVENT"`); (err != nil) != fails {
		ts.Fatalf("the handler ended with %v", err)
	}
}

func set(object map[string]any, name string, value any) {
	name, rest, nested := strings.Cut(name, ".")
	if !nested {
		object[name] = value
		return
	}
	inner, ok := object[name].(map[string]any)
	if !ok {
		inner = map[string]any{}
		object[name] = inner
	}
	set(inner, rest, value)
}

// capture sets a variable to the first group of a pattern's match in stdout:
//
//	capture ID 'snaphook allow (\w+)'
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no match for %#q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}
