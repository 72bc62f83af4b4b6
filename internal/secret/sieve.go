package secret

import "encoding/binary"

// A sieve holds the grams of a short text, to tell cheaply which values are not in it.
type sieve struct {
	bits [1 << 16 / 64]uint64
	buf  []byte
}

// sieveLimit is the length of text beyond which a sieve lets too much through.
const sieveLimit = 128 << 10

func (s *sieve) fill(text []byte) {
	for at := 0; at+gram <= len(text); at++ {
		h := hash(binary.LittleEndian.Uint32(text[at:]), 16)
		s.bits[h/64] |= 1 << (h % 64)
	}
}

func (s *sieve) has(text []byte, at int) bool {
	h := hash(binary.LittleEndian.Uint32(text[at:]), 16)
	return s.bits[h/64]&(1<<(h%64)) != 0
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
		for s.has(text, at) {
			if at == last-n+1 {
				return true
			}
			at--
		}
		last = at + n // no run includes the gram that is missing
	}
	return false
}
