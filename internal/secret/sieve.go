package secret

import (
	"bytes"
	"slices"
	"strings"
)

// A sieve tells cheaply which values are not in a short text. It decodes the
// text once, so that no value need be judged or encoded to be ruled out.
type sieve struct {
	plain   gramSet  // of the unescaped text
	decoded gramSet  // of what that may be in base64 or hex, as far as it is ASCII
	exactly []uint32 // the same, since a single one of them may decide
	form    bool     // a plus sign in it may be a blank
	buf     []byte
}

const highBits = 0x80808080 // of a gram's bytes

// newSieve returns the sieve of a text, for values of about some size in all.
func newSieve(text string, values int) *sieve {
	plain := unescape(make([]byte, 0, max(len(text), values)), text, nil) // one buffer spares page faults
	size := 16 + len(plain)/8
	sets := make(gramSet, 2*size)
	clear(sets) // a fresh page that is read before it is written faults twice
	s := &sieve{plain: sets[:size], decoded: sets[size:], form: bytes.IndexByte(plain, '+') >= 0, buf: plain}

	s.exactly = make([]uint32, 0, size)
	sextets := digitValues(base64Digits+"+/", base64Digits+"-_")
	nibbles := digitValues("0123456789abcdef")
	var last, asBase64, asHex uint64
	for _, c := range plain {
		last = last<<8 | uint64(c)
		s.plain.add(uint32(last))
		asBase64 = asBase64<<6 | uint64(^sextets[c]&63)
		asHex = asHex<<4 | uint64(^nibbles[c]&15)
		// A byte ends with a digit of base64, or two or four bits before that.
		s.addDecoded(uint32(asBase64))
		s.addDecoded(uint32(asBase64 >> 2))
		s.addDecoded(uint32(asBase64 >> 4))
		s.addDecoded(uint32(asHex))
	}
	return s
}

func (s *sieve) addDecoded(g uint32) {
	if g&highBits == 0 {
		s.decoded.add(g)
		s.exactly = append(s.exactly, g)
	}
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// digitValues returns the complement of each digit's value. Any other byte then
// reads as all ones, which is no ASCII.
func digitValues(spellings ...string) (values [256]uint8) {
	for _, digits := range spellings {
		for value := range len(digits) {
			values[digits[value]] = ^uint8(value)
		}
	}
	return values
}

// passes reports whether the text may have, in any of the ways that [spell]
// knows, n bytes in a row of a value, or all of a shorter one. A nil sieve passes all.
func (s *sieve) passes(value string, n int) bool {
	if s == nil || len(value) < gram {
		return s == nil
	}
	return s.hasPlain(value, n) || s.hasEncoded(value, n) ||
		s.form && strings.Contains(value, " ") && s.hasPlain(strings.ReplaceAll(value, " ", "+"), n)
}

// short returns the settings that pass though the text has less than [MinLength] bytes of them.
func (s *sieve) short(settings []Setting) (passed []Setting) {
	for _, setting := range settings {
		if len(setting.Text) < leastPart && s.passes(setting.Text, MinLength) { // escapes may make it longer
			passed = append(passed, setting)
		}
	}
	return passed
}

func (s *sieve) hasPlain(value string, n int) bool {
	text := unescape(s.buf[:0], value, nil)
	s.buf = text
	n = min(n, len(text))
	for start := 0; start+n <= len(text); {
		at := start + n - gram
		for at >= start && s.plain.has(gramAt(text, at)) {
			at--
		}
		if at < start {
			return true
		}
		start = at + 1 // no run includes the gram that is missing
	}
	return false
}

func (s *sieve) hasEncoded(value string, n int) bool {
	// Each n digits of base64 hold this many whole bytes. Those at a value's ends may share a digit with other text.
	whole := max(gram, min(2*n/3, len(value)-2))
	var g uint32
	start := 0
	for at, c := range []byte(value) {
		g = g<<8 | uint32(c)
		if g&highBits == 0 && (!s.decoded.has(g) || !slices.Contains(s.exactly, g)) {
			start = max(0, at-gram+2)
		} else if at+1-start >= whole {
			return true
		}
	}
	return false
}
