package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/glob"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/journal"
	"github.com/snaphook/snaphook/internal/permit"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/term"
)

// showEvent prints all that the log holds of one event.
func showEvent(p *term.Printer, id string, asJSON bool) error {
	entries, err := latest(journal.Filter{ID: id}, 100)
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
		if printFindings(p, e.Findings); len(e.Findings) == 0 || e.Verdict == journal.Allowed {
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
		p.Println("\nTo let it through once: snaphook allow", first.ID)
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

// exception returns the configuration that exempts what a rule found, if any can.
func exception(f guard.Finding) string {
	key, value := "command", commandPattern(f.Command)
	if f.Path != "" && len(f.Lost) <= 1 {
		key, value = "path", pathGlob(f.Path)
	}
	everything := f.Path == "/" || f.Path == "~" || f.Path == "."
	if value == "" || everything || !slices.Contains(config.Exemptible(), f.Rule) {
		return ""
	}
	quoted, _ := jsontext.AppendQuote(nil, value) // a JSON string is a TOML string
	return fmt.Sprintf("[[exception]]\nrule = %q\n%s = %s", f.Rule, key, quoted)
}

// commandPattern returns the words that match a finding's command, or "" if too
// little of it is known. A pattern has no quotes, so ? stands for a space.
func commandPattern(command string) string {
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(command)) {
		if err != nil {
			return ""
		}
		text, err := expand.Literal(nil, word)
		if err != nil || strings.Contains(text, "…") {
			return ""
		}
		masked := len(secret.Markers(text)) > 0
		switch {
		case strings.HasPrefix(text, "-") && (masked || strings.ContainsFunc(text, unicode.IsSpace)):
			continue // options are matched as they are
		case masked:
			text = "*"
		case word.Lit() == "":
			text = strings.Map(func(r rune) rune {
				if unicode.IsSpace(r) || strings.ContainsRune(`*[\`, r) {
					return '?'
				}
				return r
			}, text)
		}
		words = append(words, text)
	}
	return strings.Join(words, " ")
}

// pathGlob returns the glob that matches just one path, which is absolute, in
// the home folder or in the project.
func pathGlob(path string) string {
	pattern := glob.Literal(filepath.ToSlash(path))
	switch {
	case strings.HasPrefix(pattern, "~/"):
		return pattern
	case filepath.IsAbs(path):
		return "//" + strings.TrimPrefix(pattern, "/")
	}
	return "/" + pattern
}
