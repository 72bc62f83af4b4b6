package checkpoint

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Danger is what a call may do to files. Its paths are absolute.
type Danger struct {
	Session string
	Label   string
	Project func() string // the folder in which the session began, which in a repository is seldom needed
	Dir     string        // the folder in which the call runs

	Anywhere  bool     // it may change files that it does not name
	Dirs      []string // other folders in which it may
	Mentioned []string // what its programs are given, and may as well read as write
	Changed   []string // the files and folders that it is known to change, from [fspath.Places]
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
	roots := newRootList(d)
	for i := 0; i < len(roots.requests); i++ { //nolint:intrange // it grows on the way
		req := roots.requests[i]
		// A tree that the call does not name must leave time for the answer.
		late := i >= roots.named && time.Since(deadline) > copyBudget
		if late || i > 0 && ctx.Err() != nil {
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
			roots.follow(t.list, d.Anywhere && !req.Only)
		}
	}
	return p, err
}

func (p *Protection) add(c *Checkpoint, d Danger) {
	p.Saved = append(p.Saved, c)
	p.Unheld = append(p.Unheld, c.unheldOf(d.Destroyed)...)
	if d.Anywhere {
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

// Unheld returns what a checkpoint would have to leave out at or under some
// absolute paths, other than what is generated or in git. It copies nothing.
func (s *Store) Unheld(ctx context.Context, destroyed []string) []string {
	room := s.newRoom(Write)
	destroyed = slices.DeleteFunc(slices.Clone(destroyed), func(abs string) bool {
		f, isFile := Describe(abs)
		small := isFile && f.Mode != fs.ModeSymlink && f.Size < s.limits.large()
		return small && room.refuses(f.Size) == "" || filekind.Generated(filepath.Dir(abs))
	})
	if len(destroyed) == 0 {
		return nil
	}
	roots := newRootList(Danger{Changed: fspath.Places(destroyed), Project: func() string { return "" }})
	var paths []string
	for i := 0; i < len(roots.requests); i++ { //nolint:intrange // it grows on the way
		req := roots.requests[i]
		req.Only = len(req.Paths) > 0 // which is quicker, and mostly enough
		t := s.take(ctx, req, measuring, time.Now().Add(copyBudget))
		unheld := t.unheldOf(destroyed)
		if _, inGit := git.At(req.Root); inGit && req.Only && len(unheld) > 0 {
			req.Only = false
			t = s.take(ctx, req, measuring, time.Now().Add(copyBudget))
			unheld = t.unheldOf(destroyed)
		}
		for _, u := range unheld {
			paths = append(paths, u.Path)
		}
		roots.follow(t.list, false)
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

// unprotected returns what the checkpoint leaves exposed. For all that is under one
// folder at the top it gives the deepest path that holds it.
func (c *Checkpoint) unprotected() []Unheld {
	byTop := map[string]Unheld{}
	for _, f := range c.Files {
		if !f.Gap.Exposes() || f.Kind.Disposable() {
			continue
		}
		if f.Gap == Personal || f.Gap == Unstored {
			byTop["."] = Unheld{c.Root, f.Gap}
			continue
		}
		top := cmp.Or(topFolder(f.Path), f.Path)
		u := cmp.Or(byTop[top], Unheld{c.Abs(f.Path), f.Gap})
		for !fspath.Holds(u.Path, c.Abs(f.Path)) {
			u.Path = filepath.Dir(u.Path)
		}
		byTop[top] = u
	}
	for _, pack := range c.Packs {
		if pack.Gap != "" {
			byTop[".git"] = Unheld{c.Abs(".git"), pack.Gap}
		}
	}
	var unheld []Unheld
	for _, top := range slices.Sorted(maps.Keys(byTop)) {
		unheld = append(unheld, byTop[top])
	}
	return unheld
}
