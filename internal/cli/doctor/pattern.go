package doctor

import (
	"regexp"
	"strings"
	"sync"
)

// lazy defers a pattern's compilation, which most runs never need.
func lazy(pattern string) func(string) bool {
	re := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return text != "" && re().MatchString(text) }
}

// sign is [lazy] for a pattern that lies within a line, and only in one that has
// one of the clues. That spares most of a script the regular expression.
func sign(clues, pattern string) func(string) bool {
	matches := lazy(pattern)
	return func(text string) bool {
		for clue := range strings.FieldsSeq(clues) {
			for line := range strings.Lines(text) {
				if strings.Contains(line, clue) && matches(line) {
					return true
				}
			}
		}
		return false
	}
}
