package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// runSummary is what someone who left an agent running wants to know.
type runSummary struct {
	Sessions   []string        `json:"sessions"`
	Projects   []string        `json:"projects"`
	Start      time.Time       `json:"start,omitzero"`
	End        time.Time       `json:"end,omitzero"`
	Commands   int             `json:"commands"`
	GatePasses int             `json:"gate_passes"`
	SentBack   int             `json:"sent_back"`
	Stops      []journal.Entry `json:"stops"`
	Allowed    []journal.Entry `json:"allowed"`
	Unfinished []journal.Entry `json:"unfinished"` // also a failure after which the gate never ran again
	Notes      []journal.Entry `json:"notes"`      // and errors
}

func summarise(p *term.Printer, filter journal.Filter, asJSON bool) error {
	var s runSummary
	var gated []string // the sessions whose last gate entry has been seen
	for e, err := range journal.Backward(filter) {
		if err != nil {
			return err
		}
		s.add(e, !slices.Contains(gated, e.Session))
		if e.Hook == builtin.GateName && e.Tool == "" {
			gated = plain.AppendNew(gated, e.Session)
		}
	}
	for _, list := range [][]journal.Entry{s.Stops, s.Allowed, s.Unfinished, s.Notes} {
		slices.Reverse(list)
	}
	if asJSON {
		return p.JSON(s)
	}
	s.print(p)
	return nil
}

// add counts an entry that is older than all those before it.
func (s *runSummary) add(e journal.Entry, lastGate bool) {
	s.Start = e.Time
	if s.End.IsZero() {
		s.End = e.Time
	}
	s.Sessions = plain.AppendNew(s.Sessions, e.Session)
	s.Projects = plain.AppendNew(s.Projects, e.Project)
	switch e.Verdict {
	case journal.Note, journal.Error:
		s.Notes = append(s.Notes, e)
		return
	case journal.Deny, journal.Ask:
		s.Stops = append(s.Stops, e)
	case journal.Allowed:
		s.Allowed = append(s.Allowed, e)
	case journal.Pass:
		if e.Hook == builtin.GateName {
			s.GatePasses++
		}
	case journal.Fail:
		if e.Tool != "" {
			return // after an edit, which sends nobody back
		}
		s.SentBack++
	}
	if e.Verdict == journal.Unfinished || e.Verdict == journal.Fail && lastGate {
		s.Unfinished = append(s.Unfinished, e)
	}
	if e.Tool != "" && e.Command != "" {
		s.Commands++
	}
}

func (s *runSummary) print(p *term.Printer) {
	if len(s.Sessions) == 0 {
		p.Println("The log has nothing to sum up.")
		return
	}
	who := term.Count(len(s.Sessions), "session")
	if len(s.Sessions) == 1 {
		who = "Session " + term.Escape(s.Sessions[0])
	}
	var projects []string
	for _, project := range s.Projects {
		projects = append(projects, term.Clip(term.Escape(filepath.Base(project)), 40))
	}
	period := term.When(s.Start) + " to " + term.When(s.End)
	p.Wrap("", p.Paint(term.Bold, who)+" in "+strings.Join(projects, ", ")+", "+period)
	p.Printf("%s, %s, %s.\n", term.Count(s.Commands, "command"),
		term.Count(len(s.Stops), "stop"), term.Count(len(s.Unfinished), "unfinished gate"))
	if s.GatePasses+s.SentBack > 0 {
		p.Printf("The gate sent the agent back %s and passed %s.\n",
			term.Count(s.SentBack, "time"), term.Count(s.GatePasses, "time"))
	}
	for _, section := range []struct {
		title   string
		entries []journal.Entry
	}{
		{"Stopped", s.Stops},
		{"Allowed by the user", s.Allowed},
		{"Left with checks failing", s.Unfinished},
		{"Notes", s.Notes},
	} {
		if len(section.entries) > 0 {
			p.Println("\n" + p.Paint(term.Bold, section.title))
		}
		for _, e := range section.entries {
			printEntry(p, e, len(s.Projects) > 1)
			if len(e.Findings) > 0 {
				f := e.Findings[0]
				p.Println(term.Clip("  "+p.Paint(term.Dim, term.Escape(f.Rule))+": "+term.Escape(f.Problem), p.Width))
			}
			for _, line := range e.Details[:min(len(e.Details), 5)] {
				p.Println(term.Clip("  "+term.Escape(line), p.Width))
			}
		}
	}
}
