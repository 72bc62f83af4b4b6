package secret

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// What [unescape] does with a byte that it does not keep.
const (
	dropped     = 1
	opensEscape = 2
)

var fates = [256]uint8{
	' ': dropped, '\t': dropped, '\n': dropped, '\r': dropped, 0: dropped,
	'\\': opensEscape, '%': opensEscape, '&': opensEscape, esc: opensEscape, '$': opensEscape, '\'': opensEscape,
}

// unescape appends text to buf without what programs add when they print a
// value: the escapes of URLs, JSON, HTML, shells and YAML, colours, and the
// blanks that wrap or spread it. The result is for comparing only, as it also
// lacks what was no escape.
//
// Unless origins is nil, it gets the place in text of each byte that is appended.
func unescape(buf []byte, text string, origins []int32) []byte {
	buf = slices.Grow(buf, len(text)) // no escape is shorter than what it stands for
	out := buf[len(buf):cap(buf)]
	n := 0
	for i := 0; i < len(text); i++ {
		if i, n = copyPlain(out, n, text, i, origins); i == len(text) {
			break
		}
		r, width := escapeAt(text[i:])
		switch {
		case r == nothing || r < utf8.RuneSelf && fates[r] == dropped:
		case (r == '$' || r == '\'') && n > 0 && rune(out[n-1]) == r: // as Compose, YAML and SQL repeat them
		case r < utf8.RuneSelf || text[i] == '%' || text[i+1] == 'x': // a byte, perhaps of a longer character
			out[n] = byte(r)
			n++
		default:
			for end := n + utf8.EncodeRune(out[n:], r); n < end; n++ {
				if origins != nil {
					origins[n] = int32(i)
				}
			}
		}
		i += width - 1
	}
	return buf[:len(buf)+n]
}

// copyPlain copies text[i:] to out[n:] up to an escape, and returns how far both have got.
func copyPlain(out []byte, n int, text string, i int, origins []int32) (read, written int) {
	for offset, c := range []byte(text[i:]) {
		if origins != nil {
			origins[n] = int32(i + offset)
		}
		if fates[c] == opensEscape {
			return i + offset, n
		}
		out[n] = c
		n += int(dropped - fates[c]) // with no branch, as blanks come at random
	}
	return len(text), n
}

// nothing is what an escape stands for if it is only dropped.
const nothing rune = -1

// escapeAt returns what the start of text stands for, and how many bytes say so.
func escapeAt(text string) (r rune, width int) {
	r = rune(text[0])
	width = 1
	switch text[0] {
	case esc:
		return nothing, colourEnd(text, 0)
	case '\\':
		if code, ok := number(text, `\u`, 4); ok {
			r, width = code, len(`\u0000`)
		} else if code, ok := number(text, `\x`, 2); ok {
			r, width = code, len(`\x00`)
		}
	case '%':
		r, width = percentAt(text)
	case '&':
		r, width = entityAt(text)
	}
	if r == '\\' {
		r = nothing
	}
	return r, width
}

// percentAt reads a URL's escape, however often it was encoded.
func percentAt(text string) (r rune, width int) {
	width = 1
	for strings.HasPrefix(text[width:], "25") {
		width += 2
	}
	// Nobody encodes a letter, so %41 is a percent sign and a number.
	if code, ok := number(text[width:], "", 2); ok && !alnum.has(byte(code)) {
		return code, width + 2
	}
	return '%', width
}

// number reads the hexadecimal digits that follow a prefix.
func number(text, prefix string, length int) (code rune, ok bool) {
	rest, ok := strings.CutPrefix(text, prefix)
	if !ok || len(rest) < length || !anyHex.holds(rest[:length]) {
		return 0, false
	}
	n, _ := strconv.ParseUint(rest[:length], 16, 16) // they are digits
	return rune(n), true
}

var entities = [...]struct {
	text string
	r    rune
}{
	{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'},
	{"&quot;", '"'}, {"&#34;", '"'},
	{"&apos;", '\''}, {"&#39;", '\''}, {"&#039;", '\''}, {"&#x27;", '\''},
	{"&#43;", '+'}, {"&#x2F;", '/'}, {"&#x3D;", '='},
}

// entityAt reads an entity of HTML.
func entityAt(text string) (r rune, width int) {
	if among(byteAt(text, 1), "#algq") {
		for _, e := range &entities {
			if strings.HasPrefix(text, e.text) {
				return e.r, len(e.text)
			}
		}
	}
	return '&', 1
}
