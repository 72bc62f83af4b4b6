package checkpoint

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// History is the checkpoints that belong to one root.
type History struct {
	Root string
	Refs []Ref // oldest first; of another root, if this is a fresh clone of that

	store *Store
	now   *Checkpoint
}

// History returns the checkpoints for a person who stands in dir: those of its
// working tree, or outside git those of the nearest folder that has any.
func (s *Store) History(ctx context.Context, dir string) (*History, error) {
	dir = fspath.Physical(dir)
	if repo, ok := git.Find(dir); ok {
		refs, err := s.List(repo.Root)
		if len(refs) == 0 && err == nil {
			refs, err = s.orphaned(ctx, repo)
		}
		return &History{Root: repo.Root, Refs: refs, store: s}, err
	}
	for root := dir; ; root = filepath.Dir(root) {
		if refs, err := s.List(root); len(refs) > 0 || err != nil {
			return &History{Root: root, Refs: refs, store: s}, err
		}
		if root == filepath.Dir(root) {
			return &History{Root: dir, store: s}, nil
		}
	}
}

// orphaned returns the checkpoints of the deleted clone of repo last worked in.
func (s *Store) orphaned(ctx context.Context, repo git.Repo) ([]Ref, error) {
	all, err := s.All()
	tried := map[string]bool{}
	for _, ref := range slices.Backward(all) {
		if tried[ref.tree] || !ref.whole() {
			continue
		}
		// Those taken after the deletion know nothing of the repository.
		if c, err := s.Load(ref); err == nil && (c.Scope == Worktree || len(c.Files) > 0) {
			if tried[ref.tree] = true; replaces(ctx, repo, c) {
				return s.list(ref.tree)
			}
		}
	}
	return nil, err
}

// replaces reports whether c's root is gone, and repo is a clone of the same project.
func replaces(ctx context.Context, repo git.Repo, c *Checkpoint) bool {
	_, err := os.Lstat(c.Root)
	return absent(err) && (c.Origin != "" && c.Origin == origin(repo) || c.Head != "" && repo.Has(ctx, c.Head))
}

// ByID returns a checkpoint of any root, or nil, and moves the history to where
// it would be restored: its own root, unless this is a fresh clone of that.
func (h *History) ByID(ctx context.Context, id string) (*Checkpoint, error) {
	hasID := func(r Ref) bool { return r.ID() == id }
	if i := slices.IndexFunc(h.Refs, hasID); i >= 0 {
		return h.store.Load(h.Refs[i])
	}
	all, err := h.store.All()
	i := slices.IndexFunc(all, hasID)
	if i < 0 {
		return nil, err
	}
	c, err := h.store.Load(all[i])
	if err != nil {
		return nil, err
	}
	if repo, ok := git.At(h.Root); !ok || !replaces(ctx, repo, c) {
		h.Root, h.now = c.Root, nil
	}
	return c, nil
}

func (h *History) look(ctx context.Context) *Checkpoint {
	if h.now == nil {
		h.now = h.store.Look(ctx, h.Root)
	}
	return h.now
}

// LatestLoss returns what the latest turn that lost anything lost, or nil. Once
// that is back, and in a fresh clone, it is what has gone since the last checkpoint.
func (h *History) LatestLoss(ctx context.Context) *Checkpoint {
	if len(h.Refs) == 0 {
		return nil
	}
	var missing map[string]File
	turn := h.lastTurnLoss(ctx)
	if turn != nil {
		missing = h.stillLost(ctx, turn)
	}
	for _, f := range missing {
		if f.Hash != "" && !h.recloned() {
			return turn
		}
	}
	if c := h.lossSinceLast(ctx); c != nil || len(missing) == 0 {
		return c
	}
	return turn
}

// stillLost returns the files of a loss that have not been written anew since,
// whether or not that was committed.
func (h *History) stillLost(ctx context.Context, loss *Checkpoint) map[string]File {
	lost, now := map[string]File{}, h.look(ctx)
	var reverted []sighting
	for _, f := range loss.Files {
		switch {
		case !f.standsAlone():
		case h.store.probe(now, f).State == Deleted:
			lost[f.Path] = f
		case h.store.missing(now, f):
			reverted = append(reverted, sighting{f, loss, loss.Head})
		}
	}
	for _, v := range withoutCommitted(ctx, reverted, h.Root) {
		lost[v.Path] = v.File
	}
	return lost
}

