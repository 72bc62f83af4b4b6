package secret

import (
	"bytes"
	"strings"
)

// This file finds a known value that a program has cut short, or has wrapped
// with other text between its pieces. The start or the end of a password may be
// an ordinary word, so it counts only where the text around it shows the cut.

// atEdge reports whether a hit in an unescaped text is the start or the end of a
// value as it was written, and either half of it or near the rest.
func (h hit) atEdge(text []byte) bool {
	end := h.offset + h.size()
	if h.value == "" || h.size() < MinLength || h.offset > 0 && end < len(h.text) {
		return false
	}
	if h.half() || h.offset > 0 {
		return h.half()
	}
	next := h.text[end+1 : end+gram] // a line break may have torn the escape before it
	return bytes.Contains(text[h.end:min(len(text), h.end+2*glance)], next)
}

func (h hit) half() bool { return 2*h.size() >= len(h.text) }

// pieces returns what shows of a value, given that text[start:end] spells a hit at its edge.
func (h hit) pieces(text string, start, end int) []Match {
	if h.offset > 0 {
		return h.wrapped(text, h.startAbove(text, end))
	}
	cut := cellEnds(text, end) || strings.HasPrefix(text[end:], "…") || strings.HasPrefix(text[end:], "..")
	all := h.wrapped(text, start)
	if all == nil && cut && h.half() && h.labelled(text, start) && !standIn(text[start:end], "") {
		return []Match{{h.name, start, end}}
	}
	return all
}

// labelled reports whether a credential's name, or the user in a URL, precedes some place.
func (n *needle) labelled(text string, at int) bool {
	near := text[max(0, at-glance):at]
	end := (^(word | lineBreak)).start(near, len(near))
	label := near[word.start(near, end):end]
	login := near[end:] == ":" && strings.HasSuffix(near[:dotted.start(near, end)], "://")
	return login || end < len(near) && (label == n.name || credentialName(label))
}

// wrapped returns the pieces of the value if it starts at some place and goes
// on in a cell of each line below, or else nil.
func (n *needle) wrapped(text string, at int) []Match {
	var pieces []Match
	for rest := n.value; at >= 0; at = cellBelow(text, at, rest[:min(len(rest), gram)]) {
		size := 0
		for size < len(rest) && at+size < len(text) && text[at+size] == rest[size] {
			size++
		}
		size = len(strings.TrimRight(rest[:size], " "))
		pieces = append(pieces, Match{n.name, at, at + size})
		at += size
		rest = strings.TrimLeft(rest[size:], " ")
		if rest == "" && !alnum.at(text, at) {
			return pieces
		}
		if rest == "" || size == 0 || !cellEnds(text, at) {
			break
		}
	}
	return nil
}

// startAbove returns where the line above has the start of the value whose last piece ends at some place, or -1.
func (n *needle) startAbove(text string, end int) int {
	head := n.value
	for head != "" && byteAt(text, end-1) == head[len(head)-1] && end > 0 {
		head = head[:len(head)-1]
		end--
	}
	floor := max(0, end-glance)
	above := text[floor : floor+max(0, strings.LastIndexByte(text[floor:end], '\n'))]
	if at := strings.LastIndex(above, strings.TrimRight(head, " ")); at >= 0 {
		return floor + at
	}
	return -1
}

// cellBelow returns where the line below some place has a cell that starts with a prefix, or -1.
func cellBelow(text string, at int, prefix string) int {
	text = text[:min(len(text), at+2*glance)]
	start := min(len(text), until(text, at, "\n")+1)
	for i := range occurrences(text[start:lineEnd(text, start)], prefix) {
		before := text[start : start+i]
		if rest := strings.TrimRight(before, " "); rest == "" || hasSuffix(before, wideGap, "\t") || hasSuffix(rest, rules[:]...) {
			return start + i
		}
	}
	return -1
}

// cellEnds reports whether a line, or a cell of a table, ends at some place.
func cellEnds(text string, at int) bool {
	next := skip(text, at, " ")
	return next-at > 1 || among(byteAt(text, next), "\t\r\n") || ruleWidth(text[next:]) > 0 && text[next] != ','
}
