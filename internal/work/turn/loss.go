package turn

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// Loss is the unsaved work under one root that a turn destroyed, without
// committing, stashing or moving it. Its files are as they were just before.
type Loss struct {
	*checkpoint.Checkpoint

	// What is worth telling: all but what the user agreed to lose, or most likely removed.
	Files []LostFile
	Tips  []checkpoint.Tip

	Recorded bool // it is in the store, under its ID
	Untold   bool // [Session.End] has not returned all of it
}

// LostFile is one file of a [Loss].
type LostFile struct {
	checkpoint.File
	Fate Fate
}

// Fate says how a file was lost.
type Fate uint8

// The fates.
const (
	Intact   Fate = iota
	Deleted       // it is gone
	Emptied       // it has no bytes left
	Reverted      // it went back to its committed or its staged text
	Replaced      // most of it, or of its unsaved part, is now something else
)

func (f Fate) String() string {
	return [...]string{"intact", "deleted", "emptied", "changes discarded", "overwritten"}[f]
}

// losses returns what is still lost of the turn's suspects.
func (l *ledger) losses(ctx context.Context) []Loss {
	var lost []suspect
	for _, group := range byCheckpoint(l.suspects) {
		if inq := l.inquire(ctx, group[0].before, group); inq != nil {
			lost = append(lost, slices.DeleteFunc(group, func(s suspect) bool { return inq.madeGood(ctx, s) })...)
		}
	}
	for i, s := range lost {
		lost[i].instead = s.instead.With(l.lastInstead(ctx, s))
	}
	return slices.DeleteFunc(l.collect(lost), isBlank)
}

// isBlank reports whether only empty files went. On record, they would stand
// between a plain undo and an earlier loss.
func isBlank(loss Loss) bool {
	return len(loss.Checkpoint.Tips) == 0 && !slices.ContainsFunc(loss.Checkpoint.Files, holdsText)
}

func holdsText(f checkpoint.File) bool { return f.Size > 0 || f.Staged.Hash != "" }

// collect makes one loss for each root.
func (l *ledger) collect(suspects []suspect) []Loss {
	var losses []Loss
	for _, group := range byCheckpoint(suspects) {
		before := l.load(group[0].before)
		if before == nil {
			continue
		}
		i := slices.IndexFunc(losses, func(loss Loss) bool { return loss.Root == before.Root })
		if i < 0 {
			i = len(losses)
			losses = append(losses, Loss{Checkpoint: &checkpoint.Checkpoint{
				Root: before.Root, Scope: checkpoint.Named, Session: string(l.ID), Project: l.project,
				Taken: time.Unix(0, l.now),
				Label: cmp.Or(l.label, before.Label),
			}})
		}
		losses[i].add(before, group)
	}
	for _, loss := range losses {
		slices.SortFunc(loss.Checkpoint.Files, func(a, b checkpoint.File) int { return cmp.Compare(a.Path, b.Path) })
		slices.SortFunc(loss.Files, func(a, b LostFile) int { return cmp.Compare(a.Path, b.Path) })
	}
	return losses
}

func (loss *Loss) add(before *checkpoint.Checkpoint, suspects []suspect) {
	all := loss.Checkpoint
	all.Head = cmp.Or(before.Head, all.Head)
	all.Branch = cmp.Or(before.Branch, all.Branch)
	all.Origin = cmp.Or(before.Origin, all.Origin)
	for _, s := range suspects {
		loss.Untold = loss.Untold || !s.told && !s.quiet
		if s.path == "" {
			all.Tips = append(all.Tips, s.tip)
			all.Packs = append(all.Packs, before.Packs...)
			if !s.quiet {
				loss.Tips = append(loss.Tips, s.tip)
			}
			continue
		}
		f, _ := before.File(s.path)
		f.Instead = s.instead
		f.Base = s.base
		all.Files = append(append(all.Files, f), before.LogsOf(s.path)...)
		if !s.quiet {
			loss.Files = append(loss.Files, LostFile{f, s.fate})
		}
	}
}

// Pending returns what the turns that still run under root, or were interrupted,
// would put on record if they stopped now.
func Pending(ctx context.Context, store *checkpoint.Store, root string) []*checkpoint.Checkpoint {
	var pending []*checkpoint.Checkpoint
	for _, id := range sessionsUnder(store, root) {
		s := Session{ID: id, Store: store}
		_ = s.read(ctx, func(l *ledger) { // an account that cannot be read has no losses
			for _, c := range l.calls {
				if c.running() {
					l.finish(ctx, c)
				}
			}
			for _, loss := range l.losses(ctx) {
				pending = append(pending, loss.Checkpoint)
			}
		})
	}
	return pending
}
