package history

import (
	"bytes"
	"runtime"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Call is a tool call that has run.
type Call struct {
	Tool string
	Time time.Time
	// Elapsed is set for one that by itself takes no time, and that nobody was
	// asked about. It is therefore the time of its hooks, even of silent ones.
	Elapsed time.Duration
	instant bool
}

// stopwatch pairs the calls in a part of a transcript with their results.
type stopwatch struct {
	started map[string]Call // by id
	calls   []Call
}

const (
	// Only so many of the newest parts are timed, and lines of up to such a length.
	timedParts   = 8
	maxTimedLine = 32 << 10
)

func (s *stopwatch) take(text []byte) {
	if len(text) > maxTimedLine || !bytes.Contains(text[:min(len(text), headSize)], []byte(`"tool_use`)) {
		return
	}
	entry := jsontree.Of(text)
	at, err := time.Parse(time.RFC3339, entry.Get("timestamp").Text())
	if err != nil {
		return
	}
	unasked := plain.Listed("mode rule subcommandResults", entry.Get("permissionDecision", "reasonType").Text())
	for _, block := range entry.Get("message", "content").All() {
		if tool := block.Get("name").Text(); tool != "" {
			instant := isInstant(tool, block.Get("input", "command").Text())
			s.started[block.Get("id").Text()] = Call{Tool: tool, Time: at, instant: instant}
		}
		call, ok := s.started[block.Get("tool_use_id").Text()]
		if !ok || block.Get("is_error").True() {
			continue
		}
		if call.instant && unasked {
			call.Elapsed = max(at.Sub(call.Time), 1)
		}
		s.calls = append(s.calls, call)
	}
}

func isInstant(tool, command string) bool {
	if tool != "Bash" {
		return plain.Listed("Read Write Edit", tool)
	}
	if runtime.GOOS == "windows" { // where the shell alone can take a second to start
		return false
	}
	program, _, _ := strings.Cut(command, " ")
	return plain.Listed("cat date echo head ls mkdir pwd touch true", program) &&
		!strings.ContainsAny(command, "|;&$`(*\n") && !strings.Contains(command, " -R")
}
