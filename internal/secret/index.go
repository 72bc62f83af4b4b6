package secret

import (
	"bytes"
	b64 "encoding/base64"
	b16 "encoding/hex"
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
	grams   gramSet // of the anchors
	heads   []int32 // by a gram's hash, the number of its last anchor
	weak    weakValues
}

const (
	stride      = MinLength - gram + 1
	leastPart   = 12  // of a random value, that is masked
	longestPart = 200 // of any value, that must show before it is masked

	// A long text is searched in pieces, which spares a copy of it all. They
	// overlap by more than the longest part, however it is escaped.
	piece   = 64 << 10
	overlap = 2 << 10
)

type needle struct {
	name  string
	text  []byte // unescaped
	least int    // how much of it gives the value away
	plain bool   // it is letters and digits that a text may hold as several words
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
	x := &index{anchors: make([]anchor, 0, 128*len(secrets)), needles: make([]needle, 0, 8*len(secrets))}
	seen := map[string]bool{}
	for _, s := range secrets {
		if s.Weak || len(unescape(nil, s.Text, nil)) < MinLength {
			x.weak.add(s)
		} else if !seen[s.Text] {
			seen[s.Text] = true
			x.addValue(s)
		}
	}
	x.grams = make(gramSet, 1+2*len(x.anchors))
	x.heads = make([]int32, 1+len(x.anchors))
	for i := range x.anchors {
		a := &x.anchors[i]
		x.grams.add(a.gram)
		head := &x.heads[hash(a.gram, len(x.heads))]
		a.previous, *head = *head, int32(i+1)
	}
	return x
}

func (x *index) addValue(s Secret) {
	part := tellingPart(s)
	plain := alnum.holds(s.Text) && !random(s.Text)
	word := len(s.Text) < 12 && (letters.holds(s.Text) || digits.holds(s.Text))
	spell(nil, s.Text, func(text []byte) {
		least := max(min(len(text), leastPart), len(text)*part/len(s.Text))
		literal := string(text) == s.Text
		x.add(needle{s.Name, text, least, plain && literal, word && literal})
	})
}

// tellingPart returns how many bytes of a value give it away.
func tellingPart(s Secret) int {
	switch {
	case !random(s.Text): // a part of a phrase is just words
		return min(len(s.Text), longestPart)
	case len(s.Text) > 100 || s.Name == token || len(tokens(s.Text)) > 0:
		// A line of a key, or a token of some format, shares much with others of its kind.
		return min(len(s.Text)/2, 48)
	}
	return min(len(s.Text), leastPart)
}

// spell calls each on the ways in which an unescaped text may spell a value. It
// appends them to buf, and returns that.
func spell(buf []byte, value string, each func([]byte)) []byte {
	emit := func(longer []byte) {
		each(longer[len(buf):])
		buf = longer
	}
	emit(unescape(buf, value, nil))
	if strings.Contains(value, " ") {
		emit(unescape(buf, strings.ReplaceAll(value, " ", "+"), nil)) // as a form's field
	}

	start := len(buf)
	buf = append(append(buf, 0, 0), value...)
	padded := buf[start:]
	emit(b16.AppendEncode(buf, padded[2:]))

	// Base64 spells a value in three ways, by where it starts in a group of three
	// bytes. The characters at either end also depend on what lies around it.
	for before := range 3 {
		for _, encoding := range [...]*b64.Encoding{b64.RawStdEncoding, b64.RawURLEncoding} {
			start := len(buf)
			buf = encoding.AppendEncode(buf, padded[2-before:])
			text := buf[start+(8*before+5)/6 : start+8*(before+len(value))/6]
			each(text)
			if bytes.IndexByte(text, '+') < 0 && bytes.IndexByte(text, '/') < 0 {
				break // both spell it alike
			}
		}
	}
	return buf
}

// add anchors a needle so closely that any part which counts covers an anchor.
func (x *index) add(n needle) {
	if len(n.text) < MinLength {
		return
	}
	for start := 0; start+MinLength <= len(n.text); start += n.least - MinLength + 1 {
		for offset := start; offset < start+stride; offset++ {
			x.anchors = append(x.anchors, anchor{gramAt(n.text, offset), int32(len(x.needles)), int32(offset), 0})
		}
	}
	x.needles = append(x.needles, n)
}

// find returns where the values are in text. Some of the matches may overlap.
func (x *index) find(text string) []Match {
	if x == nil {
		return nil
	}
	var (
		found   []Match
		plain   []byte
		hits    []hit
		origins []int32
	)
	for from := 0; from < len(text) && len(x.needles) > 0; from += piece {
		part := text[from:min(len(text), from+piece+overlap)]
		plain = unescape(plain[:0], part, nil)
		if hits = x.search(hits[:0], plain); len(hits) == 0 {
			continue
		}
		if origins == nil {
			origins = make([]int32, len(part))
		}
		unescape(plain[:0], part, origins)
		for _, h := range hits {
			start := from + int(origins[h.start])
			last := from + int(origins[h.end-1])
			_, width := escapeAt(text[last:])
			if h.counts(text, start, last+width) {
				found = add(found, Match{h.name, start, last + width})
			}
		}
	}
	return append(found, x.weak.find(text)...)
}

// counts reports whether text[start:end], which spells the needle, is the value and no chance.
func (n *needle) counts(text string, start, end int) bool {
	if n.plain && !strings.Contains(text[start:end], "\n") {
		if gaps := strings.Count(text[start:end], " "); gaps > 0 && gaps < len(n.text)-1 {
			return false // neither wrapped nor spread out
		}
	}
	if !n.word {
		return true
	}
	// An escape may be all that parts it from a word, as in %20 and \n.
	joinedBefore := alnum.at(text, start-1) && afterEscape(text, alnum.start(text, start)) < start
	return !joinedBefore && !alnum.at(text, end)
}

// A hit is a place in an unescaped text that has enough of a needle.
type hit struct {
	*needle
	start, end int
}

// search appends the hits in an unescaped text.
func (x *index) search(hits []hit, text []byte) []hit {
	for at := x.nextAnchor(text, 0); at >= 0; at = x.nextAnchor(text, at+stride) {
		g := gramAt(text, at)
		var longest hit
		for number := x.heads[hash(g, len(x.heads))]; number != 0; number = x.anchors[number-1].previous {
			if a := &x.anchors[number-1]; a.gram == g {
				h := x.needles[a.needle].around(text, at, int(a.offset))
				if h.end-h.start >= h.least && h.end-h.start > longest.end-longest.start {
					longest = h
				}
			}
		}
		if longest.needle != nil {
			hits = append(hits, longest)
			at = max(at, longest.end-stride) // the next value may follow at once
		}
	}
	return hits
}

// nextAnchor returns the first place, at a stride from at, where text may have an anchor, or -1.
func (x *index) nextAnchor(text []byte, at int) int {
	for grams := x.grams; at+gram <= len(text); at += stride {
		if grams.has(gramAt(text, at)) {
			return at
		}
	}
	return -1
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
