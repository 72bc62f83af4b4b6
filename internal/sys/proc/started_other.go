//go:build !linux && !darwin

package proc

import "time"

// StillRuns reports whether a process that was started between two times may be
// alive. Here that cannot be told.
func StillRuns(string, time.Time, time.Time) bool { return true }
