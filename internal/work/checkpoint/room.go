package checkpoint

import (
	"math"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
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
		if r.store.size() > r.store.limits.Total {
			r.fresh = 0
		}
	}
	if onDisk(size) > r.fresh {
		return false
	}
	r.fresh -= onDisk(size)
	return true
}
