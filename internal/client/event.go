package client

import "github.com/snaphook/snaphook/hook"

// Of context that has more characters than ContextLimit, the model gets only the first ContextPreview.
const (
	ContextLimit   = 10_000
	ContextPreview = 2_000
)

const (
	commonKeys = `hook_event_name session_id transcript_path cwd prompt_id permission_mode agent_id agent_type
		effort model context_window `
	callKeys = "tool_name tool_input tool_use_id mcp_server "
	stopKeys = "stop_hook_active last_assistant_message background_tasks session_crons "
	teamKeys = "teammate_name team_name "
)

// EventKeys returns the keys that an event's payload can have, between spaces, or
// "" if they are not known.
func EventKeys(event hook.Name) string {
	var own string
	switch event {
	case hook.SessionStart:
		own = `source session_title seconds_since_last_response context_tokens prompt_cache_likely_expired
			estimated_cache_write_usd`
	case hook.UserPromptSubmit:
		own = "prompt source session_title attachments"
	case hook.PreToolUse:
		own = callKeys
	case hook.PermissionRequest:
		own = callKeys + "permission_suggestions"
	case hook.PermissionDenied:
		own = callKeys + "reason"
	case hook.PostToolUse:
		own = callKeys + "tool_response duration_ms"
	case hook.PostToolUseFailure:
		own = callKeys + "error is_interrupt duration_ms"
	case hook.PostToolBatch:
		own = "tool_calls"
	case hook.Stop:
		own = stopKeys
	case hook.SubagentStop:
		own = stopKeys + "agent_transcript_path"
	case hook.SubagentStart:
		return commonKeys
	case hook.StopFailure:
		own = "error error_details last_assistant_message"
	case hook.TaskCreated, hook.TaskCompleted:
		own = teamKeys + "task_id task_subject task_description"
	case hook.TeammateIdle:
		own = teamKeys
	case hook.PreCompact:
		own = "trigger custom_instructions"
	case hook.PostCompact:
		own = "trigger compact_summary"
	case hook.Notification:
		own = "message title notification_type"
	case hook.ConfigChange:
		own = "source file_path"
	case hook.CwdChanged:
		own = "old_cwd new_cwd"
	case hook.FileChanged:
		own = "file_path event"
	case hook.WorktreeCreate:
		own = "name"
	case hook.WorktreeRemove:
		own = "worktree_path"
	case hook.SessionEnd:
		own = "reason"
	default:
		return ""
	}
	return commonKeys + own
}
