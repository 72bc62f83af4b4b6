//go:build e2e

package differential

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

func TestClient(t *testing.T) {
	recorded, scenarios := readRecording(t), all()
	for _, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			recorded[s.Name] = runBoth(t, harness.New(t), s)
		})
	}
	if os.Getenv("RECORD") != "" {
		var lines strings.Builder
		for _, s := range scenarios {
			lines.WriteString(marshal(recorded[s.Name]) + "\n")
		}
		if err := os.WriteFile(recording, []byte(lines.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// TestPowerShell is not recorded, since its replay would need PowerShell.
func TestPowerShell(t *testing.T) {
	m, s := harness.New(t), newScenario("PowerShell", "PreToolUse")
	m.Use(harness.Conda(t, "powershell=7.6.6"))
	m.Env = append(m.Env, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	s.on(user, "", object{"type": "command", "shell": "powershell", "command": `$e = [Console]::In.ReadToEnd() | ConvertFrom-Json
		if ($e.cwd -eq "${CLAUDE_PROJECT_DIR}") { @{decision = 'block'; reason = 'R' + 1} | ConvertTo-Json }`})
	if seen := runBoth(t, m, s); !slices.Equal(seen.Reasons, []string{"R1"}) {
		t.Errorf("the hook did not answer: %+v", seen)
	}
}

// runBoth puts a scenario to the client and then to fire, and compares them.
func runBoth(t *testing.T, m *harness.Machine, s *scenario) observation {
	fill := strings.NewReplacer("{{home}}", harness.Home, "{{url}}", "http://"+harness.Address)
	for name, text := range s.texts(fill) {
		m.Write(name, text)
	}
	m.Dir = path.Join(harness.Project, s.Dir)

	srv := newServer()
	run := play(t, m, s.Event, script(s, fill, srv))
	seen := observe(s, m, run)
	seen.Ran = srv.hooksRun(s.Event, m.Read("~/ran"), run.Requests)

	m.Write("~/ran", "")
	srv = newServer()
	fired := m.WithModel(harness.Scenario{HTTP: srv, Side: judges(s)}, "", append([]string{"snaphook"}, s.fire(fill)...)...)
	compare(t, s, seen, fired.OK(), srv.hooksRun(s.Event, m.Read("~/ran"), fired.Requests))
	if t.Failed() {
		t.Log(run)
	}
	return seen
}

func judges(s *scenario) (sides []harness.Side) {
	for _, j := range s.Judges {
		turn := harness.Say(j.Text)
		if j.Verdict != nil {
			turn = harness.Tool("StructuredOutput", j.Verdict)
		}
		sides = append(sides, harness.Side{When: j.When, Turns: slices.Repeat([]harness.Turn{turn}, 10)}) // Stop repeats
	}
	return sides
}

// script returns a conversation in which the scenario's event happens.
func script(s *scenario, fill *strings.Replacer, srv *server) harness.Scenario {
	run := harness.Scenario{Mode: s.Mode, Args: s.args(fill), Side: judges(s), HTTP: srv}
	if s.Tool != "" {
		var input object
		_ = json.Unmarshal([]byte(fill.Replace(marshal(s.Input))), &input)
		run.Turns = []harness.Turn{harness.Tool(s.Tool, input)}
	}
	create := harness.Tool("TaskCreate", object{"subject": "s", "description": "d"})
	switch s.Event {
	case "Setup":
		run.Args = append(run.Args, "--init")
	case "UserPromptExpansion":
		run.Prompts = []string{"/hello"}
	case "PreSkillShellCommand":
		run.Prompts, run.Turns = []string{"/inline"}, nil
	case "PostToolBatch":
		run.Turns = []harness.Turn{harness.Bash("true")}
	case "PreCompact":
		run.Prompts = []string{"go", "/compact", "again"}
	case "PreModelSwitch":
		run.Prompts = []string{"go", "/model claude-sonnet-5-5"}
	case "TaskCreated", "TaskCompleted":
		run.Env, run.Args = []string{"CLAUDE_CODE_ENABLE_TASKS=1"}, append(run.Args, "--allowedTools", "TaskCreate,TaskUpdate")
		if run.Turns = []harness.Turn{create}; s.Event == "TaskCompleted" {
			run.Turns = append(run.Turns, harness.Tool("TaskUpdate", object{"taskId": "1", "status": "completed"}))
		}
	}
	trigger(s.Event, &run)
	if s.Agent != "" || strings.HasPrefix(s.Event, "Subagent") {
		run.Side = append(run.Side, harness.Side{When: "SUBTASK", Turns: run.Turns})
		run.Turns = []harness.Turn{harness.Tool("Agent", object{
			"description": "d", "prompt": "SUBTASK", "subagent_type": cmp.Or(s.Agent, "general-purpose"), "run_in_background": false,
		})}
	}
	if s.Skill != "" {
		run.Prompts = []string{"/" + s.Skill}
	}
	return run
}

// quotedAnswer matches a reason or context that reaches the model only as part
// of an error message which quotes the hook's output.
var quotedAnswer = regexp.MustCompile(`(?:(?:additionalContext|[rR]eason|message)\\?": ?\\?"|response body: \{?)[CR]\d+`)

// observe works out from the client's behaviour alone what it decided.
func observe(s *scenario, m *harness.Machine, run *harness.Report) observation {
	o := observation{Name: s.Name, Scenario: s.hash()}
	o.Halt = slices.Contains([]string{"hook_stopped", "stop_hook_prevented", "aborted_tools"}, run.Final.TerminalReason)

	// The stream has a call's result even if the model never gets it.
	var result, refusal string
	for _, msg := range run.Messages {
		if strings.Contains(msg.JSON, `"type":"tool_result"`) && (result == "" || s.Event == "TaskCompleted") {
			result = msg.JSON
		} else if msg.Subtype == "permission_denied" {
			refusal = msg.JSON
		}
	}
	has := func(text string, parts ...string) bool {
		return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(text, p) })
	}
	if s.Agent != "" && s.Tool != "" {
		result = marshal(object{"is_error": run.Calls[1].Failed, "content": run.Calls[1].Result})
	}
	failed := has(result, `"is_error":true`)
	heard := strings.Join(run.Context, "\n") + strings.ReplaceAll(result, `\n`, "\n")
	heard = quotedAnswer.ReplaceAllString(heard, "")
	when := func(blocked bool, decision string) []string {
		if blocked {
			return []string{decision}
		}
		return []string{"none"}
	}

	switch s.Event {
	case "PreToolUse":
		switch {
		case run.Final.TerminalReason == "tool_deferred":
			o.Decisions = []string{"defer"}
		case result == "": // the client did not start
			o.Decisions = []string{"none"}
		case !failed && s.Mode == "bypassPermissions":
			o.Decisions = []string{"none", "allow"}
		case !failed:
			o.Decisions = []string{"allow"}
		case has(refusal, `_type":"hook"`, `_type":"safetyCheck"`) || has(refusal, `_type":"rule"`, `_type":"subcommandResults"`) && !has(result, "denied"):
			o.Decisions = []string{"ask"}
		case has(result, "hook error", "has been denied.", "denied by", "denied access", "deny rule", "No such tool", "schema validation"):
			o.Decisions = []string{"deny"}
		case s.Mode == "dontAsk": // which refuses all that it would ask about
			o.Decisions = []string{"none", "deny"}
		default:
			o.Decisions = []string{"none"}
		}
	case "PermissionRequest":
		if o.Decisions = when(has(refusal, `_type":"hook"`, `_type":"rule"`), "deny"); !failed && result != "" {
			o.Decisions = []string{"allow"}
		}
	case "PreSkillShellCommand":
		o.Decisions = when(!m.Exists("made"), "deny")
	case "PostToolUse", "PostToolUseFailure":
		if o.Decisions = when(has(heard, "hook blocking error"), "block"); o.Halt {
			o.Decisions = []string{"none", "block"}
		}
	case "PostToolBatch":
		o.Decisions = when(o.Halt, "block")
	case "Stop", "SubagentStop":
		o.Decisions = when(has(heard, "Stop hook feedback", "Stop hook additional context"), "block")
	case "TaskCreated", "TaskCompleted":
		o.Decisions = when(has(result, "hook feedback"), "block")
	case "PreCompact":
		o.Decisions = when(has(heard, "Compaction blocked"), "block")
	case "WorktreeCreate":
		o.Decisions = when(failed, "block")
	case "ConfigChange":
		o.Decisions = when(!has(run.Calls[1].Result, "applied"), "block")
	case "Elicitation", "ElicitationResult":
		o.Decisions = when(has(result, "declined"), "block")
	case "PreModelSwitch":
		if o.Decisions = []string{"block"}; has(run.Final.Result, "Set model to") {
			o.Decisions = []string{"none", "allow"}
		}
	default:
		o.Decisions = when(run.Final.Result != "done" && run.Code == 0, "block")
	}

	o.Reasons, o.Context = traces("R", heard, run.Final.Result), traces("C", heard)
	files, _ := os.ReadDir(m.Host(m.Dir))
	for _, f := range files {
		o.Updates = append(o.Updates, traces("U", f.Name())...)
	}
	o.Updates = append(o.Updates, traces("O", heard)...)
	return o
}
