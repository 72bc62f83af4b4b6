package secret

import "strings"

// esc opens a terminal's colour code.
const esc = '\x1b'

// colourEnd returns the end of the colour code at i.
func colourEnd(text string, i int) int {
	if byteAt(text, i+1) != '[' {
		return i + 1
	}
	end := (digits | semicolon).end(text, i+2)
	return end + oneIf(letters.at(text, end))
}

// uncoloured returns text without its colour codes.
func uncoloured(text string) string {
	end := until(text, 0, string(esc))
	if end == len(text) {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for start := 0; start < len(text); start = colourEnd(text, end) {
		end = until(text, start, string(esc))
		plain.WriteString(text[start:end])
	}
	return plain.String()
}

// recolour moves matches, which are in order, from the uncoloured form of a text to the text itself.
func recolour(text string, matches []Match) {
	colour := until(text, 0, string(esc))
	removed := 0
	place := func(at int) int {
		for at+removed >= colour {
			end := colourEnd(text, colour)
			removed += end - colour
			colour = until(text, end, string(esc))
		}
		return at + removed
	}
	for i := range matches {
		m := &matches[i]
		m.Start = place(m.Start)
		m.End = place(m.End-1) + 1
	}
}
