package proc

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// StillRuns reports whether a process that was started between two times is
// alive, and works in or under dir. Where that cannot be told, it may be.
func StillRuns(dir string, from, to time.Time) bool {
	const tick = 10 * time.Millisecond // the unit of a start time
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) // every kernel that runs Go has this clock
	boot := time.Now().Add(-time.Duration(uptime.Nano()))

	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		cwd, err := os.Readlink(filepath.Join("/proc", entry.Name(), "cwd"))
		if err != nil || entry.Type() == os.ModeSymlink || !fspath.Holds(dir, cwd) {
			continue
		}
		started := boot.Add(tick * time.Duration(startTicks(entry.Name())))
		if started.After(from.Add(-tick)) && started.Before(to) {
			return true
		}
	}
	return err != nil
}

// startTicks returns the field starttime of proc_pid_stat(5), or 0 if the process has ended.
func startTicks(pid string) int64 {
	const place = 19 // after the name, which may hold anything
	stat, _ := os.ReadFile(filepath.Join("/proc", pid, "stat"))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= place {
		return 0
	}
	ticks, _ := strconv.ParseInt(fields[place], 10, 64)
	return ticks
}
