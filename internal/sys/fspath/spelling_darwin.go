package fspath

import "golang.org/x/sys/unix"

// storedSpelling asks the system, which neither lists a folder nor reads the file:
// either may raise a privacy dialog or start a download.
func storedSpelling(abs string) string {
	fd, err := unix.Open(abs, unix.O_EVTONLY|unix.O_SYMLINK|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return abs
	}
	defer func() { _ = unix.Close(fd) }()
	stored, err := OfDescriptor(uintptr(fd))
	if err != nil || Fold(stored) != Fold(abs) { // for a hard link it may name another
		return abs
	}
	return stored
}
