package guard

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// addedLines returns the lines that a write puts into a file which did not have
// them. A [shell.Hole] stands for what cannot be known. Call it before the
// write is laid over the world.
func addedLines(n world.Node, e *effect.Effect, data shell.Stream) string {
	switch {
	case e.Kind == effect.Edit && e.Revise == nil:
		return shell.Hole
	case e.Kind == effect.Edit:
		old, revised := e.Revise(textOf(n))
		return withoutLinesOf(old, revised)
	case e.Kind == effect.Append:
		return data.Read(shell.Quick).Text
	}
	return withoutLinesOf(textOf(n), data.Read(shell.Quick).Text)
}

// textOf returns what a file holds after the effects so far. It is for comparing, never for showing.
func textOf(n world.Node) string {
	if data := n.Written(); data != nil {
		return data.Read(shell.Quick).Text
	}
	data, _ := state.ReadSmall(n.Origin(), maxCompared) // then all that is written counts as new
	return string(plain.Decode(data))
}

// maxCompared is the size of the largest file with which a new text is compared.
const maxCompared = 16 << 20

// withoutLinesOf returns the lines of text that old has fewer of. Moving a line
// or indenting it does not make it new.
func withoutLinesOf(old, text string) string {
	had := map[string]int{}
	for line := range strings.Lines(old) {
		had[strings.TrimSpace(line)]++
	}
	var added strings.Builder
	for line := range strings.Lines(text) {
		if key := strings.TrimSpace(line); had[key] > 0 {
			had[key]--
		} else {
			added.WriteString(line)
		}
	}
	return added.String()
}
