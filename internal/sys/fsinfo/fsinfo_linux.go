package fsinfo

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func ctime(st *syscall.Stat_t) *syscall.Timespec { return &st.Ctim }

// Dataless reports whether reading a file or folder would download it.
func Dataless(fs.FileInfo) bool { return false }

// Clone makes a new private file that shares the blocks of src, where the disk can.
func Clone(src *os.File, path string) error {
	dst, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = errors.Join(unix.IoctlFileClone(int(dst.Fd()), int(src.Fd())), dst.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}
