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

// rootList is the roots that one call has saved, each with the paths named in it.
type rootList struct {
	project  func() string
	requests []Request
	named    int // of the requests, those that the call itself gives
	byRoot   map[string]int
}

func newRootList(d Danger) *rootList {
	rl := &rootList{project: d.Project, byRoot: map[string]int{}}
	if d.Anywhere {
		for _, dir := range slices.Compact(append([]string{d.Dir}, d.Dirs...)) {
			rl.enter(fspath.Physical(dir))
		}
	}
	var dir, root string // paths come in runs from one folder
	for _, abs := range d.Changed {
		if filepath.Dir(abs) != dir {
			dir = filepath.Dir(abs)
			root = cmp.Or(rootOf(dir, d.Project), dir)
		}
		rl.name(root, abs)
	}
	rl.named = len(rl.requests)
	for _, abs := range d.Mentioned {
		rl.mention(fspath.Physical(abs))
	}
	return rl
}

// mention adds a path that a program is given. A file of credentials is given to
// be read, and most hidden folders outside git hold keys or programs' own state.
func (rl *rootList) mention(abs string) {
	if !rl.usersOwn(abs) {
		return
	}
	root := RootOf(abs, rl.project)
	if _, isFile := Describe(abs); isFile {
		if !filekind.Secret(filepath.ToSlash(abs)) {
			rl.name(root, abs)
		}
		return
	}
	_, inGit := git.At(root)
	hidden := isHidden(abs, rl.project()) && (!inGit || !rl.usersOwn(root))
	parent, name := filepath.Split(abs)
	switch kinds := filekind.NewTree(os.DirFS(parent)); {
	case kinds.Built(name):
	case !hidden:
		rl.visit(root, true)
	case !fspath.Holds(rl.project(), abs) && kinds.Handwritten(name):
		rl.visit(abs, true) // its root may be all of the home folder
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
func RootOf(abs string, project func() string) string {
	if _, isFile := Describe(abs); isFile {
		abs = filepath.Dir(abs)
	}
	return cmp.Or(rootOf(abs, project), abs)
}

// rootOf returns the tree that a folder belongs to: its repository, or outside
// git the project if it lies in that, or else "".
func rootOf(dir string, project func() string) string {
	if repo, ok := git.Find(dir); ok {
		return repo.Root
	}
	if root := project(); root != "" && fspath.Holds(root, dir) {
		return root
	}
	return ""
}

// enter adds the tree of a folder in which a program runs.
func (rl *rootList) enter(dir string) {
	root := rootOf(dir, rl.project)
	if root == "" {
		rl.visit(rl.project(), true)
		if !rl.usersOwn(dir) {
			return
		}
		root = dir
	}
	rl.visit(root, true)
}

// usersOwn reports whether a place outside the project may hold the user's work,
// and is not so wide that saving it whole would be absurd.
func (rl *rootList) usersOwn(abs string) bool {
	const systemFolders = "/bin /dev /etc /lib /nix /proc /run /sbin /sys /usr /Applications /Library /System"
	info, err := os.Stat(abs)
	if err != nil || !fsinfo.Mine(info) || filekind.Generated(filepath.ToSlash(abs)) {
		return false
	}
	home, _ := os.UserHomeDir() // with none, no folder is home
	home = fspath.Physical(home)
	if fspath.Holds(abs, rl.project()) || fspath.Holds(abs, home) {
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
func (rl *rootList) visit(root string, whole bool) *Request {
	i, known := rl.byRoot[root]
	if !known {
		i = len(rl.requests)
		rl.byRoot[root] = i
		rl.requests = append(rl.requests, Request{Root: root, Only: true})
	}
	if whole {
		rl.requests[i].Only = false
	}
	return &rl.requests[i]
}

// name adds a path that the call changes, given the root of its parent.
func (rl *rootList) name(root, abs string) {
	info, err := os.Lstat(abs)
	isDir := err == nil && info.IsDir()
	if isDir {
		root = cmp.Or(rootOf(abs, rl.project), root)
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
	req := rl.visit(root, whole)
	if rel != ".git" {
		req.Paths = append(req.Paths, rel)
	}
	if err == nil && info.Mode().Type() == os.ModeSymlink {
		rl.nameTarget(abs)
	}
}

// nameTarget adds the file that a link leads to, since writes go through.
func (rl *rootList) nameTarget(link string) {
	if info, err := os.Stat(link); err == nil && info.Mode().IsRegular() {
		target := fspath.Physical(link)
		rl.name(RootOf(target, rl.project), target)
	}
}

// follow adds the repositories that a listing has come upon in the named paths.
// For a call that may reach anywhere, it adds all of them, and the linked folders.
func (rl *rootList) follow(l *listing, anywhere bool) {
	for _, rel := range l.repos {
		if anywhere || len(l.named) == 0 || within(rel, l.named) {
			rl.visit(l.abs(rel), true)
		}
	}
	if !anywhere {
		return
	}
	for _, rel := range l.links {
		target := fspath.Physical(l.abs(rel))
		if fspath.Holds(l.root, target) || !rl.usersOwn(target) {
			continue
		}
		if _, isFile := Describe(target); isFile {
			rl.nameTarget(target)
		} else {
			rl.visit(RootOf(target, rl.project), true)
		}
	}
}
