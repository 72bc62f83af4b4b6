package doctor

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// checkInput checks that a hook looks for the event where the client puts it.
func (h *handler) checkInput() {
	if h.script == nil {
		return
	}
	for _, s := range h.script.Mistakes {
		h.checkMistake(s)
	}
	for _, v := range h.script.Variables {
		h.checkVariable(v)
	}
	if hasPlaceholder(h.String()) && !h.script.ReadsInput {
		h.note(fault, "variable", "Claude Code fills in no {{…}} in a command", "the text stays as it is", readInput)
	}
	exports := strings.Contains(h.script.Text, "export ") && !strings.Contains(h.script.Text, "CLAUDE_ENV_FILE")
	if exports && len(h.script.Files) < 2 && endsInExport(h.script.Text) {
		h.note(fault, "variable", "the hook ends by setting variables in its own shell", "they are gone when it exits",
			`on SessionStart, append the line to "$CLAUDE_ENV_FILE"`)
	}
	for _, f := range h.script.Fields {
		h.checkField(f)
	}
	if h.reads("transcript_path") && h.reads("role") && !h.reads("message") && !strings.Contains(h.script.Text, `"role":`) {
		h.note(fault, "field", `the hook looks for "role" at the top of a transcript's lines`, "it finds no message",
			"read message.role and message.content")
	}
	h.checkNewText()
	h.checkComparisons()
}

func (h *handler) checkMistake(s script.Mistake) {
	const saveIt = `read it once, as in input=$(cat), and pass "$input" on`
	switch s.Kind {
	case script.Bashism:
		h.checkBashism(s)
	case script.SecondRead:
		h.note(fault, "stdin", "the hook reads standard input a second time, in "+s.Text, "that read gets nothing",
			saveIt).at(s.Place)
	case script.ProgramInput:
		h.note(fault, "stdin", s.Text+" is given its program on standard input, and then reads the event from there",
			"it gets nothing", "put the program in a file, or pass it with -c").at(s.Place)
	case script.EarlyExit:
		h.note(fault, "stdin", "the hook calls "+s.Text+" without waiting for the code before it", "that code never finishes",
			"await it, or exit at its end").at(s.Place)
	case script.OnlyDefines:
		h.note(fault, "no-effect", "the script defines functions, and calls none", never,
			"call one, which reads the event from standard input").at(s.Place)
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
	carriesEvent = linePattern("TOOL FILE PROMPT CLAUDE HOOK",
		`^(?:CLAUDE_)?(?:TOOL_(?:NAME|INPUT|OUTPUT|RESULT|RESPONSE|ARG|PARAM|SUCCESS|USE|COMMAND|FILE)\w*|`+
			`USER_PROMPT)$|^(?:PROMPT|FILE_PATH|HOOK_(?:INPUT|EVENT|DATA|PAYLOAD))$|`+
			`^CLAUDE_(?:FILE|(?:MODIFIED|EDITED|CHANGED)_FILE|PROMPT|`+
			`COMMAND|BASH_COMMAND|SESSION_ID|RESPONSE|OUTPUT$|INPUT$|`+
			`NOTIFICATION|MESSAGE|USER_|TOOL$|HOOK_(?:INPUT|EVENT|DATA|TOOL)|TRANSCRIPT)`)
	// namesField lists, squashed, the variables that people expect to hold a part of a call.
	namesField = "file files filepath filepaths filename command cmd arguments input tool toolname toolinput"
	// hasPlaceholder is for the templates of other tools.
	hasPlaceholder = linePattern("{{", `(?i)\{\{ *(?:tool|file|path|input|command|prompt)[\w.]* *\}\}`)
	endsInExport   = pattern(`(?:^|\n)export \w+=[^\n;&|]*\s*(?:exit 0\s*)?$`)
	namesProject   = "CLAUDE_PROJECT_ROOT CLAUDE_PROJECT_PATH CLAUDE_WORKSPACE CLAUDE_WORKING_DIR CLAUDE_PLUGIN_ROOT"
)

const readInput = "read the event from standard input, as in jq -r .tool_input.file_path"

func (h *handler) checkVariable(v script.Variable) {
	s := h.script
	// With a default, or a way to standard input, it may be there for another caller.
	onlySource := !s.ReadsInput && !s.Partial
	inShell := strings.Contains(s.Text, "$"+v.Name) || strings.Contains(s.Text, "${"+v.Name)
	relied := inShell && !v.Optional && (v.File == "" || !s.Partial)
	switch {
	case v.Name != "1" && (v.File != "" || !inShell) && hasAssignment(s.Text, v.Name):
		return
	case v.Name == "CLAUDE_SESSION_ID" && !relied: // any other name for the session will do
		return
	case v.Name == "1" && onlySource && h.rules.Has(hook.Tool):
		h.note(fault, "variable", "the script reads its first argument, and Claude Code passes none",
			"the hook works on an empty text", readInput).at(v.Place)
	case carriesEvent(v.Name) && (onlySource || relied && (v.File == "" || strings.HasPrefix(v.Name, "CLAUDE_"))):
		h.note(fault, "variable", "Claude Code sets no $"+v.Name, "the hook works on an empty text", readInput).
			at(v.Place).cause = readInput
	case onlySource && relied && h.rules.Has(hook.Tool) && plain.Listed(namesField, squash(v.Name)):
		h.note(fault, "variable", "nothing sets $"+v.Name, "the hook works on an empty text", readInput).at(v.Place)
	case v.Name == "CLAUDE_ENV_FILE" && !h.inAnyRole(hasEnvFile):
		h.note(fault, "variable", fmt.Sprintf("Claude Code gives %s no $CLAUDE_ENV_FILE", h.Event),
			"no variable gets set", "move that to a SessionStart hook").at(v.Place)
	case plain.Listed(namesProject, v.Name) && relied && v.File == "":
		h.dead("variable", "Claude Code gives this hook no $"+v.Name, "write $CLAUDE_PROJECT_DIR")
	}
}

// hasAssignment reports whether text sets a variable, as a script may for another that it starts.
func hasAssignment(text, name string) bool {
	before, _, found := strings.Cut(text, name+"=")
	return found && (before == "" || !plain.InName(before[len(before)-1]))
}

func hasEnvFile(h settings.Handler) bool {
	rules, _ := h.Event.Rules()
	return rules.Has(hook.EnvFile)
}

// checkCompiled looks in a compiled hook that has never answered for a field's name in the wrong style.
func (h *handler) checkCompiled() {
	const largest = 32 << 20
	if h.runs != nil || h.script == nil || h.script.Files != nil || len(h.files) != 1 || !h.rules.Has(hook.Tool) {
		return
	}
	program, _ := state.ReadSmall(h.files[0], largest) // what cannot be read names nothing
	has := func(name string) bool { return bytes.Contains(program, []byte(name)) }
	if (has("ToolInput") || has("toolInput")) && !has("tool_input") {
		h.note(fault, "field", "the program has a field ToolInput or toolInput, and nowhere the name tool_input",
			"it always gets nothing", `read tool_input; in Go, give the field the tag json:"tool_input"`)
	}
}
