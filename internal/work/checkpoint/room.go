package checkpoint

import (
	"math"
	"math/rand/v2"
	"os"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// room is the space that one checkpoint may still take.
type room struct {
	store    *Store
	file     int64 // for any one file
	left     int64 // for all its files, stored now or before
	fresh    int64 // for bulk that is not in the store yet
	measured bool  // fresh is known
}

func (s *Store) newRoom(kind Kind) room {
	if kind == Undo { // nothing is replaced that was not saved
		return room{store: s, file: math.MaxInt64, left: math.MaxInt64, fresh: math.MaxInt64, measured: true}
	}
	r := room{store: s, file: s.limits.File, left: s.limits.Total / 2} // one must not push out all others
	if r.file == 0 {
		r.file = math.MaxInt64
	}
	return r
}

// refuses returns why a file cannot be held, if it cannot.
func (r *room) refuses(size int64) Gap {
	switch {
	case size > r.file:
		return TooLarge
	case onDisk(size) > r.left:
		return NoRoom
	}
	return ""
}

// admitsBulk reports whether the store can grow by some bulk, and counts on it.
// A store that pruning has not brought within its limit takes no more, and bulk
// never takes the last of a disk.
func (r *room) admitsBulk(size int64) bool {
	if !r.measured {
		r.measured = true
		r.fresh = math.MaxInt64
		if free, err := fsinfo.Free(r.store.dir); err == nil {
			r.fresh = free / 2
		}
		j := r.store.openJournal()
		defer j.Close()
		if r.store.tally(j).size > r.store.limits.Total {
			r.fresh = 0
		}
	}
	if onDisk(size) > r.fresh {
		return false
	}
	r.fresh -= onDisk(size)
	return true
}

// canSpare reports whether the disk has room to spare for some bytes, or does not say.
func (s *Store) canSpare(size int64) bool {
	free, err := fsinfo.Free(s.dir)
	return err != nil || free >= 3*size
}

// The reserve is a file that the store gives up when its disk is full. That is
// just when people have an agent clean up, and small files then still get a copy.
const reserveFile = "reserve"

// keepReserve makes the reserve, if there is none and the disk can spare it.
func (s *Store) keepReserve() {
	if !s.Holds() || fspath.Exists(s.path(reserveFile)) || !s.canSpare(s.limits.large()) {
		return
	}
	noise := make([]byte, s.limits.large()) // zeros take no room on a disk that compresses
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	_ = state.WriteFile(s.path(reserveFile), noise) // the next turn tries again
}

// WithReserve calls write, and once more if giving up the reserve may help.
func (s *Store) WithReserve(write func() error) error {
	err := write()
	if fsinfo.Full(err) && os.Remove(s.path(reserveFile)) == nil {
		return write()
	}
	return err
}
