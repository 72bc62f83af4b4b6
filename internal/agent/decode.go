package agent

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Decode reads the payload of any agent. Beside an error it returns as much as
// it could make out; the Kind is BeforeTool unless the payload shows otherwise.
func Decode(payload string) (*Event, error) {
	p, syntax := scan(strings.TrimPrefix(payload, "\ufeff")).object()
	if bad, ok := errors.AsType[*jsontext.SyntacticError](syntax); ok {
		syntax = fmt.Errorf("bad JSON at byte %d: %w", bad.ByteOffset, bad.Err) // its path may be huge
	}
	e := &Event{
		Session:    p.text("session_id", "sessionId"),
		Subagent:   p.text("agent_id"),
		Transcript: p.text("transcript_path", "transcriptPath"),
		Source:     p.text("source", "trigger", "notification_type", "reason"),
		CallID:     p.text("tool_use_id"),
		Bypass:     p.text("permission_mode") == "bypassPermissions",
		Planning:   p.text("permission_mode") == "plan",
		Message:    p.text("message", "last_assistant_message", "prompt_response"),
		File:       p.text("file_path"),
	}
	for _, d := range Dialects {
		if d.speaks(p) {
			e.Agent = d
		}
	}
	name := p.text("hook_event_name", "hookName")
	if name == "" && e.Agent == Copilot && syntax == nil {
		name = copilotEvent(p)
	}
	if name == "" {
		e.spec = e.Agent.event(e.Agent.Register(BeforeTool, nil)[0].Event)
		e.Kind = BeforeTool
		return e, cmp.Or(syntax, errors.New("it has no hook_event_name"))
	}
	e.spec = e.Agent.event(name)
	if e.Kind = e.spec.kind; e.Kind == Ignored {
		return e, nil
	}

	var badDir, badPrompt error
	e.Dir, badDir = p.need("cwd")
	e.Prompt, badPrompt = p.need("prompt")
	e.Failed = e.spec.failure
	err := cmp.Or(syntax, badDir, badPrompt)
	if err == nil {
		err = e.Agent.read(p, e)
	}
	if !isAbs(e.Dir) {
		e.Dir = resolve(workingDir(), e.Dir)
	}
	e.Call.Dir = resolve(e.Dir, e.Call.Dir)
	if e.Failed && !e.Call.IsShell() {
		e.Kind = Ignored
	}
	return e, err
}

// readCall fills in the call of a tool event, and returns its input.
func (e *Event) readCall(p object) (object, error) {
	if e.Kind != BeforeTool && e.Kind != AfterTool {
		return nil, nil
	}
	e.Call.Name = p.text("tool_name", "toolName")
	if e.Call.Name == "" {
		return nil, errors.New("it names no tool")
	}
	input := p.find("tool_input", "toolArgs")
	if text := input.value.text(); strings.HasPrefix(text, "{") { // some clients encode it twice
		if inner, err := scan(text).object(); err == nil {
			input.value, input.inner = value(text), inner
		}
	}

	e.Background = input.inner.flag("run_in_background") || input.inner.flag("is_background")

	if i := slices.IndexFunc(e.Agent.tools, func(t toolSpec) bool { return t.name == e.Call.Name }); i >= 0 {
		return input.inner, e.Agent.tools[i].read(input, &e.Call)
	}
	if name := e.Agent.mcpName(p, e.Call.Name); name != "" {
		e.Call.Kind, e.Call.Name = tool.MCP, name
	}
	for l := range input.value.leaves() {
		if len(e.Call.Args) == maxValues {
			return nil, ErrTooLarge
		}
		e.Call.Args = append(e.Call.Args, tool.Arg{Key: l.key, Value: l.value.text()})
	}
	return input.inner, nil
}

// read fills in a call from the tool's input.
func (t toolSpec) read(input member, call *tool.Call) error {
	if input.value.is('"') && (t.kind == tool.Patch || t.kind == tool.Edit) {
		call.Kind, call.Command = tool.Patch, input.value.text()
		return nil
	}
	if !input.value.is('{') {
		return errors.New("the tool's input is not an object")
	}
	call.Kind = t.kind
	text, badText := input.inner.need(t.text)

	// Agents that copy Claude Code's tool names do not always copy its keys.
	paths := input.inner.find(t.path, "file_path", "path")
	var badPath error
	switch {
	case t.kind == tool.Shell || t.kind == tool.PowerShell || t.kind == tool.Patch:
		call.Command = text
		call.Dir, badPath = input.inner.need(t.path)
		return cmp.Or(badText, badPath)
	case paths.value.is('"'):
		call.Paths = []string{paths.value.text()}
	case paths.value.is('['):
		if call.Paths = paths.value.texts(""); len(call.Paths) > maxValues {
			return ErrTooLarge
		}
	case paths.value != "":
		badPath = errors.New(paths.name + " is not a string")
	}

	if t.kind == tool.Search {
		if call.Query.Pattern = text; len(call.Paths) == 0 || call.Paths[0] == "" {
			call.Paths = []string{"."}
		}
	} else if edits := input.inner.find("edits").value; edits != "" {
		call.Content = strings.Join(edits.texts(t.text), "\n")
		call.Replaced = strings.Join(edits.texts("old_string"), "\n")
	} else {
		call.Content = text
		call.Replaced = input.inner.text("old_string", "old_str", "oldString")
	}
	return cmp.Or(badText, badPath)
}

// workingDir is the folder for a payload that names none.
func workingDir() string {
	dir, _ := os.Getwd() // it may have been deleted
	return cmp.Or(dir, os.Getenv("PWD"), os.Getenv("CLAUDE_PROJECT_DIR"), string(filepath.Separator))
}

func resolve(dir, path string) string {
	switch {
	case path == "":
		return dir
	case isAbs(path):
		return path
	}
	return filepath.Join(dir, path)
}

// isAbs reports whether path is absolute on any system, since the guard reads
// Windows paths everywhere.
func isAbs(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\\`) ||
		len(path) > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
}
