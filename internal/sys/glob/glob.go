// Package glob matches paths against patterns as a .gitignore does.
package glob

import (
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether a relative path, or a folder above it, matches. A
// pattern with no slash but at its end matches at any depth.
func Match(pattern, rel string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return doublestar.MatchUnvalidated(pattern, rel) || doublestar.MatchUnvalidated(pattern+"/**", rel)
}

// Any reports whether a path matches one of the patterns.
func Any(patterns []string, rel string) bool {
	for _, pattern := range patterns {
		if Match(pattern, rel) {
			return true
		}
	}
	return false
}

// Literal returns a pattern for one path. A ? stands for each character that is
// better not written in one: a backslash, or one that does not show.
func Literal(path string) string {
	var pattern strings.Builder
	for _, r := range path {
		switch {
		case r == '\\' || !unicode.IsPrint(r):
			pattern.WriteByte('?')
		case r == '*':
			pattern.WriteString("[*]") // \* looks like a mistaken Windows path
		case strings.ContainsRune("?[]{}", r):
			pattern.WriteString(`\` + string(r))
		default:
			pattern.WriteRune(r)
		}
	}
	return pattern.String()
}
