package proc

import (
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// StillRuns reports whether one of the user's processes that was started between
// two times is alive, in whichever folder. Where that cannot be told, it may be.
func StillRuns(_ string, from, to time.Time) bool {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	return err != nil || slices.ContainsFunc(all, func(p unix.KinfoProc) bool {
		started := time.Unix(p.Proc.P_starttime.Unix())
		return started.After(from) && started.Before(to)
	})
}
