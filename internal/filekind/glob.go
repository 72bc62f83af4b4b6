package filekind

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether a file, relative to its project, matches a glob as in
// .gitignore: one with no slash holds at any depth, and a folder covers what is
// in it. Here letter case counts.
func Match(glob, rel string) bool {
	glob, folderOnly := strings.CutSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	return !folderOnly && doublestar.MatchUnvalidated(glob, rel) || doublestar.MatchUnvalidated(glob+"/**/*", rel)
}
