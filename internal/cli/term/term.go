// Package term writes the snaphook command's output: colour only on a terminal,
// untrusted text made harmless, and everything fitted to the width at hand.
package term

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Printer writes to one stream. It escapes nothing by itself: pass text that
// snaphook did not write through [Escape] or [EscapeLines].
type Printer struct {
	io.Writer
	Width    int  // in columns; 80 off a terminal
	Terminal bool // a person is looking
	colour   bool
}

// New returns a printer for w.
func New(w io.Writer) *Printer {
	p := &Printer{Writer: w, Width: 80, Terminal: IsTerminal(w)}
	if f, ok := w.(*os.File); ok && p.Terminal {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width >= 20 {
			p.Width = width
		}
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(f)
	}
	return p
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Printf is [fmt.Printf].
func (p *Printer) Printf(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }

// Println is [fmt.Println].
func (p *Printer) Println(args ...any) { _, _ = fmt.Fprintln(p, args...) }

// Style is a way to set text off.
type Style string

// The styles. They use the terminal's own palette, so they suit any theme.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Paint returns text in a style, or as it is where there is no colour.
func (p *Printer) Paint(style Style, text string) string {
	if !p.colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[m"
}

// Diff prints a unified diff, escaped and coloured.
func (p *Printer) Diff(diff string) {
	for line := range strings.Lines(EscapeLines(diff)) {
		style := Plain
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
			style = Bold
		case line[0] == '+':
			style = Green
		case line[0] == '-':
			style = Red
		case line[0] == '@':
			style = Cyan
		}
		p.Println(p.Paint(style, strings.TrimSuffix(line, "\n")))
	}
}

// JSON prints v, indented, as --json asks. Nil slices come out as [].
func (p *Printer) JSON(v any) error { return p.json(v, jsontext.WithIndent("  ")) }

// JSONLine prints v on one line, for output that streams.
func (p *Printer) JSONLine(v any) error { return p.json(v, jsontext.Multiline(false)) }

func (p *Printer) json(v any, layout json.Options) error {
	data, err := json.Marshal(v, layout, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = io.WriteString(p, plain.JSON(string(data))+"\n")
	return err
}
