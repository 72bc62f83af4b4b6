package fspath

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// storedSpelling asks the system, which neither lists a folder nor reads the file:
// either may raise a privacy dialog or start a download.
func storedSpelling(abs string) string {
	fd, err := unix.Open(abs, unix.O_EVTONLY|unix.O_SYMLINK|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return abs
	}
	defer func() { _ = unix.Close(fd) }()
	buffer := make([]byte, unix.PathMax)
	//nolint:staticcheck // the library's fcntl takes no pointer
	_, _, errno := unix.Syscall(unix.SYS_FCNTL, uintptr(fd), unix.F_GETPATH, uintptr(unsafe.Pointer(&buffer[0])))
	stored := unix.ByteSliceToString(buffer)
	if errno != 0 || Fold(stored) != Fold(abs) { // for a hard link it may name another
		return abs
	}
	return stored
}
