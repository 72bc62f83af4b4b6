//go:build unix

package checkpoint

import (
	"io/fs"
	"syscall"
	"time"
)

const noFollow = syscall.O_NOFOLLOW

// lastChange returns when a file last changed in any way, and which file it is.
func lastChange(info fs.FileInfo) (time.Time, uint64) {
	st := info.Sys().(*syscall.Stat_t)
	return time.Unix(ctime(st).Unix()), st.Ino
}
