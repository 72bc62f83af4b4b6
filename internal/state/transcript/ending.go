package transcript

import (
	"io"
	"time"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Ending is how a call ended. For one that the user refuses or interrupts,
// Claude Code runs no hook, and says so only in its transcript.
type Ending struct {
	At      time.Time
	Refused bool // it never ran
}

// EndOf looks for a call's result among the last lines of a transcript.
func EndOf(path, callID string) (end Ending, found bool) {
	const tail = 4 << 20
	if callID == "" {
		return Ending{}, false
	}
	file, size, err := openRegular(path)
	if err != nil {
		return Ending{}, false
	}
	defer file.Close()
	last := io.NewSectionReader(file, max(0, size-tail), tail)
	_, _ = Scan(last, []byte(`"tool_use_id":"`+callID+`"`), func(line []byte) { // what cannot be read is not found
		entry := jsontree.Of(line)
		at, err := time.Parse(time.RFC3339, entry.Get("timestamp").Text())
		if err == nil && entry.Get("type").Text() == "user" {
			end = Ending{At: at, Refused: entry.Get("toolDenialBeforeRun").True()}
			found = true
		}
	})
	return end, found
}
