package hook

import (
	"iter"
	"slices"
	"time"
)

// Name is the name of an event, as settings and payloads spell it.
type Name string

// The events that Claude Code's settings accept.
const (
	SessionStart         Name = "SessionStart"
	Setup                Name = "Setup"
	UserPromptSubmit     Name = "UserPromptSubmit"
	UserPromptExpansion  Name = "UserPromptExpansion"
	PreToolUse           Name = "PreToolUse"
	PreSkillShellCommand Name = "PreSkillShellCommand"
	PermissionRequest    Name = "PermissionRequest"
	PermissionDenied     Name = "PermissionDenied"
	PostToolUse          Name = "PostToolUse"
	PostToolUseFailure   Name = "PostToolUseFailure"
	PostToolBatch        Name = "PostToolBatch"
	Stop                 Name = "Stop"
	StopFailure          Name = "StopFailure"
	SubagentStart        Name = "SubagentStart"
	SubagentStop         Name = "SubagentStop"
	TaskCreated          Name = "TaskCreated"
	TaskCompleted        Name = "TaskCompleted"
	TeammateIdle         Name = "TeammateIdle"
	PreCompact           Name = "PreCompact"
	PostCompact          Name = "PostCompact"
	PreModelSwitch       Name = "PreModelSwitch"
	PostModelSwitch      Name = "PostModelSwitch"
	Notification         Name = "Notification"
	MessageDisplay       Name = "MessageDisplay"
	ConfigChange         Name = "ConfigChange"
	InstructionsLoaded   Name = "InstructionsLoaded"
	CwdChanged           Name = "CwdChanged"
	FileChanged          Name = "FileChanged"
	DirectoryAdded       Name = "DirectoryAdded"
	WorktreeCreate       Name = "WorktreeCreate"
	WorktreeRemove       Name = "WorktreeRemove"
	Elicitation          Name = "Elicitation"
	ElicitationResult    Name = "ElicitationResult"
	Interrupt            Name = "Interrupt"
	SessionEnd           Name = "SessionEnd"
)

// Trait is a set of ways in which an event departs from the plainest one,
// which runs its hooks and ignores what they say.
type Trait uint16

// The traits.
const (
	// Exit2 means that exit code 2 has the effect named by [Rules.Blocking].
	Exit2 Trait = 1 << iota
	// Blocks means that a top-level "decision": "block" has that effect.
	Blocks
	// Stdout means that plain text on standard output reaches the model.
	Stdout
	// Tool means that the event is about one tool call, so "if" applies.
	Tool
	// Gate means that the event decides whether a call may run. One malformed
	// entry under it makes the client ignore the whole settings file.
	Gate
	// Model means that prompt and agent handlers run.
	Model
	// Again means that blocking keeps the agent working. "onFailure" is
	// ignored, lest a broken hook keep it working for ever.
	Again
	// Halts means that "continue": false ends the turn.
	Halts
	// Early means that the event precedes the session, and http handlers are skipped.
	Early
	// EnvFile means that the hook is given CLAUDE_ENV_FILE.
	EnvFile
)

// Rules is how the client treats the hooks of one event.
type Rules struct {
	Event Name
	// MatcherField is the payload field that matchers are compared with.
	// Where it is empty, every matcher matches.
	MatcherField string
	// MatcherValues lists what that field can hold, if the list is closed.
	MatcherValues []string
	// Blocking says in words what blocking the event does.
	Blocking string
	// Fields lists the keys of hookSpecificOutput that count.
	Fields []string
	// Timeout applies to a handler that sets none.
	Timeout time.Duration
	Traits  Trait
}

// Has reports whether the event has any of the traits in t.
func (r Rules) Has(t Trait) bool { return r.Traits&t != 0 }

// Takes reports whether the given key of hookSpecificOutput counts.
func (r Rules) Takes(field string) bool { return slices.Contains(r.Fields, field) }

// Rules returns the event's rules. An event that this package does not know
// gets those of the plainest event, and false.
func (n Name) Rules() (Rules, bool) {
	for i := range table {
		if table[i].Event == n {
			return table[i], true
		}
	}
	return Rules{Event: n, Timeout: long}, false
}

// Events yields the rules of every known event, roughly in a session's order.
func Events() iter.Seq[Rules] { return slices.Values(table[:]) }

// Names returns the names of the known events, in the same order.
func Names() []string {
	names := make([]string, len(table))
	for i := range table {
		names[i] = string(table[i].Event)
	}
	return names
}

