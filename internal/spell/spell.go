// Package spell guesses which name a misspelt one was meant to be.
package spell

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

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
