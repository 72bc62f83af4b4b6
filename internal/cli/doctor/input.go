package doctor

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// checkInput checks that a hook looks for the event where the client puts it.
func (h *handler) checkInput() {
	if h.script == nil {
		return
	}
	for _, s := range h.script.Slips {
		h.checkSlip(s)
	}
	for _, v := range h.script.Variables {
		h.checkVariable(v)
	}
	for _, f := range h.script.Fields {
		h.checkField(f)
	}
	h.checkNewText()
	h.checkComparisons()
}

func (h *handler) checkSlip(s script.Slip) {
	const saveIt = `read it once, as in input=$(cat), and pass "$input" on`
	switch s.Kind {
	case script.SecondRead:
		h.note(fault, "stdin", "the hook reads standard input a second time, in "+s.Text, "that read gets nothing",
			saveIt).at(s.Place)
	case script.ProgramInput:
		h.note(fault, "stdin", s.Text+" is given its program on standard input, and then reads the event from there",
			"it gets nothing", "put the program in a file, or pass it with -c").at(s.Place)
	case script.OpensTerminal:
		if strings.Count(h.script.Text, s.Text) == 1 && runtime.GOOS != "windows" { // else it may test for it
			h.note(fault, "stream", "the hook opens /dev/tty, but runs with no terminal", "that fails",
				`answer with "terminalSequence" or "systemMessage" to reach the user, or "ask" for a dialog`).at(s.Place)
		}
	case script.OpensStream:
		gravity := warning
		if runtime.GOOS == "linux" {
			gravity = fault
		}
		consequence := "on Linux that fails, and the text is lost"
		fix := "write to the open stream, as with >&2"
		if s.Text == "/dev/stdin" || strings.HasSuffix(s.Text, "/0") {
			consequence = "on Linux that fails, and the hook never sees the event"
			fix = "read the open stream: cat with no file, or readFileSync(0)"
		}
		h.note(gravity, "stream", "the hook opens "+s.Text+", which the client makes a socket", consequence,
			fix).at(s.Place)
	}
}

var (
	// carriesEvent matches the variables of many tutorials, and of no release.
	carriesEvent = sign("TOOL FILE PROMPT CLAUDE HOOK",
		`^(?:CLAUDE_)?(?:TOOL_(?:NAME|INPUT|OUTPUT|RESULT|RESPONSE|ARG|PARAM|SUCCESS|USE)\w*|`+
			`USER_PROMPT)$|^(?:PROMPT|FILE_PATH|HOOK_(?:INPUT|EVENT|DATA|PAYLOAD))$|`+
			`^CLAUDE_(?:FILE|(?:MODIFIED|EDITED|CHANGED)_FILE|PROMPT|`+
			`COMMAND|BASH_COMMAND|SESSION_ID|RESPONSE|OUTPUT$|INPUT$|`+
			`NOTIFICATION|MESSAGE|USER_|TOOL$|HOOK_(?:INPUT|EVENT|DATA|TOOL)|TRANSCRIPT)`)
	namesProject = "CLAUDE_PROJECT_ROOT CLAUDE_PROJECT_PATH CLAUDE_WORKSPACE CLAUDE_WORKING_DIR CLAUDE_PLUGIN_ROOT"
)

func (h *handler) checkVariable(v script.Variable) {
	const readInput = "read the event from standard input, as in jq -r .tool_input.file_path"
	s := h.script
	// With a default, or a way to standard input, it may be there for another caller.
	onlySource := !s.ReadsInput && !s.Partial
	inShell := strings.Contains(s.Text, "$"+v.Name) || strings.Contains(s.Text, "${"+v.Name)
	relied := inShell && !v.Optional && !strings.Contains(s.Text, v.Name+"=")
	switch {
	case v.Name == "1" && onlySource && h.rules.Has(hook.Tool):
		h.note(fault, "variable", "the script reads its first argument, and Claude Code passes none",
			"the hook works on an empty text", readInput).at(v.Place)
	case carriesEvent(v.Name) && (onlySource || relied && (v.File == "" || strings.HasPrefix(v.Name, "CLAUDE_"))):
		h.note(fault, "variable", "Claude Code sets no $"+v.Name, "the hook works on an empty text", readInput).
			at(v.Place).cause = readInput
	case v.Name == "CLAUDE_ENV_FILE" && !h.inAnyRole(hasEnvFile):
		h.note(fault, "variable", fmt.Sprintf("Claude Code gives %s no $CLAUDE_ENV_FILE", h.Event),
			"no variable gets set", "move that to a SessionStart hook").at(v.Place)
	case plain.Listed(namesProject, v.Name) && relied && v.File == "":
		h.dead("variable", "Claude Code gives this hook no $"+v.Name, "write $CLAUDE_PROJECT_DIR")
	}
}

