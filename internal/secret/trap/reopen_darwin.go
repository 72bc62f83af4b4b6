package trap

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// reopen opens a file again, for reading too. Here /dev/fd would only copy the descriptor.
func reopen(f *os.File) (*os.File, error) {
	var path [unix.PathMax]byte
	_, _, errno := syscall.Syscall(syscall.SYS_FCNTL, f.Fd(), syscall.F_GETPATH, uintptr(unsafe.Pointer(&path[0])))
	if errno != 0 {
		return nil, os.NewSyscallError("fcntl", errno)
	}
	return os.OpenFile(unix.ByteSliceToString(path[:]), os.O_RDWR, 0)
}
