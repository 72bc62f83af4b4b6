package secret

import (
	"iter"
	"strings"
)

// widestRow bounds the work on each heading.
const widestRow = 2 << 10

// ruleWidth returns the length of the rule or comma with which text starts, or 0.
func ruleWidth(text string) int {
	for _, rule := range [...]string{"|", ",", "│", "┃", "║"} {
		if strings.HasPrefix(text, rule) {
			return len(rule)
		}
	}
	return 0
}

// bordered reports whether text[start:end] fills a cell of a table, beside another.
func bordered(text string, start, end int) bool {
	if byteAt(text, start-1) == ',' || byteAt(text, end) == ',' && letters.at(text, end+1) {
		return among(byteAt(text, start-1), ",\n") && among(byteAt(text, end), ",\r\n")
	}
	after := skip(text, end, " ")
	ends := among(byteAt(text, after), "\r\n")
	if !ends && after-end < 2 && !among(text[after], "\t|\xe2") { // the first byte of a rule
		return false
	}
	before := len(strings.TrimRight(text[:start], " \t"))
	if byteAt(text, before-1) == '\n' {
		return !ends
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
	var hints []hint
	for from, to := range cells(text[start:end]) {
		if !title(text[start+from : start+to]) {
			return nil, end
		}
		hints = append(hints, hintOf(text[start+from:start+to]))
	}
	if len(hints) < 2 {
		return nil, end
	}
	for row := range strings.Lines(text[min(len(text), end+1):]) {
		inRow, width := credentialsIn(row, hints)
		if width != len(hints) && (alnum.occursIn(row) || len(row) < 3) {
			break // neither a row nor a rule
		}
		for _, m := range inRow {
			found = append(found, Match{m.Kind, end + 1 + m.Start, end + 1 + m.End})
		}
		end += len(row)
	}
	return found, end
}

// title reports whether a cell may head a column.
func title(cell string) bool {
	return len(cell) <= longestName && !strings.ContainsFunc(cell, isSymbol) && !strings.Contains(cell, ":")
}

// credentialsIn returns the credentials in a row, and the number of its cells.
func credentialsIn(row string, hints []hint) (found []Match, width int) {
	for from, to := range cells(row) {
		if width < len(hints) && hints[width] > keyName {
			a := assignment{name: "COLUMN", hint: hints[width], sign: gap, value: row[from:to]}
			if a.exposed() {
				found = append(found, Match{a.kind(), from, to})
			}
		}
		width++
	}
	return found, width
}

// cells yields the bounds of the cells of a row, which rules, commas, tabs or
// wide gaps separate.
func cells(row string) iter.Seq2[int, int] {
	row = strings.TrimRight(row, " \r\n")
	separator := "  "
	for _, s := range [...]string{"│", "┃", "|", "\t", "  ", ","} {
		if strings.Contains(strings.TrimLeft(row, " \t"), s) {
			separator = s
			break
		}
	}
	return func(yield func(start, end int) bool) {
		at := 0
		for cell := range strings.SplitSeq(row, separator) {
			start := at + skip(cell, 0, ` "'`)
			end := max(start, at+len(strings.TrimRight(cell, ` "'`)))
			at += len(cell) + len(separator)
			if (start < end || separator != "  ") && !yield(start, end) {
				return
			}
		}
	}
}
