package checkpoint

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint/scan"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// maxWalk bounds the entries of one untracked or ignored folder, as each is
// examined before every program.
const maxWalk = 20_000

// listing decides which files a checkpoint looks at.
type listing struct {
	root     string
	paths    []string        // in danger
	named    map[string]bool // the same
	kinds    *filekind.Tree
	deadline time.Time

	files   map[string]File
	ignored []string // folders that git ignores
	cut     []string // folders left out that are listed if a call names them
	repos   []string // other repositories
	links   []string // symbolic links, which may lead to folders

	home, state string // the user's folder and snaphook's own, once a folder is read
}

func newListing(root string, paths []string) *listing {
	l := &listing{root: root, paths: paths, named: map[string]bool{}, files: map[string]File{}}
	l.kinds = filekind.NewTree(os.DirFS(root))
	for _, rel := range paths {
		l.named[rel] = true
	}
	return l
}

func (l *listing) abs(rel string) string { return absolute(l.root, rel) }

func (l *listing) findHome() {
	if l.state == "" {
		home, _ := os.UserHomeDir() // with none, no folder is home
		own, _ := state.Path()
		l.home = fspath.Physical(home)
		l.state = fspath.Physical(own)
	}
}

// addWorktree lists all that git could not give back.
func (l *listing) addWorktree(status *scan.Result) {
	l.kinds.Tracks = status.Tracks
	l.links = status.Links()
	for _, e := range status.Entries {
		l.addEntry(e)
	}
	l.foldFloods()
	for _, dir := range status.Repos() {
		if info, err := os.Lstat(l.abs(dir)); err == nil && info.IsDir() {
			l.walk(dir, Untracked)
		}
	}
	for _, dir := range l.ignored {
		l.walk(dir, Ignored)
	}
	l.addCut()
}

// addFolder lists all files, where there is no git to ask.
func (l *listing) addFolder() {
	l.walk(".", Untracked)
	l.addCut()
}

// addNamed lists the paths in danger and nothing else.
func (l *listing) addNamed(ctx context.Context) {
	var tracks func(string) bool
	l.kinds.Tracks = func(dir string) bool { // seldom asked
		if repo, inGit := git.At(l.root); inGit && tracks == nil {
			tracks = repo.Tracker(ctx)
		}
		return tracks != nil && tracks(dir)
	}
	for _, rel := range l.paths {
		l.addPath(rel, Unknown)
	}
}

// addCut lists the paths in danger that a limit has cut off.
func (l *listing) addCut() {
	cut := slices.Clone(l.cut)
	for _, rel := range l.paths {
		state := Untracked
		if under(rel, l.ignored...) {
			state = Ignored
		}
		holdsCut := slices.ContainsFunc(cut, func(dir string) bool { return under(dir, rel) })
		if holdsCut || under(rel, cut...) {
			l.addPath(rel, state)
		}
	}
}

func (l *listing) addPath(rel string, state State) {
	info, err := os.Lstat(l.abs(rel))
	switch {
	case err == nil && info.IsDir():
		l.walk(rel, state)
	case fsinfo.Absent(err) && state == Unknown:
		l.files[rel] = File{Path: rel, State: Deleted}
	case l.files[rel].State != Tracked:
		l.files[rel] = File{Path: rel, State: state}
		if state == Unknown && err == nil && info.Size()%sqlitePage == 0 {
			l.addLogs(rel)
		}
	}
}

// addEntry takes in one line of git status.
func (l *listing) addEntry(e git.Entry) {
	dir, isDir := strings.CutSuffix(e.Path, "/")
	switch {
	case isDir:
		if !l.leftWithFolder(dir, Ignored) {
			l.ignored = append(l.ignored, dir)
		}
	case e.Index == git.Ignored:
		l.addLoose(e.Path, Ignored)
	case e.Index == git.Untracked:
		l.addLoose(e.Path, Untracked)
	case e.Index != git.Deleted || l.files[e.Path].Path == "": // after git rm --cached it is listed twice
		l.files[e.Path] = trackedFile(e)
	}
}

func trackedFile(e git.Entry) File {
	f := File{Path: e.Path, State: Tracked, Merged: e.Index == git.Unmerged || e.Worktree == git.Unchanged}
	if e.Worktree == git.Deleted || e.Index == git.Deleted {
		f.State = Deleted
	}
	staged := e.Index != git.Unchanged && e.Index != git.Deleted && e.IndexID != ""
	if staged && e.Worktree != git.Unchanged {
		f.Staged = Staged{Mode: gitMode(e.IndexMode), id: e.IndexID}
	}
	return f
}

// addLoose lists a file that git does not track.
func (l *listing) addLoose(rel string, state State) {
	if !l.leftWithFolder(rel, state) {
		l.files[rel] = File{Path: rel, State: state}
	}
}

// leftWithFolder reports whether a folder above rel is left out, and lists it as that.
func (l *listing) leftWithFolder(rel string, state State) bool {
	for end := range len(rel) {
		if rel[end] != '/' {
			continue
		}
		if l.files[rel[:end+1]].leftOut() {
			return true
		}
		if gap := l.excluded(rel[:end], state); gap != "" {
			l.leave(rel[:end], state, gap)
			return true
		}
	}
	return false
}

// leave lists a folder as left out.
func (l *listing) leave(dir string, state State, gap Gap) {
	l.files[dir+"/"] = File{Path: dir + "/", State: state, Gap: gap}
	switch gap {
	case Nested:
		l.repos = append(l.repos, dir)
	case TooMany, NoTime, Private, Personal:
		l.cut = append(l.cut, dir)
	}
}

// foldFloods leaves out each untracked folder that has too many files to list.
func (l *listing) foldFloods() {
	if len(l.files) <= maxWalk {
		return
	}
	counts := map[string]int{}
	for rel, f := range l.files {
		for dir := path.Dir(rel); f.State == Untracked && dir != "."; dir = path.Dir(dir) {
			counts[dir]++
		}
	}
	var floods []string
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(counts))) { // each before its parent
		if counts[dir] <= maxWalk {
			continue
		}
		floods = append(floods, dir)
		for parent := path.Dir(dir); parent != "."; parent = path.Dir(parent) {
			counts[parent] -= counts[dir]
		}
	}
	maps.DeleteFunc(l.files, func(rel string, f File) bool { return f.State == Untracked && under(rel, floods...) })
	for _, dir := range floods {
		l.leave(dir, Untracked, TooMany)
	}
}
