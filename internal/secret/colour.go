package secret

import "strings"

// esc opens a terminal's colour code.
const esc = 0x1b

// colourEnd returns the end of the colour code at i.
func colourEnd(text string, i int) int {
	if byteAt(text, i+1) != '[' {
		return i + 1
	}
	end := (digits | semicolon).end(text, i+2)
	return end + oneIf(letters.at(text, end))
}

// nextColour returns the start of the first colour code from i on, or the text's length.
func nextColour(text string, i int) int {
	if n := strings.IndexByte(text[i:], esc); n >= 0 {
		return i + n
	}
	return len(text)
}

// uncoloured returns text without its colour codes.
func uncoloured(text string) string {
	end := nextColour(text, 0)
	if end == len(text) {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for start := 0; start < len(text); start = colourEnd(text, end) {
		end = nextColour(text, start)
		plain.WriteString(text[start:end])
	}
	return plain.String()
}

// recolour moves matches, which are in order, from the uncoloured form of a text to the text itself.
func recolour(text string, matches []Match) {
	colour := nextColour(text, 0)
	removed := 0
	place := func(at int) int {
		for at+removed >= colour {
			end := colourEnd(text, colour)
			removed += end - colour
			colour = nextColour(text, end)
		}
		return at + removed
	}
	for i := range matches {
		m := &matches[i]
		m.Start = place(m.Start)
		m.End = place(m.End-1) + 1
	}
}
