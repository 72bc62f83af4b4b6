package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

func TestMain(m *testing.M) {
	for _, name := range []string{"CLAUDE_CODE_SHELL", "CLAUDE_ENV_FILE", "PSModulePath", "VSCODE_PID"} {
		_ = os.Unsetenv(name) // it cannot fail on a valid name
	}
	_ = os.Setenv("SHELL", "/bin/bash")
	m.Run()
}

func recorded(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decode(t testing.TB, payload string) *Event {
	t.Helper()
	e, err := Decode(payload)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// describe lists an event's fields that are set, but for those that all have.
func describe(e *Event) string {
	kinds := strings.Fields("Ignored SessionStart Prompt BeforeTool AfterTool Notification Stop SubagentStop BeforeCompact ConfigChange SessionEnd")
	tools := strings.Fields("Other Shell PowerShell Read Search Write Edit Delete Patch MCP")
	common := strings.Fields("Agent Kind Session Transcript CallID Call name can guessed")
	text := kinds[e.Kind]
	if e.Kind == Ignored {
		return text
	}
	if e.Call.Name != "" {
		text += " " + tools[e.Call.Kind]
	}
	for _, v := range []reflect.Value{reflect.ValueOf(*e), reflect.ValueOf(e.Call)} {
		for field, value := range v.Fields() {
			if !value.IsZero() && !slices.Contains(common, field.Name) && value.String() != "/home/dev/app" {
				text += fmt.Sprintf(" %s=%.70q", field.Name, strings.Join(strings.Fields(fmt.Sprint(value)), " "))
			}
		}
	}
	return text
}

func TestRecorded(t *testing.T) {
	files, _ := filepath.Glob("testdata/*/*.json")
	var got strings.Builder
	for _, file := range files {
		agent := filepath.Base(filepath.Dir(file))
		name := agent + "/" + strings.TrimSuffix(filepath.Base(file), ".json")
		e := decode(t, recorded(t, name))
		if e.Agent.Name != agent || e.Kind != Ignored && e.Session == "" {
			t.Errorf("%s: taken for %s, in session %q", name, e.Agent.Name, e.Session)
		}
		fmt.Fprintf(&got, "%s: %s\n", name, describe(e))
	}
	const golden = "testdata/events.golden"
	if os.Getenv("UPDATE_GOLDEN") != "" {
		_ = os.WriteFile(golden, []byte(got.String()), 0o600)
	}
	if want, _ := os.ReadFile(golden); string(want) != got.String() {
		t.Error(udiff.Unified("want", "got", string(want), got.String()))
	}
}

func TestCalls(t *testing.T) {
	for payload, want := range map[string]string{
		`"tool_name":"PowerShell","tool_input":{"command":"ls"}`:                                   `PowerShell Name="PowerShell" Command="ls"`,
		`"tool_input":{"command":"a","command":"b\u0020c"},"tool_name":"Bash"`:                     `Shell Name="Bash" Command="b c"`,
		`"tool_name":"Bash","tool_input":{"command":"rm \ud800` + "\xff" + `"}`:                    `Shell Name="Bash" Command="rm ��"`,
		`"tool_name":"Grep","tool_input":{"pattern":"k","glob":"*.env","-i":true,"path":null}`:     `Search Name="Grep" Paths="[.]" Query="{k *.env true false false false}"`,
		`"tool_name":"Grep","tool_input":{"pattern":"k","output_mode":"content"}`:                  `Search Name="Grep" Paths="[.]" Query="{k false false false true}"`,
		`"tool_name":"MultiEdit","tool_input":{"edits":[{"new_string":"a"},{"old_string":"o"}]}`:   `Edit Name="MultiEdit" Content="a" Replaced="o"`,
		`"tool_name":"mcp__a__b","tool_input":{"x":{"paths":["p",{"y":"q"},"r"],"n":1},"sql":"s"}`: `MCP Name="mcp__a__b" Args="[{paths p} {y q} {paths r} {sql s}]"`,
		`"tool_name":"db-run_query","timestamp":"t","tool_input":{}`:                               `MCP Name="mcp__db__run_query"`,
		`"tool_name":"Future","tool_input":7`:                                                      `Other Name="Future"`,
	} {
		e := decode(t, "\ufeff"+`{"hook_event_name":"PreToolUse","cwd":"/home/dev/app",`+payload+"}\r\n")
		if got := describe(e); got != "BeforeTool "+want {
			t.Errorf("%s\ngot  %s\nwant BeforeTool %s", payload, got, want)
		}
	}
}

func TestZsh(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("most agents have PowerShell there")
	}
	t.Setenv("SHELL", "/bin/zsh")
	for _, a := range All {
		if got := decode(t, a.Sample("ls", "/")).Call.Dialect == tool.Zsh; got != (a != Gemini && a != Copilot) {
			t.Errorf("%s: zsh is %t", a.Name, got)
		}
	}
	t.Setenv("CLAUDE_CODE_SHELL", "/bin/bash")
	if decode(t, Claude.Sample("ls", "/")).Call.Dialect != tool.Bash {
		t.Error("CLAUDE_CODE_SHELL does not count")
	}
}

func TestCursorsHereStringDoublesQuotes(t *testing.T) {
	t.Setenv("PSModulePath", "modules")
	for sent, want := range map[string]string{
		Cursor.Sample("echo ''a b'' ''''", "/"):       "echo 'a b' ''",
		Cursor.Sample("echo 'a b' ''", "/"):           "echo 'a b' ''",
		byteOrderMark + Cursor.Sample("echo ''", "/"): "echo ''",
	} {
		if got := decode(t, sent).Call.Command; got != want {
			t.Errorf("%s: %s", sent, got)
		}
	}
}

func TestBadEvents(t *testing.T) {
	const before = `{"hook_event_name":"PreToolUse","tool_name":"Bash",`
	for payload, kind := range map[string]Kind{
		``:                             BeforeTool,
		`null`:                         BeforeTool,
		`[]`:                           BeforeTool,
		`{}`:                           BeforeTool,
		`{"hook_event_name":5}`:        BeforeTool,
		`{"sessionId":"s","prompt":"a`: BeforeTool,
		`{"hook_event_name":"PreToolUse","tool_name":["Bash"]}`:                        BeforeTool,
		`{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"path":1}}`: BeforeTool,
		before + `"tool_input":{"command":"rm`:                                         BeforeTool,
		before + `"tool_input":{"command":[1234]}}`:                                    BeforeTool,
		before + `"tool_input":1234}`:                                                  BeforeTool,
		before + `"tool_input":null}`:                                                  BeforeTool,
		before + `"tool_input":{},"cwd":1}`:                                            BeforeTool,
		before + `"tool_input":{"a":` + strings.Repeat("[", 20000):                     BeforeTool,
		`{"hook_event_name":"Stop","cwd":"/a`:                                          Stop,
		`{"hook_event_name":"UserPromptSubmit","prompt":{}}`:                           Prompt,
	} {
		if e, err := Decode(payload); err == nil || e.Kind != kind {
			t.Errorf("%.100s: kind %d, error %v", payload, e.Kind, err)
		}
	}
	many := `{"hook_event_name":"PreToolUse","tool_name":"mcp__a__b","tool_input":{"a":[` + strings.Repeat(`"",`, maxValues) + `""]}}`
	if _, err := Decode(many); !errors.Is(err, ErrTooLarge) {
		t.Errorf("too many strings: %v", err)
	}
}

func TestAnswers(t *testing.T) {
	ask, block := Reply{Decision: Ask, Reason: "R"}, Reply{Decision: Block, Reason: "R"}
	inform, tell := Reply{Context: "C"}, Reply{Notice: "N"}
	const nestedDeny = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"R"}}`
	bothDeny := strings.TrimSuffix(nestedDeny, "}") + `,"permissionDecision":"deny","permissionDecisionReason":"R"}`
	for _, c := range []struct {
		event string
		reply Reply
		want  string
	}{
		{"claude/PreToolUse-Bash", Reply{}, ``},
		{"claude/PreToolUse-Bash", block, nestedDeny},
		{"claude/PreToolUse-Bash", ask, strings.Replace(nestedDeny, "deny", "ask", 1)},
		{"claude/UserPromptSubmit", block, `{"decision":"block","reason":"R","hookSpecificOutput":{"hookEventName":"UserPromptSubmit","suppressOriginalPrompt":true}}`},
		{"claude/SessionStart-compact", inform, `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"C"}}`},
		{"claude/Stop-first", Reply{Notice: "a\x1b[2J\n"}, `{"systemMessage":"a\\x1b[2J\n"}`},
		{"claude/PreCompact", inform, ``},
		{"claude/Stop-first", Reply{Context: "C", Notice: "N"}, `{"systemMessage":"N"}`},
		{"claude/Notification-idle_prompt", Reply{Terminal: "\a"}, `{"terminalSequence":"\u0007"}`},

		{"codex/PreToolUse-bash-workdir", ask, nestedDeny},
		{"codex/PostToolUse-bash-failed", block, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"R"}}`},
		{"codex/PermissionRequest", Reply{Terminal: "\a"}, ``},
		{"codex/Stop", block, `{"decision":"block","reason":"R"}`},

		{"gemini/BeforeTool-replace", ask, `{"decision":"deny","reason":"R"}`},
		{"gemini/BeforeAgent", block, `{"decision":"block","reason":"R"}`},
		{"gemini/AfterAgent", tell, `{"systemMessage":"N"}`},

		{"copilot/camel-preToolUse-bash", ask, strings.ReplaceAll(bothDeny, "deny", "ask")},
		{"copilot/pascal-PreToolUse-bash", block, bothDeny},
		{"copilot/pascal-PreToolUse-bash", tell, ``},
		{"copilot/camel-sessionStart", inform, `{"additionalContext":"C"}`},
		{"copilot/camel-agentStop", block, `{"decision":"block","reason":"R"}`},
		{"copilot/camel-agentStop", tell, ` exit 2: N`},

		{"cursor/preToolUse-Shell", Reply{}, `{}`},
		{"cursor/preToolUse-Shell", tell, `{}`},
		{"cursor/preToolUse-Shell", ask, `R exit 2: R`},
		{"cursor/beforeSubmitPrompt", block, `{"continue":false,"user_message":"R"}`},
		{"cursor/sessionStart", inform, `{"additional_context":"C"}`},
		{"cursor/stop", block, `{"followup_message":"R"}`},

		{"vscode/PreToolUse-run_in_terminal", block, nestedDeny},
		{"vscode/PreToolUse-run_in_terminal", ask, strings.Replace(nestedDeny, "deny", "ask", 1)},
		{"vscode/UserPromptSubmit", block, `{"continue":false,"stopReason":"R"}`},
		{"vscode/SessionStart", inform, `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"C"}}`},
		{"vscode/Stop", block, `{"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"R"}}`},
		{"vscode/Stop", tell, `{"systemMessage":"N"}`},

		{"unknown/pre_tool_use", Reply{}, ``},
	} {
		a := decode(t, recorded(t, c.event)).Answer(c.reply)
		got := strings.TrimSpace(string(a.Stdout))
		if a.Code != 0 || a.Stderr != "" {
			got += fmt.Sprintf(" exit %d: %s", a.Code, a.Stderr)
		}
		if got != c.want {
			t.Errorf("%s, %+v\ngot  %s\nwant %s", c.event, c.reply, got, c.want)
		}
	}
}

