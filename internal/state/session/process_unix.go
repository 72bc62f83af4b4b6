//go:build unix

package session

import "syscall"

// exists avoids [os.FindProcess], whose first use on Linux starts a process.
func exists(pid int) bool { return syscall.Kill(pid, 0) == nil }
