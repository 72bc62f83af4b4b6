package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// toolsOf returns the tools that a hook is for, or nil if it may be for ones whose input is not known.
func toolsOf(h settings.Handler) (tools []string) {
	for _, name := range matcherOf(h.Matcher).Names {
		name = client.CurrentName(name)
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
	case keys == "", h.Event == hook.PostToolBatch && strings.HasPrefix(top, "tool_"): // each of its calls has these
		return true
	case !plain.Listed(keys, top):
		return false
	case !nested || tools == nil:
		return true
	case top == "tool_input":
		hasKey := func(tool string) bool { return jsontree.Find(client.Input(tool), key) != nil }
		return key == "edits" || slices.ContainsFunc(tools, hasKey) // of the former MultiEdit
	case top == "tool_response" && slices.Equal(tools, []string{"Bash"}):
		return plain.Listed(client.BashResult, key)
	case top == "tool_response" && slices.Equal(tools, []string{"Read"}):
		return jsontree.Find(client.Output("Read"), key) != nil
	case top == "tool_response" && (key == "file_path" || key == "success"):
		return slices.ContainsFunc(tools, func(tool string) bool { return !plain.Listed("Read Write Edit", tool) })
	}
	return true
}

// misnomers lists, for a field, what people take its name to be: in lower case, with no underscores.
var misnomers = [...]struct{ field, names string }{
	{"tool_name", "tool toolname"},
	{"tool_input", "toolinput input inputs parameters params args arguments toolargs toolparams tooluse"},
	{"tool_response", "toolresponse tooloutput toolresult result output response"},
	{"error", "toolresponse tooloutput toolresult toolerror errormessage errortype"},
	{"tool_input.command", "command cmd bashcommand tool_input.cmd tool_input.script tool_input.input"},
	{"tool_input.url", "url tool_input.uri"},
	{"tool_input.file_path",
		"filepath path file tool_input.filepath tool_input.path tool_input.file tool_input.filename " +
			"tool_response.filepath"},
	{"tool_input.new_string", "tool_input.newcontent tool_input.newstr tool_input.newstring tool_input.newtext"},
	{"tool_input.content", "content tool_input.contents tool_input.filetext tool_input.newcontent"},
	{"tool_response.stdout", "tool_response.output tool_response.content tool_response.result"},
	{"tool_response.file", "tool_response.output tool_response.content tool_response.text"},
	{"prompt", "userprompt message usermessage userinput content text input"},
	{"transcript_path", "transcriptpath transcript"},
	{"last_assistant_message", "response lastmessage assistantmessage"},
	{"stop_hook_active", "stophookactive"},
	{"session_id", "sessionid"},
	{"hook_event_name", "hookeventname hookevent event eventname hooktype"},
	{"agent_type", "subagenttype agentname subagentname agenttype"},
	{"compact_summary", "summary toolresponse"},
	{"name", "worktreename"},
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
	if sends(settings.Handler{Event: hook.PostToolUse}, top) && !sends(h.Handler, top) { // which is rightly spelt
		return ""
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
	if slices.ContainsFunc(h.script.Fields, func(f script.Field) bool { return strings.HasSuffix(f.Path, "."+path) }) {
		return false // its name is accounted for, as "error" is by tool_response.error
	}
	for key := range strings.SplitSeq(path, ".") {
		named := func(before string) bool { return hasName(h.script.Text, before+key) }
		if !slices.ContainsFunc([]string{".", `"`, "'"}, named) {
			return false
		}
	}
	return true
}

// hasName reports whether text has a name that is not just the start of a longer one.
func hasName(text, name string) bool {
	followers := strings.Split(text, name)[1:]
	return slices.ContainsFunc(followers, func(rest string) bool { return rest == "" || !plain.InName(rest[0]) })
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
	report := func(l level, fix string) { h.note(l, "field", problem, consequence, fix).at(f.Place) }
	meant := h.meantBy(f.Path)
	switch {
	case meant != "" && !h.reads(meant):
		report(fault, "read "+meant)
	case isExitCode(f.Path) && h.Event == hook.PostToolUse:
		report(fault, "use PostToolUseFailure, which alone sees a command that fails")
	case f.Path == "tool_response.success":
		report(warning, "leave it out, for PostToolUse comes only after a success")
	case meant != "" || h.isForOthers(f):
		return
	case strings.HasPrefix(f.Path, "tool_input.") && sends(h.Handler, "tool_input") && !h.readsToolInput():
		report(fault, "read "+strings.Join(h.inputFields(), " or "))
	case strings.HasPrefix(f.Path, "tool_response.") && h.Event == hook.PreToolUse && len(h.sharers) == 1:
		report(fault, "use PostToolUse, which comes after the call")
	case slices.ContainsFunc(h.script.Fields, h.isSent):
		return
	case strings.HasPrefix(f.Path, "tool_input") && !h.rules.Has(hook.Tool):
		report(fault, "use PreToolUse or PostToolUse, which are about one call")
	default:
		report(warning, fmt.Sprintf(`see what it is sent with "%s"`, h.fireCommand("")))
	}
}

// isForOthers reports whether a read may serve another hook: it is in a library, or in a script that they share.
func (h *handler) isForOthers(f script.Field) bool {
	return slices.Index(h.script.Files, f.File) > 0 ||
		slices.ContainsFunc(h.sharers, func(s *handler) bool { return s.isSent(f) })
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

var isExitCode = pattern(`(?i)^(?:tool_response\.)?(?:exit|return)_?code$`)

// checkNewText looks for a guard of both Write and Edit that knows only where one of them has its text.
func (h *handler) checkNewText() {
	tools := h.matcher.Names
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
