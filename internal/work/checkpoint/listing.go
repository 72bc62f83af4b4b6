package checkpoint

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

const (
	maxWalk  = 20_000 // entries of a folder outside git, or of one in danger
	maxSmall = 1_000  // entries of an ignored folder, or of untracked build output
)

// listing decides which files a checkpoint looks at.
type listing struct {
	root        string
	home, state string          // the user's folder, and snaphook's own
	first       map[string]bool // the paths in danger
	files       map[string]File
	ignored     []string // folders that git ignores
	cut         []string // folders left out that would have been listed but for a limit
}

func newListing(req Request) *listing {
	l := &listing{root: req.Root, first: map[string]bool{}, files: map[string]File{}}
	for _, rel := range req.Paths {
		l.first[rel] = true
	}
	if req.Kind != Edit { // which names files only
		home, _ := os.UserHomeDir() // with none, no folder is home
		own, _ := state.Path()
		l.home, l.state = fspath.Physical(home), fspath.Physical(own)
	}
	return l
}

func (l *listing) abs(rel string) string { return filepath.Join(l.root, filepath.FromSlash(rel)) }

// addEntry takes in one line of git status.
func (l *listing) addEntry(e git.Entry) {
	if _, listed := l.files[e.From]; e.From != "" && e.Index != git.Copied && !listed {
		l.files[e.From] = File{Path: e.From, State: Deleted}
	}
	dir, isDir := strings.CutSuffix(e.Path, "/")
	switch {
	case e.Submodule || isDir && e.Index == git.Untracked:
		l.leave(dir, Untracked, Nested)
	case isDir:
		l.ignored = append(l.ignored, dir)
	case e.Index == git.Ignored:
		l.addLoose(e.Path, Ignored)
	case e.Index == git.Untracked:
		l.files[e.Path] = File{Path: e.Path, State: Untracked}
	default:
		f := File{Path: e.Path, State: Tracked, Merged: e.Index == git.Unmerged || e.Worktree == git.Unchanged}
		if e.Worktree == git.Deleted || e.Index == git.Deleted {
			f.State = Deleted
		}
		if e.Index != git.Unchanged && e.Worktree != git.Unchanged && e.Index != git.Deleted && e.IndexID != "" {
			f.Staged = Staged{Mode: gitMode(e.IndexMode), id: e.IndexID}
		}
		l.files[e.Path] = f
	}
}

// addLoose lists a file that git does not care about, unless nobody does.
func (l *listing) addLoose(rel string, state State) {
	if _, maybeLog := databaseOf(rel); maybeLog || !filekind.Disposable(rel) {
		l.files[rel] = File{Path: rel, State: state}
	}
}

func (l *listing) leave(dir string, state State, gap Gap) {
	l.files[dir+"/"] = File{Path: dir + "/", State: state, Gap: gap}
	if gap == TooMany || gap == NoTime || gap == Private {
		l.cut = append(l.cut, dir)
	}
}

// finish adds what git does not list file by file.
func (l *listing) finish(scope Scope, deadline time.Time) {
	switch scope {
	case Folder:
		l.walk(".", Untracked, maxWalk, deadline)
		l.addNamed(Untracked, deadline, l.isCut)
	case Worktree:
		l.fold()
		for _, dir := range l.ignored {
			l.walk(dir, Ignored, maxSmall, deadline)
		}
		l.addNamed(Ignored, deadline, func(rel string) bool {
			return under(rel, l.cut...) || l.isCut(rel) && under(rel, l.ignored...)
		})
	case Named:
		l.addNamed(Unknown, deadline, func(string) bool { return true })
	}
	l.pairDatabases()
}

// isCut reports whether a limit cut off something at, above or under rel.
func (l *listing) isCut(rel string) bool {
	return slices.ContainsFunc(l.cut, func(dir string) bool { return under(dir, rel) || under(rel, dir) })
}

// addNamed lists the paths in danger, even in a folder that is left out.
func (l *listing) addNamed(state State, deadline time.Time, wanted func(string) bool) {
	for rel := range l.first {
		if state != Unknown && time.Now().After(deadline) || !wanted(rel) {
			continue
		}
		if info, err := os.Lstat(l.abs(rel)); err == nil && info.IsDir() {
			l.walk(rel, state, maxWalk, deadline)
		} else if err == nil && (state == Unknown || !filekind.Disposable(rel)) {
			l.files[rel] = File{Path: rel, State: state}
		}
	}
}

