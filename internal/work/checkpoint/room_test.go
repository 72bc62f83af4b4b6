//go:build unix

package checkpoint

import (
	"syscall"
	"testing"
)

func TestReserveIsGivenUpOnceForAFullDisk(t *testing.T) {
	s := OpenAt(t.TempDir(), Limits{Total: 1 << 20})
	s.keepReserve()
	for _, tt := range []struct {
		err   error
		tries int
	}{{syscall.EACCES, 1}, {syscall.ENOSPC, 2}, {syscall.ENOSPC, 1}} {
		tries := 0
		_ = s.WithReserve(func() error {
			tries++
			return tt.err
		})
		if tries != tt.tries {
			t.Errorf("%v: %d tries, want %d", tt.err, tries, tt.tries)
		}
	}
}
