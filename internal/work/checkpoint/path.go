package checkpoint

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Physical resolves the symbolic links in as much of an absolute path as exists.
func Physical(abs string) string {
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(Physical(parent), filepath.Base(abs))
	}
	return abs
}

// Place is like [Physical], but where abs itself is a link it names the link.
func Place(abs string) string { return filepath.Join(Physical(filepath.Dir(abs)), filepath.Base(abs)) }

// under reports whether rel is one of paths, or lies in one.
func under(rel string, paths ...string) bool {
	return slices.ContainsFunc(paths, func(p string) bool {
		rest, ok := strings.CutPrefix(rel, p)
		return p == "." || ok && (rest == "" || rest[0] == '/')
	})
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}
