package secret

import (
	"iter"
	"strings"
)

// alphabet is a set of ASCII characters, a bit each.
type alphabet [2]uint64

const (
	digitBits = 0x3ff << '0'
	upperBits = 0x3ffffff << ('A' - 64)
	lowerBits = 0x3ffffff << ('a' - 64)
	underBit  = 1 << ('_' - 64)
)

var (
	digits  = alphabet{digitBits, 0}
	hex     = alphabet{digitBits, 0x3f << ('a' - 64)}
	upper   = alphabet{digitBits, upperBits}
	letters = alphabet{0, upperBits | lowerBits}
	alnum   = alphabet{digitBits, upperBits | lowerBits}
	word    = alphabet{digitBits | 1<<'-', upperBits | lowerBits | underBit}
	dotted  = alphabet{digitBits | 1<<'-' | 1<<'.', upperBits | lowerBits | underBit}
	base64  = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'=', upperBits | lowerBits}
	padded  = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'=' | 1<<'-', upperBits | lowerBits | underBit}
	inToken = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'-' | 1<<'.', upperBits | lowerBits | underBit}

	// pem also takes the backslashes of a key that is quoted in JSON or source code.
	pem = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'=', upperBits | lowerBits | 1<<('\\'-64)}
)

func (a *alphabet) has(c byte) bool { return c < 128 && a[c>>6&1]>>(c&63)&1 != 0 }

// end returns where the run of a's characters that starts at i ends.
func (a *alphabet) end(text string, i int) int {
	for i < len(text) && a.has(text[i]) {
		i++
	}
	return i
}

// start returns where the run of a's characters that ends at i starts.
func (a *alphabet) start(text string, i int) int {
	for i > 0 && a.has(text[i-1]) {
		i--
	}
	return i
}

func (a *alphabet) holds(text string) bool { return a.end(text, 0) == len(text) }

// runs yields the start and end of each run of at least n of a's characters.
// It probes every nth byte, as a run that long must cover one of those.
func (a *alphabet) runs(text string, n int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for probe := n - 1; probe < len(text); probe += n {
			if !a.has(text[probe]) {
				continue
			}
			start := a.start(text, probe)
			if probe = a.end(text, probe); probe-start >= n && !yield(start, probe) {
				return
			}
		}
	}
}

// occurrences yields each index of sub in text.
func occurrences(text, sub string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(sub) {
			i := strings.Index(text[at:], sub)
			if at += i; i < 0 || !yield(at) {
				return
			}
		}
	}
}

// skip returns the first index from i on of a byte that is not in set.
func skip(text string, i int, set string) int {
	for i < len(text) && strings.IndexByte(set, text[i]) >= 0 {
		i++
	}
	return i
}

// until returns the first index from i on of a byte in set, or the text's length.
func until(text string, i int, set string) int {
	if n := strings.IndexAny(text[i:], set); n >= 0 {
		return i + n
	}
	return len(text)
}

// oneOf reports whether test holds for text and any of some space-separated words.
func oneOf(test func(text, word string) bool, text, words string) bool {
	for w := range strings.SplitSeq(words, " ") {
		if test(text, w) {
			return true
		}
	}
	return false
}
