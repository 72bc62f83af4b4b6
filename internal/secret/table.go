package secret

import (
	"iter"
	"strings"
)

// widestRow bounds the work on each heading.
const widestRow = 2 << 10

// rules part the cells of a row.
var rules = [...]string{"|", ",", "│", "┃", "║"}

// ruleWidth returns the length of the rule or comma with which text starts, or 0.
func ruleWidth(text string) int {
	for _, rule := range &rules {
		if strings.HasPrefix(text, rule) {
			return len(rule)
		}
	}
	return 0
}

// bordered reports whether text[start:end] fills a cell of a table, beside another or above a rule.
func bordered(text string, start, end int) bool {
	if byteAt(text, start-1) == ',' || byteAt(text, end) == ',' && letters.at(text, end+1) {
		return among(byteAt(text, start-1), ",\n") && among(byteAt(text, end), ",\r\n")
	}
	after := skip(text, end, " ")
	ends := among(byteAt(text, after), "\r\n")
	if !ends && after-end < 2 && !among(text[after], "\t|\xe2") { // the first byte of a rule
		return false
	}
	before := blanks.start(text, start)
	if byteAt(text, before-1) == '\n' {
		return !ends || strings.HasPrefix(text[skip(text, after, "\r\n"):], "----")
	}
	return start-before > 1 || among(text[start-1], "\t|") || among(text[before-1], "|\x82\x83") // the last of one
}

// columns finds the credentials in a table whose heading has a credential's
// name at nameStart. It also returns how far it has read.
func columns(text string, nameStart int) (found []Match, end int) {
	floor := max(0, nameStart-widestRow)
	start := floor + strings.LastIndexByte(text[floor:nameStart], '\n') + 1
	end = until(text, nameStart, "\n")
	if end-start > widestRow {
		return nil, end
	}
	heading := text[start:end]
	separator := separatorIn(heading)
	hints := make([]hint, 0, 8)
	for from, to := range cells(heading, separator) {
		if !title(heading[from:to]) {
			return nil, end
		}
		hints = append(hints, hintOf(heading[from:to]))
	}
	for row := range strings.Lines(text[min(len(text), end+1):]) {
		before := len(found)
		width := 0
		for from, to := range cells(row, separator) {
			if width < len(hints) && hints[width] > keyName {
				if a := (assignment{name: "COLUMN", hint: hints[width], sign: gap, value: row[from:to]}); a.exposed() {
					found = add(found, Match{a.kind(), end + 1 + from, end + 1 + to})
				}
			}
			width++
		}
		if width != len(hints) && (alnum.occursIn(row) || len(row) < 3) {
			return found[:before], end // neither a row nor a rule
		}
		end += len(row)
	}
	return found, end
}

// title reports whether a cell may head a column.
func title(cell string) bool { return len(cell) <= longestName && phrasal.holds(cell) }

// wideGap parts the cells of a table that has no other separator.
const wideGap = "  "

// separatorIn returns what parts the cells of a heading.
func separatorIn(heading string) string {
	heading = strings.TrimLeft(heading, " \t")
	for _, separator := range [...]string{"│", "┃", "|", "\t", wideGap, ","} {
		if strings.Contains(heading, separator) {
			return separator
		}
	}
	return wideGap
}

// cells yields the bounds of the cells of a row.
func cells(row, separator string) iter.Seq2[int, int] {
	row = strings.TrimRight(row, " \r\n")
	if separator == "┃" && !strings.Contains(row, separator) { // heavy rules are for the heading
		separator = "│"
	}
	return func(yield func(start, end int) bool) {
		at := 0
		for cell := range strings.SplitSeq(row, separator) {
			start := at + skip(cell, 0, ` "'`)
			end := max(start, at+len(strings.TrimRight(cell, ` "'`)))
			at += len(cell) + len(separator)
			if (start < end || separator != wideGap) && !yield(start, end) {
				return
			}
		}
	}
}
