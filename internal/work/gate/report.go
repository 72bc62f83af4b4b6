package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	maxDetails = 8_000 // bytes, beyond which checks are only named

	// A reason is on the user's screen in full.
	reasonLines = 6 // of output, for all checks together
	reasonWidth = 150

	preamble = "snaphook gate: round "
	closing  = "If this is not from your changes, or the user asked for it, say so and stop. " +
		"Otherwise fix the cause, not the test."
)

// IsReason reports whether a prompt is the gate's own reason, which some agents
// send back as if the user had typed it.
func IsReason(prompt string) bool {
	return strings.Contains(prompt[:min(len(prompt), 200)], preamble) && strings.Contains(prompt, closing)
}

// Reason tells the model in a few lines why it may not stop yet, and reports
// whether those hold all of the output. If not, they promise the [Details].
func Reason(project string, failed []Result, round int) (reason string, whole bool) {
	var b strings.Builder
	fmt.Fprintf(&b, "%s%d of %d. ", preamble, round, MaxRounds)
	whole = true
	for _, r := range failed {
		if r.Run == "" {
			b.WriteString(r.Problem + ".\n")
			continue
		}
		fmt.Fprintf(&b, "`%s` fails%s (%s). %s\n", r.Name(), r.under(project), r.Problem, r.Before.sentence())
		lines, all := r.excerpt(max(1, reasonLines/len(failed)))
		for _, line := range lines {
			b.WriteString("  " + line + "\n")
		}
		whole = whole && all
	}
	if !whole {
		b.WriteString("More output comes with your next tool call. ")
	}
	return b.String() + closing, whole
}

// excerpt returns all of a short output, and of another the first lines that
// name a fault, or else the last.
func (r Result) excerpt(most int) (lines []string, whole bool) {
	for line := range strings.SplitSeq(r.Output, "\n") {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	whole = len(lines) <= most
	switch {
	case whole:
	case len(r.symptoms.lines) > 0:
		lines = slices.Clone(r.symptoms.lines[:min(most, len(r.symptoms.lines))])
	default:
		lines = lines[len(lines)-most:]
	}
	for i, line := range lines {
		whole = whole && len(line) <= reasonWidth
		lines[i] = plain.Flat(strings.TrimSpace(line), reasonWidth)
	}
	return lines, whole
}

func (r Result) under(project string) string {
	if r.Root == project {
		return ""
	}
	return " under " + r.Root
}

func (r Record) sentence() string {
	switch r {
	case NeverRan:
		return "snaphook cannot tell whether it did before your changes."
	case Passed:
		return "It passed when last run."
	case FailedOtherwise:
		return "It failed before, but some of this is new."
	}
	return ""
}

// Names returns the name of each check.
func Names(results []Result) []string {
	var names []string
	for _, r := range results {
		names = append(names, r.Name())
	}
	return names
}

// Cause returns the first line of output that names a fault, or else the problem.
func (r Result) Cause() string {
	if len(r.symptoms.lines) == 0 {
		return r.Problem
	}
	return plain.Flat(r.symptoms.lines[0], 100)
}

// Headline says in one line which checks fail, and if it can tell, where.
func Headline(failed []Result) string {
	var clauses []string
	for _, r := range failed {
		if r.Run == "" {
			clauses = append(clauses, r.Problem)
		} else {
			clauses = append(clauses, "`"+r.Name()+"` fails: "+r.Cause())
		}
	}
	return strings.Join(clauses, "; ")
}

// Details returns what each command printed.
func Details(project string, failed []Result) string {
	var b strings.Builder
	for _, r := range failed {
		if r.Run == "" {
			continue
		}
		fmt.Fprintf(&b, "$ %s%s: %s\n", r.Name(), r.under(project), r.Problem)
		if r.Output != "" && b.Len() < maxDetails {
			b.WriteString(r.Output + "\n")
		}
	}
	return b.String()
}
