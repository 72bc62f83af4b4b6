package checkpoint

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state"
)

const (
	sweepBatch = 200         // objects removed while others wait for the lock
	lockWait   = time.Minute // for a moment at which nobody adds to the store
)

// Prune removes what is too old, and what there is no room for. Others may use
// the store meanwhile. Checkpoints go before their contents, so that being killed
// midway leaves only litter for the next time.
func (s *Store) Prune(ctx context.Context) error {
	now, cancel := context.WithCancel(ctx)
	cancel() // so that the lock is tried just once
	pruning, err := state.Lock(now, s.path("pruning"))
	if errors.Is(err, context.Canceled) {
		return nil // another process is at it
	} else if err != nil {
		return err
	}
	defer pruning.Close()

	objects, err := readNames(s.path(objectsDir))
	if err != nil {
		return err
	}
	refs, err := s.All()
	if err != nil {
		return err
	}
	keep, err := s.choose(refs)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		if !keep.refs[ref.place()] {
			_ = os.Remove(s.path(ref.file())) // if it stays, it is found and kept below
		}
	}
	litter := slices.DeleteFunc(objects, func(name string) bool { return keep.objects[name] })
	for batch := range slices.Chunk(litter, sweepBatch) {
		err := s.alone(ctx, keep, func(*journal) error {
			for _, name := range batch {
				if !keep.objects[name] {
					_ = os.Remove(s.object(name)) // the next pruning tries again
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	s.sweepTrees()
	return s.alone(ctx, keep, func(j *journal) error {
		return s.unpack(j, tally{size: keep.size, left: keep.size, pruned: time.Now().Unix(), last: s.tally(*j).last})
	})
}

// alone calls do while nobody adds to the store, once keep has what was added so far.
func (s *Store) alone(ctx context.Context, keep *selection, do func(*journal) error) error {
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock, err := state.Lock(ctx, s.path("lock"))
	if err != nil {
		return err
	}
	defer lock.Close()
	j, err := s.lockJournal(ctx)
	if err != nil {
		return err
	}
	defer j.Close()
	refs, err := s.All()
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, ref := range refs {
		if keep.refs[ref.place()] {
			continue
		}
		n, err := s.needsOf(ref, seen)
		if err != nil {
			return err
		}
		keep.add(n, n.small, n.bulk)
	}
	return do(&j)
}

// sweepTrees removes abandoned drafts, and all trace of a root with no checkpoints.
func (s *Store) sweepTrees() {
	trees, _ := readNames(s.path(treesDir)) // it was readable a moment ago
	for _, tree := range trees {
		names, _ := readNames(s.path(treesDir + tree))
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, state.TempPrefix) }) {
			_ = state.Prune(s.path(treesDir+tree), state.Limits{})
		}
		_ = os.Remove(s.path(treesDir + tree)) // if it is empty
	}
	_ = state.Prune(s.path(pinsDir), state.Limits{Age: s.limits.Age})
	_ = state.Prune(s.path(scansDir), state.Limits{Age: s.limits.Age, Bytes: s.limits.Total / 10})
}