// walk lists a folder breadth first, so that what a limit cuts off is deepest.
func (l *listing) walk(top string, state State, budget int, deadline time.Time) {
	for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		entries, gap := l.readDir(dir, budget, deadline)
		delete(l.files, dir+"/")
		if gap != "" {
			l.leave(dir, state, gap)
		}
		budget -= len(entries)
		for _, e := range entries {
			switch rel := path.Join(dir, e.Name()); {
			case e.Name() == ".git" || e.IsDir() && gap != "":
			case e.IsDir():
				queue = append(queue, rel)
			default:
				l.addLoose(rel, state)
			}
		}
	}
}

// readDir returns a folder's entries, or why it is left out. Build output has
// both where people also keep a database or a .env at its top, as in tmp/.
func (l *listing) readDir(dir string, budget int, deadline time.Time) ([]os.DirEntry, Gap) {
	if dir == "." || !filekind.Disposable(dir+"/") {
		return l.entries(dir, budget, deadline)
	}
	if filekind.Disposable(dir + "/.env") {
		return nil, BuildOutput
	}
	entries, _ := l.entries(dir, min(budget, maxSmall), deadline)
	return entries, BuildOutput
}

func (l *listing) entries(dir string, budget int, deadline time.Time) ([]os.DirEntry, Gap) {
	abs, name := l.abs(dir), path.Base(dir)
	switch {
	case abs == l.state || dir != "." && !l.first[dir] && filepath.Dir(abs) == l.home && (name[0] == '.' || name == "Library" || name == "AppData"):
		return nil, Private
	case budget <= 0:
		return nil, TooMany
	case time.Now().After(deadline):
		return nil, NoTime
	}
	f, err := os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if absent(err) {
		return nil, ""
	} else if err != nil {
		return nil, Unreadable
	}
	defer f.Close()
	entries, err := f.ReadDir(budget + 1)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, Unreadable
	case dir != "." && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".git" }):
		return nil, Nested
	case len(entries) > budget:
		return nil, TooMany
	}
	// A fixed order, so that a limit cuts off the same files each time.
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, ""
}

// fold leaves out the untracked folders that are too much to list: snaphook's own,
// build output that nobody has told git to ignore, and any with a flood of files.
func (l *listing) fold() {
	own, holdsOwn := fspath.Rel(l.root, l.state)
	if !holdsOwn && len(l.files) <= maxSmall {
		return
	}
	counts := map[string]int{}
	for rel, f := range l.files {
		for dir := path.Dir(rel); f.State == Untracked && dir != "."; dir = path.Dir(dir) {
			counts[dir]++
		}
	}
	gaps := map[string]Gap{}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(counts))) { // each before its parent
		switch n := counts[dir]; {
		case holdsOwn && dir == own:
			gaps[dir] = Private
		case n > maxSmall && filekind.Disposable(dir+"/") && !filekind.Disposable(path.Dir(dir)+"/"):
			gaps[dir] = BuildOutput
		case n > maxWalk && !filekind.Disposable(dir+"/"):
			gaps[dir] = TooMany
		default:
			continue
		}
		for parent := path.Dir(dir); parent != "."; parent = path.Dir(parent) {
			counts[parent] -= counts[dir]
		}
	}
	for rel, f := range l.files {
		for dir := path.Dir(rel); len(gaps) > 0 && f.State == Untracked && dir != "."; dir = path.Dir(dir) {
			if gaps[dir] != "" {
				delete(l.files, rel)
			}
		}
	}
	for dir, gap := range gaps {
		l.leave(dir, Untracked, gap)
	}
}

// inOrder returns the files, those first that matter most if time or room runs out.
func (l *listing) inOrder() []File {
	rank := func(f File) int {
		for p := f.Path; len(l.first) > 0 && p != "."; p = path.Dir(p) {
			if l.first[p] {
				return 0
			}
		}
		switch depth := strings.Count(f.Path, "/"); {
		case f.State == Tracked:
			return 1
		case f.likeOutput():
			return 1 << 20
		case f.State == Ignored && depth > 0:
			return 1<<10 + depth
		default:
			return 2 + depth
		}
	}
	ranks := make(map[string]int, len(l.files))
	for rel, f := range l.files {
		ranks[rel] = rank(f)
	}
	return slices.SortedFunc(maps.Values(l.files), func(a, b File) int {
		return cmp.Or(ranks[a.Path]-ranks[b.Path], strings.Compare(a.Path, b.Path))
	})
}
