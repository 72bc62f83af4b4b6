// Package early readies the runtime for a program that lives a few milliseconds.
//
// It imports next to nothing, so it starts before the packages that allocate or go
// deep. As the program's first import it is linked beside the runtime, whose tables
// are paged in already.
package early

import "github.com/snaphook/snaphook/internal/sys/cores"

func init() { //nolint:gochecknoinits // it must come before the other packages start
	growStack(0)
	cores.One()
}

// growStack makes room for an ordinary event while there are no frames to move.
// Growing a stack pages in the runtime's tables for each function that is on it.
//
//go:noinline
func growStack(i int) byte {
	if i == 0 {
		return 0
	}
	var room [40 << 10]byte
	return room[i]
}
