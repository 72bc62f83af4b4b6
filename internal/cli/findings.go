package cli

import (
	"strings"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/state/journal"
)

func printFindings(p *term.Printer, findings []guard.Finding) {
	for i, f := range findings {
		if i > 0 {
			p.Println()
		}
		p.Println(paintVerdict(p, f.Verdict.String()), "", p.Paint(term.Bold, term.Escape(f.Rule)))
		subject := "This"
		if f.Command != "" {
			subject = "`" + term.Clip(term.Escape(f.Command), 200) + "`"
		}
		p.Wrap("  ", subject+" "+term.Escape(f.Problem)+".")
		if len(f.Lost) > 0 {
			p.Wrap("  Lost:    ", term.Escape(strings.Join(f.Lost, ", ")))
		}
		if f.Verdict == guard.Note {
			p.Wrap("  ", term.EscapeLines(f.Advice))
		} else if f.Advice != "" {
			p.Wrap("  Instead: ", term.Escape(f.Advice))
		}
	}
}

// printList prints a titled list of untrusted lines, unless it is empty.
func printList(p *term.Printer, title string, lines []string) {
	const most = 50
	if len(lines) > 0 {
		p.Println("\n" + p.Paint(term.Bold, title))
	}
	for _, line := range lines[:min(len(lines), most)] {
		p.Println("  " + term.Escape(line))
	}
	if len(lines) > most {
		p.Println("  and", len(lines)-most, "more")
	}
}

// paintVerdict colours a verdict of the guard's or the log's, padded or not.
func paintVerdict(p *term.Printer, verdict string) string {
	style := term.Dim
	switch journal.Verdict(strings.TrimSpace(verdict)) {
	case journal.Pass:
		style = term.Green
	case journal.Ask, journal.Fail:
		style = term.Yellow
	case journal.Deny, journal.Unfinished, journal.Error:
		style = term.Red
	case journal.Allowed, journal.Note:
		style = term.Cyan
	}
	return p.Paint(style, term.Escape(verdict))
}
