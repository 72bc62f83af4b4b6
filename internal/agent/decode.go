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

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Decode reads the payload of any agent. Beside an error it returns as much as
// it could make out; the Kind is BeforeTool unless the payload shows otherwise.
func Decode(payload string) (*Event, error) {
	p, syntax := parse(payload)
	a, fit := sender(p)
	if a.repair != nil {
		if repaired := a.repair(payload); repaired != payload {
			p, syntax = parse(repaired)
		}
	}
	name := p.text("hook_event_name", "hookName", "hookEventName")
	if name == "" && syntax == nil && a.unnamed != nil {
		name = a.unnamed(p)
	}
	if name == "" {
		return newEvent(a, a.eventOf(BeforeTool), p), cmp.Or(syntax, errors.New("it has no hook_event_name"))
	}
	e := newEvent(a, a.event(name), p)
	if e.Kind == Ignored {
		return e, nil
	}
	err := e.read(p, syntax)
	if fit < certain && e.guessed {
		// A tool that the likeliest agent lacks shows that it is another.
		e = newEvent(Unknown, Unknown.event(name), p)
		err = e.read(p, syntax)
	}
	return e, err
}

// byteOrderMark may stand before what PowerShell pipes.
const byteOrderMark = "\ufeff"

func parse(payload string) (object, error) {
	p, err := scan(strings.TrimPrefix(payload, byteOrderMark)).object()
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("bad JSON at byte %d: %w", bad.ByteOffset, bad.Err) // its path may be huge
	}
	return p, err
}

// newEvent returns an event with the members that most agents spell alike.
func newEvent(a *Agent, spec *eventSpec, p object) *Event {
	mode := p.text("permission_mode", "permissionMode")
	return &Event{
		Agent:      a,
		Kind:       spec.kind,
		Session:    p.text("session_id", "sessionId"),
		Subagent:   p.text("agent_id"),
		Transcript: p.text("transcript_path", "transcriptPath"),
		Source:     p.text("source", "trigger", "notification_type", "reason"),
		CallID:     p.text("tool_use_id", "toolUseId"),
		Bypass:     mode == "bypassPermissions",
		Planning:   mode == "plan",
		Failed:     spec.failure,
		Message:    p.text("message", "last_assistant_message", "prompt_response"),
		File:       p.text("file_path"),
		name:       spec.name,
		can:        spec.can,
	}
}

// read fills in the rest of an event, unless its payload has a fault of syntax.
func (e *Event) read(p object, syntax error) error {
	var badDir, badPrompt error
	e.Dir, badDir = p.need("cwd")
	e.Prompt, badPrompt = p.need("prompt")
	if e.Source == "new" { // as Copilot CLI and VS Code call it
		e.Source = "startup"
	}
	err := cmp.Or(syntax, badDir, badPrompt)
	if err == nil {
		err = e.Agent.read(p, e)
	}
	if !isAbs(e.Dir) {
		e.Dir = resolve(workingDir(), e.Dir)
	}
	e.Call.Dir = resolve(e.Dir, e.Call.Dir)
	if e.Call.Kind == tool.Shell && e.Agent.shell != nil {
		e.Call.Dialect = tool.DialectOf(e.Agent.shell())
	}
	if e.Failed && !slices.Contains(failingTools, e.Call.Kind) {
		e.Kind = Ignored
	}
	return err
}

// failingTools are those whose failure may have changed a file, or shown a credential.
var failingTools = []tool.Kind{tool.Shell, tool.PowerShell, tool.MCP}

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
func isAbs(path string) bool { return shell.IsAbs(path) || strings.HasPrefix(path, `\\`) }
