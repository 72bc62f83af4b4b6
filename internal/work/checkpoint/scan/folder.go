package scan

import (
	"encoding/binary"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/snaphook/snaphook/internal/sys/cores"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// folder is what one folder held. Its lists stay as they are stored, so that
// reading the memory of a large tree costs next to nothing.
type folder struct {
	path   string
	stamp  fsinfo.Stamp
	nested bool   // it is another repository, and nothing in it is listed
	unseen bool   // it may have changed between git's look and the listing
	names  string // sorted; each is followed by its kind and a NUL
	stamps []byte // eight for each name
}

// kind is the type of a folder's entry.
type kind byte

const (
	isFile   kind = 'f'
	isFolder kind = 'd'
	isLink   kind = 'l'

	linkEnd = string(rune(isLink)) + "\x00"
)

func (f *folder) entries() iter.Seq2[string, kind] {
	return func(yield func(string, kind) bool) {
		for rest := f.names; rest != ""; {
			var entry string
			entry, rest, _ = strings.Cut(rest, "\x00")
			if !yield(entry[:len(entry)-1], kind(entry[len(entry)-1])) {
				return
			}
		}
	}
}

// change is a path that is not as it was.
type change struct {
	path    string
	content bool // it was a file before, and still is
}

// compare brings the folders up to date, their files' stamps too if withFiles,
// and returns what has changed. It also reports whether there is anything new
// to remember.
func (r *Result) compare(root string, withFiles bool, start time.Time) (changes []change, moved bool) {
	found := make([][]change, len(r.folders))
	var restamped atomic.Bool
	inParallel(len(r.folders), func(i int) {
		was := r.folders[i].stamp
		found[i] = r.folders[i].refresh(root, withFiles, start)
		if r.folders[i].stamp != was {
			restamped.Store(true)
		}
	})
	changes = slices.Concat(found...)
	return changes, restamped.Load() || len(changes) > 0
}

func inParallel(n int, do func(i int)) {
	const perWorker = 16 // fewer are done before a thread has started
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var workers sync.WaitGroup
	if n >= 2*perWorker {
		for range min(cores.All(), n/perWorker, 8) - 1 {
			workers.Go(work)
		}
	}
	work()
	workers.Wait()
}

// refresh reads the folder again, and returns what has changed in it.
func (f *folder) refresh(root string, withFiles bool, start time.Time) []change {
	var changes []change
	if f.unseen {
		f.unseen = false
		changes = append(changes, change{path: f.path})
	}
	abs := filepath.Join(root, f.path)
	dir, err := os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return append(changes, f.forget()...)
	}
	defer dir.Close()
	info, err := dir.Stat()
	if err != nil || !info.IsDir() {
		return append(changes, f.forget()...)
	}
	if stamp := fsinfo.StampOf(info, start); !stamp.Same(f.stamp) {
		f.stamp = stamp
		changes = append(changes, f.list(dir)...)
	}
	if !withFiles {
		return changes
	}

	stampOf := fsinfo.Stamper(dir, start)
	stamps := f.stamps
	for name, kind := range f.entries() {
		if kind != isFolder {
			stamp := stampOf(name)
			if !stamp.Same(fsinfo.Stamp(binary.LittleEndian.Uint64(stamps))) {
				binary.LittleEndian.PutUint64(stamps, uint64(stamp))
				changes = append(changes, change{path: path.Join(f.path, name), content: true})
			}
		}
		stamps = stamps[8:]
	}
	return changes
}

// forget empties a folder that cannot be read.
func (f *folder) forget() []change {
	wasEmpty := f.names == ""
	*f = folder{path: f.path}
	if wasEmpty {
		return nil
	}
	return []change{{path: f.path}}
}

// list reads the folder's names, and returns those that have come or gone. The
// others keep their stamps.
func (f *folder) list(dir *os.File) []change {
	entries, _ := dir.ReadDir(0) // git cannot read the rest either
	var changes []change
	wasNested := f.nested
	f.nested = false
	if f.path != "." && slices.ContainsFunc(entries, isGitDir) {
		_, f.nested = git.At(dir.Name())
	}
	if f.nested != wasNested {
		changes = append(changes, change{path: f.path})
	}
	if f.nested {
		entries = nil
	}
	entries = slices.DeleteFunc(entries, isGitDir)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })

	type key struct {
		name string
		kind kind
	}
	old := map[key][]byte{}
	rest := f.stamps
	for name, kind := range f.entries() {
		old[key{name, kind}] = rest[:8]
		rest = rest[8:]
	}
	var names []byte
	f.stamps = make([]byte, 8*len(entries))
	for i, entry := range entries {
		k := key{entry.Name(), kindOf(entry)}
		names = append(append(names, k.name...), byte(k.kind), 0)
		if stamp, known := old[k]; known {
			copy(f.stamps[8*i:], stamp)
			delete(old, k)
		} else {
			changes = append(changes, change{path: path.Join(f.path, k.name)})
		}
	}
	f.names = string(names)
	for k := range old {
		changes = append(changes, change{path: path.Join(f.path, k.name)})
	}
	return changes
}

func isGitDir(entry fs.DirEntry) bool { return entry.Name() == ".git" }

func kindOf(entry fs.DirEntry) kind {
	switch {
	case entry.IsDir():
		return isFolder
	case entry.Type() == fs.ModeSymlink:
		return isLink
	}
	return isFile
}

// extend makes the list of folders agree with git's answer: it reads those that
// are new, and drops those that are gone or ignored.
func (r *Result) extend(root string, start time.Time) {
	ignored := map[string]bool{}
	for _, e := range r.Entries {
		if dir, ok := strings.CutSuffix(e.Path, "/"); ok && e.Index == git.Ignored {
			ignored[dir] = true
		}
	}
	known := make(map[string]*folder, len(r.folders))
	for i := range r.folders {
		known[r.folders[i].path] = &r.folders[i]
	}

	all := make([]folder, 0, len(r.folders))
	for level := []string{"."}; len(level) > 0; {
		first := len(all)
		var fresh []int
		for _, dir := range level {
			if f := known[dir]; f != nil {
				all = append(all, *f)
			} else {
				fresh = append(fresh, len(all))
				all = append(all, folder{path: dir})
			}
		}
		inParallel(len(fresh), func(i int) {
			f := &all[fresh[i]]
			f.refresh(root, true, start)
			f.unseen = f.stamp == 0
		})
		level = level[:0]
		for i := first; i < len(all); i++ {
			for name, kind := range all[i].entries() {
				if kind != isFolder {
					continue
				}
				if dir := path.Join(all[i].path, name); !ignored[dir] {
					level = append(level, dir)
				}
			}
		}
	}
	r.folders = all
}
