package filekind

import (
	"path"
	"strings"
)

// Precious guesses whether a path that git ignores holds what no tool can make again.
func Precious(rel string) bool {
	rel = strings.ToLower(strings.TrimSuffix(rel, "/"))
	if Disposable(rel) || inFolder(path.Dir(rel), func(_, name string) bool { return dependencyFolder(name) }) {
		return false
	}
	if ext := path.Ext(rel); ext == ".md" || ext == ".txt" {
		return !inFolder(rel, func(_, name string) bool { return productFolder(name) }) || inFolder(rel, dataFolder)
	}
	return valuable(rel)
}
