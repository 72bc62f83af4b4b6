package state

import (
	"errors"
	"math"
	"os"
	"syscall"
	"unsafe"
)

// tryLock calls LockFileEx itself because x/sys/windows, and so every locking
// library, links package net.
func tryLock(f *os.File, exclusive bool) (bool, error) {
	const (
		failImmediately = 1
		exclusiveLock   = 2
		lockViolation   = syscall.Errno(33)
	)
	flags := uintptr(failImmediately)
	if exclusive {
		flags |= exclusiveLock
	}
	// Windows enforces locks, so lock a byte that the file will never reach.
	at := syscall.Overlapped{OffsetHigh: math.MaxInt32}
	lockFileEx := syscall.NewLazyDLL("kernel32.dll").NewProc("LockFileEx")
	ok, _, err := lockFileEx.Call(f.Fd(), flags, 0, 1, 0, uintptr(unsafe.Pointer(&at)))
	if ok != 0 || errors.Is(err, lockViolation) {
		return ok != 0, nil
	}
	return false, err
}
