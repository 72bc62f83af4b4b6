//go:build unix

package state

import (
	"io/fs"
	"os"
	"syscall"
)

// openFile keeps the file from the runtime's poller. That serves no file on a disk, yet
// [os.OpenFile] sets it up to find that out, which costs an event as much as its logging.
func openFile(path string, flag int) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, flag|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0o600)
		if err == syscall.EINTR {
			continue
		}
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
		_ = syscall.SetNonblock(fd, false) // or else the poller is set up after all
		return os.NewFile(uintptr(fd), path), nil
	}
}
