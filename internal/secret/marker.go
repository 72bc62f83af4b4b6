package secret

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const markerPrefix = "[snaphook-masked:"

// marker returns the text that stands for a credential of some kind.
func marker(kind string) string { return markerPrefix + kind + "]" }

// Replace puts a marker in place of each match. Line numbers do not change.
func Replace(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	done := 0
	for _, m := range matches {
		b.WriteString(text[done:m.Start])
		b.WriteString(marker(m.Kind))
		b.WriteString(strings.Repeat("\n", strings.Count(text[m.Start:m.End], "\n")))
		done = m.End
	}
	b.WriteString(text[done:])
	return b.String()
}

// Markers returns the different markers in text, each of which stands for a
// credential that whoever wrote the text has never seen.
func Markers(text string) []string {
	const most = 100
	var markers []string
	for at := range occurrences(text, markerPrefix) {
		start := at + len(markerPrefix)
		end := word.end(text, start)
		kind := text[start:end]
		if byteAt(text, end) != ']' || kind == "" || kind == "KIND" { // as the manual spells one
			continue
		}
		if len(markers) < most {
			markers = plain.AppendNew(markers, marker(kind))
		}
	}
	return markers
}
