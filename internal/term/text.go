package term

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Escape makes untrusted text safe to print on one line. Control characters,
// characters that reorder text and invalid UTF-8 are spelt as in Go: \n, \x1b.
func Escape(text string) string { return escape(text, "") }

// EscapeLines is like [Escape] but keeps tabs and line ends, with CRLF as LF.
func EscapeLines(text string) string {
	return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t")
}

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

// escapeJSON escapes what JSON lets stand in a string but a terminal obeys.
func escapeJSON(text string) string {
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

// Count returns "1 file" or "2 files", for nouns whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Bytes returns a size as people say it: "512 B", "1.5 MB".
func Bytes(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n, " B")
	}
	size, unit := float64(n)/1000, 0
	for ; size >= 999.95; size /= 1000 {
		unit++
	}
	return fmt.Sprintf("%.1f %cB", size, "kMGTPE"[unit])
}

// When returns t in local time, as briefly as is clear: "14:03:09" today,
// otherwise "Jan 02 14:03".
func When(t time.Time) string {
	t = t.Local()
	if t.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return t.Format(time.TimeOnly)
	}
	return t.Format("Jan 02 15:04")
}
