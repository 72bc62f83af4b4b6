// Package report holds what the guard's rules find, and puts it into words. It
// imports nothing of the guard, so the log can store findings without the rest.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Finding is one rule's objection.
type Finding struct {
	Rule    string   `json:"rule"`
	Verdict Verdict  `json:"verdict"`
	Command string   `json:"command,omitempty"` // the simple command at fault, unwrapped
	Path    string   `json:"path,omitempty"`    // the path at fault, relative to the project if inside it
	Problem string   `json:"problem"`           // a clause: "would delete unsaved work"
	Lost    []string `json:"lost,omitempty"`    // what would be lost, by name
	Advice  string   `json:"advice"`            // a safe way to the same end
	OnDisk  bool     `json:"on_disk,omitempty"` // it depends on the files as they are now
	SetAt   Place    `json:"-"`                 // the configuration that it comes from, if it is no built-in rule's

	// Whether an exception for Command, or for Path, would cover this and little else.
	ByCommand bool `json:"by_command,omitzero"`
	ByPath    bool `json:"by_path,omitzero"`
}

func (f Finding) sameRule(g Finding) bool {
	return f.Rule == g.Rule && f.SetAt == g.SetAt && f.Verdict == g.Verdict
}

// MaxLost is the most names that a finding holds.
const MaxLost = 100

const (
	maxFindings   = 20
	shownFindings = 3
	shownLost     = 8
)

// Report collects findings. The zero Report is empty.
type Report struct {
	findings []Finding
}

// Add records a finding, or adds to the one for the same rule, command and verdict.
func (r *Report) Add(f Finding) {
	i := slices.IndexFunc(r.findings, func(g Finding) bool {
		return g.sameRule(f) && g.Command == f.Command
	})
	lost := f.Lost
	if i < 0 {
		if len(r.findings) >= maxFindings && f.Verdict <= r.Verdict() {
			return
		}
		i = len(r.findings)
		f.Lost = nil
		r.findings = append(r.findings, f)
	}
	kept := &r.findings[i]
	for _, name := range lost {
		if len(kept.Lost) < MaxLost && !slices.Contains(kept.Lost, name) {
			kept.Lost = append(kept.Lost, name)
		}
	}
}

// Merge adds the findings of another report.
func (r *Report) Merge(other Report) {
	for _, f := range other.findings {
		r.Add(f)
	}
}

// Verdict returns the gravest verdict so far.
func (r *Report) Verdict() (gravest Verdict) {
	for _, f := range r.findings {
		gravest = max(gravest, f.Verdict)
	}
	return gravest
}

// Findings returns the findings, the gravest first.
func (r *Report) Findings() []Finding {
	findings := slices.Clone(r.findings)
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Verdict, a.Verdict) })
	return findings
}

// Message explains the first findings, for the model and the user.
func Message(findings []Finding) string {
	var lines []string
	for _, f := range findings[:min(len(findings), shownFindings)] {
		subject := "This call"
		if f.Command != "" {
			subject = "`" + f.Command + "`"
		}
		problem := f.Problem
		if len(f.Lost) > 0 { // in the first line, since a client may show no more
			problem += ": " + summary(f.Lost)
		}
		lines = append(lines, fmt.Sprintf("%s %s [%s].", subject, problem, f.Rule))
		if f.Advice != "" && !slices.Contains(lines, f.Advice) {
			lines = append(lines, f.Advice)
		}
	}
	return strings.Join(lines, "\n")
}

func summary(names []string) string {
	shown := strings.Join(names[:min(len(names), shownLost)], ", ")
	switch {
	case len(names) >= MaxLost:
		return shown + " and many more"
	case len(names) > shownLost:
		return fmt.Sprintf("%s and %d more", shown, len(names)-shownLost)
	}
	return shown
}
