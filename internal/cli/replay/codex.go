package replay

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

// codexSession reads one of Codex's transcripts, line by line.
//
// The model either calls a tool or writes a script that calls several. Codex
// records the first as it is asked for, and each of the others as it ends.
type codexSession struct {
	*reader
	id, dir string
	called  map[string]bool // the calls that were recorded when asked for
	script  bool            // a script has begun, and none of its calls has been seen
}

type codexRecord struct {
	Time    time.Time `json:"timestamp"`
	Type    string    `json:"type"`
	Payload struct {
		Type string `json:"type"`
		ID   string `json:"id"`
		Dir  string `json:"cwd"`

		Call      string    `json:"call_id"`
		Namespace string    `json:"namespace"`
		Name      string    `json:"name"`
		Arguments string    `json:"arguments"` // JSON, within a string
		Input     string    `json:"input"`
		Action    codexArgs `json:"action"`
		Item      codexItem `json:"item"`
	} `json:"payload"`
}

// codexArgs are the arguments of Codex's own tools, under the names of all its versions.
type codexArgs struct {
	Cmd     string         `json:"cmd"`
	Command jsontext.Value `json:"command"` // a line, or a program and its arguments
	Input   string         `json:"input"`
	Workdir string         `json:"workdir"`
}

// codexItem is a call that has ended.
type codexItem struct {
	Type    string   `json:"type"`
	ID      string   `json:"id"`
	Command []string `json:"command"`
	Dir     string   `json:"cwd"` // a file URL
	Changes map[string]struct {
		Type string `json:"type"`
	} `json:"changes"`
}

func (s *codexSession) line(line []byte) {
	// A line's kind is among its first words, and the longest lines are of no use.
	start := line[:min(len(line), 400)]
	kinds := [...]string{`_call"`, `"session_meta"`, `"turn_context"`, `"CommandExecution"`, `"FileChange"`}
	if !slices.ContainsFunc(kinds[:], func(kind string) bool { return bytes.Contains(start, []byte(kind)) }) {
		return
	}
	var record codexRecord
	if !decode(line, &record) {
		s.unread.Lines++
		return
	}
	p := &record.Payload
	switch cmp.Or(p.Type, record.Type) {
	case "session_meta":
		s.id = p.ID
		s.dir = p.Dir
	case "turn_context":
		s.dir = cmp.Or(p.Dir, s.dir)
	case "function_call", "custom_tool_call", "local_shell_call":
		s.endScript()
		s.called[p.Call] = true
		s.request(&record)
	case "item_completed":
		if !s.called[p.Item.ID] {
			s.script = false
			s.add(p.Item.call(s.dir), p.Item.ID, record.Time)
		}
	}
}

// endScript counts a script of which nothing was recorded, though it names a tool.
func (s *codexSession) endScript() {
	if s.script {
		s.unread.Scripts++
	}
	s.script = false
}

func (s *codexSession) request(record *codexRecord) {
	p := &record.Payload
	args := p.Action
	call := tool.Call{Name: p.Name, Dir: s.dir}
	switch {
	case p.Name == "exec":
		s.script = strings.Contains(p.Input, "tools.")
		return
	case strings.HasPrefix(p.Namespace+p.Name, "mcp__"):
		name := strings.TrimPrefix(strings.TrimSuffix(p.Namespace, "__")+"__"+p.Name, "__")
		var err error
		call, err = agent.ClaudeCall(name, cmp.Or(p.Arguments, "{}"), s.dir)
		if err != nil {
			s.unread.Calls++
			return
		}
	case p.Arguments != "" && !decode([]byte(p.Arguments), &args):
		s.unread.Calls++
		return
	case p.Name == "apply_patch":
		call.Kind = tool.Patch
		call.Command = cmp.Or(p.Input, args.Input)
	case args.line() != "":
		call = shellCall(args.line(), s.dir)
		if filepath.IsAbs(args.Workdir) {
			call.Dir = args.Workdir
		} else {
			call.Dir = filepath.Join(s.dir, args.Workdir)
		}
	}
	s.add(call, p.Call, record.Time)
}

func (s *codexSession) add(call tool.Call, id string, at time.Time) {
	input := call.Command
	if call.Kind == tool.MCP {
		input = fmt.Sprint(call.Args)
	}
	s.next.entries = append(s.next.entries, entry{call: call, input: input, id: id, session: s.id, time: at})
	s.grow(len(input) + len(id) + 1)
}

func (a codexArgs) line() string {
	var line string
	var argv []string
	decode(a.Command, &line)
	decode(a.Command, &argv)
	return cmp.Or(a.Cmd, line, commandLine(argv))
}

// commandLine returns the line that a shell was given, or else one that starts the program.
func commandLine(argv []string) string {
	if n := len(argv); n >= 3 && slices.Contains([]string{"-c", "-lc", "-Command"}, argv[n-2]) {
		name := strings.TrimSuffix(filepath.Base(argv[0]), ".exe")
		if strings.HasSuffix(name, "sh") || name == "powershell" {
			return argv[n-1]
		}
	}
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i], _ = syntax.Quote(arg, syntax.LangBash) // it fails only on what no program can be given
	}
	return strings.Join(words, " ")
}

func shellCall(line, dir string) tool.Call {
	call := tool.Call{Kind: tool.Shell, Name: "Bash", Dir: dir, Command: line}
	if shell.HasDrive(dir) { // on Windows, Codex's shell is PowerShell
		call.Kind = tool.PowerShell
	}
	return call
}

func (item codexItem) call(dir string) tool.Call {
	if item.Type == "CommandExecution" {
		if folder, err := url.Parse(item.Dir); err == nil && folder.Scheme == "file" {
			dir = folder.Path
		}
		if onDrive := strings.TrimPrefix(dir, "/"); shell.HasDrive(onDrive) {
			dir = filepath.FromSlash(onDrive)
		}
		return shellCall(commandLine(item.Command), dir)
	}
	// Only the outcome of the patch is recorded, so this one just names the files.
	verbs := map[string]string{"add": "Add", "delete": "Delete"}
	lines := []string{"*** Begin Patch"}
	for _, path := range slices.Sorted(maps.Keys(item.Changes)) {
		lines = append(lines, "*** "+cmp.Or(verbs[item.Changes[path].Type], "Update")+" File: "+path)
	}
	patch := strings.Join(append(lines, "*** End Patch"), "\n")
	return tool.Call{Kind: tool.Patch, Name: "apply_patch", Dir: dir, Command: patch}
}