func TestRewrittenOutput(t *testing.T) {
	edit := strings.NewReplacer("hello", `"X"`, "hi", "X", "two", "X", "missing", "X").Replace
	for event, want := range map[string]string{
		"claude/PostToolUse-Bash":         `"updatedToolOutput":{"stdout":"\"X\"","stderr":"","interrupted":false,"isImage":false,"noOutputExpected":false}`,
		"claude/PostToolUse-mcp":          `"updatedToolOutput":[{"type":"text","text":"X"}]`,
		"codex/PostToolUse-bash-failed":   `{"decision":"block","reason":"cat: X.txt: No such file or directory\n"}`,
		"cursor/postToolUse-MCP":          `{"updated_mcp_tool_output":{"content":[{"type":"text","text":"\"X\""}],"isError":false}}`,
		"gemini/AfterTool-read_file":      `{"decision":"block","reason":"X\n"}`,
		"copilot/camel-postToolUse-view":  `{"decision":"block","reason":"X\n"}`,
		"copilot/pascal-PostToolUse-view": `{"decision":"block","reason":"X\n"}`,
	} {
		e := decode(t, recorded(t, event))
		if got := e.Answer(Reply{Output: e.Output.Rewrite(0, edit)}).Stdout; !strings.Contains(string(got), want) {
			t.Errorf("%s\ngot  %s\nwant %s", event, got, want)
		}
	}
}

