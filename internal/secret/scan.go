package secret

import (
	"iter"
	"slices"
	"strings"
)

// alphabet is a set of bytes, a bit each.
type alphabet [4]uint64

const (
	digitBits = 0x3ff << '0'
	upperBits = 0x3ffffff << ('A' - 64)
	lowerBits = 0x3ffffff << ('a' - 64)
	underBit  = 1 << ('_' - 64)
	everyBit  = 1<<64 - 1
	blankBits = 1<<' ' | 1<<'\t' | 1<<'\r' | 1<<'\n'
)

var (
	digits  = alphabet{digitBits, 0}
	hex     = alphabet{digitBits, 0x3f << ('a' - 64)}
	anyHex  = alphabet{digitBits, 0x3f<<('a'-64) | 0x3f<<('A'-64)}
	upper   = alphabet{digitBits, upperBits}
	blanks  = alphabet{1<<' ' | 1<<'\t'}
	capital = alphabet{0, upperBits}
	small   = alphabet{0, lowerBits}
	letters = alphabet{0, upperBits | lowerBits}
	alnum   = alphabet{digitBits, upperBits | lowerBits}
	word    = alphabet{digitBits | 1<<'-', upperBits | lowerBits | underBit}
	dotted  = alphabet{digitBits | 1<<'-' | 1<<'.', upperBits | lowerBits | underBit}
	phrasal = alphabet{digitBits | 1<<'-' | 1<<'.' | 1<<' ', upperBits | lowerBits | underBit}
	base64  = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'=', upperBits | lowerBits}
	padded  = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'=' | 1<<'-', upperBits | lowerBits | underBit}
	inToken = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'-' | 1<<'.', upperBits | lowerBits | underBit}

	// visible holds all but blanks and control characters.
	visible = alphabet{everyBit &^ (1<<'!' - 1), everyBit, everyBit, everyBit}

	// unbroken holds all but blanks and backslashes.
	unbroken = alphabet{everyBit &^ blankBits, everyBit &^ (1 << ('\\' - 64)), everyBit, everyBit}

	// pem also takes the backslashes of a key that is quoted in JSON or source code.
	pem = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'=', upperBits | lowerBits | 1<<('\\'-64)}
)

func (a *alphabet) has(c byte) bool { return a[c/64]&(1<<(c%64)) != 0 }

// at reports whether text has one of a's characters at i, which may lie outside it.
func (a *alphabet) at(text string, i int) bool { return i >= 0 && i < len(text) && a.has(text[i]) }

// end returns where the run of a's characters that starts at i ends.
func (a *alphabet) end(text string, i int) int {
	if i >= len(text) {
		return i
	}
	for n, c := range []byte(text[i:]) { // which needs no check of bounds
		if !a.has(c) {
			return i + n
		}
	}
	return len(text)
}

// start returns where the run of a's characters that ends at i starts.
func (a *alphabet) start(text string, i int) int {
	for i > 0 && a.has(text[i-1]) {
		i--
	}
	return i
}

func (a *alphabet) holds(text string) bool { return a.end(text, 0) == len(text) }

// occursIn reports whether text has any of a's characters.
func (a *alphabet) occursIn(text string) bool {
	for i := range len(text) {
		if a.has(text[i]) {
			return true
		}
	}
	return false
}

// runs yields the start and end of each run of at least n of a's characters.
// It probes every nth byte, as a run that long must cover one of those.
func (a *alphabet) runs(text string, n int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for probe := n - 1; probe < len(text); probe += n {
			if !a.has(text[probe]) {
				continue
			}
			start := a.start(text, probe)
			probe = a.end(text, probe)
			if probe-start >= n && !yield(start, probe) {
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
			at += i
			if i < 0 || !yield(at) {
				return
			}
		}
	}
}

// skip returns the first index from i on of a byte that is not in set.
func skip(text string, i int, set string) int {
	for i < len(text) && among(text[i], set) {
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

// byteAt returns the byte at i, or a line break for a place outside text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

// among reports whether c is one of the bytes in set.
func among(c byte, set string) bool {
	for i := range len(set) { // for so few, this beats a call of IndexByte
		if set[i] == c {
			return true
		}
	}
	return false
}

// words yields the bounds of the words and numbers of a name: of "AWS",
// "Secret", "key" and "2" for "AWSSecret_key2".
func words(name string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(name); {
			end := digits.end(name, start)
			if end == start {
				end = capital.end(name, start)
				if end > start+1 && small.at(name, end) {
					end-- // the last capital opens the next word
				} else {
					end = small.end(name, end)
				}
			}
			if end > start && !yield(start, end) {
				return
			}
			start = max(end, start+1)
		}
	}
}

// lowerASCII is like [strings.ToLower], but moves no byte from its place.
func lowerASCII(text string) string {
	if !capital.occursIn(text) {
		return text
	}
	lower := []byte(text)
	for i, c := range lower {
		lower[i] += byte(oneIf(capital.has(c))) * ('a' - 'A')
	}
	return string(lower)
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func contains(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
