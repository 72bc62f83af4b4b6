package hooktest

import (
	"cmp"
	"maps"
	"time"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// transcriptOf returns the transcript of a made-up event: one prompt and its reply.
func transcriptOf(event *hook.Event) []byte {
	line := func(role string, content any) []byte {
		return append(jsontree.Encode(object{
			"type": role, "message": object{"role": role, "content": content}, "isSidechain": false,
			"sessionId": event.Session, "cwd": event.Dir, "timestamp": time.Now().UTC().Format(time.RFC3339),
		}), '\n')
	}
	reply := []object{{"type": "text", "text": cmp.Or(event.Field("last_assistant_message"), "Done.")}}
	return append(line("user", "Hello"), line("assistant", reply)...)
}

// withTranscript returns a copy of an event that names a transcript.
func withTranscript(event *hook.Event, path string) *hook.Event {
	e := *event
	e.Transcript = path
	if _, given := e.Other["agent_transcript_path"]; e.Name == hook.SubagentStop && !given {
		e.Other = map[string]hook.RawJSON{"agent_transcript_path": jsontree.Encode(e.Transcript)}
		maps.Copy(e.Other, event.Other)
	}
	return &e
}
