package filekind

import (
	"io/fs"
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	largeLog = 1 << 20 // a size that no log written by hand reaches
	headSize = 512     // how much of a file is read to tell what it is
)

// Tree classifies the files of one project that git does not track. It
// remembers what it has seen of folders, and is not safe for concurrent use.
type Tree struct {
	// Tracks reports whether git tracks files in a folder, which is then source
	// whatever its name. Nil tracks none.
	Tracks func(dir string) bool

	disk  fs.FS
	roles map[folder]role
}

// NewTree returns the classifier for the project at the top of disk.
func NewTree(disk fs.FS) *Tree { return &Tree{disk: disk, roles: map[folder]role{}} }

// Generated reports whether all in a folder is proven to be generated, so that
// there is no need to look inside.
func (t *Tree) Generated(dir string, ignored bool) bool {
	return t.role(path.Clean(dir), ignored) == toolMade
}

// Built reports whether a folder is proven to be a tool's or a build's output.
func (t *Tree) Built(dir string) bool {
	r := t.role(path.Clean(dir), false)
	return r == toolMade || r == built
}

// Handwritten reports whether a folder is plainly a person's, not a program's: it is
// small, has no credentials, and a good part of its files are documents or scripts.
func (t *Tree) Handwritten(dir string) bool {
	const maxEntries, maxBytes = 2_000, 50 << 20
	var entries, files, written int
	var size int64
	refused := plain.Listed("secret secrets credentials keys certs tokens passwords", strings.TrimPrefix(path.Base(dir), "."))
	_ = fs.WalkDir(t.disk, dir, func(rel string, entry fs.DirEntry, err error) error {
		entries++
		refused = refused || err != nil || entries > maxEntries || size > maxBytes
		switch name := strings.ToLower(path.Base(rel)); {
		case refused:
			return fs.SkipAll
		case entry.IsDir() && (name == ".git" || t.Generated(rel, false)):
			return fs.SkipDir
		case !entry.IsDir():
			refused = Secret(rel) || LocalSettings(rel)
			size += t.size(rel)
			files++
			if document(name) || Source(name) || path.Ext(name) == ".txt" || strings.HasPrefix(t.head(rel), "#!") {
				written++
			}
		}
		return nil
	})
	return !refused && size <= maxBytes && written*3 > files
}

// Proven reports whether [Tree.File] would say so, and reads less of the disk to tell.
func (t *Tree) Proven(rel string, ignored bool) bool {
	lower := strings.ToLower(rel)
	name := path.Base(lower)
	in := t.role(path.Dir(rel), ignored)
	switch {
	case ignored && plain.Listed(".o .pyc", path.Ext(name)): // there may be thousands, too many to read
		return true
	case objectFile(name) && in != toolMade && in != built:
		return t.objectKind(rel) == Proven
	case in == toolMade || toolFile(name):
		return true
	case in == environment && environmentPart(name):
		return true
	case in != dependencies && irreplaceable(lower):
		return false
	case logFile(name) && (ignored || t.size(rel) >= largeLog):
		return true
	}
	return in == built && product(name) || t.compiled(rel)
}

// File classifies a file, given whether git ignores it.
func (t *Tree) File(rel string, ignored bool) Kind {
	lower := strings.ToLower(rel)
	name := path.Base(lower)
	in := t.role(path.Dir(rel), ignored)
	switch {
	case t.Proven(rel, ignored):
		return Proven
	case objectFile(name) && in != dependencies:
		return t.objectKind(rel)
	case in != dependencies && irreplaceable(lower):
		return Valuable
	case leftover(name) || in == dependencies:
		return Output
	case t.typeset(rel):
		return Output
	case in == buildLike && ignored && inFolder(path.Dir(lower), uploadFolder):
		return Valuable
	case in == built || in == buildLike || in == scratch:
		return t.amongOutput(rel, in, ignored)
	case ignored && t.derived(rel):
		return Output
	case valuable(lower):
		return Valuable
	}
	return Work
}

// amongOutput classifies a file in a folder that is named or known as output.
func (t *Tree) amongOutput(rel string, in role, ignored bool) Kind {
	name := strings.ToLower(path.Base(rel))
	switch {
	case ignored && t.derived(rel):
		return Output
	case document(name) && (in == scratch || !t.copied(rel)):
		return Work
	case in == built || document(name):
		return Output
	case in == scratch && (Source(name) || path.Ext(name) == ".txt"):
		return Work
	case product(name):
		return Output
	case !ignored || Source(name) || strings.HasPrefix(t.head(rel), "#!"):
		return Work
	}
	return Output
}

// copied reports whether a file in a build's folder has a twin where builds copy from.
func (t *Tree) copied(rel string) bool {
	for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
		if !buildFolder(strings.ToLower(path.Base(dir))) {
			continue
		}
		for from := range strings.FieldsSeq(". public static src docs src/main/resources") {
			if t.has(path.Join(path.Dir(dir), from), strings.TrimPrefix(rel, dir+"/")) {
				return true
			}
		}
	}
	return false
}

// typeset recognises what TeX leaves beside a document.
func (t *Tree) typeset(rel string) bool {
	source := texSource(path.Base(rel))
	return source != "" && t.has(path.Dir(rel), source)
}

// derived recognises code that says it is generated, or lies beside its source.
func (t *Tree) derived(rel string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(rel, path.Ext(rel)), ".d")
	switch path.Ext(rel) {
	case ".js", ".ts":
		if stem+".ts" != rel && t.has(path.Dir(rel), path.Base(stem)+".ts") {
			return true
		}
	case ".css":
		if t.has(path.Dir(rel), path.Base(stem)+".scss") {
			return true
		}
	case ".pdf":
		return t.has(path.Dir(rel), path.Base(stem)+".tex")
	}
	return sourceFile(strings.ToLower(rel)) && saysGenerated(t.head(rel))
}

// head returns the start of a regular file, or "".
func (t *Tree) head(rel string) string {
	if t.size(rel) == 0 {
		return ""
	}
	f, err := t.disk.Open(rel)
	if err != nil {
		return ""
	}
	defer f.Close()
	start := make([]byte, headSize)
	n, _ := f.Read(start) // what cannot be read proves nothing
	return string(start[:n])
}

// size returns 0 for all but a regular file: opening a pipe would hang.
func (t *Tree) size(rel string) int64 {
	info, err := fs.Lstat(t.disk, rel)
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

func (t *Tree) has(dir, name string) bool {
	_, err := fs.Lstat(t.disk, path.Join(dir, name))
	return err == nil
}

func (t *Tree) hasAny(dir, names string) bool {
	for name := range strings.FieldsSeq(names) {
		if t.has(dir, name) {
			return true
		}
	}
	return false
}
