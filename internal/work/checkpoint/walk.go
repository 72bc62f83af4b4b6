package checkpoint

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// walk lists a folder breadth first, so that what a limit cuts off is deepest.
func (l *listing) walk(top string, state State) {
	budget := maxWalk
	for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		delete(l.files, dir+"/")
		entries, gap := l.readDir(dir, state, budget)
		if gap != "" {
			l.leave(dir, state, gap)
		}
		budget -= len(entries)
		for _, e := range entries {
			rel := path.Join(dir, e.Name())
			switch {
			case e.Name() == ".git":
			case e.IsDir():
				queue = append(queue, rel)
			case l.files[rel].State != Tracked:
				l.files[rel] = File{Path: rel, State: state}
			}
			if e.Type() == fs.ModeSymlink {
				l.links = append(l.links, rel)
			}
		}
	}
}

// excluded returns why nothing in a folder is listed, if that is so.
func (l *listing) excluded(dir string, state State) Gap {
	if dir == "." {
		return ""
	}
	l.findHome()
	abs := l.abs(dir)
	name := path.Base(dir)
	switch {
	case abs == l.state || plain.Listed("/proc /sys /dev", abs):
		return Private
	case l.named[dir] && l.kinds.Generated(dir, state == Ignored):
		return BuildOutput
	case l.named[dir]:
		return ""
	case plain.Listed(".jj .hg .svn .sl .pijul", name):
		return Private
	case filepath.Dir(abs) == l.home && personal(name):
		return Personal
	case l.kinds.Generated(dir, state == Ignored):
		return BuildOutput
	}
	return ""
}

// personal recognises the folders at the top of a home that are not a project's.
// On macOS, even listing some of them raises a privacy dialog.
func personal(name string) bool {
	const names = "Library AppData Applications Desktop Documents Downloads Movies Music Pictures Videos Dropbox snap"
	return name[0] == '.' || plain.Listed(names, name) || strings.HasPrefix(name, "OneDrive")
}

// readDir returns a folder's entries, or why it is left out.
func (l *listing) readDir(dir string, state State, budget int) ([]fs.DirEntry, Gap) {
	if gap := l.excluded(dir, state); gap != "" {
		return nil, gap
	}
	if _, nested := git.At(l.abs(dir)); nested && dir != "." {
		return nil, Nested
	}
	info, err := os.Lstat(l.abs(dir))
	switch {
	case fsinfo.Absent(err):
		return nil, ""
	case err == nil && fsinfo.Dataless(info):
		return nil, InCloud
	case budget <= 0:
		return nil, TooMany
	case time.Now().After(l.deadline):
		return nil, NoTime
	}
	f, err := os.OpenFile(l.abs(dir), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, Unreadable
	}
	defer f.Close()
	entries, err := f.ReadDir(budget + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, Unreadable
	}
	if len(entries) > budget {
		return nil, TooMany
	}
	// A fixed order, so that a limit cuts off the same files each time.
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, ""
}
