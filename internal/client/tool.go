package client

import (
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Tools lists the client's own tools, between spaces. It gains more with each release.
const Tools = `Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree
	ExitPlanMode ExitWorktree Glob Grep LSP ListMcpResourcesTool Monitor NotebookEdit PowerShell Read
	ReadMcpResourceTool SendMessage Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite
	ToolSearch WebFetch WebSearch Workflow Write KillBash KillShell ListAgents REPL ScheduleWakeup Sleep
	TeamCreate TeamDelete`

// BashResult lists the keys that the tool_response of Bash can have.
const BashResult = `stdout stderr interrupted isImage noOutputExpected returnCodeInterpretation backgroundTaskId
	backgroundedByUser timedOutAfterMs rawOutputPath persistedOutputPath persistedOutputSize structuredContent
	gitOperation bashEditDiff`

// renamed lists the names by which matchers and rules can still mean a tool.
var renamed = [...]struct{ former, current string }{
	{"Task", "Agent"},
	{"KillShell", "TaskStop"},
	{"KillBash", "TaskStop"},
}

// FormerNames returns the names that a tool has had.
func FormerNames(tool string) (names []string) {
	for _, r := range renamed {
		if r.current == tool {
			names = append(names, r.former)
		}
	}
	return names
}

// CurrentName returns what a tool is called now.
func CurrentName(tool string) string {
	for _, r := range renamed {
		if r.former == tool {
			return r.current
		}
	}
	return tool
}

// IsShell reports whether a tool runs shell commands.
func IsShell(tool string) bool { return plain.Listed("Bash Monitor PowerShell", tool) }

// IsEdit reports whether a tool changes the file that it names.
func IsEdit(tool string) bool { return plain.Listed("Write Edit NotebookEdit", tool) }

type fields = []jsontree.Field

func required(kind jsontree.Kind, keys string) jsontree.Field {
	return jsontree.Field{Keys: keys, Kind: kind, Required: true}
}

func optional(kind jsontree.Kind, keys string) jsontree.Field {
	return jsontree.Field{Keys: keys, Kind: kind, Quoted: true}
}

// Input returns every key of a built-in tool's input, or nil if they are not known.
func Input(tool string) []jsontree.Field {
	const text, number, boolean, other = jsontree.String, jsontree.Number, jsontree.Bool, jsontree.Any
	switch tool {
	case "Bash", "PowerShell":
		return fields{
			required(text, "command"), optional(text, "description"), optional(number, "timeout"),
			optional(boolean, "run_in_background"), optional(other, "dangerouslyDisableSandbox"),
		}
	case "Read":
		return fields{required(text, "file_path"), optional(number, "offset limit"),
			optional(other, "pages allow_large")}
	case "Write":
		return fields{required(text, "file_path content")}
	case "Edit":
		return fields{required(text, "file_path old_string new_string"), optional(boolean, "replace_all")}
	case "NotebookEdit":
		return fields{required(text, "notebook_path new_source"), optional(other, "cell_id cell_type edit_mode")}
	case "Grep":
		return fields{
			required(text, "pattern"), optional(text, "path glob"),
			optional(other, "output_mode -A -B -C -i -n -o context type head_limit offset multiline"),
		}
	case "Glob":
		return fields{required(text, "pattern"), optional(text, "path")}
	case "WebFetch":
		return fields{required(text, "url prompt"), optional(other, "offset")}
	case "WebSearch":
		return fields{required(text, "query"), optional(other, "allowed_domains blocked_domains")}
	case "Agent":
		return fields{
			required(text, "description prompt"), optional(text, "subagent_type model"),
			optional(other, "effort run_in_background name team_name mode isolation"),
		}
	case "Skill":
		return fields{required(text, "skill"), optional(text, "args")}
	}
	return nil
}

// Output returns the keys that a built-in tool's result must have, or nil if they are not known.
func Output(tool string) []jsontree.Field {
	const text = jsontree.String
	switch tool {
	case "Bash":
		return fields{required(text, "stdout stderr"), required(jsontree.Bool, "interrupted")}
	case "Read":
		return fields{required(text, "type"), required(jsontree.Object, "file")}
	case "Write":
		return fields{required(text, "type filePath content"), required(jsontree.Array, "structuredPatch")}
	case "Edit":
		return fields{required(text, "filePath oldString newString"), required(jsontree.Array, "structuredPatch")}
	}
	return nil
}