func hasEnvFile(h settings.Handler) bool {
	rules, _ := h.Event.Rules()
	return rules.Has(hook.EnvFile)
}

// bashResult is the keys of tool_response for Bash.
const bashResult = `stdout stderr interrupted isImage noOutputExpected returnCodeInterpretation backgroundTaskId
	backgroundedByUser
	timedOutAfterMs rawOutputPath persistedOutputPath persistedOutputSize structuredContent gitOperation bashEditDiff`

// toolsOf returns the tools that a hook is for, or nil if it may be for ones whose input is not known.
func toolsOf(h settings.Handler) (tools []string) {
	for _, name := range exactNames(h.Matcher) {
		if name == "Task" { // its former name
			name = "Agent"
		}
		switch {
		case client.Input(name) != nil:
			tools = append(tools, name)
		case !plain.Listed(foreignTools, name):
			return nil
		}
	}
	return tools
}

// sends reports whether the client may send a hook the field at path.
func sends(h settings.Handler, path string) bool {
	top, key, nested := strings.Cut(path, ".")
	keys := client.EventKeys(h.Event)
	tools := toolsOf(h)
	switch {
	case keys == "":
		return true
	case !plain.Listed(keys, top):
		return false
	case !nested || tools == nil:
		return true
	case top == "tool_input":
		hasKey := func(tool string) bool { return jsontree.Find(client.Input(tool), key) != nil }
		return key == "edits" || slices.ContainsFunc(tools, hasKey) // of the former MultiEdit
	case top == "tool_response" && slices.Equal(tools, []string{"Bash"}):
		return plain.Listed(bashResult, key)
	}
	return true
}

// misnomers lists, for a field, what people take its name to be: in lower case, with no underscores.
var misnomers = [...]struct{ field, names string }{
	{"tool_name", "tool toolname"},
	{"tool_input", "toolinput input inputs parameters params args arguments toolargs toolparams tooluse"},
	{"tool_response", "toolresponse tooloutput toolresult result output response"},
	{"error", "toolresponse tooloutput toolresult toolerror errormessage"},
	{"tool_input.command", "command cmd bashcommand tool_input.cmd tool_input.script tool_input.input"},
	{"tool_input.url", "url tool_input.uri"},
	{"tool_input.file_path",
		"filepath path file tool_input.filepath tool_input.path tool_input.file tool_input.filename"},
	{"tool_input.new_string", "tool_input.newcontent tool_input.newstr tool_input.newstring tool_input.newtext"},
	{"tool_input.content", "content tool_input.contents tool_input.filetext tool_input.newcontent"},
	{"tool_response.stdout", "tool_response.output tool_response.content tool_response.result"},
	{"prompt", "userprompt message usermessage userinput content text input"},
	{"transcript_path", "transcriptpath transcript"},
	{"last_assistant_message", "response lastmessage assistantmessage"},
	{"stop_hook_active", "stophookactive"},
	{"session_id", "sessionid"},
	{"hook_event_name", "hookeventname hookevent event eventname hooktype"},
	{"agent_type", "subagenttype agentname subagentname agenttype"},
	{"compact_summary", "summary toolresponse"},
	{"source", "type sessiontype"},
}

// meantBy returns the field that the hook is sent and a wrong path may stand for, or "".
func (h *handler) meantBy(path string) string {
	top, key, nested := strings.Cut(path, ".")
	name := squash(top)
	if nested && sends(h.Handler, top) {
		name = top + "." + squash(key)
	}
	for _, m := range misnomers {
		if plain.Listed(m.names, name) && sends(h.Handler, m.field) {
			return m.field
		}
	}
	return h.misspelt(path)
}

