package secret

import (
	"bytes"
	b64 "encoding/base64"
	"encoding/binary"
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
	heads   [1 << hashBits]int32 // by a gram's hash, the number of its last anchor
	weak    []Value
}

const (
	gram     = 4
	stride   = MinLength - gram + 1
	hashBits = 13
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

func newIndex(values []Value) *index {
	if len(values) == 0 {
		return nil
	}
	x := &index{needles: make([]needle, 0, 4*len(values)), anchors: make([]anchor, 0, 32*len(values))}
	for _, v := range values {
		if v.Weak || len(v.Text) < MinLength {
			x.weak = append(x.weak, v)
		} else {
			x.addValue(v)
		}
	}
	return x
}

func (x *index) addValue(v Value) {
	// A part of a random value is as telling as the whole, but a part of a phrase is just words.
	divisible := random(v.Text)
	add := func(text []byte, word bool) {
		least := len(text)
		if divisible {
			least = min(least, max(12, min(len(text)/2, 48)))
		}
		x.add(needle{v.Name, text, least, word})
	}
	word := len(v.Text) < 12 && (letters.holds(v.Text) || digits.holds(v.Text))
	buf := make([]byte, 0, 5*len(v.Text)+16)
	buf = unescape(buf, v.Text, false).text
	add(buf, word)
	if strings.Contains(v.Text, " ") { // as a form's field
		add(bytes.ReplaceAll(buf, []byte(" "), []byte("+")), false)
	}

	// Base64 spells a value in three ways, by where it starts in a group of three
	// bytes. The characters at either end also depend on what lies around it.
	padded := []byte("\x00\x00" + v.Text)
	for before := range 3 {
		start := len(buf)
		buf = b64.RawStdEncoding.AppendEncode(buf, padded[2-before:])
		own := buf[start+(8*before+5)/6 : start+8*(before+len(v.Text))/6]
		add(own, false)
		if bytes.ContainsAny(own, "+/") {
			add(bytes.ReplaceAll(bytes.ReplaceAll(own, []byte("+"), []byte("-")), []byte("/"), []byte("_")), false)
		}
	}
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
			x.anchors = append(x.anchors, anchor{g, int32(len(x.needles) - 1), int32(offset), x.heads[hash(g)]})
			x.heads[hash(g)] = int32(len(x.anchors))
		}
	}
}

func hash(g uint32) uint32 { return g * 0x9e3779b1 >> (32 - hashBits) }

// find returns where the values are in text.
func (x *index) find(text string) []Match {
	if x == nil {
		return nil
	}
	found := x.findWeak(text)
	if len(x.needles) == 0 {
		return found
	}
	u := unescape(make([]byte, 0, len(text)), text, false)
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
		for number := x.heads[hash(g)]; number != 0; number = x.anchors[number-1].previous {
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
