// Package folder tells whether a path lies in a folder, by their text alone.
package folder

import "path/filepath"

// Rel returns path relative to dir, with forward slashes, and whether it is dir
// or lies under it.
func Rel(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Holds reports whether path is dir or lies under it.
func Holds(dir, path string) bool {
	_, ok := Rel(dir, path)
	return ok
}
