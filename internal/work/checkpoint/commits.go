package checkpoint

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/snaphook/snaphook/internal/sys/git"
)

// This file holds unpushed commits and stashes, as a chain of packs: each has
// what was new at one checkpoint.

const (
	maxPacks  = 64 // after which the chain starts afresh
	emptyPack = 64 // bytes that no pack with an object in it fits in
	detached  = "HEAD"
)

// saveCommits notes the tips that no remote has, and packs what they lead to.
func (t *taker) saveCommits(ctx context.Context, repo git.Repo, tips []Tip) {
	if slices.ContainsFunc(t.Dropped, func(ref string) bool { return !slices.ContainsFunc(tips, isRef(ref)) }) {
		var err error
		tips, err = repo.Tips(ctx, t.Dropped...) // a tag, say
		t.note(err)
	}
	if t.Branch == "" && t.Head != "" {
		tips = append(slices.Clip(tips), Tip{Ref: detached, Commit: t.Head})
	}
	var pushed []string
	for _, tip := range tips {
		if tip.Remote() {
			pushed = append(pushed, tip.Commit)
		}
	}
	slices.Sort(pushed)
	for _, tip := range tips {
		_, isPushed := slices.BinarySearch(pushed, tip.Commit)
		if !isPushed || slices.Contains(t.Dropped, tip.Ref) {
			t.Tips = append(t.Tips, tip)
		}
	}
	if len(t.Tips) == 0 {
		return
	}

	if t.previous != nil && t.chainHolds(t.previous.Packs) {
		t.Packs = t.previous.Packs
		if t.addPack(ctx, repo, commitsOf(t.previous.Tips), pushed) == nil {
			return
		}
	}
	// There is no chain, or git no longer knows the commits that it ends at.
	t.Packs = nil
	if t.addPack(ctx, repo, nil, pushed) != nil {
		t.Packs = []Pack{{Gap: Unreadable}}
	}
}

func isRef(ref string) func(Tip) bool { return func(tip Tip) bool { return tip.Ref == ref } }

func commitsOf(tips []Tip) []string {
	commits := make([]string, len(tips))
	for i, tip := range tips {
		commits[i] = tip.Commit
	}
	return commits
}

// chainHolds reports whether more packs can be added to these. One that there
// was no time or room for is not tried again at every call.
func (t *taker) chainHolds(packs []Pack) bool {
	broken := func(p Pack) bool { return p.Gap == Unstored || p.Hash != "" && !t.store.has(p.Hash, p.Size) }
	return len(packs) > 0 && len(packs) < maxPacks && !slices.ContainsFunc(packs, broken)
}

// addPack packs what the tips lead to and the other commits do not. It fails
// only if git does.
func (t *taker) addPack(ctx context.Context, repo git.Repo, packed, pushed []string) error {
	want := slices.DeleteFunc(commitsOf(t.Tips), func(commit string) bool { return slices.Contains(packed, commit) })
	if len(want) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*copyBudget)
	defer cancel()
	w := &boundedWriter{left: t.store.limits.Total / 8}
	hash, size, err := t.store.put(func(to io.Writer) error {
		w.to = to
		return repo.Pack(ctx, w, want, slices.Concat(packed, pushed))
	})
	pack := Pack{Hash: hash, Size: size}
	switch {
	case errors.As(err, new(unstoredError)):
		t.note(err)
		pack = Pack{Gap: Unstored}
	case w.left < 0:
		pack = Pack{Gap: NoRoom}
	case err != nil && ctx.Err() != nil:
		pack = Pack{Gap: NoTime}
	case err != nil:
		return err
	case size < emptyPack && len(t.Packs) > 0:
		return nil
	}
	t.Packs = append(slices.Clip(t.Packs), pack)
	return nil
}

// boundedWriter fails once it has had too much.
type boundedWriter struct {
	to   io.Writer
	left int64
}

func (w *boundedWriter) Write(p []byte) (int, error) {
	w.left -= int64(len(p))
	if w.left < 0 {
		return 0, io.ErrShortWrite
	}
	return w.to.Write(p)
}

// DroppedTips returns the unpushed branches and stashes that went between two
// checkpoints of a root, of which now must be how things stand. It leaves out
// those that the call named, and those that were merged or applied.
func (s *Store) DroppedTips(ctx context.Context, before, now *Checkpoint) []Tip {
	gone := slices.DeleteFunc(slices.Clone(before.Tips), func(tip Tip) bool {
		return slices.Contains(now.Tips, tip) || slices.Contains(before.Dropped, tip.Ref)
	})
	repo, inGit := before.refsAt(now.Root)
	if len(gone) == 0 || !inGit {
		return gone
	}
	current, err := repo.Tips(ctx)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(gone, func(tip Tip) bool {
		switch {
		case slices.Contains(current, tip):
			return true
		case !repo.Has(ctx, tip.Commit):
			return false
		case tip.Ref == git.StashRef:
			return s.applied(ctx, repo, tip, before, now)
		}
		// A branch that has moved on, as in a rebase, is in its reflog.
		moved := tip.Ref == detached || slices.ContainsFunc(current, isRef(tip.Ref))
		if moved && !rewound(ctx, repo, tip, before, now) {
			return true
		}
		return repo.Reachable(ctx, tip.Commit) || merged(ctx, repo, tip.Commit, "HEAD")
	})
}

func merged(ctx context.Context, repo git.Repo, commit, into string) bool {
	unmerged, err := repo.Unmerged(ctx, commit, into)
	return err == nil && len(unmerged) == 0
}

// rewound reports whether the checked-out branch has gone back from a tip, as by
// a hard reset, leaving that commit's changes neither on the disk nor in a stash.
func rewound(ctx context.Context, repo git.Repo, tip Tip, before, now *Checkpoint) bool {
	stashed := slices.ContainsFunc(now.Tips, func(t Tip) bool {
		return t.Ref == git.StashRef && !slices.Contains(before.Tips, t)
	})
	sameBranch := tip.Ref != detached && tip.Commit == before.Head && now.Branch == before.Branch
	if stashed || !sameBranch || repo.Reachable(ctx, tip.Commit) {
		return false
	}
	changed, _ := repo.StashedFiles(ctx, tip.Commit) // what git cannot list is not on the disk
	onDisk := slices.ContainsFunc(changed, func(f git.StashedFile) bool {
		_, unsaved := now.File(f.Path)
		return unsaved
	})
	return !onDisk && merged(ctx, repo, "HEAD", tip.Commit)
}

// applied reports whether the files of a stash changed as it went.
func (s *Store) applied(ctx context.Context, repo git.Repo, stash Tip, before, now *Checkpoint) bool {
	// What git cannot list counts as unchanged.
	stashed, _ := repo.StashedFiles(ctx, stash.Commit)
	changes, _ := s.Changes(ctx, before, now)
	return slices.ContainsFunc(changes, func(f File) bool {
		is, unsaved := now.File(f.Path)
		inStash := slices.ContainsFunc(stashed, func(g git.StashedFile) bool { return g.Path == f.Path })
		return inStash && (unsaved && is.State != Deleted || before.Head != now.Head)
	})
}
