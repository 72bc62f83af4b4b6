package secret

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// These bound the work on each row.
const (
	widestRow   = 2 << 10
	mostColumns = 100
)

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

// wideGap parts the cells of a table that has no other separator.
const wideGap = "  "

// separatorBeside returns what parts a table's cells, if one of them ends in the word text[start:end], or else "".
func separatorBeside(text string, start, end int) string {
	end += oneIf((quotes | backquote).at(text, end))
	after := skip(text, end, " ")
	switch next := byteAt(text, after); {
	case next == ',' || next == ';':
		if after == end && (letters|quotes).at(text, end+1) {
			return text[end : end+1]
		}
		return ""
	case next == '\t':
		return "\t"
	case next == '|':
		return "|"
	case plain.HasPrefix(text[after:], "│", "┃"):
		return "│"
	case next == '\r' || next == '\n':
		return lastSeparator(text[max(0, start-longestName):start], text[skip(text, after, "\r\n"):])
	case after-end >= len(wideGap):
		return wideGap
	}
	return ""
}

// lastSeparator is [separatorBeside] for a word that ends its line, given what is before and below it.
func lastSeparator(before, below string) string {
	start := phrasal.start(before, len(before))
	rest := strings.TrimSuffix(before[:start], `"`)
	for _, separator := range [...]string{"│", "|", "\t", ",", ";"} {
		if strings.HasSuffix(rest, separator) {
			return separator
		}
	}
	underlined := strings.HasPrefix(below, "----") && !alnum.at(below, dash.end(below, 0))
	if underlined || strings.Contains(strings.TrimLeft(before[start:], " "), wideGap) {
		return wideGap
	}
	return ""
}

// A span is where a row has a value, without blanks and quotes.
type span struct{ from, to int }

// A table is the rows around a credential's name.
type table struct {
	separator string
	columns   []column
	digests   bool // it lists credentials' digests beside their names
	end       int
}

// A column is a cell of the heading.
type column struct {
	span
	name string
	hint hint
}

// read finds the credentials that a column's heading or a row's name gives away,
// in the table that has a name at some place. It reads nothing before the end of the last table.
func (t *table) read(text string, at int, separator string, known hints) (found []Match) {
	floor := t.end
	*t = table{separator: separator, columns: t.columns[:0], end: until(text, at, "\n")}
	start := floor + strings.LastIndexByte(text[floor:at], '\n') + 1
	if t.end-start > widestRow || among(separator[0], ",;") && contains(text[start:t.end], "{", "=") { // code, or JSON
		return nil
	}
	start = t.top(text[:t.end], floor, start)
	t.end = until(text, start, "\n")
	heading := text[start:t.end]
	cells := t.cells(make([]span, 0, 8), heading)
	titles := true
	for i, c := range cells {
		name := strings.TrimPrefix(heading[c.from:c.to], "\ufeff\"")
		h := known.of(name)
		number := i > 0 && digits.at(name, 0) // the first may be that of the line
		path := h >= keyName && strings.Contains(name, "/")
		titles = titles && title(name) && !number && !path
		t.columns = append(t.columns, column{c, name, h})
		t.digests = t.digests || strings.EqualFold(name, "digest")
	}
	ruled := false
	for row := range strings.Lines(text[min(len(text), t.end+1):]) {
		rule := isRule(row)
		cells = t.cells(cells[:0], row)
		if rule && ruled || !rule && !t.fits(cells) {
			break
		}
		if titles {
			found = t.search(found, row, cells, t.end+1)
		}
		ruled = rule
		t.end += len(row)
	}
	return found
}

// top returns where the first row starts, given the start of the row with which text ends.
func (t *table) top(text string, floor, start int) int {
	own := t.cells(make([]span, 0, 8), text[start:])
	cells := make([]span, 0, 8)
	// Where no rule parts two tables, a row with no digit below one with some is a new heading.
	mayHead := among(t.separator[0], ",;\t") && !digits.occursIn(text[start:])
	for at, ruled := start, false; at > floor+1; {
		end := at
		at = floor + strings.LastIndexByte(text[floor:end-1], '\n') + 1
		rule := isRule(text[at:end])
		cells = t.cells(cells[:0], text[at:end])
		alike := len(cells) == len(own) && len(own) > 1 && (t.separator != wideGap || cells[1].aligned(own[1]))
		if rule && ruled || !rule && !alike || mayHead && digits.occursIn(text[at:end]) {
			break
		}
		if !rule {
			start = at
		}
		ruled = rule
	}
	return start
}

// title reports whether a cell may head a column, being neither code nor a sentence.
func title(cell string) bool {
	return len(cell) <= longestName && !strings.ContainsAny(cell, `={}<>"`) && !hasSuffix(cell, ".", ":", "-")
}

// isRule reports whether a line only parts two rows.
func isRule(line string) bool { return len(line) > 3 && !alnum.occursIn(line) }

// aligned reports whether two cells of different rows share an edge.
func (s span) aligned(other span) bool { return s.from == other.from || s.to == other.to }

// fits reports whether some cells are a row. Blanks leave no trace of an empty cell, and any cell may hold a rule.
func (t *table) fits(cells []span) bool {
	if len(cells) == len(t.columns) {
		return true
	}
	aligned := oneIf(t.separator == wideGap) // where blanks may also join two cells
	for _, c := range cells {
		aligned += oneIf(0 < c.from && c.from < c.to && t.above(c) >= 0)
	}
	return aligned > 1
}

// above returns the index of the column with which a cell is aligned, or -1.
func (t *table) above(cell span) int {
	return slices.IndexFunc(t.columns, func(c column) bool { return c.aligned(cell) })
}

// search adds the credentials in a row that starts at some offset.
func (t *table) search(found []Match, row string, cells []span, offset int) []Match {
	for i, c := range cells {
		n := i
		if len(cells) != len(t.columns) {
			n = t.above(c)
		}
		if n < 0 || c.to-c.from < MinLength {
			continue
		}
		above := &t.columns[n]
		if above.hint < keyName && !strings.EqualFold(above.name, "value") {
			continue
		}
		// In lower case, as ROW_KEY is no variable here.
		a := assignment{name: strings.ToLower(above.name), hint: above.hint, sign: gap, value: row[c.from:c.to]}
		if a.name == "value" { // of what the row names
			for _, before := range cells[:i] {
				if name := row[before.from:before.to]; inToken.holds(name) && hintOf(name) > a.hint {
					a.name, a.hint = name, hintOf(name)
				}
			}
		}
		if a.hint > keyName {
			a.name = "COLUMN" // whose values are as plainly printed as a variable's
		}
		if a.hint >= keyName && a.exposed() {
			found = add(found, Match{a.kind(), offset + c.from, offset + c.to})
		}
	}
	return found
}

// cells appends the cells of a row.
func (t *table) cells(cells []span, row string) []span {
	const around = space | quotes | backquote
	row = row[:(space|lineBreak).start(row, len(row))]
	separator := t.separator
	if separator == "│" && strings.Contains(row, "┃") { // heavy rules are for the heading
		separator = "┃"
	}
	for at := 0; row != "" && at <= len(row) && len(cells) < mostColumns; {
		end := at
		if byteAt(row, at) == '"' { // which may enclose a separator
			end = until(row, at+1, `"`)
		}
		cell, _, _ := strings.Cut(row[end:], separator)
		end += len(cell)
		from := around.end(row[:end], at)
		if from < end || separator != wideGap {
			cells = append(cells, span{from, from + around.start(row[from:end], end-from)})
		}
		at = end + len(separator)
	}
	return cells
}
