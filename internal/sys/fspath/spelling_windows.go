package fspath

import (
	"os"
	"path/filepath"
)

// storedSpelling relies on EvalSymlinks, which here also restores letter case and
// long names. A link keeps the spelling that it was given.
func storedSpelling(abs string) string {
	info, err := os.Lstat(abs)
	if err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return abs
	}
	if stored, err := filepath.EvalSymlinks(abs); err == nil {
		return stored
	}
	return abs
}
