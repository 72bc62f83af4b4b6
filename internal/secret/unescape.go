package secret

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// unescaped is a text without what programs add when they print a value: the
// escapes of URLs, JSON, HTML, shells and YAML, colours, and line breaks. It is
// for comparing only, as it also drops what was no escape.
type unescaped struct {
	text   []byte
	shifts []shift // in order; empty unless asked for
}

// shift says that a place in an unescaped text, and all up to the next shift,
// comes from a place in the original.
type shift struct{ at, from int }

// opensEscape marks the bytes at which [escapeAt] may find one.
var opensEscape = [256]uint8{'\\': 1, '%': 1, '&': 1, '\n': 1, '\r': 1, 0x1b: 1, '$': 1, '\'': 1}

// unescape appends text to buf, unescaped. With traced, the result can say
// where each of its bytes came from.
func unescape(buf []byte, text string, traced bool) unescaped {
	u := unescaped{text: buf}
	done := 0
	for i := nextEscape(text, 0); i < len(text); i = nextEscape(text, i+1) {
		r, width := escapeAt(text[i:])
		if width == 0 {
			continue
		}
		u.text = append(u.text, text[done:i]...)
		done = i + width
		// Compose doubles a dollar sign; YAML, SQL and shells repeat a quote.
		repeated := (r == '$' || r == '\'') && len(u.text) > len(buf) && rune(u.text[len(u.text)-1]) == r
		if traced {
			u.shifts = append(u.shifts, shift{len(u.text), i})
		}
		if r >= 0x80 && text[i] == '%' { // one byte of a character
			u.text = append(u.text, byte(r))
		} else if r != nothing && !repeated {
			u.text = utf8.AppendRune(u.text, r)
		}
		if traced {
			u.shifts = append(u.shifts, shift{len(u.text), done})
		}
		i = done - 1
	}
	u.text = append(u.text, text[done:]...)
	return u
}

// nextEscape returns the first place from i on at which an escape may start.
func nextEscape(text string, i int) int {
	for ; i+4 <= len(text); i += 4 {
		four := text[i : i+4]
		if opensEscape[four[0]]|opensEscape[four[1]]|opensEscape[four[2]]|opensEscape[four[3]] != 0 {
			break
		}
	}
	for i < len(text) && opensEscape[text[i]] == 0 {
		i++
	}
	return i
}

// nothing is what an escape stands for if it is only dropped.
const nothing rune = -1

// escapeAt returns what the escape at the start of text stands for, and its
// length, which is 0 if there is none.
func escapeAt(text string) (r rune, width int) {
	r = rune(text[0])
	width = 1
	switch text[0] {
	case '\n', '\r':
		return nothing, skip(text, 1, " \t")
	case 0x1b:
		end := skip(text, 1, "[;0123456789")
		return nothing, min(len(text), end+1)
	case '\\':
		if code, ok := number(text, `\u`, 4); ok {
			r = code
			width = len(`\u0000`)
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

var anyHex = alphabet{digitBits, 0x3f<<('a'-64) | 0x3f<<('A'-64)}

var entities = [...]struct {
	text string
	r    rune
}{
	{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'},
	{"&quot;", '"'}, {"&#34;", '"'},
	{"&apos;", '\''}, {"&#39;", '\''}, {"&#039;", '\''}, {"&#x27;", '\''},
	{"&#43;", '+'}, {"&#x2F;", '/'}, {"&#x3D;", '='},
}

func entityAt(text string) (r rune, width int) {
	if !among(byteAt(text, 1), "#algq") {
		return 0, 0
	}
	for _, e := range &entities {
		if strings.HasPrefix(text, e.text) {
			return e.r, len(e.text)
		}
	}
	return 0, 0
}

// origin returns the bounds in the original of u.text[start:end].
func (u unescaped) origin(start, end int) (from, to int) {
	// What was dropped at either bound stays outside.
	after := sort.Search(len(u.shifts), func(i int) bool { return u.shifts[i].at > start })
	from = start
	if after > 0 {
		from += u.shifts[after-1].from - u.shifts[after-1].at
	}
	next := sort.Search(len(u.shifts), func(i int) bool { return u.shifts[i].at >= end })
	switch {
	case next < len(u.shifts) && u.shifts[next].at == end:
		return from, u.shifts[next].from
	case next > 0:
		return from, end + u.shifts[next-1].from - u.shifts[next-1].at
	}
	return from, end
}
