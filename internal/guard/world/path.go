package world

import (
	"cmp"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// These helpers go by the text of a path. Unlike path/filepath they know every
// system's spellings, since Git Bash, WSL and ssh mix them on one machine.

// Join is path.Join without the cleaning, which would change what ".." means after a link.
func Join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// Respelled reports whether two nodes are spellings of one name, on a disk that
// does not tell them apart.
func Respelled(a, b Node) bool {
	if a.Fresh() || b.Fresh() {
		return false
	}
	return fspath.Fold(a.Path) == fspath.Fold(b.Path) && fspath.SameFile(a.origin, b.origin)
}

// plainName returns the file that Windows opens for a name: it drops dots and
// spaces at the end, and ::$DATA is the file's own content.
func plainName(name string) string {
	if stream := strings.Index(name, "::"); stream > 0 {
		name = name[:stream]
	}
	return cmp.Or(strings.TrimRight(name, ". "), name)
}

// drive splits C:/x, and the same as Git Bash and WSL write it: /c/x, /mnt/c/x.
func drive(name string) (letter, rest string, ok bool) {
	if shell.HasDrive(name) {
		return name[:1], name[2:], true
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "/mnt"), "/cygdrive")
	name, absolute := strings.CutPrefix(name, "/")
	first, _, _ := strings.Cut(name, "/")
	if !absolute || len(first) != 1 {
		return "", "", false
	}
	return first, name[1:], "a" <= first && first <= "z"
}

// canonical returns the one spelling of a path that equal paths share.
func canonical(name string) string {
	if letter, rest, ok := drive(name); ok {
		return strings.ToLower(letter + ":" + strings.TrimSuffix(rest, "/"))
	}
	return strings.TrimSuffix(fspath.Fold(name), "/")
}

// Within reports whether name is dir or lies under it.
func Within(name, dir string) bool {
	if name == "" || dir == "" {
		return false
	}
	rest, ok := strings.CutPrefix(canonical(name), canonical(dir))
	return ok && (rest == "" || rest[0] == '/')
}

// Relative returns the part of name that is under dir.
func Relative(name, dir string) (string, bool) {
	if !Within(name, dir) {
		return "", false
	}
	depth := strings.Count(canonical(name), "/") - strings.Count(canonical(dir), "/")
	name = strings.TrimSuffix(name, "/")
	slash := len(name)
	for range depth {
		slash = strings.LastIndexByte(name[:slash], '/')
	}
	return strings.TrimPrefix(name[slash:], "/"), true
}
