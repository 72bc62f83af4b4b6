// Package cores keeps a program on one processor until it has work for more.
//
// Each processor has heap pages of its own, and the runtime moves a starting
// program from one to another. An ordinary event would pay for both sets.
package cores

import "runtime"

var given int // how many the program started with, if it has given them up

// One gives up all processors but one. Call it before any goroutine is started.
func One() { given = runtime.GOMAXPROCS(1) }

// All takes them back, and returns how many there are. Call it before work that runs side by side.
func All() int {
	runtime.GOMAXPROCS(given)
	return runtime.GOMAXPROCS(0)
}
