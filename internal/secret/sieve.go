package secret

import "encoding/binary"

// gram is the number of bytes by which a text is looked up.
const gram = 4

func gramAt(text []byte, at int) uint32 { return binary.LittleEndian.Uint32(text[at:]) }

// hash returns a number below n for a gram.
func hash(g uint32, n int) uint64 { return uint64(g*0x9e3779b1) * uint64(n) >> 32 }

// A gramSet is a Bloom filter of grams.
type gramSet []uint64

func (s gramSet) add(g uint32) {
	h := hash(g, 64*len(s))
	s[h/64] |= 1 << (h % 64)
}

func (s gramSet) has(g uint32) bool {
	h := hash(g, 64*len(s))
	return s[h/64]>>(h%64)&1 != 0
}

// A sieve holds the grams of a short text, to tell cheaply which values are not in it.
type sieve struct {
	grams gramSet
	buf   []byte
}

func newSieve(text string) sieve {
	plain := unescape(make([]byte, 0, max(len(text), 1024)), text, nil)
	s := sieve{make(gramSet, 16+len(plain)/4), plain}
	clear(s.grams) // a fresh page that is read before it is written faults twice
	for at := 0; at+gram <= len(plain); at++ {
		s.grams.add(gramAt(plain, at))
	}
	return s
}

// passes reports whether the text may have enough of a value, in any spelling, to give it away.
func (s *sieve) passes(value string) bool {
	if len(value) < gram {
		return false
	}
	// Only a value with parts can hold a credential that is shorter than itself.
	enough := MinLength
	if padded.holds(value) {
		enough = leastPart
	}
	passed := false
	s.buf = spell(s.buf[:0], value, func(spelling []byte) {
		passed = passed || s.hasRun(spelling, min(enough, len(spelling))-gram+1)
	})
	return passed
}

// hasRun reports whether the sieve has n grams in a row of a text.
func (s *sieve) hasRun(text []byte, n int) bool {
	for last := n - 1; n > 0 && last+gram <= len(text); {
		at := last
		for s.grams.has(gramAt(text, at)) {
			if at == last-n+1 {
				return true
			}
			at--
		}
		last = at + n // no run includes the gram that is missing
	}
	return false
}
