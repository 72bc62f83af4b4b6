// Package stack grows the main goroutine's stack when it is imported.
//
// Growing a stack pages in the runtime's tables for each function that is on
// it. This package imports nothing, so it starts before those that go deep, and
// makes room for them and for an ordinary event while there are no frames to move.
// As the program's first import it is linked beside the runtime, whose tables are
// paged in already.
package stack

var _ = grow(0)

//go:noinline
func grow(i int) byte {
	if i == 0 {
		return 0
	}
	var room [40 << 10]byte
	return room[i]
}
