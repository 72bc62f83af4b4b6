package secret

import (
	"bytes"
	b64 "encoding/base64"
	b16 "encoding/hex"
	"slices"
	"strings"
)

const (
	leastPart   = 12  // of a random value, that is masked
	longestPart = 200 // of any value, that must show before it is masked
)

// A needle is one spelling of a known value.
type needle struct {
	name  string
	text  []byte // unescaped
	value string // as it was written, unless text is an encoding of it
	least int    // how much of it gives the value away
	plain bool   // it is letters and digits that a text may hold as several words
	word  bool   // it may be part of another word or number, and does not count there
}

// needlesFor returns the needles that find a value.
func needlesFor(s Secret) (needles []needle) {
	part := tellingPart(s)
	plain := alnum.holds(s.Text) && !random(s.Text)
	word := len(s.Text) < leastPart && (letters.holds(s.Text) || digits.holds(s.Text))
	for _, text := range spell(s.Text) {
		least := max(min(len(text), leastPart), len(text)*part/len(s.Text))
		literal := string(text) == s.Text
		needles = append(needles, needle{s.Name, text, "", least, plain && literal, word && literal})
	}
	needles[0].value = s.Text
	if signature := jwtSignature(s.Text); signature != "" {
		return append(needles, needlesFor(Secret{Name: s.Name, Text: signature})...)
	}
	return needles
}

// tellingPart returns how many bytes of a value give it away.
func tellingPart(s Secret) int {
	switch {
	case !random(s.Text), jwtSignature(s.Text) != "":
		// A part of a phrase is just words, and an issuer's tokens make the same claims.
		return min(len(s.Text), longestPart)
	case len(s.Text) > 100 || s.Name == token || len(tokens(s.Text)) > 0:
		// A line of a key, or a token of some format, shares much with others of its kind.
		return min(len(s.Text)/2, 48)
	}
	return min(len(s.Text), leastPart)
}

// spell returns the ways in which an unescaped text may spell a value.
func spell(value string) [][]byte {
	all := [][]byte{
		unescape(nil, value, nil),
		unescape(nil, strings.ReplaceAll(value, " ", "+"), nil), // as a form's field
		b16.AppendEncode(nil, []byte(value)),
	}
	// Base64 spells a value in three ways, by where it starts in a group of three
	// bytes. The characters at either end also depend on what lies around it.
	for before := range 3 {
		for _, encoding := range [...]*b64.Encoding{b64.RawStdEncoding, b64.RawURLEncoding} {
			text := encoding.AppendEncode(nil, append(make([]byte, before), value...))
			all = append(all, text[(8*before+5)/6:8*(before+len(value))/6])
		}
	}
	return slices.CompactFunc(all, bytes.Equal)
}

// A hit is a place in an unescaped text that has a part of a needle.
type hit struct {
	*needle
	start, end int
	offset     int // of start, in the needle
}

func (h hit) size() int { return h.end - h.start }

// telling reports whether the hit gives the value away. The words with which a
// random value may start, such as django-insecure-, do not.
func (h hit) telling(text []byte) bool {
	if h.size() < h.least {
		return false
	}
	if h.size() >= min(len(h.text), longestPart) {
		return true
	}
	part := string(text[h.start:h.end])
	return !wordy(part) && !readable(part)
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
	return hit{n, at - before, at + after, offset - before}
}

// counts reports whether text[start:end], which spells the needle, is the value and no chance.
func (n *needle) counts(text string, start, end int) bool {
	if n.name == token && inPublicKey(text, start) {
		return false
	}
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

// weakValues are the known values that are too short or too plain to look for
// everywhere. They count only after their own name, and as a URL's password.
type weakValues []Secret

func (w weakValues) find(text string) []Match {
	if len(w) == 0 {
		return nil
	}
	var texts []string
	for _, s := range w {
		texts = append(texts, s.Text)
	}
	values := newFinder(texts, false)
	var found []Match
	for end := range values.all(text) {
		for _, s := range w {
			before, ok := strings.CutSuffix(text[:end], s.Text)
			if !ok {
				continue
			}
			label := strings.TrimRight(before, " \t\"'\\:=>|,]")
			named := len(label) < len(before) && strings.HasSuffix(label, s.Name) && !word.at(text, end)
			inURL := strings.HasSuffix(before, ":") && byteAt(text, end) == '@'
			if named || inURL {
				found = append(found, Match{s.Name, len(before), end})
			}
		}
	}
	return found
}
