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

// sign is [lazy] for a pattern that counts only in a text with one of the clues.
func sign(clues, pattern string) func(string) bool {
	matches := lazy(pattern)
	return func(text string) bool {
		for clue := range strings.FieldsSeq(clues) {
			if strings.Contains(text, clue) {
				return matches(text)
			}
		}
		return false
	}
}
