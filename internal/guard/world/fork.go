package world

import (
	"slices"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Fork lets a branch be judged without the safeguards of another.
func (w *Local) Fork() shell.Fork {
	start := len(w.safeguards)
	return func() func() {
		earned := w.safeguards[start:]
		for _, s := range slices.Backward(earned) {
			s(false)
		}
		return func() {
			for _, s := range earned {
				s(true)
			}
		}
	}
}
