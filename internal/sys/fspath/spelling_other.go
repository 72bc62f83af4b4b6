//go:build !darwin && !windows

package fspath

import (
	"os"
	"path/filepath"
	"slices"
)

// storedSpelling looks each part of a path up in its folder.
func storedSpelling(abs string) string {
	parent := filepath.Dir(abs)
	if parent == abs {
		return abs
	}
	name := filepath.Base(abs)
	names := list(parent)
	if !slices.Contains(names, name) {
		folded := Fold(name)
		i := slices.IndexFunc(names, func(stored string) bool {
			return Fold(stored) == folded && SameFile(filepath.Join(parent, stored), abs)
		})
		if i >= 0 {
			name = names[i]
		}
	}
	return filepath.Join(storedSpelling(parent), name)
}

// list returns the names in a folder, or none if it cannot be read.
func list(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(0)
	return names
}
