package term

import (
	"fmt"
	"strconv"
	"time"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Escape makes untrusted text safe to print on one line.
func Escape(text string) string { return plain.Line(text) }

// EscapeLines is like [Escape] but keeps tabs and line ends.
func EscapeLines(text string) string { return plain.Lines(text) }

// Count returns "1 file" or "2 files", for nouns whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Bytes returns a size as people say it: "512 B", "1.5 MB".
func Bytes(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n, " B")
	}
	size, unit := float64(n)/1000, 0
	for ; size >= 999.95; size /= 1000 {
		unit++
	}
	return fmt.Sprintf("%.1f %cB", size, "kMGTPE"[unit])
}

// When returns t in local time, as briefly as is clear: "14:03:09" today,
// otherwise "Jan 02 14:03".
func When(t time.Time) string {
	t = t.Local()
	if t.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return t.Format(time.TimeOnly)
	}
	return t.Format("Jan 02 15:04")
}
