package hooktest

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// withTranscript returns an event whose transcript is a real file in dir, as the
// client's is. It holds one prompt and its reply.
func withTranscript(event *hook.Event, dir string) (*hook.Event, error) {
	if event.Transcript != "" {
		return event, nil
	}
	line := func(role string, content any) []byte {
		return append(jsontree.Encode(object{
			"type": role, "message": object{"role": role, "content": content}, "isSidechain": false,
			"sessionId": event.Session, "cwd": event.Dir, "timestamp": time.Now().UTC().Format(time.RFC3339),
		}), '\n')
	}
	reply := []object{{"type": "text", "text": cmp.Or(event.Field("last_assistant_message"), "Done.")}}
	e := *event
	e.Transcript = filepath.Join(dir, "transcript.jsonl")
	if _, given := e.Other["agent_transcript_path"]; e.Name == hook.SubagentStop && !given {
		e.Other = map[string]hook.RawJSON{"agent_transcript_path": jsontree.Encode(e.Transcript)}
		maps.Copy(e.Other, event.Other)
	}
	return &e, os.WriteFile(e.Transcript, append(line("user", "Hello"), line("assistant", reply)...), 0o600)
}
