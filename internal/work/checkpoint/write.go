package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/state"
)

// This file adds checkpoints to the journal, and moves them on to files of their own.

const (
	maxWaiting = 64      // files in the journal
	maxJournal = 2 << 20 // bytes
	maxNotes   = 16      // roots whose last checkpoint of all unsaved work is noted
)

// write adds a checkpoint after all others, with entries for the contents that are
// not stored yet. While a turn runs they stay in the journal, unless that is full.
func (s *Store) write(ctx context.Context, c *Checkpoint, entries ...entry) error {
	data, err := c.encode(s.putBytes)
	if err != nil {
		return s.blame(err)
	}
	j, err := s.lockJournal(ctx)
	if err != nil {
		return s.blame(err)
	}
	defer j.Close()

	t := s.tally(j)
	t.last = max(time.Now().UnixNano(), t.last+int64(time.Microsecond))
	c.Ref = Ref{Time: time.Unix(0, t.last), Kind: c.Kind, tree: Key(c.Root), session: Key(c.Session)}
	entries = append(entries, entry{name: c.file(), scope: c.Scope, data: data})
	t.waiting += int64(len(entries))
	err = s.WithReserve(func() error { return j.add(entries, t) })
	s.added = 0

	s.untidy = s.pruningIsDue(t)
	running := c.Kind == Prompt || c.Kind == Call || c.Kind == Write || c.Kind == Edit
	due := !running || s.untidy || t.waiting >= maxWaiting || j.length >= maxJournal
	if err == nil && due && s.canSpare(j.length+onDisk(1)*t.waiting) {
		_ = s.unpack(&j, t) // they can be read where they are
	}
	return s.blame(err)
}

// tally returns the journal's figures, with what this process has stored since.
func (s *Store) tally(j journal) tally {
	for e := range j.entries() {
		e.tally.size += s.added
		return e.tally
	}
	if all, _ := s.All(); len(all) > 0 { // what cannot be listed has no order
		return tally{size: s.added, last: all[len(all)-1].Time.UnixNano()} // pruning will measure it
	}
	return tally{size: s.added, pruned: time.Now().Unix()}
}

// unpack moves the files in a locked journal to their own places, contents before
// their checkpoints. It leaves notes for [Store.previous], and the tally.
func (s *Store) unpack(j *journal, t tally) error {
	entries := slices.Collect(j.entries())
	for _, e := range slices.Backward(entries) {
		if err := s.extract(*j, e); err != nil {
			return err
		}
	}
	notes := []entry{{name: journalFile, scope: Named}}
	noted := map[string]bool{}
	for _, e := range entries {
		if ref, ok := e.ref(); ok && e.scope != Named && !noted[ref.tree] && len(noted) < maxNotes {
			noted[ref.tree] = true
			notes = append(notes, entry{name: e.name, scope: e.scope})
		}
	}
	slices.Reverse(notes)
	t.size += s.added
	t.waiting = 0
	s.added = 0
	if err := j.reset(); err != nil {
		return err
	}
	return j.add(notes, t)
}

func (s *Store) extract(j journal, e entry) error {
	if e.isNote() {
		return nil
	}
	data, ok := j.read(e)
	if !ok {
		return ErrDamaged
	}
	if _, isCheckpoint := e.ref(); !isCheckpoint {
		_, err := s.putBytes(data)
		return err
	}
	s.added += onDisk(int64(len(data)))
	return s.WithReserve(func() error { return state.WriteFile(s.path(e.name), data) })
}

// blame names the store in place of one of its drafts, so that a lasting fault
// reads the same each time, and is told once.
func (s *Store) blame(err error) error {
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "write to", Path: s.dir, Err: onDisk.Err}
	}
	return err
}
