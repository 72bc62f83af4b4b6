// Package spell checks a name against those that are known, and guesses which
// of them a misspelt one was meant to be.
package spell

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Among reports whether word is in a list that is separated by white space.
// Unlike a map, such a list costs nothing at start-up.
func Among(list, word string) bool {
	if !strings.Contains(list, word) {
		return false
	}
	for w := range strings.FieldsSeq(list) {
		if w == word {
			return true
		}
	}
	return false
}

// Nearest returns the choice that word most resembles, whatever their letter
// case, or "" if none is close.
func Nearest(word string, choices []string) (best string) {
	if len(word) > 40 {
		return ""
	}
	word = strings.ToLower(word)
	limit := 2 + len(word)/4
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(choice)); d < limit {
			best, limit = choice, d
		}
	}
	return best
}
