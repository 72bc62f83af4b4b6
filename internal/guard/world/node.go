package world

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// Node is a path and what is there.
type Node struct {
	*file
	Path  string // with links followed
	Named string // as it was written, made absolute
}

// file is an entry of a [disk].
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

// Absent returns a node for a path that cannot be looked up, as when a part of
// it is unknown.
func Absent(name string) Node { return Node{&file{kind: shell.Missing}, name, name} }

// Vacated returns n as it is once its file has been taken away.
func (n Node) Vacated() Node { return Node{&file{kind: shell.Missing}, n.Path, n.Named} }

// Child returns what a folder holds under a name.
func (n Node) Child(name string) Node {
	return Node{n.child(name), Join(n.Path, name), Join(n.Named, name)}
}

// Exists reports whether anything is, or may be, there.
func (f *file) Exists() bool { return f.kind != shell.Missing }

// Unseen reports whether it is on a disk that cannot be looked at.
func (f *file) Unseen() bool { return f.kind == shell.Unsure }

// IsFile reports whether it is a file or a link that was not followed.
func (f *file) IsFile() bool { return f.kind == shell.File }

// IsFolder reports whether it is a folder.
func (f *file) IsFolder() bool { return f.kind == shell.Folder }

// IsLink reports whether it is a symbolic link.
func (f *file) IsLink() bool { return f.link != "" }

// Origin returns the real path that has its content, or "" if it is new.
func (f *file) Origin() string { return f.origin }

// Fresh reports whether the command itself made it, anew or as a copy.
func (f *file) Fresh() bool { return f.Exists() && (f.origin == "" || f.copied) }

// Removed reports whether the command itself took it away.
func (f *file) Removed() bool { return !f.Exists() && f.changed }

// Written returns what the command wrote to it, or nil.
func (f *file) Written() *shell.Stream { return f.data }

// WasRead reports whether the command has read it.
func (f *file) WasRead() bool { return f.read }

// maxText is the most that is read of a file, such as a script about to run.
const maxText = 256 << 10

// Text returns the start of the real file, and whether that is all of it.
func (f *file) Text() (text string, whole bool) { return f.head(maxText) }

func (f *file) head(limit int64) (text string, whole bool) {
	info, err := os.Stat(f.origin)
	if err != nil || !info.Mode().IsRegular() { // a named pipe would block
		return "", false
	}
	r, err := os.Open(f.origin)
	if err != nil {
		return "", false
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, limit))
	return shell.WithoutHoles(string(data)), err == nil && int64(len(data)) < limit
}

// Size returns the length of a file that the command has not written.
func (f *file) Size() (bytes int64, known bool) {
	info, err := os.Lstat(f.origin)
	if err != nil || f.data != nil {
		return 0, false
	}
	return info.Size(), true
}

// Age returns how long ago a real file or folder was changed.
func (f *file) Age() (since time.Duration, known bool) {
	info, err := os.Lstat(f.origin)
	if err != nil || f.changed || f.copied {
		return 0, false
	}
	return time.Since(info.ModTime()), true
}

// Empty reports whether a file or folder is known to hold nothing.
func (f *file) Empty() bool {
	if f.IsFolder() {
		return len(f.names()) == 0
	}
	size, known := f.Size()
	return known && size == 0
}

func (f *file) child(name string) *file {
	if c, ok := f.children[name]; ok {
		return c
	}
	// A listing has only one spelling of each name.
	mayHold := !f.listed || fspath.FoldsCase()
	if f.IsFolder() && f.origin != "" && mayHold {
		if info, err := os.Lstat(Join(f.origin, name)); err == nil {
			return f.adopt(name, info.Mode())
		}
	}
	return f.set(name, &file{kind: shell.Missing})
}

// adopt adds a real file to a folder.
func (f *file) adopt(name string, mode fs.FileMode) *file {
	c := &file{kind: shell.File, origin: Join(f.origin, name), copied: f.copied}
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
	if f.IsFolder() && f.origin != "" && !f.listed {
		entries, _ := os.ReadDir(f.origin) // what cannot be listed cannot be emptied either
		for _, entry := range entries {
			if f.children[entry.Name()] == nil {
				f.adopt(entry.Name(), entry.Type())
			}
		}
		f.listed = true
	}
	names := slices.Sorted(maps.Keys(f.children))
	return slices.DeleteFunc(names, func(name string) bool { return !f.children[name].Exists() })
}
