package secret

import "strings"

func isQuote(text string) bool { return among(byteAt(text, 0), `"'`) || strings.HasPrefix(text, `\"`) }

// wordAt returns the bounds of the shell word at start, without its quotes.
func wordAt(text string, start int) (from, to int) {
	if isQuote(text[start:]) {
		return quotedAt(text, start)
	}
	const ends = " \t\r\n;&|\"'"
	to = until(text, start, ends)
	for to < len(text) && to > start && text[to-1] == '\\' {
		to = until(text, to+1, ends)
	}
	return start, to
}

// quotedAt returns the bounds of what the quote at start encloses.
func quotedAt(text string, start int) (from, to int) {
	from = skip(text, start, `\`) + 1
	quote := text[start:from]
	for at := range occurrences(text[from:], quote) {
		if quote != `"` || text[from+at-1] != '\\' {
			return from, from + at
		}
	}
	return from, len(text)
}
