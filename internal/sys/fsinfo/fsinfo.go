// Package fsinfo asks the file system what the standard library does not: whether
// a file has changed, whether its content is on this disk, and for a free copy.
package fsinfo

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// A Stamp changes whenever its file does. Zero promises nothing: the file may
// change again without a trace, or could not be examined.
type Stamp uint64

// Same reports whether a file is certain to be as it was.
func (s Stamp) Same(was Stamp) bool { return s != 0 && s == was }

// StampOf returns the stamp for what was learnt of a file from the given time on.
func StampOf(info fs.FileInfo, since time.Time) Stamp {
	return stamp(ChangedAt(info), identity(info), since)
}

// StampAll folds the stamps of some paths into one. Any of them may be missing.
func StampAll(paths []string, since time.Time) Stamp {
	all := Stamp(1)
	for _, name := range paths {
		all *= 31
		info, err := os.Stat(name)
		if err != nil {
			continue
		}
		stamp := StampOf(info, since)
		if stamp == 0 {
			return 0
		}
		all += stamp
	}
	return all
}

func stamp(changed time.Time, which uint64, since time.Time) Stamp {
	// A second change within one tick of the file system's clock leaves no trace.
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	// A time well ahead is from before the clock was set back.
	if since.Sub(changed) <= tick && time.Until(changed) <= time.Minute {
		return 0
	}
	return Stamp(uint64(changed.UnixNano()) ^ which*0x9e3779b97f4a7c15)
}

// Absent reports whether an error says that nothing is at a path.
func Absent(err error) bool {
	if os.IsNotExist(err) { // the usual case, at a fraction of the cost
		return true
	}
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}
