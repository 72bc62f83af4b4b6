package plain

import (
	"strings"
	"unicode/utf8"
)

// Cursor is a lexer's place in a text.
type Cursor struct {
	Rest string // what has not been read
}

// At reports whether prefix comes next.
func (c *Cursor) At(prefix string) bool { return strings.HasPrefix(c.Rest, prefix) }

// AtAny reports whether one of the bytes comes next.
func (c *Cursor) AtAny(bytes string) bool {
	return c.Rest != "" && strings.IndexByte(bytes, c.Rest[0]) >= 0
}

// Accept passes a prefix, and reports whether it came next.
func (c *Cursor) Accept(prefix string) (ok bool) {
	c.Rest, ok = strings.CutPrefix(c.Rest, prefix)
	return ok
}

// Take passes n bytes, or as many as are left, and returns them.
func (c *Cursor) Take(n int) string {
	text := c.Rest[:min(n, len(c.Rest))]
	c.Rest = c.Rest[len(text):]
	return text
}

// TakeUntil stops before any of the bytes, or at the end.
func (c *Cursor) TakeUntil(bytes string) string {
	if i := strings.IndexAny(c.Rest, bytes); i >= 0 {
		return c.Take(i)
	}
	return c.Take(len(c.Rest))
}

// TakePast returns the text before a closer, and passes both. With no closer, it takes all.
func (c *Cursor) TakePast(closer string) (text string) {
	text, c.Rest, _ = strings.Cut(c.Rest, closer)
	return text
}

// InName reports whether a byte may be part of a name in a programming language.
func InName(c byte) bool {
	letter := 'a' <= c|0x20 && c|0x20 <= 'z'
	digit := '0' <= c && c <= '9'
	return letter || digit || c == '_' || c >= utf8.RuneSelf
}

// NameLength returns how many of the first bytes of a text are [InName].
func NameLength(text string) int {
	for i := range len(text) {
		if !InName(text[i]) {
			return i
		}
	}
	return len(text)
}
