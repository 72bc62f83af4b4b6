package checkpoint

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"syscall"
)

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
