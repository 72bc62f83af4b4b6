package fsinfo

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func ctime(st *syscall.Stat_t) *syscall.Timespec { return &st.Ctimespec }

// Dataless reports whether reading a file or folder would download it.
func Dataless(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Flags&unix.SF_DATALESS != 0 }

// Clone makes a new private file that shares the blocks of src, where the disk can.
func Clone(src *os.File, path string) error {
	if err := unix.Fclonefileat(int(src.Fd()), unix.AT_FDCWD, path, 0); err != nil {
		return err
	}
	// A clone has its source's flags, and a locked one could never be removed.
	if err := unix.Chflags(path, 0); err != nil {
		return err
	}
	return os.Chmod(path, 0o600)
}
