package checkpoint

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// itinerary is the roots that one call has saved, each with the paths named in it.
type itinerary struct {
	project  string
	requests []Request
	named    int // of the requests, those that the call itself gives
	byRoot   map[string]int
}

func newItinerary(d Danger) *itinerary {
	it := &itinerary{project: d.Project, byRoot: map[string]int{}}
	if d.Anywhere {
		for _, dir := range slices.Compact(append([]string{d.Dir}, d.Dirs...)) {
			it.enter(fspath.Physical(dir))
		}
	}
	var dir, root string // paths come in runs from one folder
	for _, abs := range d.Paths {
		if filepath.Dir(abs) != dir {
			dir = filepath.Dir(abs)
			root = cmp.Or(rootOf(dir, d.Project), dir)
		}
		it.name(root, abs)
	}
	it.named = len(it.requests)
	for _, abs := range d.Mentioned {
		it.mention(fspath.Physical(abs))
	}
	return it
}

// mention adds a path that a program is given. A file of credentials is given to
// be read, and a hidden folder outside git holds keys and programs' own state.
func (it *itinerary) mention(abs string) {
	if !it.usersOwn(abs) {
		return
	}
	root := RootOf(abs, it.project)
	if _, isFile := Describe(abs); isFile {
		if !filekind.Secret(filepath.ToSlash(abs)) {
			it.name(root, abs)
		}
		return
	}
	_, inGit := git.At(root)
	hidden := isHidden(abs, it.project) && (!inGit || !it.usersOwn(root))
	parent, name := filepath.Split(abs)
	if !hidden && !filekind.NewTree(os.DirFS(parent)).Built(name) {
		it.visit(root, true)
	}
}

// isHidden reports whether the way from a folder to a path goes through a hidden name.
func isHidden(abs, from string) bool {
	way, _ := filepath.Rel(from, abs) // on another drive, nothing is known to be
	for name := range strings.SplitSeq(way, string(filepath.Separator)) {
		if strings.HasPrefix(name, ".") && name != ".." {
			return true
		}
	}
	return false
}

// RootOf returns the root under which a path that a program is given is saved.
func RootOf(abs, project string) string {
	if _, isFile := Describe(abs); isFile {
		abs = filepath.Dir(abs)
	}
	return cmp.Or(rootOf(abs, project), abs)
}

// rootOf returns the tree that a folder belongs to: its repository, or outside
// git the project if it lies in that, or else "".
func rootOf(dir, project string) string {
	if repo, ok := git.Find(dir); ok {
		return repo.Root
	}
	if project != "" && fspath.Holds(project, dir) {
		return project
	}
	return ""
}

// enter adds the tree of a folder in which a program runs.
func (it *itinerary) enter(dir string) {
	root := rootOf(dir, it.project)
	if root == "" {
		it.visit(it.project, true)
		if !it.usersOwn(dir) {
			return
		}
		root = dir
	}
	it.visit(root, true)
}

// usersOwn reports whether a place outside the project may hold the user's work,
// and is not so wide that saving it whole would be absurd.
func (it *itinerary) usersOwn(abs string) bool {
	const systemFolders = "/bin /dev /etc /lib /nix /proc /run /sbin /sys /usr /Applications /Library /System"
	info, err := os.Stat(abs)
	if err != nil || !fsinfo.Mine(info) || filekind.Generated(filepath.ToSlash(abs)) {
		return false
	}
	home, _ := os.UserHomeDir() // with none, no folder is home
	home = fspath.Physical(home)
	if fspath.Holds(abs, it.project) || fspath.Holds(abs, home) {
		return false
	}
	if fspath.Holds(home, abs) {
		return true
	}
	for _, dir := range append(strings.Fields(systemFolders), os.TempDir(), "/tmp") {
		if fspath.Holds(fspath.Physical(dir), abs) {
			return false
		}
	}
	return true
}

// visit returns the request for a root, which it adds if it is new.
func (it *itinerary) visit(root string, whole bool) *Request {
	i, known := it.byRoot[root]
	if !known {
		i = len(it.requests)
		it.byRoot[root] = i
		it.requests = append(it.requests, Request{Root: root, Only: true})
	}
	if whole {
		it.requests[i].Only = false
	}
	return &it.requests[i]
}

// name adds a path that the call changes, given the root of its parent.
func (it *itinerary) name(root, abs string) {
	info, err := os.Lstat(abs)
	isDir := err == nil && info.IsDir()
	if isDir {
		root = cmp.Or(rootOf(abs, it.project), root)
	}
	rel, _ := fspath.Rel(root, abs)
	isDevice := err == nil && info.Mode()&os.ModeDevice != 0
	if isDevice || strings.HasPrefix(rel, ".git/") {
		return
	}
	// In a repository, most of a folder needs no copy.
	whole := false
	if isDir {
		_, whole = git.At(root)
	}
	req := it.visit(root, whole)
	if rel != ".git" {
		req.Paths = append(req.Paths, rel)
	}
	if err == nil && info.Mode().Type() == os.ModeSymlink {
		it.nameTarget(abs)
	}
}

// nameTarget adds the file that a link leads to, since writes go through.
func (it *itinerary) nameTarget(link string) {
	if info, err := os.Stat(link); err == nil && info.Mode().IsRegular() {
		target := fspath.Physical(link)
		it.name(RootOf(target, it.project), target)
	}
}

// follow adds the repositories that a listing has come upon in the named paths.
// For a call that may reach anywhere, it adds all of them, and the linked folders.
func (it *itinerary) follow(l *listing, anywhere bool) {
	for _, rel := range l.repos {
		if anywhere || len(l.named) == 0 || within(rel, l.named) {
			it.visit(l.abs(rel), true)
		}
	}
	if !anywhere {
		return
	}
	for _, rel := range l.links {
		target := fspath.Physical(l.abs(rel))
		if fspath.Holds(l.root, target) || !it.usersOwn(target) {
			continue
		}
		if _, isFile := Describe(target); isFile {
			it.nameTarget(target)
		} else {
			it.visit(RootOf(target, it.project), true)
		}
	}
}
