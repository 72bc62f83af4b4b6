package main

import "github.com/snaphook/snaphook/internal/agent"

// These agents are timed at tool calls alone: their other events take the same path as those in speakers.
var lesserSpeakers = []speaker{{
	agent.VSCode, object{"timestamp": fresh, "tool_use_id": fresh},
	"run_in_terminal", writeAs("create_file", "filePath", "content"),
	func(out string) object { return object{"tool_response": out} },
}, {
	agent.OpenCode, object{"opencode": true, "tool_use_id": fresh},
	"bash", writeAs("write", "filePath", "content"),
	func(out string) object { return object{"tool_response": []string{out}} },
}, {
	agent.Unknown, object{"tool_use_id": fresh},
	"exec", writeAs("write_file", "path", "content"),
	func(out string) object { return object{"tool_response": out} },
}}

var _ = add(toolCalls()...)

func toolCalls() (all []benchmark) {
	for _, s := range lesserSpeakers {
		all = append(all,
			s.ordinary("before git status", func(w *world) job { return s.before(w, "git status") }),
			s.ordinary("after git status", func(w *world) job { return s.after(w, "git status", "On branch main\n") }),
			s.inTurn("before 1 MB write", 8, func(w *world) job { return s.writing(w, agent.BeforeTool, source(mb)) }),
		)
	}
	return all
}
