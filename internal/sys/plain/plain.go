// Package plain holds the helpers for plain text: it decodes files, looks up
// words, and keeps untrusted text from steering a terminal.
package plain

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line spells control characters, characters that reorder text and invalid
// UTF-8 as Go does: \n, \x1b.
func Line(text string) string { return escape(text, "") }

// Lines is like [Line] but keeps tabs and line ends, with CRLF as LF.
func Lines(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t") }

func escape(text, keep string) string {
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || steers(r) && !strings.ContainsRune(keep, r) {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

// JSON escapes what JSON lets stand in a string but a terminal obeys.
func JSON(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r > '~' && steers(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// steers reports whether r moves the cursor or changes how other text is shown.
func steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Flat makes one line of at most limit printable characters, by dropping the others.
func Flat(text string, limit int) string {
	if strings.ContainsFunc(text, Invisible) || !utf8.ValidString(text) {
		words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || Invisible(r) })
		text = strings.ToValidUTF8(strings.Join(words, " "), "?")
	}
	if len(text) > limit {
		text = fmt.Sprintf("%.*s", limit, text)
	}
	return text
}

// FirstFew lists at most some number of names, and counts the rest.
func FirstFew(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
}

// Invisible reports whether r is neither a mark on the screen nor a plain space.
func Invisible(r rune) bool { return r < ' ' || r > '~' && !unicode.IsPrint(r) }
