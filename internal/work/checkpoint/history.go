package checkpoint

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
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
// working tree, or outside git those of the nearest folder that has any. A
// folder that is gone, such as a removed worktree, keeps its own.
func (s *Store) History(ctx context.Context, dir string) (*History, error) {
	dir = fspath.Physical(dir)
	for root := dir; ; root = filepath.Dir(root) {
		repo, inGit := git.At(root)
		h, err := s.historyOf(root)
		if inGit && len(h.Refs) == 0 && err == nil {
			h.Refs, err = s.orphaned(ctx, repo)
		}
		_, inRepo := git.Find(root)
		ownRoot := len(h.Refs) > 0 && (!inRepo || !fspath.Exists(root))
		if inGit || ownRoot || err != nil {
			return h, err
		}
		if root == filepath.Dir(root) {
			return &History{Root: dir, store: s}, nil
		}
	}
}

func (s *Store) historyOf(root string) (*History, error) {
	refs, err := s.List(root)
	return &History{Root: root, Refs: refs, store: s}, err
}

// orphaned returns the checkpoints of the deleted clone of repo last worked in.
func (s *Store) orphaned(ctx context.Context, repo git.Repo) ([]Ref, error) {
	all, err := s.All()
	tried := map[string]bool{}
	for _, ref := range slices.Backward(all) {
		if tried[ref.tree] {
			continue
		}
		// Those taken after the deletion know nothing of the repository.
		c, err := s.Load(ref)
		if err != nil || !c.Whole() || c.blank() {
			continue
		}
		tried[ref.tree] = true
		if replaces(ctx, repo, c) {
			return s.list(ref.tree)
		}
	}
	return nil, err
}

// blank recognises the mark of a prompt, and a checkpoint of a root that had been deleted.
func (c *Checkpoint) blank() bool { return c.Scope != Worktree && len(c.Files) == 0 }

// replaces reports whether c's root is gone, and repo is another clone of the
// same project. The repository from which a worktree was removed is not.
func replaces(ctx context.Context, repo git.Repo, c *Checkpoint) bool {
	if _, err := os.Lstat(c.Root); !fsinfo.Absent(err) || c.GitDir == fspath.Physical(repo.CommonDir) {
		return false
	}
	sameRemote := c.Origin != "" && c.Origin == origin(repo)
	return sameRemote || c.Head != "" && repo.Has(ctx, c.Head)
}

// clonedSince reports whether the repository at root was made after a checkpoint.
func clonedSince(root string, c *Checkpoint) bool {
	// Git writes this file when it makes a repository, and never again.
	info, err := os.Stat(filepath.Join(root, ".git", "description"))
	return err == nil && info.ModTime().After(c.Taken)
}

// ByID returns a checkpoint of any root, or nil, and the history in which it
// would be restored: its own root's, unless this is a fresh clone of that.
func (h *History) ByID(ctx context.Context, id string) (*Checkpoint, *History, error) {
	hasID := func(r Ref) bool { return r.ID() == id }
	if i := slices.IndexFunc(h.Refs, hasID); i >= 0 {
		c, err := h.Load(h.Refs[i])
		return c, h, err
	}
	all, err := h.store.All()
	i := slices.IndexFunc(all, hasID)
	if i < 0 {
		return nil, h, err
	}
	c, err := h.Load(all[i])
	if err != nil {
		return nil, h, err
	}
	return c, h.placeOf(ctx, c), nil
}

// placeOf returns the history in which a checkpoint would be restored.
func (h *History) placeOf(ctx context.Context, c *Checkpoint) *History {
	if c.Root == h.Root || len(h.Refs) > 0 && h.Refs[0].tree == c.tree {
		return h
	}
	if repo, ok := git.At(h.Root); ok && replaces(ctx, repo, c) {
		return h
	}
	own, _ := h.store.historyOf(c.Root) // the checkpoint itself is at hand
	return own
}

// Load reads a checkpoint as people mean it. The mark of a prompt stands for how
// files were at that time: as the checkpoints after it first saw them.
func (h *History) Load(ref Ref) (*Checkpoint, error) {
	c, err := h.store.Load(ref)
	if err != nil || c.Whole() || c.Kind != Prompt {
		return c, err
	}
	refs := h.Refs
	if len(refs) == 0 || refs[0].tree != ref.tree {
		refs, err = h.store.list(ref.tree)
	}
	h.store.fillFrom(c, slices.DeleteFunc(slices.Clone(refs), func(r Ref) bool { return !r.Time.After(ref.Time) }))
	return c, err
}

// fillFrom adds to c each file as later checkpoints first saw it, up to one that
// saw all. It returns when the last that it read was taken.
func (s *Store) fillFrom(c *Checkpoint, later []Ref) time.Time {
	reached := c.Taken
	seen := map[string]bool{}
	for _, f := range c.Files {
		seen[f.Path] = true
	}
	for _, ref := range later {
		if c.Whole() {
			break
		}
		next, err := s.Load(ref)
		if err != nil || next.Kind == Lost {
			continue
		}
		reached = next.Taken
		for _, f := range next.Files {
			if !seen[f.Path] {
				seen[f.Path] = true
				c.Files = append(c.Files, f)
			}
		}
		if next.Whole() {
			c.Scope = next.Scope
			c.Head = next.Head
			c.Branch = next.Branch
			c.Origin = next.Origin
			c.Tips = next.Tips
			c.Packs = next.Packs
		}
	}
	c.sort()
	return reached
}

func (h *History) look(ctx context.Context) *Checkpoint {
	if h.now == nil {
		h.now = h.store.Look(ctx, h.Root)
	}
	return h.now
}
