package checkpoint

import (
	"context"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Loss is the unsaved work that one turn made vanish or go back to how it was
// committed, without committing, stashing or moving it.
type Loss struct {
	*Checkpoint        // of kind Lost
	News        []File // what is worth telling: the user's own files, not told before
}

// Unsettled reports whether a session has worked under root since it last stopped.
func (s *Store) Unsettled(root, session string) bool {
	refs, _ := s.List(root) // what cannot be listed cannot be settled
	turn := turnOf(refs, Key(session))
	return len(turn) > 0 && turn[len(turn)-1].Kind != Stop
}

// Settle finds what the session lost in the turn that ends with now, which was
// just saved, and keeps that as a checkpoint. It returns nil if nothing was lost.
func (s *Store) Settle(ctx context.Context, now *Checkpoint) (*Loss, error) {
	lock, err := s.share(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	refs, err := s.List(now.Root)
	if err != nil {
		return nil, err
	}
	refs = slices.DeleteFunc(refs, func(r Ref) bool { return !r.Time.Before(now.Time) })
	turn := turnOf(refs, Key(now.Session))
	if len(turn) == 0 || now.Kind != Stop && turn[len(turn)-1].Kind == Stop {
		return nil, nil // what goes between turns is the user's doing
	}
	lost, fresh := s.lost(ctx, refs, turn, now, true)
	if len(fresh) == 0 {
		return nil, nil
	}
	lost.Time = now.Time.Add(-1) // it belongs to the turn that ends
	var owners []*Owner
	for _, c := range s.lastOfEach(refs, turn[0]) {
		owners = append(owners, s.owner(refs, c.Session))
	}
	news := slices.DeleteFunc(fresh, func(f File) bool {
		return f.State == Ignored && !filekind.Precious(f.Path) ||
			slices.ContainsFunc(owners, func(o *Owner) bool { return o.mayLose(f, turn[0].Time) })
	})
	return &Loss{lost, news}, s.SaveLoss(ctx, lost)
}

// lastOfEach returns the last checkpoint of each session at work since start.
func (s *Store) lastOfEach(refs []Ref, start Ref) []*Checkpoint {
	var last []Ref
	for _, ref := range slices.Backward(refs) {
		if !ref.Time.Before(start.Time) && !slices.ContainsFunc(last, func(r Ref) bool { return r.session == ref.session }) {
			last = append(last, ref)
		}
	}
	return s.loadAll(last)
}

// turnOf returns a session's checkpoints from where it last began or stopped,
// after any loss that the same turn has on record from before that.
func turnOf(refs []Ref, session string) []Ref {
	var turn []Ref
	begun := false
	for _, ref := range slices.Backward(refs) {
		if ref.session != session || ref.Kind == Undo {
			continue
		}
		if !begun || ref.Kind == Lost {
			turn = append(turn, ref)
		}
		if ref.Kind == Prompt || ref.Kind == Lost {
			break
		}
		begun = begun || ref.Kind == Resume || ref.Kind == Stop
	}
	slices.Reverse(turn)
	return turn
}

// sighting is the last saved version of a file.
type sighting struct {
	File
	in   *Checkpoint
	head string // at that time
}

// lost returns a checkpoint of the files of a turn that are now lost, and those
// of them that are not yet on record. Other sessions' refs give later versions.
// Only in the same clone can a file have been committed or moved.
func (s *Store) lost(ctx context.Context, refs, turn []Ref, now *Checkpoint, sameClone bool) (*Checkpoint, []File) {
	lost := &Checkpoint{Ref: turn[len(turn)-1], Root: now.Root, Scope: Named}
	lost.Kind = Lost
	var start *Checkpoint
	last := map[string]sighting{}
	for _, c := range s.loadAll(slices.DeleteFunc(slices.Clone(refs), func(r Ref) bool {
		return r.Time.Before(turn[0].Time) || !slices.Contains(turn, r) && (r.session == lost.session || r.Kind == Lost || r.Kind == Undo)
	})) {
		ours := c.session == lost.session
		if ours {
			lost.Session = c.Session
			if lost.Label == "" && c.Kind != Edit {
				lost.Label = c.Label
			}
		}
		if c.Scope == Worktree {
			lost.Head, lost.Branch, lost.Origin = c.Head, c.Branch, c.Origin
		}
		if start == nil && c.Scope != Named {
			start = c
		}
		for _, f := range c.Files {
			if before, seen := last[f.Path]; f.StandsAlone() && (ours || seen) && (f.Hash != "" || before.Hash == "") {
				last[f.Path] = sighting{f, c, lost.Head}
			}
		}
	}

	var gone []sighting
	isOutput := Output(ctx, now.Root)
	for _, v := range last {
		if !v.Merged && s.missing(now, v.File) && !isOutput(v.File) {
			gone = append(gone, v)
		}
	}
	if len(gone) > 0 && sameClone {
		gone = s.withoutMoved(ctx, withoutCommitted(ctx, gone, now.Root), start, now)
	}
	slices.SortFunc(gone, func(a, b sighting) int { return strings.Compare(a.Path, b.Path) })
	var fresh []File
	for _, v := range gone {
		lost.Files = append(append(lost.Files, v.File), v.in.LogsOf(v.Path)...)
		if v.in.Kind != Lost {
			fresh = append(fresh, v.File)
		}
	}
	lost.sort()
	return lost, fresh
}

// missing reports whether a file has vanished or gone back to how it is committed.
func (s *Store) missing(now *Checkpoint, was File) bool {
	is := s.Probe(now, was)
	if is.State == Deleted {
		return true
	}
	_, unsaved := now.File(was.Path)
	if unsaved || now.Scope != Worktree || !now.Covers(was.Path) || was.State == Ignored {
		return false
	}
	is.Mode = is.Mode&^0o677 | was.Mode&0o677 // git records no other permission than the owner's x
	return !is.Same(was)
}

// withoutCommitted drops the files that a commit or a stash has touched since
// they were last seen. Where git cannot say, none was.
func withoutCommitted(ctx context.Context, gone []sighting, root string) []sighting {
	repo, ok := git.At(root)
	if !ok || len(gone) == 0 {
		return gone
	}
	since := slices.MinFunc(gone, func(a, b sighting) int { return a.in.Time.Compare(b.in.Time) }).in.Time
	commits := repo.MadeSince(ctx, since)
	return slices.DeleteFunc(gone, func(v sighting) bool {
		older := false // reflogs count in seconds, so order decides within one
		for _, c := range commits {
			older = older || c.ID == v.head
			if (c.Stash || !older) && c.Time.Unix() >= v.in.Time.Unix() && c.Paths[v.Path] {
				return true
			}
		}
		return false
	})
}
