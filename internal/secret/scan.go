package secret

import (
	"iter"
	"slices"
	"strings"
)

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

// lineEnd returns the first index from i on of a line break, or the text's length.
func lineEnd(text string, i int) int { return (^lineBreak).end(text, i) }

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

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func contains(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