// withoutReturned drops from a loss the files of which later checkpoints have a
// better account: they came back, or were written anew and have gone again.
func (h *History) withoutReturned(ctx context.Context, loss *Checkpoint, later []Ref) *Checkpoint {
	for _, ref := range later {
		if len(loss.Files) == 0 {
			break
		}
		c, err := h.store.Load(ref)
		if err != nil || c.Kind == Undo {
			continue
		}
		loss.Files = slices.DeleteFunc(loss.Files, func(f File) bool {
			seen, _ := c.File(f.Path)
			return f.standsAlone() && seen.Hash != "" && (seen.Hash == f.Hash || h.store.missing(h.look(ctx), seen))
		})
	}
	return loss
}

func (h *History) lossSinceLast(ctx context.Context) *Checkpoint {
	for i, ref := range slices.Backward(h.Refs) {
		if ref.whole() {
			return h.lostNow(ctx, slices.DeleteFunc(slices.Clone(h.Refs[i:]), func(r Ref) bool { return r.session != ref.session || r.Kind == Lost }))
		}
	}
	return nil
}

// lostNow returns the files of some checkpoints that are lost now, or nil.
func (h *History) lostNow(ctx context.Context, turn []Ref) *Checkpoint {
	if c, _ := h.store.lost(ctx, h.Refs, turn, h.look(ctx), !h.recloned()); len(c.Files) > 0 {
		return c
	}
	return nil
}

// lastTurnLoss returns the latest loss on record, or that of a later turn which
// was interrupted or still runs.
func (h *History) lastTurnLoss(ctx context.Context) *Checkpoint {
	seen := map[string]bool{}
	for i, ref := range slices.Backward(h.Refs) {
		if ref.Kind == Lost {
			if c, err := h.store.Load(ref); err == nil {
				return h.withoutReturned(ctx, c, h.Refs[i+1:])
			}
		} else if !seen[ref.session] && ref.Kind != Undo && ref.Kind != Stop {
			if c := h.lostNow(ctx, turnOf(h.Refs, ref.session)); c != nil {
				return c
			}
		}
		seen[ref.session] = true
	}
	return nil
}

// recloned reports whether the repository was made after the last checkpoint.
func (h *History) recloned() bool { return clonedSince(h.Root, h.Refs[len(h.Refs)-1]) }

func clonedSince(root string, ref Ref) bool {
	// Git writes this file when it makes a repository, and never again.
	info, err := os.Stat(filepath.Join(root, ".git", "description"))
	return ref.tree != Key(root) || err == nil && info.ModTime().After(ref.Time)
}

// LastSaved returns for each file or folder the checkpoint from which to restore
// it: the latest loss if it is among that, else the last checkpoint at which it
// was not as it is now. Failing that it is one that says why it is not held.
func (h *History) LastSaved(ctx context.Context, paths []string, staged bool) map[string]*Checkpoint {
	now := h.look(ctx)
	found, excuses := map[string]*Checkpoint{}, map[string]*Checkpoint{}
	differs := func(f File) bool {
		if staged {
			f = f.asStaged()
		}
		return f.Hash != "" && f.State != Companion && !h.store.probe(now, f).same(f)
	}
	open := slices.Clone(paths)
	try := func(c *Checkpoint) {
		open = slices.DeleteFunc(open, func(rel string) bool {
			files := c.at(rel)
			is, _ := now.File(rel)
			wasClean := c.Scope == Worktree && len(files) == 0 && (is.State == Tracked || is.State == Deleted)
			if slices.ContainsFunc(files, differs) || wasClean && !staged && excuses[rel] == nil {
				found[rel] = c
			} else if excuses[rel] == nil && (c.Scope != Named && !c.covers(rel) || slices.ContainsFunc(files, File.leftOut)) {
				excuses[rel] = c
			}
			return found[rel] != nil
		})
	}
	if c := h.LatestLoss(ctx); c != nil {
		try(c)
	}
	for i := len(h.Refs) - 1; i >= 0 && len(open) > 0; i-- {
		if c, err := h.store.Load(h.Refs[i]); err == nil {
			try(c)
		}
	}
	maps.Copy(excuses, found)
	return excuses
}
