// Package hooktest makes events from short descriptions, and runs files of
// them against the outcomes that they expect.
package hooktest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// Sample describes an event in a few words. Its keys in a test file are also
// the flags of "snaphook fire".
type Sample struct {
	Event   string         `toml:"event"`
	Bash    *string        `toml:"bash"`
	Read    string         `toml:"read"`
	Write   string         `toml:"write"`
	Edit    string         `toml:"edit"`
	Content string         `toml:"content"` // that Write or Edit puts in the file
	Tool    string         `toml:"tool"`
	Input   map[string]any `toml:"input"`
	Output  string         `toml:"output"` // of the tool, after the call
	Prompt  *string        `toml:"prompt"`
	Mode    string         `toml:"mode"`
	Set     map[string]any `toml:"set"` // any other fields
	Skills  []string       `toml:"skills"`
}

const modes = "default acceptEdits plan auto dontAsk bypassPermissions"

type object = map[string]any

// subjects counts the calls and prompts that the sample names.
func (s Sample) subjects() (n int) {
	for _, given := range []bool{s.Bash != nil, s.Read != "", s.Write != "", s.Edit != "", s.Tool != "",
		s.Prompt != nil} {
		if given {
			n++
		}
	}
	return n
}

// HasSubject reports whether the sample names a call or a prompt.
func (s Sample) HasSubject() bool { return s.subjects() > 0 }

