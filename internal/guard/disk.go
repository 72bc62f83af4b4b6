package guard

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// disk is a picture of the file system: read from the real one as far as it is
// looked at, and changed by the effects so far. Paths have forward slashes.
type disk struct {
	top file // above / and the drives
}

// file is a node of the picture.
type file struct {
	kind    shell.FileType
	link    string        // its target, if it is a symbolic link
	origin  string        // the real path that has its content; empty if it is new
	copied  bool          // the origin is another file, so deleting this loses nothing
	renamed bool          // it is missing, but git tracks it under a new name
	read    bool          // the command has read it
	data    *shell.Stream // what was written to it

	children map[string]*file // those looked at or made so far
	listed   bool             // children has them all
	changed  bool             // it, or something in it, differs from its origin
}

// spot is a path and what is there.
type spot struct {
	*file
	path  string // with links followed
	named string // as it was written, made absolute
}

func (f *file) exists() bool { return f.kind != shell.Missing }

func (s spot) at(name string) spot {
	return spot{s.child(name), join(s.path, name), join(s.named, name)}
}

func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

func (f *file) child(name string) *file {
	if c, ok := f.children[name]; ok {
		return c
	}
	if f.kind == shell.Folder && f.origin != "" && (!f.listed || foldsCase) {
		if info, err := os.Lstat(join(f.origin, name)); err == nil {
			return f.adopt(name, info.Mode())
		}
	}
	return f.set(name, &file{kind: shell.Missing})
}

// adopt adds a real file to the picture.
func (f *file) adopt(name string, mode fs.FileMode) *file {
	c := &file{kind: shell.File, origin: join(f.origin, name), copied: f.copied}
	if mode.IsDir() {
		c.kind = shell.Folder
	} else if mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // Windows's junctions are irregular
		target, _ := os.Readlink(c.origin) // unreadable, it leads nowhere
		c.link = filepath.ToSlash(target)
	}
	return f.set(name, c)
}

func (f *file) set(name string, c *file) *file {
	if f.children == nil {
		f.children = map[string]*file{}
	}
	f.children[name] = c
	return c
}

// names returns what a folder holds, in order.
func (f *file) names() []string {
	if f.kind == shell.Folder && f.origin != "" && !f.listed {
		entries, _ := os.ReadDir(f.origin) // what cannot be listed cannot be emptied either
		for _, entry := range entries {
			if f.children[entry.Name()] == nil {
				f.adopt(entry.Name(), entry.Type())
			}
		}
		f.listed = true
	}
	names := slices.Sorted(maps.Keys(f.children))
	return slices.DeleteFunc(names, func(name string) bool { return f.children[name].kind == shell.Missing })
}

// clone returns a copy of f, as cp -r would make.
func (j *judgement) clone(f *file) *file {
	c := &file{kind: f.kind, link: f.link, origin: f.origin, copied: true, data: f.data, changed: f.changed}
	for name, child := range f.children {
		if j.steps--; child.changed && j.steps > 0 {
			c.set(name, j.clone(child))
		}
	}
	return c
}

// maxRead is the most that is read of a file, such as a script about to run.
const maxRead = 256 << 10

// head returns the first bytes of a real file, and whether those are all.
func (f *file) head(limit int64) (text string, whole bool) {
	if info, err := os.Stat(f.origin); err != nil || !info.Mode().IsRegular() { // a named pipe would block
		return "", false
	}
	r, err := os.Open(f.origin)
	if err != nil {
		return "", false
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, limit))
	return string(data), err == nil && int64(len(data)) < limit
}

// volume returns the root of an absolute path, and the rest of it.
func (d *disk) volume(name string) (spot, string) {
	root, rest := "/", name
	if letter, after, ok := drive(name); ok && (runtime.GOOS == "windows" || shell.HasDrive(name)) {
		root, rest = strings.ToUpper(letter)+":/", after
	}
	if d.top.children[root] == nil {
		f := d.top.set(root, &file{kind: shell.Folder})
		if root == "/" || runtime.GOOS == "windows" {
			f.origin = root
		}
	}
	return spot{file: d.top.children[root], path: root}, rest
}

// Whether the last link of a path is followed.
const (
	follow   = true
	nofollow = false
)

// find resolves a name as the system would, link by link.
func (d *disk) find(dir, name string, last bool) spot {
	const maxLinks = 40
	abs := shell.Abs(dir, name)
	here, rest := d.volume(abs)
	var above []spot
	for links := 0; rest != ""; {
		part, after, more := strings.Cut(rest, "/")
		switch rest = after; {
		case part == "" || part == ".":
		case part == "..":
			if n := len(above) - 1; n >= 0 {
				here, above = above[n], above[:n]
			}
		case len(here.path) > maxPath:
			rest = ""
		default:
			next := spot{file: here.child(part), path: join(here.path, part)}
			if next.link == "" || !more && !last || links == maxLinks {
				here, above = next, append(above, here)
				continue
			}
			if links++; more {
				rest = "/" + rest
			}
			if rest = next.link + rest; shell.IsAbs(rest) {
				here, rest = d.volume(rest)
				above = nil
			}
		}
	}
	here.named = path.Clean(abs)
	return here
}

// maxPath is longer than any path that a system accepts.
const maxPath = 4096

// put places a file in the picture, and makes the folders above it. It
// returns the one that holds it.
func (d *disk) put(name string, f *file) *file {
	root, rest := d.volume(name)
	folder := root.file
	parts := strings.Split(strings.Trim(rest, "/"), "/")
	for _, part := range parts[:len(parts)-1] {
		if folder = folder.child(part); folder.kind == shell.Missing && f.kind != shell.Missing {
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
	quickWalk    = 2_000
	thoroughWalk = 200_000
)

// walk visits root and what is under it, the shallowest first and without
// following links. It enters a folder if visit says so, and reports whether it
// got through them all within the limit.
func (j *judgement) walk(root spot, limit int, visit func(s spot, rel string) bool) bool {
	if !visit(root, "") {
		return true
	}
	for queue := []spot{root}; len(queue) > 0; queue = queue[1:] {
		if limit <= 0 || j.ctx.Err() != nil {
			return false
		}
		for _, name := range queue[0].names() {
			s := queue[0].at(name)
			if limit--; visit(s, strings.TrimPrefix(s.path[len(root.path):], "/")) && s.kind == shell.Folder {
				queue = append(queue, s)
			}
		}
	}
	return true
}

// Stat says what a name leads to.
func (j *judgement) Stat(dir, name string) shell.FileType {
	if j.remote || !known(shell.Abs(dir, name)) {
		return shell.Unsure
	}
	kind := j.disk.find(dir, name, follow).kind
	if kind == shell.Missing && j.result.Opaque { // an earlier program may have made it
		return shell.Unsure
	}
	return kind
}

func known(text string) bool { return !strings.Contains(text, shell.Hole) }

func (s spot) size() (int64, bool) {
	info, err := os.Lstat(s.origin)
	if err != nil || s.data != nil {
		return 0, false
	}
	return info.Size(), true
}

func (s spot) empty() bool {
	if s.kind == shell.Folder {
		return len(s.names()) == 0
	}
	text, all := s.head(1)
	return text == "" && all && s.data == nil
}
