package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/state/permit"
)

// showEvent prints all that the log holds of one event.
func showEvent(p *term.Printer, id string, asJSON bool) error {
	entries, err := latest(journal.Filter{ID: id, Redactor: redactors{}.in}, 100)
	switch {
	case err != nil:
		return err
	case len(entries) == 0:
		return fmt.Errorf("the log has no ID %q; `snaphook log` lists the latest", id)
	case slices.ContainsFunc(entries, func(e journal.Entry) bool { return e.ID != entries[0].ID }):
		return fmt.Errorf("several IDs start with %q; give more of it", id)
	case asJSON:
		return p.JSON(entries)
	}

	first := entries[0]
	call := entries[max(0, slices.IndexFunc(entries, func(e journal.Entry) bool { return e.Tool != "" }))]
	for _, field := range [][2]string{
		{"ID", first.ID},
		{"Time", first.Time.Local().Format(time.DateTime)},
		{"Agent", first.Agent},
		{"Session", first.Session},
		{"Subagent", first.Subagent},
		{"Folder", first.Dir},
		{"Tool", call.Tool},
		{"Command", call.Command},
		{"Paths", strings.Join(call.Paths, "\n")},
	} {
		if field[1] != "" {
			text := strings.TrimRight(term.EscapeLines(field[1]), "\n")
			p.Println(p.Paint(term.Dim, fmt.Sprintf("%-9s", field[0])), strings.ReplaceAll(text, "\n", "\n          "))
		}
	}

	var lasting []string
	for _, e := range entries {
		p.Println()
		printFindings(p, e.Findings)
		if len(e.Findings) == 0 || e.Verdict == journal.Allowed {
			p.Wrap(paintVerdict(p, string(e.Verdict))+"  ", term.Escape(outcome(e)))
		}
		for _, line := range e.Details {
			p.Wrap("  ", term.Escape(line))
		}
		for _, f := range e.Findings {
			if text := exception(f); text != "" && !slices.Contains(lasting, text) {
				lasting = append(lasting, text)
			}
		}
	}
	if stop, err := permit.Find(first.ID); err == nil && stop.Managed == "" {
		p.Println("\nTo let it through once, run in a terminal of your own: snaphook allow", first.ID)
	}
	if len(lasting) > 0 {
		how := "add this to " + filepath.Join(first.Project, config.FileName) + " and run `snaphook trust`"
		if managed := config.Peek(first.Project).Managed; managed != "" {
			how = "ask your administrator to add this to " + managed
		}
		p.Println()
		p.Wrap("", "To let it through for good, "+term.Escape(how)+":")
		p.Println("\n" + term.EscapeLines(strings.Join(lasting, "\n\n")))
	}
	return nil
}

func outcome(e journal.Entry) string {
	switch {
	case e.Verdict == journal.Allowed:
		return "The user let it through with `snaphook allow`."
	case e.Message != "":
		return gist(e)
	}
	return "No rule objected."
}
