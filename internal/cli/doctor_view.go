package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/cli/doctor"
	"github.com/snaphook/snaphook/internal/cli/term"
)

func (v view) diagnosis(r *doctor.Report) {
	faults := v.findings(r.Findings, term.Red, "Fault")
	warnings := v.findings(r.Warnings, term.Yellow, "Warning")
	v.findings(r.Tips, term.Cyan, "Tip")
	for _, a := range r.Agents {
		switch {
		case a.On:
			v.Println("snaphook is", v.Paint(term.Green, "on"), "in", a.Title+".")
		case a.Registered:
			v.Println("snaphook is", v.Paint(term.Red, "off"), "in", a.Title+".")
		default:
			v.Wrap("", fmt.Sprintf(`snaphook is not installed in %s; "snaphook install --agent %s" adds it.`, a.Title,
				a.Name))
		}
	}
	if r.History.Unreadable > 0 {
		v.Printf("%s of the transcripts could not be read.\n", term.Count(r.History.Unreadable, "line"))
	}
	if r.History.Partial {
		v.Println("Only the newest transcripts were read.")
	}
	checked := term.Count(r.Hooks, "hook")
	if r.History.Transcripts > 0 {
		checked += " and " + term.Count(r.History.Transcripts, "transcript")
	}
	found := "no faults"
	if faults > 0 {
		found = term.Count(faults, "fault")
	}
	if warnings > 0 {
		found += ", " + term.Count(warnings, "warning")
	}
	v.Printf("Checked %s: %s.\n", checked, found)
}

// findings prints one entry for each cause, and returns how many there are.
func (v view) findings(findings []doctor.Finding, style term.Style, label string) int {
	groups := doctor.ByCause(findings)
	for _, group := range groups {
		f := group[0]
		v.Println(v.Paint(style, label), v.Paint(term.Bold, v.place(f.Origin)))
		v.Wrap("  ", v.say(strings.TrimSpace(f.Problem+" "+f.Consequence+" "+f.Evidence)))
		if len(group) > 1 {
			v.Wrap("  Also: ", v.otherPlaces(group))
		}
		if slices.ContainsFunc(group, func(f doctor.Finding) bool { return f.Fixable }) {
			f.Fix += ` "snaphook doctor --fix" does it.`
		}
		v.Wrap("  Fix: ", v.say(f.Fix))
		for line := range strings.Lines(f.Config) {
			v.Println("      ", term.Escape(strings.TrimSpace(line)))
		}
		v.Println()
	}
	return len(groups)
}

// otherPlaces lists where all but the first of a group are, naming each file once.
func (v view) otherPlaces(group []doctor.Finding) string {
	const most = 12
	var places []string
	for i, f := range group[1:min(len(group), most+1)] {
		if i > 0 && f.Path == group[i].Path {
			places = append(places, fmt.Sprint(f.Line))
		} else {
			places = append(places, v.place(f.Origin))
		}
	}
	text := strings.Join(slices.Compact(places), ", ")
	if more := len(group) - 1 - most; more > 0 {
		text += fmt.Sprintf(", and %d more", more)
	}
	return text
}
