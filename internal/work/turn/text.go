package turn

import (
	"bytes"
	"hash/maphash"
	"unicode"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// maxText is the size of the largest file whose words are compared.
const maxText = 4 << 20

// phrases counts the pairs of neighbouring words in a text. Unlike its lines
// they outlast a formatter, and unlike its words they do not outlast a rewrite.
type phrases map[[2]uint64]int

// reader finds the phrases of texts that are to be compared.
type reader struct{ seed maphash.Seed }

func newReader() reader { return reader{maphash.MakeSeed()} }

func (r reader) phrases(text []byte) phrases {
	all := phrases{}
	var previous uint64
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range bytes.FieldsFuncSeq(plain.Decode(text), separates) {
		next := maphash.Bytes(r.seed, word)
		all[[2]uint64{previous, next}]++
		previous = next
	}
	if previous != 0 {
		all[[2]uint64{previous, 0}]++
	}
	return all
}

func (p phrases) size() int {
	total := 0
	for _, n := range p {
		total += n
	}
	return total
}

// without returns what p has more of than other.
func (p phrases) without(other phrases) phrases {
	rest := phrases{}
	for pair, n := range p {
		if n > other[pair] {
			rest[pair] = n - other[pair]
		}
	}
	return rest
}

// shareIn returns how much of p is in other, from 0 to 1. Nothing is all there.
func (p phrases) shareIn(other phrases) float64 {
	total, shared := 0, 0
	for pair, n := range p {
		total += n
		shared += min(n, other[pair])
	}
	if total == 0 {
		return 1
	}
	return float64(shared) / float64(total)
}

// sameEnds returns how many bytes two texts share at their start and their end.
// For most changes that settles the matter, at a small part of the cost.
func sameEnds(a, b []byte) int {
	limit := min(len(a), len(b))
	start, end := 0, 0
	for start < limit && a[start] == b[start] {
		start++
	}
	for start+end < limit && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

// isText tells text from other data as git does, but knows UTF-16.
func isText(data []byte) bool {
	head := data[:min(len(data), 8000)]
	return bytes.IndexByte(head, 0) < 0 || bytes.IndexByte(plain.Decode(head), 0) < 0
}
