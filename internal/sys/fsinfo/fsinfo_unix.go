//go:build unix

package fsinfo

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// NoFollow is the flag that keeps [os.OpenFile] from following a link.
const NoFollow = syscall.O_NOFOLLOW

// ChangedAt returns when a file last changed in any way.
func ChangedAt(info fs.FileInfo) time.Time {
	return time.Unix(ctime(info.Sys().(*syscall.Stat_t)).Unix())
}

func identity(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// Stamper returns [StampOf] for the names in an open folder. It spares the
// system the search for the folder, which is most of the cost.
func Stamper(dir *os.File, since time.Time) func(name string) Stamp {
	fd := int(dir.Fd())
	var st unix.Stat_t
	return func(name string) Stamp {
		if unix.Fstatat(fd, name, &st, unix.AT_SYMLINK_NOFOLLOW) != nil {
			return 0
		}
		return stamp(time.Unix(st.Ctim.Unix()), st.Ino, since)
	}
}

// Mine reports whether the user owns a file.
func Mine(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() }

// Full reports whether an error says that there is no room on the disk.
func Full(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }

// Free returns the bytes that the user may still write to a folder's disk.
func Free(dir string) (int64, error) {
	var st unix.Statfs_t
	err := unix.Statfs(dir, &st)
	return int64(st.Bavail * uint64(st.Bsize)), err
}
