package hook_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/hook"
)

// A program passes the same function to [hook.Main].
func ExampleServe() {
	event := strings.NewReader(`{"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "/app/go.sum"}}`)
	err := hook.Serve(event, os.Stdout, func(e *hook.Event) hook.Answer {
		if strings.HasSuffix(e.Input("file_path"), "go.sum") {
			return hook.Decide(hook.Deny, "Run go mod tidy.")
		}
		return hook.Answer{}
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Run go mod tidy."}}
}

func ExampleName_Rules() {
	rules, _ := hook.UserPromptSubmit.Rules()
	fmt.Println(rules.Has(hook.Exit2), rules.Blocking, rules.Timeout)
	// Output: true the prompt is dropped 30s
}

func TestUnknownEventsAndFieldsPassThrough(t *testing.T) {
	const text = `{"cwd":"/a","hook_event_name":"Sunrise","tool_input":{"z":1,"a":[null]},"colour":"red","more":{"n":1e3}}`
	e, err := hook.ParseEvent([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if data, err := e.JSON(); err != nil || string(data) != text || e.Field("colour") != "red" || e.Field("more") != "" {
		t.Errorf("%s, %v", data, err)
	}
	if rules, known := e.Name.Rules(); known || rules.Traits != 0 || rules.Timeout == 0 {
		t.Errorf("an unknown event has %+v", rules)
	}
}

func TestTable(t *testing.T) {
	seen := map[hook.Name]bool{}
	for rules := range hook.Events() {
		seen[rules.Event] = true
		if rules.Has(hook.Exit2|hook.Blocks|hook.Gate) != (rules.Blocking != "") {
			t.Errorf("%s: Blocking and Traits disagree", rules.Event)
		}
	}
	if len(seen) != 35 {
		t.Errorf("%d events, want 35", len(seen))
	}
}

// Go exits 2 on a panic, which the client would take for a refusal.
func TestServeFailsWithoutPanicking(t *testing.T) {
	for _, event := range []string{"", "{}", `{"hook_event_name": 1}`, `{"hook_event_name": "Stop"}`} {
		if hook.Serve(strings.NewReader(event), io.Discard, func(*hook.Event) hook.Answer { panic("oops") }) == nil {
			t.Errorf("%q gave no error", event)
		}
	}
}

func TestFieldKnowsEveryString(t *testing.T) {
	for key := range strings.FieldsSeq(`session_id transcript_path cwd permission_mode agent_id hook_event_name
		tool_name tool_response tool_use_id prompt source agent_type`) {
		e, err := hook.ParseEvent(fmt.Appendf(nil, `{%q: "x"}`, key))
		if err != nil || e.Field(key) != "x" {
			t.Errorf("%s: %+v, %v", key, e, err)
		}
	}
}