// misspelt returns the field that the hook is sent and a path nearly spells, or "".
func (h *handler) misspelt(path string) string {
	top, key, nested := strings.Cut(path, ".")
	if !sends(h.Handler, top) {
		return plain.Nearest(top, strings.Fields(client.EventKeys(h.Event)))
	}
	for _, tool := range toolsOf(h.Handler) {
		if meant := plain.Nearest(key, jsontree.Keys(client.Input(tool))); meant != "" && nested && top == "tool_input" {
			return top + "." + meant
		}
	}
	return ""
}

// reads reports whether the script reads a field, or at least names it as it would to do so.
func (h *handler) reads(path string) bool {
	if slices.ContainsFunc(h.script.Fields, func(f script.Field) bool { return f.Path == path }) {
		return true
	}
	for key := range strings.SplitSeq(path, ".") {
		named := func(before string) bool { return strings.Contains(h.script.Text, before+key) }
		if !slices.ContainsFunc([]string{".", `"`, "'"}, named) {
			return false
		}
	}
	return true
}

func (h *handler) checkField(f script.Field) {
	if h.inAnyRole(func(role settings.Handler) bool { return sends(role, f.Path) }) {
		return
	}
	subject := string(h.Event)
	if top, _, _ := strings.Cut(f.Path, "."); sends(h.Handler, top) {
		subject += " of " + strings.Join(toolsOf(h.Handler), " or ")
	}
	problem := fmt.Sprintf("the hook reads %s, which no %s has", f.Path, subject)
	const consequence = "it always gets nothing"
	switch meant := h.meantBy(f.Path); {
	case meant != "" && !h.reads(meant):
		h.note(fault, "field", problem, consequence, "read "+meant).at(f.Place)
	case isExitCode(f.Path) && h.Event == hook.PostToolUse:
		h.note(fault, "field", problem, consequence,
			"use PostToolUseFailure, which alone sees a command that fails").at(f.Place)
	case meant == "" && strings.HasPrefix(f.Path, "tool_input.") && sends(h.Handler, "tool_input") && !h.readsToolInput():
		h.note(fault, "field", problem, consequence, "read "+strings.Join(h.inputFields(), " or ")).at(f.Place)
	case strings.HasPrefix(f.Path, "tool_response.") && h.Event == hook.PreToolUse && len(h.sharers) == 1:
		h.note(fault, "field", problem, consequence, "use PostToolUse, which comes after the call").at(f.Place)
	case meant == "" && !slices.ContainsFunc(h.script.Fields, h.isSent):
		fix := fmt.Sprintf(`see what it is sent with "snaphook fire %s"`, h.Event)
		h.note(warning, "field", problem, consequence, fix).at(f.Place)
	}
}

func (h *handler) isSent(f script.Field) bool { return sends(h.Handler, f.Path) }

// inputFields returns the fields that every call of one of the hook's tools has.
func (h *handler) inputFields() (paths []string) {
	for _, tool := range toolsOf(h.Handler) {
		for key := range strings.FieldsSeq(client.Input(tool)[0].Keys) {
			paths = plain.AppendNew(paths, "tool_input."+key)
		}
	}
	return paths
}

func (h *handler) readsToolInput() bool { return slices.ContainsFunc(h.inputFields(), h.reads) }

var isExitCode = lazy(`(?i)^(?:tool_response\.)?(?:exit|return)_?code$`)

// checkNewText looks for a guard of both Write and Edit that knows only where one of them has its text.
func (h *handler) checkNewText() {
	tools := exactNames(h.Matcher)
	if h.Event != hook.PreToolUse || !slices.Contains(tools, "Write") || !slices.Contains(tools, "Edit") {
		return
	}
	for _, f := range h.script.Fields {
		switch {
		case f.Path == "tool_input.content" && !h.reads("tool_input.new_string"):
			h.note(fault, "field", "the hook reads tool_input.content, which an Edit does not have",
				"it never sees the text of an Edit", "also read tool_input.new_string").at(f.Place)
		case f.Path == "tool_input.new_string" && !h.reads("tool_input.content"):
			h.note(fault, "field", "the hook reads tool_input.new_string, which a Write does not have",
				"it never sees the text of a Write", "also read tool_input.content").at(f.Place)
		}
	}
}
