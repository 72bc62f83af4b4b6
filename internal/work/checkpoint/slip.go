package checkpoint

import (
	"context"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/sys/git"
)

// This file finds the work that has gone while no call ran.

// goneSinceLast returns the unsaved work that has vanished or gone back to how it
// was committed since it was last saved, or nil. That is how a person's own slip
// is undone, and how work gets into a fresh clone.
func (h *History) goneSinceLast(ctx context.Context) *Checkpoint {
	last, since := h.lastState()
	if last == nil {
		return nil
	}
	fresh := last.Root != h.Root || clonedSince(h.Root, last)
	now := h.look(ctx)
	var made []git.Made
	repo, inGit := git.At(h.Root)
	if inGit && !fresh {
		made = repo.MadeSince(ctx, since, last.Head)
	}
	elsewhere := map[string]bool{}
	for _, f := range now.Files {
		if was, _ := last.File(f.Path); was.Hash != f.Hash && f.Size > 0 {
			elsewhere[f.Hash] = true
		}
	}

	undone := h.undoneSince(last.Ref)

	loss := *last
	loss.Kind = Lost
	loss.Scope = Named
	loss.Files = nil
	loss.Label = ""
	if !fresh {
		loss.Tips = nil
	}
	for _, f := range last.Files {
		isWork := f.StandsAlone() && !f.Merged && !f.Kind.Disposable()
		if !isWork || f.Hash == "" || elsewhere[f.Hash] {
			continue
		}
		committed := func(m git.Made) bool { return m.Has(f.Path) && records(ctx, repo, m, f) }
		if h.store.reverted(now, f) && !slices.ContainsFunc(made, committed) {
			f.Instead = Hashes(h.store.HashAt(now.Abs(f.Path)))
			if f.Instead == "" || f.Instead != undone[f.Path] {
				loss.Files = append(append(loss.Files, f), last.LogsOf(f.Path)...)
			}
		}
	}
	if len(loss.Files) == 0 && (!inGit || len(loss.Tips) == 0 || len(missingTips(ctx, repo, loss.Tips)) == 0) {
		return nil
	}
	loss.sort()
	return &loss
}

// undoneSince returns what undo has last written to each file since a checkpoint.
func (h *History) undoneSince(first Ref) map[string]Hashes {
	written := map[string]Hashes{}
	for _, ref := range h.Refs {
		if ref.Kind != Undo || ref.Time.Before(first.Time) {
			continue
		}
		if c, err := h.store.Load(ref); err == nil {
			for _, f := range c.Files {
				written[f.Path] = f.Instead
			}
		}
	}
	return written
}

// records reports whether a commit that changes a file has one version of it, or a
// later one. Where git was not asked about the version, the commit may be from
// before it, and commits count in whole seconds.
func records(ctx context.Context, repo git.Repo, m git.Made, f File) bool {
	if f.State != Unknown || m.Time.UnixNano() > f.ModTime {
		return true
	}
	text, found := repo.FilesAt(ctx, m.ID, []string{f.Path}, f.Size)[f.Path]
	return found && Sum(text) == f.Hash
}

// lastState returns the last checkpoint of all unsaved work, with the later
// versions of single files laid over it, and when the earliest of them was taken.
func (h *History) lastState() (state *Checkpoint, since time.Time) {
	var earlier []Ref
	for i, ref := range slices.Backward(h.Refs) {
		if ref.Kind == Lost || ref.Kind == Undo {
			continue
		}
		if c, err := h.store.Load(ref); err == nil && !c.blank() {
			state = c
			earlier = slices.Clone(h.Refs[:i])
			break
		}
	}
	if state == nil {
		return nil, since
	}
	slices.Reverse(earlier)
	since = h.store.fillFrom(state, slices.DeleteFunc(earlier, func(r Ref) bool { return r.Kind == Undo }))
	return state, since
}

// reverted reports whether a file has vanished or gone back to how it is committed.
func (s *Store) reverted(now *Checkpoint, was File) bool {
	is := s.Probe(now, was)
	if is.State == Deleted {
		return true
	}
	if _, unsaved := now.File(was.Path); unsaved || was.State == Ignored {
		return false
	}
	return now.Scope == Worktree && now.Covers(was.Path) && is.Hash != was.Hash
}
