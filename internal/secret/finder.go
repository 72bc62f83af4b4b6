package secret

import (
	"iter"
	"math/bits"
	"strings"
)

// A finder looks for some fixed texts at once.
//
// It runs the shift-or algorithm on the last four bytes of each. The state has
// a lane of 16 bits for each of those bytes, and the texts share the 16 bits in
// turn. A clear bit says that one of its texts may match so far.
type finder struct {
	texts   []string
	anyCase bool
	misses  [32]uint64 // by the low bits of a byte, which both cases share
}

const (
	lanes     = 4
	laneWidth = 16
	lastLane  = (lanes - 1) * laneWidth
	allMiss   = (1<<laneWidth - 1) << lastLane // the least state in which no text ends
)

func newFinder(texts []string, anyCase bool) finder {
	f := finder{texts: texts, anyCase: anyCase}
	var anything uint64 // may precede a short text
	for n, text := range texts {
		for lane := range lanes {
			bit := uint64(1) << (lane*laneWidth + n%laneWidth)
			if i := len(text) - lanes + lane; i >= 0 {
				f.misses[text[i]%32] |= bit
			} else {
				anything |= bit
			}
		}
	}
	for c, hits := range f.misses {
		f.misses[c] = ^(hits | anything)
	}
	return f
}

// all yields each place in text at which one of the texts ends.
func (f *finder) all(text string) iter.Seq[int] {
	return func(yield func(end int) bool) {
		for end := f.next(text, 0); end >= 0 && yield(end); {
			end = f.next(text, end)
		}
	}
}

// next returns the first place after i at which one of the texts ends, or -1.
func (f *finder) next(text string, i int) int {
	var state uint64
	for n := i - lanes + 1; n < i; n++ {
		state = state<<laneWidth | f.misses[byteAt(text, n)%32]
	}
	for {
		i, state = f.advance(text, i, state)
		if i < 0 || f.ends(text[:i], ^state>>lastLane) {
			return i
		}
	}
}

// advance reads from i until one of the texts may have ended, and returns that place or -1.
func (f *finder) advance(text string, i int, state uint64) (int, uint64) {
	for n, c := range []byte(text[i:]) {
		state = state<<laneWidth | f.misses[c%32]
		if state < allMiss {
			return i + n + 1, state
		}
	}
	return -1, state
}

// ends reports whether text ends in one of the texts that have some bits.
func (f *finder) ends(text string, likely uint64) bool {
	for ; likely != 0; likely &= likely - 1 {
		for n := bits.TrailingZeros64(likely); n < len(f.texts); n += laneWidth {
			end := text[max(0, len(text)-len(f.texts[n])):]
			if end == f.texts[n] || f.anyCase && strings.EqualFold(end, f.texts[n]) {
				return true
			}
		}
	}
	return false
}

func (f *finder) occursIn(text string) bool { return f.next(text, 0) >= 0 }