func TestMatchers(t *testing.T) {
	after := Claude.Register(Target{}, Need{Event: AfterTool, Tools: []tool.Kind{tool.Shell, tool.Edit, tool.MCP}})
	for name, want := range map[string][2]bool{
		"Bash": {true, true}, "Monitor": {true, true}, "NotebookEdit": {true, false}, "mcp__a__b": {true, true}, "Read": {}, "BashOutput": {},
	} {
		for i, entry := range after {
			if got := regexp.MustCompile(entry.Matcher).MatchString(name); got != want[i] {
				t.Errorf("%v matches %s: %t", entry, name, got)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range []string{"claude/PostToolUse-mcp", "gemini/BeforeTool-replace", "copilot/camel-postToolUse-view", "cursor/afterFileEdit"} {
		f.Add(recorded(f, name))
	}
	f.Fuzz(func(t *testing.T, payload string) {
		before := strings.Clone(payload)
		e, err := Decode(payload)
		reply := Reply{Decision: Ask, Reason: e.Call.Command + ".", Notice: e.Prompt}
		if err == nil {
			reply.Output = e.Output.Rewrite(0, strings.ToUpper)
		}
		a := e.Answer(reply)
		if len(a.Stdout) > 0 && a.Code == 0 && !jsontext.Value(a.Stdout).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) {
			t.Errorf("answered %q", a.Stdout)
		}
		if e.Kind == BeforeTool && len(a.Stdout) == 0 || payload != before {
			t.Errorf("no answer, or a changed payload: %+v", a)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, size := range []int{100, 1 << 20} {
		content := strconv.Quote(strings.Repeat("\tif err != nil { return \"it failed\" }\n", size/38))
		payload := `{"hook_event_name":"PreToolUse","cwd":"/a","tool_name":"Write","tool_input":{"file_path":"a","content":` + content + `}}`
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				decode(b, payload)
			}
		})
	}
}