// Build returns the event that the client would send in a session started in
// dir. It starts from the JSON in base, if there is any, and changes only what
// the sample names.
func (s Sample) Build(dir string, base []byte) (*hook.Event, error) {
	if s.subjects() > 1 {
		return nil, errors.New("an event has one subject: give only one of bash, read, write, edit, tool and prompt")
	}
	if s.Mode != "" && !plain.Listed(modes, s.Mode) {
		return nil, fmt.Errorf("there is no mode %q; use one of %s", s.Mode, strings.ReplaceAll(modes, " ", ", "))
	}
	given := map[string]jsontext.Value{}
	if base = bytes.TrimSpace(base); len(base) > 0 {
		if err := json.Unmarshal(base, &given, jsontree.Lenient()); err != nil {
			return nil, fmt.Errorf("the event is not one JSON object (%w); give it as the client would", err)
		}
	}
	name, err := s.name(given["hook_event_name"])
	if err != nil {
		return nil, err
	}
	rules, _ := name.Rules()

	fields := object{"session_id": "fire-" + strings.ToLower(rand.Text()), "cwd": dir}
	if len(base) == 0 {
		maps.Copy(fields, usual(name, dir))
	}
	for key, value := range given {
		fields[key] = value
	}
	fields["hook_event_name"] = name
	if s.Prompt != nil {
		fields["prompt"] = *s.Prompt
	}
	if s.Mode != "" {
		fields["permission_mode"] = s.Mode
	}
	if tool, input, response := s.call(dir); tool != "" {
		fields["tool_name"], fields["tool_input"] = tool, input
		switch name {
		case hook.PostToolUse:
			fields["tool_response"] = response
		case hook.PostToolUseFailure:
			fields["error"] = cmp.Or(s.Output, "Exit code 1")
		}
	}
	maps.Copy(fields, s.Set)
	switch _, isCall := fields["tool_name"]; {
	case rules.Has(hook.Tool) && !isCall:
		return nil, fmt.Errorf("%s is about a tool call: name one with bash, read, write, edit or tool", name)
	case isCall && s.HasSubject() && !rules.Has(hook.Tool), s.Prompt != nil && rules.Has(hook.Tool):
		return nil, fmt.Errorf("%s has no such subject: leave out the event's name, or the subject", name)
	case isCall && fields["tool_use_id"] == nil && name != hook.PermissionRequest:
		fields["tool_use_id"] = "toolu_" + rand.Text()
	}
	data, err := json.Marshal(fields, jsontree.Lenient(), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return hook.ParseEvent(data)
}

func (s Sample) name(inJSON jsontext.Value) (hook.Name, error) {
	var sent string
	_ = json.Unmarshal(inJSON, &sent) // it may be absent
	name := hook.Name(cmp.Or(s.Event, sent))
	_, known := name.Rules()
	switch {
	case sent != "" && string(name) != sent:
		return "", fmt.Errorf("the JSON is a %s event, not %s; leave out the name", sent, name)
	case known || sent != "": // a newer client may know it
		return name, nil
	case name != "":
		return "", fmt.Errorf("there is no event %q; %s", name, settings.SuggestEvent(string(name)))
	case s.Prompt != nil:
		return hook.UserPromptSubmit, nil
	case s.HasSubject():
		return hook.PreToolUse, nil
	}
	return "", errors.New("there is no event to send: name one, such as Stop, or a subject, such as a bash command")
}

// call returns the tool call that the sample names, and what the tool would answer.
func (s Sample) call(dir string) (tool string, input object, response any) {
	file := cmp.Or(s.Read, s.Write, s.Edit)
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		home, _ := os.UserHomeDir() // with none, the path is taken as relative
		file = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	file = filepath.Clean(file)
	switch {
	case s.Bash != nil:
		tool = "Bash"
		input = object{"command": *s.Bash}
		response = object{"stdout": s.Output, "stderr": "", "interrupted": false, "isImage": false}
	case s.Read != "":
		lines := strings.Count(s.Output, "\n") + 1
		tool = "Read"
		input = object{"file_path": file}
		response = object{"type": "text", "file": object{"filePath": file, "content": s.Output, "numLines": lines,
			"startLine": 1, "totalLines": lines}}
	case s.Write != "":
		tool = "Write"
		input = object{"file_path": file, "content": s.Content}
		response = object{"type": "create", "filePath": file, "content": s.Content, "structuredPatch": []any{},
			"originalFile": nil}
	case s.Edit != "":
		tool = "Edit"
		input = object{"file_path": file, "old_string": "", "new_string": s.Content, "replace_all": false}
		response = object{"filePath": file, "oldString": "", "newString": s.Content, "structuredPatch": []any{}}
	default:
		tool = s.Tool
		input = object{}
		response = []object{{"type": "text", "text": s.Output}}
	}
	maps.Copy(input, s.Input)
	return tool, input, response
}

// usual returns the fields that an ordinary event of that name has.
func usual(name hook.Name, dir string) object {
	fields := object{}
	if rules, _ := name.Rules(); rules.MatcherValues != nil {
		fields[rules.MatcherField] = rules.MatcherValues[0]
	} else if rules.Has(hook.Model | hook.Tool) {
		fields["permission_mode"] = "default"
	}
	maps.Copy(fields, particular(name, dir))
	return fields
}

// particular returns the fields that set one event apart.
func particular(name hook.Name, dir string) object {
	switch name {
	case hook.UserPromptSubmit:
		return object{"prompt": "Hello"}
	case hook.UserPromptExpansion:
		return object{"expansion_type": "slash_command", "command_name": "hello", "command_args": "", "prompt": "/hello"}
	case hook.PermissionDenied:
		return object{"reason": "Blocked by classifier"}
	case hook.PostToolUseFailure:
		return object{"is_interrupt": false}
	case hook.PostToolBatch:
		return object{"tool_calls": []any{}}
	case hook.Stop:
		return object{"stop_hook_active": false, "last_assistant_message": "Done."}
	case hook.StopFailure:
		return object{"error": "rate_limit"}
	case hook.SubagentStart:
		return object{"agent_id": "a0", "agent_type": "general-purpose"}
	case hook.SubagentStop:
		fields := particular(hook.SubagentStart, dir)
		maps.Copy(fields, particular(hook.Stop, dir))
		return fields
	case hook.TaskCreated, hook.TaskCompleted:
		return object{"task_id": "1", "task_subject": "Write the docs"}
	case hook.PreCompact:
		return object{"custom_instructions": nil}
	case hook.PostCompact:
		return object{"compact_summary": "The user said hello."}
	case hook.PreModelSwitch, hook.PostModelSwitch:
		return object{"from_model": "claude-opus-5-5", "to_model": "claude-sonnet-5-5", "source": "command"}
	case hook.Notification:
		return object{"notification_type": "permission_prompt", "message": "Claude needs your permission"}
	case hook.MessageDisplay:
		return object{"index": 0, "final": true, "delta": "Done."}
	case hook.ConfigChange:
		return object{"file_path": filepath.Join(settings.UserDir(), "settings.json")}
	case hook.InstructionsLoaded:
		return object{"file_path": filepath.Join(dir, "CLAUDE.md"), "memory_type": "Project"}
	case hook.CwdChanged:
		return object{"old_cwd": dir, "new_cwd": dir}
	case hook.FileChanged:
		return object{"file_path": filepath.Join(dir, ".envrc"), "event": "change"}
	case hook.WorktreeCreate:
		return object{"name": "feature"}
	}
	return nil
}
