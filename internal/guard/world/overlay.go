package world

import (
	"path"
	"strconv"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Unsettle notes that a program runs which may make any file.
func (w *Local) Unsettle() { w.unsettled = true }

// MarkRead notes that the command reads a file.
func (w *Local) MarkRead(n Node) { n.read = true }

// MakeFolder makes an empty folder, unless the name is unknown or taken.
func (w *Local) MakeFolder(dir, name string) { w.create(dir, name, &file{kind: shell.Folder}) }

// MakeTemp makes an empty file or folder whose name starts with prefix, and returns that name.
func (w *Local) MakeTemp(dir, prefix string, folder bool) string {
	w.temps++
	name := prefix + "XXXXXX" + strconv.Itoa(w.temps)
	if folder {
		w.MakeFolder(dir, name)
	} else {
		w.create(dir, name, &file{kind: shell.File, data: &shell.Stream{}})
	}
	return name
}

func (w *Local) create(dir, name string, f *file) {
	if !Known(shell.Abs(dir, name)) {
		return
	}
	if n := w.Find(dir, name, Follow); !n.Exists() {
		w.overlay.put(n.Path, f)
	}
}

// Replace makes n a new file that holds data.
func (w *Local) Replace(n Node, data shell.Stream) { w.write(n, file{}, data) }

// Edit gives n a content that still holds the work which was in it.
func (w *Local) Edit(n Node, data shell.Stream) { w.write(n, *n.file, data) }

func (w *Local) write(n Node, f file, data shell.Stream) {
	data.Saved = data.From.Kind != shell.Literal
	f.kind = shell.File
	f.data = &data
	w.overlay.put(n.Path, &f)
}

// Link makes n a symbolic link.
func (w *Local) Link(n Node, target string) {
	w.overlay.put(n.Path, &file{kind: shell.File, link: target})
}

// maxCopied bounds the overlay: a folder that is copied into itself doubles each time.
const maxCopied = 100_000

// CopyFolder makes to a copy of from, as cp -r would.
func (w *Local) CopyFolder(from, to Node) { w.overlay.put(to.Path, w.clone(from.file)) }

// Overgrown reports whether copies have outgrown the overlay, which then has gaps.
func (w *Local) Overgrown() bool { return w.copied >= maxCopied }

func (w *Local) clone(f *file) *file {
	c := &file{kind: f.kind, link: f.link, origin: f.origin, copied: true, data: f.data, changed: f.changed}
	for name, child := range f.children {
		w.copied++
		if child.changed && !w.Overgrown() {
			c.set(name, w.clone(child))
		}
	}
	return c
}

// Move puts from, with the work that it holds, in the place of to. With
// tracked set, git knows of the new name.
func (w *Local) Move(from, to Node, tracked bool) {
	if from.origin != "" || from.IsFolder() {
		w.overlay.put(to.Path, from.file)
	}
	w.vacate(from, &file{kind: shell.Missing, renamed: tracked})
}

// Remove takes a file or a folder away.
func (w *Local) Remove(n Node) { w.vacate(n, &file{kind: shell.Missing}) }

func (w *Local) vacate(n Node, gone *file) {
	folder := w.overlay.put(n.Path, gone)
	name := path.Base(n.Path)
	w.addSafeguard(func(inForce bool) {
		now := folder.children[name]
		if inForce && now == n.file {
			folder.set(name, gone)
		} else if !inForce && now == gone {
			folder.set(name, n.file)
		}
	})
}
