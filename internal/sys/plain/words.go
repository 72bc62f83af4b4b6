package plain

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Listed reports whether word is in a list that is separated by white space.
// Unlike a map, such a list costs nothing at start-up.
func Listed(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(word)
		opens := start == 0 || list[start-1] <= ' '
		closes := from == len(list) || list[from] <= ' '
		if opens && closes {
			return !strings.ContainsAny(word, " \t\n")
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

// HasPrefix reports whether text starts with any of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text, p) })
}
