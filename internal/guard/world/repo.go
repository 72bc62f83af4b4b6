package world

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

// Repo is a git worktree, and what the command has done to it so far.
type Repo struct {
	Root string

	world *Local
	git   git.Repo

	loaded  bool
	err     error
	entries []git.Entry // by path

	steps       []*step
	branch      string // checked out by the command, if switched is set
	switched    bool
	committedOn string // what branch was at the command's last commit
}

// Repo returns the repository that holds a real path. It is nil if there is
// none, or only one that the command itself made.
func (w *Local) Repo(name string) *Repo { return w.repoOn(&w.overlay, name) }

func (w *Local) repoOn(d *disk, name string) *Repo {
	for dir := name; ; dir = path.Dir(dir) {
		dotGit := d.find(dir, ".git", NoFollow)
		if dotGit.Fresh() {
			return nil
		}
		if dotGit.Exists() {
			if r := w.repoAt(path.Dir(dotGit.origin)); r != nil {
				return r
			}
		}
		if !strings.Contains(strings.TrimSuffix(dir, "/"), "/") {
			return nil
		}
	}
}

// repoOf returns the repository in which a file's content really lies.
func (w *Local) repoOf(n Node) *Repo { return w.actualRepo(path.Dir(n.origin)) }

// repoAround returns the repository that a real node is in, or is the root of.
func (w *Local) repoAround(n Node) *Repo {
	if n.IsFile() && !n.IsLink() {
		return w.actualRepo(path.Dir(n.Path))
	}
	return w.actualRepo(n.Path)
}

// actualRepo returns the repository that held a folder before the command.
func (w *Local) actualRepo(dir string) *Repo {
	r, seen := w.enclosing[dir]
	if seen {
		return r
	}
	if w.enclosing == nil {
		w.enclosing = map[string]*Repo{}
	}
	r = w.repoOn(&w.actual, dir)
	w.enclosing[dir] = r
	return r
}

func (w *Local) repoAt(root string) *Repo {
	r, seen := w.repos[root]
	if seen {
		return r
	}
	if found, ok := git.At(filepath.FromSlash(root)); ok {
		r = &Repo{Root: root, world: w, git: found}
	}
	if w.repos == nil {
		w.repos = map[string]*Repo{}
	}
	w.repos[root] = r
	return r
}

// Temporary reports whether both the worktree and its history are in a temporary folder.
func (r *Repo) Temporary() bool {
	return r.world.Place(r.Root) == InTemp && r.world.Place(filepath.ToSlash(r.git.CommonDir)) == InTemp
}

// ListFiles returns what `git ls-files` prints in dir for these arguments.
func (r *Repo) ListFiles(dir string, args []string) ([]string, error) {
	return r.git.In(filepath.FromSlash(dir)).ListFiles(r.world.ctx, args...)
}

// Submodules returns the submodules that are checked out at or under a folder.
// Git's status leaves out what has changed in them.
func (r *Repo) Submodules(folder string) (found []*Repo) {
	for _, rel := range r.git.Submodules() {
		n := r.world.actual.find(r.Root, rel, NoFollow)
		if n.Path == r.Root || !Within(n.Path, folder) {
			continue
		}
		if submodule := r.world.repoAt(n.Path); submodule != nil {
			found = append(found, submodule)
		}
	}
	return found
}

// Top returns the worktree's folder as it really is.
func (r *Repo) Top() Node { return r.world.actual.find(r.Root, ".", NoFollow) }

// Worktree returns the linked worktree that git finds by a path, or by the last
// part of one.
func (r *Repo) Worktree(dir, name string) Node {
	n := r.world.Find(dir, name, Follow)
	if n.Exists() {
		return n
	}
	record := "worktrees/" + path.Base(n.Path) + "/gitdir"
	dotGit, _ := r.world.actual.find(filepath.ToSlash(r.git.CommonDir), record, Follow).head(maxPath)
	if dotGit == "" {
		return n
	}
	return r.world.Find(dir, path.Dir(strings.TrimSpace(dotGit)), Follow)
}

// load runs git status, once.
func (r *Repo) load() error {
	if r.loaded {
		return r.err
	}
	status, err := r.git.Status(r.world.ctx)
	r.loaded = true
	r.err = err
	r.entries = status.Entries
	slices.SortFunc(r.entries, func(a, b git.Entry) int {
		return strings.Compare(fspath.Fold(a.Path), fspath.Fold(b.Path))
	})
	return err
}

// rel returns a path in r as git names it.
func (r *Repo) rel(name string) string {
	rel, _ := Relative(name, r.Root)
	return rel
}

// under returns the entries at or under a path, or the folder that holds it.
func (r *Repo) under(rel string) []git.Entry {
	if rel == "" {
		return r.entries
	}
	if i, found := r.index(rel); found {
		return r.entries[i : i+1]
	}
	for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
		if i, found := r.index(dir + "/"); found {
			return r.entries[i : i+1]
		}
	}
	first, _ := r.index(rel + "/")
	end, _ := r.index(rel + "0") // the byte after the slash
	return r.entries[first:end]
}

func (r *Repo) index(rel string) (int, bool) {
	return slices.BinarySearchFunc(r.entries, fspath.Fold(rel), func(e git.Entry, name string) int {
		return strings.Compare(fspath.Fold(e.Path), name)
	})
}

// indexState returns how the index differs from HEAD for a real file.
func (r *Repo) indexState(n Node) (git.State, error) {
	if err := r.load(); err != nil {
		return 0, err
	}
	if found := r.under(r.rel(n.origin)); len(found) > 0 {
		return found[0].Index, nil
	}
	return git.Unchanged, nil
}

// Committed reports whether a file is in HEAD. The error is git's failure to tell.
func (w *Local) Committed(n Node) (bool, error) {
	if !n.IsFile() || n.Fresh() {
		return false, nil
	}
	r := w.repoOf(n)
	if r == nil {
		return false, nil
	}
	state, err := r.indexState(n)
	if err != nil {
		return false, err
	}
	return state != git.Untracked && state != git.Ignored && state != git.Added, nil
}

// Pushed reports whether a remote has a committed file, as far as is known here.
func (w *Local) Pushed(n Node) (bool, error) {
	r := w.repoOf(n)
	if r == nil {
		return false, nil
	}
	return r.git.Pushed(w.ctx, r.rel(n.origin))
}

// Pristine reports whether a file is committed and unchanged.
func (w *Local) Pristine(n Node) bool {
	r := w.repoOf(n)
	if r == nil || w.Place(n.origin) == InTemp {
		return false
	}
	rel := r.rel(n.origin)
	status, err := r.git.Status(w.ctx, rel) // far quicker than the whole tree's
	return err == nil && len(status.Entries) == 0 && !strings.HasPrefix(rel, ".git/")
}

// Ignored reports whether git ignores a file. The root's .gitignore usually
// settles it, which spares a search the start of git.
func (w *Local) Ignored(n Node) bool {
	r := w.repoOf(n)
	if r == nil {
		return false
	}
	rel := r.rel(n.origin)
	text, _ := w.actual.find(r.Root, ".gitignore", Follow).Text()
	listed := false
	for line := range strings.FieldsSeq(text) {
		pattern, negated := strings.CutPrefix(line, "!")
		if glob.Match(pattern, rel) {
			listed = !negated
		}
	}
	if listed {
		return true
	}
	state, _ := r.indexState(n) // if git cannot tell, it is not known to be ignored
	return state == git.Ignored
}
