package plain

import (
	"slices"
	"strings"
)

// HasPrefix reports whether text starts with any of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text, p) })
}
