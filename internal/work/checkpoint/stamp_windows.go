package checkpoint

import (
	"io/fs"
	"syscall"
	"time"
)

const noFollow = 0

// lastChange returns when a file last changed, and what tells it from others.
func lastChange(info fs.FileInfo) (time.Time, uint64) {
	return info.ModTime(), uint64(info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
}
