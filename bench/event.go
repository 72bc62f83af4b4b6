package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
)

type object = map[string]any

// fresh stands in a payload for an id that differs in each run. The handler
// would take a repeat for a second copy of itself, and do less.
const fresh = "@fresh@"

// speaker writes one agent's payloads.
type speaker struct {
	*agent.Agent
	common object
	shell  string
	write  func(path, content string) (tool string, input object)
	result func(output string) object
}

func writeAs(tool, pathKey, contentKey string) func(path, content string) (string, object) {
	return func(path, content string) (string, object) { return tool, object{pathKey: path, contentKey: content} }
}

var claude = speaker{
	agent.Claude, object{"prompt_id": fresh, "tool_use_id": fresh, "permission_mode": "default"},
	"Bash", writeAs("Write", "file_path", "content"),
	func(out string) object {
		return object{"tool_response": object{"stdout": out, "stderr": "", "interrupted": false, "isImage": false}}
	},
}

var speakers = []speaker{claude, {
	agent.Codex, object{"turn_id": fresh, "tool_use_id": fresh, "model": "gpt-5.5"},
	"Bash", func(path, content string) (string, object) {
		added := strings.ReplaceAll("\n"+content, "\n", "\n+")
		return "apply_patch", object{"command": "*** Begin Patch\n*** Add File: " + path + added + "\n*** End Patch\n"}
	},
	func(out string) object { return object{"tool_response": out} },
}, {
	agent.Gemini, object{"timestamp": fresh},
	"run_shell_command", writeAs("write_file", "file_path", "content"),
	func(out string) object { return object{"tool_response": object{"llmContent": out}} },
}, {
	agent.Copilot, object{"timestamp": fresh, "transcript_path": nil},
	"Bash", writeAs("Write", "path", "file_text"),
	func(out string) object {
		return object{"tool_result": object{"result_type": "success", "text_result_for_llm": out}}
	},
}, {
	agent.Cursor, object{"conversation_id": "bench", "cursor_version": "2.4", "generation_id": fresh, "tool_use_id": fresh},
	"Shell", writeAs("Write", "file_path", "content"),
	func(out string) object { return object{"tool_output": out} },
}}

// event is a job for the handler, at the agent's first event of a kind.
func (s speaker) event(w *world, kind agent.Kind, fields ...object) job {
	payload := object{"hook_event_name": s.Register(agent.Target{}, agent.Need{Event: kind})[0].Name, "session_id": "bench", "cwd": w.project, "transcript_path": s.transcript(w)}
	for _, more := range append([]object{s.common}, fields...) {
		maps.Copy(payload, more)
	}
	maps.DeleteFunc(payload, func(_ string, v any) bool { return v == nil })
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // no agent does
	check(encoder.Encode(payload))

	j := w.program("snaphook-handler")
	j.stdin = func() []byte { return bytes.ReplaceAll(data.Bytes(), []byte(fresh), []byte(rand.Text())) }
	j.silent = kind == agent.BeforeTool || kind == agent.AfterTool
	return j
}

// transcript returns the path of the session's transcript, by which Codex is known.
func (s speaker) transcript(w *world) string {
	if s.Agent == agent.Codex {
		return filepath.Join(w.home, "rollout-1.jsonl")
	}
	return filepath.Join(w.home, ".claude", "projects", "app", "bench.jsonl")
}

func call(tool string, input object) object { return object{"tool_name": tool, "tool_input": input} }

// before is the event before a shell command.
func (s speaker) before(w *world, command string) job {
	j := s.event(w, agent.BeforeTool, call(s.shell, object{"command": command}))
	j.tutorial = s.Agent == agent.Claude
	return j
}

// after is the event after a shell command.
func (s speaker) after(w *world, command, output string) job {
	return s.event(w, agent.AfterTool, call(s.shell, object{"command": command}), s.result(output))
}

// writing is an event before or after a file tool writes content.
func (s speaker) writing(w *world, kind agent.Kind, content string) job {
	fields := []object{call(s.write(filepath.Join(w.project, "notes.txt"), content))}
	if kind == agent.AfterTool {
		w.write("notes.txt", content)
		fields = append(fields, s.result("Done."))
	}
	return s.event(w, kind, fields...)
}

// begin starts a session and a turn, as an agent has before any tool call.
func (s speaker) begin(w *world) {
	s.event(w, agent.SessionStart, object{"source": "startup"}).run()
	s.event(w, agent.Prompt, object{"prompt": "Fix the failing test"}).run()
}

// history gives the session a transcript of n commands.
func (s speaker) history(w *world, n int) {
	w.write(must(filepath.Rel(w.project, s.transcript(w))), transcript(n))
}
