package checkpoint

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Danger is what a call may do to files. Its paths are absolute.
type Danger struct {
	Session string
	Label   string // the command, redacted
	Project string // the folder in which the session began
	Dir     string // the folder in which the call runs

	Anywhere  bool     // it may change files that it does not name
	Dirs      []string // other folders in which it may
	Paths     []string // the files and folders that it is known to change
	Destroyed []string // those of them whose content it deletes or replaces
	Dropped   []string // refs that it means to drop
}

// Protection is what was done about a [Danger].
type Protection struct {
	Saved       []*Checkpoint // one for each root, the call's own first
	Unheld      []Unheld      // of Destroyed: the call must not run unasked
	Unprotected []Unheld      // of all else that it may reach: the user must be told
}

// Unheld is a file or folder that is not generated, and of which there is no copy.
type Unheld struct {
	Path string // absolute
	Gap  Gap
}

// Protect saves what a call may destroy: the files that it names and, if it may
// reach further, all unsaved work in its trees, in the repositories within them
// and in the folders that they link to.
func (s *Store) Protect(ctx context.Context, d Danger) (Protection, error) {
	var p Protection
	var err error
	deadline := time.Now().Add(copyBudget)
	plan := newItinerary(d)
	for i := 0; i < len(plan.requests); i++ { // it grows on the way
		req := plan.requests[i]
		// A tree that the call does not name must leave time for the answer.
		if i >= plan.named && time.Since(deadline) > copyBudget || ctx.Err() != nil && i > 0 {
			p.addSkipped(req, d)
			continue
		}
		req.Session = d.Session
		req.Label = d.Label
		req.Kind = Write
		if !req.Only {
			req.Kind = Call
			req.Dropped = d.Dropped
		}
		t := s.save(ctx, req, deadline)
		err = cmp.Or(err, t.err)
		p.add(t.Checkpoint, d)
		if !req.Only || len(t.list.repos) > 0 {
			plan.follow(t.list, d.Anywhere && !req.Only)
		}
	}
	return p, err
}

func (p *Protection) add(c *Checkpoint, d Danger) {
	p.Saved = append(p.Saved, c)
	p.Unheld = append(p.Unheld, c.unheldOf(d.Destroyed)...)
	if d.Anywhere && c.Whole() {
		p.Unprotected = append(p.Unprotected, c.unprotected()...)
	}
}

func (p *Protection) addSkipped(req Request, d Danger) {
	if !req.Only {
		p.Unprotected = append(p.Unprotected, Unheld{req.Root, NoTime})
	}
	for _, abs := range d.Destroyed {
		if fspath.Holds(req.Root, abs) || fspath.Holds(abs, req.Root) {
			p.Unheld = append(p.Unheld, Unheld{abs, NoTime})
		}
	}
}

// Unheld returns what a checkpoint would have to leave out at or under a path,
// other than what is generated or in git. It copies nothing.
func (s *Store) Unheld(ctx context.Context, abs string) []string {
	if filekind.Generated(filepath.Dir(abs)) {
		return nil
	}
	plan := newItinerary(Danger{Paths: []string{abs}})
	var paths []string
	for i := 0; i < len(plan.requests); i++ {
		req := plan.requests[i]
		req.Only = len(req.Paths) > 0 // which is quicker, and mostly enough
		t := s.take(ctx, req, measuring, time.Now().Add(copyBudget))
		unheld := t.unheldOf([]string{abs})
		if _, inGit := git.At(req.Root); inGit && req.Only && len(unheld) > 0 {
			req.Only = false
			t = s.take(ctx, req, measuring, time.Now().Add(copyBudget))
			unheld = t.unheldOf([]string{abs})
		}
		for _, u := range unheld {
			paths = append(paths, u.Path)
		}
		plan.follow(t.list, false)
	}
	return paths
}

// unheldOf returns what the checkpoint leaves exposed at or under some absolute paths.
func (c *Checkpoint) unheldOf(paths []string) []Unheld {
	if !slices.ContainsFunc(c.Files, func(f File) bool { return f.Gap.Exposes() }) {
		return nil
	}
	var unheld []Unheld
	for _, abs := range paths {
		abs = fspath.Place(abs)
		rel, inside := fspath.Rel(c.Root, abs)
		if !inside && !fspath.Holds(abs, c.Root) {
			continue
		} else if !inside {
			rel = "."
		}
		for _, f := range c.At(rel) {
			if f.Gap.Exposes() {
				unheld = append(unheld, Unheld{c.Abs(f.Path), f.Gap})
			}
		}
	}
	return unheld
}

// unprotected returns what the checkpoint leaves exposed, with one name for all
// in a folder, so that it is the same from call to call.
func (c *Checkpoint) unprotected() []Unheld {
	gaps := map[string]Gap{}
	for _, f := range c.Files {
		if !f.Gap.Exposes() || f.Kind.Disposable() {
			continue
		}
		rel := cmp.Or(topFolder(f.Path), f.Path)
		if f.Gap == Personal || f.Gap == Unstored {
			rel = "."
		}
		gaps[rel] = cmp.Or(gaps[rel], f.Gap)
	}
	for _, pack := range c.Packs {
		if pack.Gap != "" {
			gaps[".git"] = pack.Gap
		}
	}
	var unheld []Unheld
	for _, rel := range slices.Sorted(maps.Keys(gaps)) {
		unheld = append(unheld, Unheld{c.Abs(rel), gaps[rel]})
	}
	return unheld
}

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
		for _, dir := range append([]string{d.Dir}, d.Dirs...) {
			it.visit(RootAt(fspath.Physical(dir), d.Project), true)
		}
	}
	var dir, physical, root string // paths come in runs from one folder
	for _, abs := range d.Paths {
		if filepath.Dir(abs) != dir {
			dir = filepath.Dir(abs)
			physical = fspath.Physical(dir)
			root = cmp.Or(rootOf(physical, d.Project), physical)
		}
		it.name(root, filepath.Join(physical, filepath.Base(abs)))
	}
	it.named = len(it.requests)
	return it
}

// RootAt returns the tree whose files a program in dir is taken to work on: its
// repository, and outside git the folder in which the session began.
func RootAt(dir, project string) string { return cmp.Or(rootOf(dir, project), project) }

func rootOf(dir, project string) string {
	if repo, ok := git.Find(dir); ok {
		return repo.Root
	}
	if project != "" && fspath.Holds(project, dir) {
		return project
	}
	return ""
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
	if err == nil && info.Mode()&os.ModeDevice != 0 || strings.HasPrefix(rel, ".git/") {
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
		dir := filepath.Dir(target)
		it.name(cmp.Or(rootOf(dir, it.project), dir), target)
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
		if fspath.Holds(l.root, target) || fspath.Holds(target, l.root) || filekind.Generated(filepath.ToSlash(target)) {
			continue
		}
		info, err := os.Stat(target)
		switch {
		case err != nil || !fsinfo.Mine(info):
		case info.IsDir():
			it.visit(cmp.Or(rootOf(target, it.project), target), true)
		default:
			it.nameTarget(target)
		}
	}
}
