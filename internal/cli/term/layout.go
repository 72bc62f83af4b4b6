package term

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// measure counts no columns for what [Printer.Paint] adds.
var measure = displaywidth.Options{ControlSequences: true}

// Width returns the number of columns that one line of text takes.
func Width(text string) int { return measure.String(text) }

// Clip shortens one line to width columns, ending it in an ellipsis if it was cut.
func Clip(text string, width int) string { return measure.TruncateString(text, max(width, 1), "…") }

// maxLine keeps prose readable on a wide terminal.
const maxLine = 100

// Wrap prints text after a lead such as "  " or "Fix: ", broken at spaces to
// fit, with later lines indented as far as the lead. Line ends in text are
// kept, and a long word such as a path is never split.
func (p *Printer) Wrap(lead, text string) {
	margin := strings.Repeat(" ", Width(lead))
	for paragraph := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		words := strings.TrimLeft(paragraph, " ")
		indent := paragraph[:len(paragraph)-len(words)]
		line := lead + indent
		used := len(margin) + len(indent)
		for i, word := range strings.Split(words, " ") {
			if i > 0 && used+1+Width(word) > min(p.Width, maxLine) {
				p.Println(strings.TrimRight(line, " "))
				line = margin + indent
				used = len(line)
			} else if i > 0 {
				word = " " + word
			}
			line += word
			used += Width(word)
		}
		p.Println(strings.TrimRight(line, " "))
		lead = margin
	}
}

// Table prints rows in columns under a header, which may be nil. Cells are
// single lines. On a terminal the last column is clipped to fit.
func (p *Printer) Table(header []string, rows [][]string) {
	p.table(header, rows, func(lead, last string) {
		if p.Terminal {
			last = Clip(last, max(p.Width-Width(lead), 20))
		}
		p.Println(strings.TrimRight(lead+last, " "))
	})
}

// WrappedTable is like [Printer.Table], but wraps its last column.
func (p *Printer) WrappedTable(header []string, rows [][]string) { p.table(header, rows, p.Wrap) }

func (p *Printer) table(header []string, rows [][]string, emit func(lead, last string)) {
	if header != nil {
		painted := make([]string, len(header))
		for i, name := range header {
			painted[i] = p.Paint(Dim, name)
		}
		rows = append([][]string{painted}, rows...)
	}
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(cell))
		}
	}
	for _, row := range rows {
		var lead strings.Builder
		for i, cell := range row[:len(row)-1] {
			lead.WriteString(cell + strings.Repeat(" ", widths[i]-Width(cell)+2))
		}
		emit(lead.String(), row[len(row)-1])
	}
}
