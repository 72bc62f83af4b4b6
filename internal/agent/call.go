package agent

import (
	"cmp"
	"errors"
	"os"
	"runtime"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/tool"
)

// inputKeys are the names under which agents send a tool's input.
var inputKeys = []string{"tool_input", "toolArgs", "toolInput"}

// readCall fills in the call of a tool event, and returns its input.
func (e *Event) readCall(p object) (object, error) {
	if e.Kind != BeforeTool && e.Kind != AfterTool {
		return nil, nil
	}
	e.Call.Name = p.text("tool_name", "toolName")
	if e.Call.Name == "" {
		return nil, errors.New("it names no tool")
	}
	input := p.find(inputKeys...)
	if inner := input.value.unwrapped(); inner != input.value {
		input = member{value: inner, inner: inner.object()}
	}
	e.Background = input.inner.flag("run_in_background", "is_background", "isBackground")

	spec, listed := e.Agent.tool(e.Call.Name)
	if spec.kind != tool.Other {
		err := spec.read(input, &e.Call)
		if err != nil || e.Call.Command == "" && e.Call.Paths == nil {
			e.guessed = !errors.Is(err, ErrTooLarge) && guess(input, &e.Call) // a known name, but another shape
		}
		if e.guessed {
			return input.inner, nil
		}
		return input.inner, err
	}
	if !listed {
		if name := e.Agent.mcpName(p, e.Call.Name); name != "" {
			e.Call.Kind = tool.MCP
			e.Call.Name = name
		} else {
			e.guessed = guess(input, &e.Call)
		}
	}
	if e.guessed {
		return input.inner, nil
	}
	for l := range input.value.leaves() {
		if len(e.Call.Args) == maxValues {
			return nil, ErrTooLarge
		}
		e.Call.Args = append(e.Call.Args, tool.Arg{Key: l.key, Value: l.value.text()})
	}
	for _, m := range input.inner { // such as dry_run
		if m.value == "true" || m.value == "false" {
			e.Call.Args = append(e.Call.Args, tool.Arg{Key: m.name, Value: string(m.value)})
		}
	}
	return input.inner, nil
}

// read fills in a call from the tool's input.
func (t toolSpec) read(input member, call *tool.Call) error {
	if input.value.is('"') && (t.kind == tool.Patch || t.kind == tool.Edit) {
		call.Kind = tool.Patch
		call.Command = input.value.text()
		return nil
	}
	if !input.value.is('{') {
		return errors.New("the tool's input is not an object")
	}
	call.Kind = t.kind
	text, badText := input.inner.need(t.text)
	var badPath error
	if call.IsShell() || t.kind == tool.Patch {
		call.Command = text
		call.Dir, badPath = input.inner.need(t.path)
		return cmp.Or(badText, badPath)
	}

	// Agents that copy Claude Code's tool names do not always copy its keys.
	call.Paths, badPath = paths(input.inner.find(t.path, "file_path", "path"))
	edits := input.inner.find("edits", "replacements").value.objects()
	switch {
	case t.kind == tool.Search:
		call.Query.Pattern = text
		if len(call.Paths) == 0 || call.Paths[0] == "" {
			call.Paths = []string{"."}
		}
	case edits != nil:
		t.readEdits(edits, call)
	default:
		call.Content = text
		call.Replaced = input.inner.text(replacedKeys...)
	}
	return cmp.Or(badText, badPath)
}

// replacedKeys are the names under which agents send the text that an edit replaces.
var replacedKeys = []string{"old_string", "old_str", "oldString"}

// readEdits reads a list of edits, each of which may name its own file.
func (t toolSpec) readEdits(edits []object, call *tool.Call) {
	var added, replaced []string
	named := map[string]bool{}
	for _, edit := range edits {
		added = append(added, edit.text(t.text))
		replaced = append(replaced, edit.text(replacedKeys...))
		if path := edit.text(t.path); path != "" && !named[path] {
			named[path] = true
			call.Paths = append(call.Paths, path)
		}
	}
	call.Content = strings.Join(added, "\n")
	call.Replaced = strings.Join(replaced, "\n")
}

// paths reads a member that holds a path or a list of them.
func paths(m member) ([]string, error) {
	switch {
	case m.value == "":
		return nil, nil
	case m.value.is('"'):
		return []string{m.value.text()}, nil
	case !m.value.is('['):
		return nil, errors.New(m.name + " is not a string")
	}
	all := m.value.texts("")
	if len(all) > maxValues {
		return nil, ErrTooLarge
	}
	return all, nil
}

// readGrep reads the options of Claude Code's Grep, which others copy.
func readGrep(input object, call *tool.Call) {
	if call.Kind == tool.Search {
		call.Query.Glob = input.text("glob")
		call.Query.IgnoreCase = input.flag("-i")
		call.Query.Context = input.has("-A", "-B", "-C", "context") || input.flag("multiline")
		call.Query.ShowsLines = input.text("output_mode") == "content"
	}
}

// userShell returns the user's own shell.
func userShell() string { return os.Getenv("SHELL") }

// hostShell corrects a call of an agent whose one shell tool is PowerShell on Windows.
func hostShell(call *tool.Call) {
	if call.Kind == tool.Shell && runtime.GOOS == "windows" {
		call.Kind = tool.PowerShell
	}
}

// Every dialect gives an MCP tool Claude Code's name for it where it can, so
// that one rule holds in all: mcp__server__tool.

// claudeMCP returns a name that has that form already, else "".
func claudeMCP(_ object, name string) string {
	if strings.HasPrefix(name, "mcp__") {
		return name
	}
	return ""
}

// prefixedMCP translates a name of the form mcp_server_tool, else returns "".
func prefixedMCP(p object, name string) string {
	rest, ok := strings.CutPrefix(name, "mcp_")
	if !ok || claudeMCP(p, name) != "" {
		return claudeMCP(p, name)
	}
	return "mcp__" + strings.Replace(rest, "_", "__", 1)
}
