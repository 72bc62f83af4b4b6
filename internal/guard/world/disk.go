package world

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// disk is a tree of files, read from the real one as far as it is looked at.
type disk struct {
	top file // above / and the drives
}

// LastLink says whether a link at the end of a path is followed.
type LastLink bool

// The two ways to read a path.
const (
	Follow   LastLink = true
	NoFollow LastLink = false
)

const (
	maxLinks = 40   // in one path, as on Linux
	maxPath  = 4096 // bytes; longer than any path that a system accepts
)

// Find resolves a name as the system would, after the effects so far.
func (w *Local) Find(dir, name string, last LastLink) Node { return w.overlay.find(dir, name, last) }

// Real returns a path with its links followed. It may have the system's separators.
func (w *Local) Real(name string) string {
	if name == "" {
		return ""
	}
	return w.Find("/", filepath.ToSlash(name), Follow).Path
}

// Stat says what a name leads to.
func (w *Local) Stat(dir, name string) shell.FileType {
	if !Known(shell.Abs(dir, name)) {
		return shell.Unsure
	}
	n := w.Find(dir, name, Follow)
	if !n.Exists() && w.unsettled {
		return shell.Unsure
	}
	return n.kind
}

// volume returns the root of an absolute path, and the rest of it.
func (d *disk) volume(name string) (Node, string) {
	root := "/"
	letter, afterDrive, onDrive := drive(name)
	if onDrive && (runtime.GOOS == "windows" || shell.HasDrive(name)) {
		root = strings.ToUpper(letter) + ":/"
		name = afterDrive
	}
	if d.top.children[root] == nil {
		f := d.top.set(root, &file{kind: shell.Folder})
		if root == "/" || runtime.GOOS == "windows" {
			f.origin = root
		}
	}
	return Node{file: d.top.children[root], Path: root}, name
}

func (d *disk) find(dir, name string, last LastLink) Node {
	abs := shell.Abs(dir, name)
	root, rest := d.volume(abs)
	// These stay on the stack, so that a name costs one string however deep it lies.
	files := append(make([]*file, 0, 32), root.file)
	parts := make([]string, 0, 32)
	length := len(root.Path)
	links := 0
	for rest != "" && length <= maxPath {
		part, after, more := strings.Cut(rest, "/")
		rest = after
		if part == "" || part == "." {
			continue
		}
		if part == ".." {
			if above := len(parts) - 1; above >= 0 {
				length -= len(parts[above]) + 1
				parts = parts[:above]
				files = files[:above+1]
			}
			continue
		}
		if shell.HasDrive(root.Path) {
			part = plainName(part)
		}
		next := files[len(parts)].child(part)
		follow := next.IsLink() && (more || last == Follow)
		if !follow || links == maxLinks {
			files = append(files, next)
			parts = append(parts, part)
			length += len(part) + 1
			continue
		}
		links++
		if more {
			rest = "/" + rest
		}
		rest = next.link + rest
		if shell.IsAbs(rest) {
			root, rest = d.volume(rest)
			files = append(files[:0], root.file)
			parts = parts[:0]
			length = len(root.Path)
		}
	}
	return Node{file: files[len(parts)], Path: root.Path + strings.Join(parts, "/"), Named: path.Clean(abs)}
}

// put places a file on the disk, and makes the folders above it. It returns
// the one that holds it.
func (d *disk) put(name string, f *file) *file {
	root, rest := d.volume(name)
	folder := root.file
	parts := strings.Split(strings.Trim(rest, "/"), "/")
	for _, part := range parts[:len(parts)-1] {
		folder = folder.child(part)
		if !folder.Exists() && f.Exists() {
			folder.kind = shell.Folder
		}
		folder.changed = true
	}
	f.changed = true
	folder.set(parts[len(parts)-1], f)
	return folder
}

// The most entries that one walk of the disk looks at.
const (
	QuickWalk    = 2_000
	ThoroughWalk = 200_000
)

// Walk visits root and what is under it, the shallowest first and without
// following links. It enters a folder if visit says so, and reports whether it
// got through them all within the limit. For root itself, rel is empty.
func (w *Local) Walk(root Node, limit int, visit func(n Node, rel string) (enter bool)) (done bool) {
	if !visit(root, "") {
		return true
	}
	for queue := []Node{root}; len(queue) > 0; queue = queue[1:] {
		if limit <= 0 || w.ctx.Err() != nil {
			return false
		}
		for _, name := range queue[0].names() {
			if w.ctx.Err() != nil { // one folder may hold more than there is time for
				return false
			}
			limit--
			n := queue[0].Child(name)
			enter := visit(n, strings.TrimPrefix(n.Path[len(root.Path):], "/"))
			if enter && n.IsFolder() {
				queue = append(queue, n)
			}
		}
	}
	return true
}
