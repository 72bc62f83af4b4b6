package fspath

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// FoldsCase reports whether the disk takes Todo.md and todo.md for one file. Such a
// disk may also take the two Unicode spellings of é for one, as a Mac's does.
//
// That is the rule on macOS and Windows. Elsewhere the working folder is tried,
// since it may be on a disk of theirs, as under WSL or in a container on a Mac.
func FoldsCase() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || workingFolderFolds()
}

var workingFolderFolds = sync.OnceValue(func() bool {
	dir, _ := os.Getwd() // with none, there is nothing to try
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name := filepath.Base(dir)
		for _, other := range [...]string{strings.ToUpper(name), strings.ToLower(name)} {
			if other != name {
				return SameFile(filepath.Join(filepath.Dir(dir), other), dir)
			}
		}
	}
	return false
})

// Fold returns a text that is the same for all names that the disk takes for one.
// It is for comparing names, not for opening or showing them.
func Fold(name string) string {
	if !FoldsCase() {
		return name
	}
	return strings.ToLower(norm.NFC.String(name))
}

// SameFile reports whether two paths name one file, without following a last link.
func SameFile(a, b string) bool {
	first, err := os.Lstat(a)
	if err != nil {
		return false
	}
	second, err := os.Lstat(b)
	return err == nil && os.SameFile(first, second)
}

// spelling returns a path as the disk spells it. Only its last part may be a link.
func spelling(abs string) string {
	if !FoldsCase() {
		return abs
	}
	return storedSpelling(abs)
}
