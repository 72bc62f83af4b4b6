package secret

import (
	"bytes"
	b64 "encoding/base64"
	"encoding/binary"
	"math/bits"
	"strings"
)

// An index finds known values in a text, however many there are, in one pass.
//
// Each spelling of a value is a needle. The search looks up every third
// four-byte gram of the text, so a needle is anchored by three grams in a row:
// wherever it lies, one of them is looked up.
type index struct {
	needles []needle
	anchors []anchor
	heads   []int32 // by a gram's hash, the number of its last anchor
	bits    int     // in a hash
	weak    []Secret
}

const (
	gram      = 4
	leastPart = 12 // of a value, that is masked
	stride    = MinLength - gram + 1
)

type needle struct {
	name  string
	text  []byte // unescaped
	least int    // how much of it gives the value away
	word  bool   // it may be part of another word or number, and does not count there
}

type anchor struct {
	gram           uint32
	needle, offset int32
	previous       int32 // the number of the anchor before it with the same hash, or 0
}

func newIndex(secrets []Secret) *index {
	if len(secrets) == 0 {
		return nil
	}
	x := &index{bits: min(15, 8+bits.Len(uint(len(secrets))))}
	x.heads = make([]int32, 1<<x.bits)
	seen := map[string]bool{}
	for _, s := range secrets {
		if s.Weak || len(unescape(nil, s.Text, false).text) < MinLength {
			x.weak = append(x.weak, s)
		} else if !seen[s.Text] {
			seen[s.Text] = true
			x.addValue(s)
		}
	}
	return x
}

func (x *index) addValue(s Secret) {
	// A part of a random value is as telling as the whole, but a part of a phrase is just words.
	divisible := random(s.Text)
	word := len(s.Text) < 12 && (letters.holds(s.Text) || digits.holds(s.Text))
	spell(nil, s.Text, func(text []byte) {
		least := len(text)
		if divisible {
			least = min(least, max(leastPart, min(len(text)/2, 48)))
		}
		x.add(needle{s.Name, text, least, word && string(text) == s.Text})
	})
}

// spell calls each on the ways in which an unescaped text may spell a value. It
// appends them to buf, and returns that.
func spell(buf []byte, value string, each func([]byte)) []byte {
	variant := func(text []byte, from, to string) {
		each(text)
		if bytes.IndexByte(text, from[0]) < 0 && bytes.IndexByte(text, from[len(from)-1]) < 0 {
			return
		}
		start := len(buf)
		for _, c := range text {
			if i := strings.IndexByte(from, c); i >= 0 {
				c = to[i]
			}
			buf = append(buf, c)
		}
		each(buf[start:])
	}
	buf = unescape(buf, value, false).text
	variant(buf, " ", "+") // as a form's field

	// Base64 spells a value in three ways, by where it starts in a group of three
	// bytes. The characters at either end also depend on what lies around it.
	start := len(buf)
	buf = append(append(buf, 0, 0), value...)
	padded := buf[start:]
	for before := range 3 {
		start := len(buf)
		buf = b64.RawStdEncoding.AppendEncode(buf, padded[2-before:])
		variant(buf[start+(8*before+5)/6:start+8*(before+len(value))/6], "+/", "-_")
	}
	return buf
}

// add anchors a needle so closely that any part which counts covers an anchor.
func (x *index) add(n needle) {
	if len(n.text) < MinLength {
		return
	}
	x.needles = append(x.needles, n)
	for start := 0; start+MinLength <= len(n.text); start += n.least - MinLength + 1 {
		for offset := start; offset < start+stride; offset++ {
			g := binary.LittleEndian.Uint32(n.text[offset:])
			x.anchors = append(x.anchors, anchor{g, int32(len(x.needles) - 1), int32(offset), x.heads[hash(g, x.bits)]})
			x.heads[hash(g, x.bits)] = int32(len(x.anchors))
		}
	}
}

func hash(g uint32, bits int) uint32 { return g * 0x9e3779b1 >> ((32 - bits) & 31) }

// find returns where the values are in text, of which u is the unescaped form.
func (x *index) find(text string, u unescaped) []Match {
	if x == nil {
		return nil
	}
	found := x.findWeak(text)
	if len(x.needles) == 0 {
		return found
	}
	hits := x.search(u.text)
	if len(hits) > 0 {
		u = unescape(u.text[:0], text, true)
	}
	for _, h := range hits {
		start, end := u.origin(h.start, h.end)
		// An escape may be all that parts it from a word, as in %20 and \n.
		joinedBefore := afterEscape(text, alnum.start(text, start)) < start && alnum.at(text, start-1)
		if !h.word || !joinedBefore && !alnum.at(text, end) {
			found = append(found, Match{h.name, start, end})
		}
	}
	return found
}

type hit struct {
	*needle
	start, end int
}

func (x *index) search(text []byte) []hit {
	var hits []hit
	for at := 0; at+gram <= len(text); at += stride {
		g := binary.LittleEndian.Uint32(text[at:])
		var longest hit
		for number := x.heads[hash(g, x.bits)]; number != 0; number = x.anchors[number-1].previous {
			if a := &x.anchors[number-1]; a.gram == g {
				h := x.needles[a.needle].around(text, at, int(a.offset))
				if h.end-h.start >= h.least && h.end-h.start > longest.end-longest.start {
					longest = h
				}
			}
		}
		if longest.needle != nil {
			hits = append(hits, longest)
			at = max(at, longest.end-gram-stride) // the next value may follow at once
		}
	}
	return hits
}

// around returns as much of the needle as text has, given that text[at] is its byte at offset.
func (n *needle) around(text []byte, at, offset int) hit {
	before := 0
	for before < min(at, offset) && text[at-before-1] == n.text[offset-before-1] {
		before++
	}
	after := gram
	for after < min(len(text)-at, len(n.text)-offset) && text[at+after] == n.text[offset+after] {
		after++
	}
	return hit{n, at - before, at + after}
}

// findWeak finds the values that are too short or too plain to look for
// everywhere. They count only after their own name, and as a URL's password.
func (x *index) findWeak(text string) []Match {
	var found []Match
	for _, v := range x.weak {
		for at := range occurrences(text, v.Text) {
			end := at + len(v.Text)
			before := text[max(0, at-longestName):at]
			label := strings.TrimRight(before, " \t\"'\\:=>|,]")
			named := len(label) < len(before) && strings.HasSuffix(label, v.Name) && !word.at(text, end)
			inURL := strings.HasSuffix(before, ":") && byteAt(text, end) == '@'
			if named || inURL {
				found = append(found, Match{v.Name, at, end})
			}
		}
	}
	return found
}
