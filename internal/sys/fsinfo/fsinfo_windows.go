package fsinfo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"
)

// These are spelt out because golang.org/x/sys/windows links network code.
const (
	errHandleDiskFull syscall.Errno = 39
	errDiskFull       syscall.Errno = 112

	attributeOffline            = 0x1000
	attributeRecallOnDataAccess = 0x400000
)

// NoFollow is the flag that keeps [os.OpenFile] from following a link. Windows has none.
const NoFollow = 0

// ChangedAt returns when a file last changed.
func ChangedAt(info fs.FileInfo) time.Time { return info.ModTime() }

func attributes(info fs.FileInfo) *syscall.Win32FileAttributeData {
	return info.Sys().(*syscall.Win32FileAttributeData)
}

func identity(info fs.FileInfo) uint64 {
	return uint64(attributes(info).CreationTime.Nanoseconds() + info.Size())
}

// Stamper returns [StampOf] for the names in an open folder.
func Stamper(dir *os.File, since time.Time) func(name string) Stamp {
	return func(name string) Stamp {
		info, err := os.Lstat(filepath.Join(dir.Name(), name))
		if err != nil {
			return 0
		}
		return StampOf(info, since)
	}
}

// Mine reports whether the user owns a file. Windows does not say cheaply.
func Mine(fs.FileInfo) bool { return true }

// Full reports whether an error says that there is no room on the disk.
func Full(err error) bool {
	return errors.Is(err, errDiskFull) || errors.Is(err, errHandleDiskFull)
}

// Free returns the bytes that the user may still write to a folder's disk.
func Free(dir string) (int64, error) {
	name, err := syscall.UTF16PtrFromString(dir)
	if err != nil {
		return 0, err
	}
	var free uint64
	ask := syscall.NewLazyDLL("kernel32.dll").NewProc("GetDiskFreeSpaceExW")
	ok, _, err := ask.Call(uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(&free)), 0, 0)
	if ok == 0 {
		return 0, err
	}
	return int64(free), nil
}

// Dataless reports whether reading a file or folder would download it.
func Dataless(info fs.FileInfo) bool {
	return attributes(info).FileAttributes&(attributeOffline|attributeRecallOnDataAccess) != 0
}

// Clone makes a new private file that shares the blocks of src, where the disk can.
func Clone(*os.File, string) error { return errors.ErrUnsupported }
