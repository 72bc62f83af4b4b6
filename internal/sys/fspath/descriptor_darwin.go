package fspath

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// OfDescriptor returns a path that opens the file behind a descriptor anew.
// Here /dev/fd would only copy the descriptor, with its mode and offset.
func OfDescriptor(fd uintptr) (string, error) {
	buffer := make([]byte, unix.PathMax)
	//nolint:staticcheck // the library's fcntl takes no pointer
	_, _, errno := unix.Syscall(unix.SYS_FCNTL, fd, unix.F_GETPATH, uintptr(unsafe.Pointer(&buffer[0])))
	if errno != 0 {
		return "", os.NewSyscallError("fcntl", errno)
	}
	return unix.ByteSliceToString(buffer), nil
}