const (
	long  = 10 * time.Minute
	short = 30 * time.Second
	ctx   = "additionalContext"
	// vetoes is shared by the events that a hook can stop in either way.
	vetoes = Exit2 | Blocks
)

var table = [...]Rules{
	{SessionStart, "source", []string{"startup", "resume", "clear", "compact", "fork"}, "", []string{ctx, "initialUserMessage", "sessionTitle", "watchPaths", "reloadSkills"}, long, Stdout | Early | EnvFile},
	{Setup, "trigger", []string{"init", "maintenance"}, "", []string{ctx}, long, Early | EnvFile},
	{UserPromptSubmit, "", nil, "the prompt is dropped", []string{ctx, "suppressOriginalPrompt", "sessionTitle"}, short, vetoes | Stdout | Model | Halts},
	{UserPromptExpansion, "command_name", nil, "the command is dropped", []string{ctx}, long, vetoes | Stdout | Model | Halts},
	{PreToolUse, "tool_name", nil, "the call does not run", []string{"permissionDecision", "permissionDecisionReason", "updatedInput", ctx}, long, vetoes | Tool | Gate | Model | Halts},
	{PreSkillShellCommand, "tool_name", nil, "the command does not run", []string{"permissionDecision", "permissionDecisionReason"}, long, vetoes | Tool | Gate | Halts},
	{PermissionRequest, "tool_name", nil, "the call does not run", []string{"decision"}, long, Tool | Gate | Model},
	{PermissionDenied, "tool_name", nil, "", []string{"retry"}, long, Tool | Model},
	{PostToolUse, "tool_name", nil, "the call has run, and the model is told why it was wrong", []string{ctx, "updatedToolOutput", "updatedMCPToolOutput", "classifierContext"}, long, vetoes | Tool | Model | Halts},
	{PostToolUseFailure, "tool_name", nil, "the call has failed, and the model is told more", []string{ctx}, long, vetoes | Tool | Model},
	{PostToolBatch, "", nil, "the turn ends", []string{ctx}, long, vetoes | Model | Halts},
	{Stop, "", nil, "the model keeps working", []string{ctx}, long, vetoes | Model | Again | Halts},
	{StopFailure, "error", nil, "", nil, long, 0},
	{SubagentStart, "agent_type", nil, "", []string{ctx}, long, 0},
	{SubagentStop, "agent_type", nil, "the subagent keeps working", []string{ctx}, long, vetoes | Model | Again | Halts},
	{TaskCreated, "", nil, "the task is not created", nil, long, vetoes | Model},
	{TaskCompleted, "", nil, "the task stays open", nil, long, vetoes | Model | Again},
	{TeammateIdle, "", nil, "the teammate keeps working", nil, long, Exit2 | Model | Again | Halts},
	{PreCompact, "trigger", []string{"manual", "auto"}, "the conversation is not compacted", nil, long, vetoes | Stdout},
	{PostCompact, "trigger", []string{"manual", "auto"}, "", nil, long, Stdout},
	{PreModelSwitch, "to_model", nil, "the model is not switched", []string{"permissionDecision", "permissionDecisionReason"}, short, vetoes},
	{PostModelSwitch, "to_model", nil, "", []string{ctx}, long, Stdout},
	{Notification, "notification_type", nil, "", nil, long, 0},
	{MessageDisplay, "", nil, "", []string{"displayContent"}, 10 * time.Second, 0},
	{ConfigChange, "source", []string{"user_settings", "project_settings", "local_settings", "policy_settings", "skills"}, "the change is not applied", nil, long, vetoes},
	{InstructionsLoaded, "load_reason", []string{"session_start", "nested_traversal", "path_glob_match", "include", "compact"}, "", nil, long, 0},
	{CwdChanged, "", nil, "", []string{"watchPaths"}, long, EnvFile},
	{FileChanged, "file_path", nil, "", []string{"watchPaths"}, long, EnvFile},
	{DirectoryAdded, "source", nil, "", nil, long, 0},
	{WorktreeCreate, "", nil, "the worktree is not created", []string{"worktreePath"}, long, Exit2},
	{WorktreeRemove, "", nil, "", nil, long, 0},
	{Elicitation, "mcp_server_name", nil, "the server's request is declined", []string{"action", "content"}, long, Exit2},
	{ElicitationResult, "mcp_server_name", nil, "the server's request is declined", []string{"action", "content"}, long, Exit2},
	{Interrupt, "", nil, "", nil, long, 0},
	{SessionEnd, "reason", []string{"clear", "resume", "logout", "prompt_input_exit", "bypass_permissions_disabled", "other"}, "", nil, 1500 * time.Millisecond, 0},
}
