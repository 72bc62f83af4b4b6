// Package fspath answers questions about file paths. [Rel] and [Holds] go by
// the text alone, so pass them paths from [Physical] where links matter.
package fspath

import (
	"os"
	"path/filepath"
)

// Exists reports whether there is anything at a path, be it a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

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

// Physical resolves the symbolic links in as much of an absolute path as exists, and
// spells that part as the disk does, so that one file has one path.
func Physical(abs string) string {
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return spelling(resolved)
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(Physical(parent), filepath.Base(abs))
	}
	return abs
}

// Places resolves the links in the folders of some absolute paths, once for each
// run of paths from one folder.
func Places(paths []string) []string {
	places := make([]string, len(paths))
	var dir, resolved string
	for i, abs := range paths {
		if filepath.Dir(abs) != dir {
			dir = filepath.Dir(abs)
			resolved = Physical(dir)
		}
		places[i] = filepath.Join(resolved, filepath.Base(abs))
	}
	return places
}

// Place is like [Physical], but where abs itself is a link it names the link.
func Place(abs string) string {
	return spelling(filepath.Join(Physical(filepath.Dir(abs)), filepath.Base(abs)))
}
