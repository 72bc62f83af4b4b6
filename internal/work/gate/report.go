package gate

import (
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	maxDetails = 8_000 // bytes, beyond which checks are only named

	preamble = "snaphook gate: round "
	closing  = "If your changes did not cause this, or the user asked for it, change nothing: say so and stop. " +
		"Otherwise fix the cause, not the test."
)

// IsReason reports whether a prompt is the gate's own reason, which some agents
// send back as if the user had typed it.
func IsReason(prompt string) bool {
	return strings.Contains(prompt[:min(len(prompt), 200)], preamble)
}

// Summary says in a line for each check why the model may not stop yet.
func Summary(failed []Result, round int) string {
	return fmt.Sprintf("%s%d of %d. %s", preamble, round, MaxRounds, Headlines(failed))
}

// Names returns the name of each check.
func Names(results []Result) []string {
	var names []string
	for _, r := range results {
		names = append(names, r.Name())
	}
	return names
}

// Headlines says in a line for each check what fails, and if it can tell, where.
func Headlines(failed []Result) string {
	var lines []string
	for _, r := range failed {
		lines = append(lines, r.headline())
	}
	return strings.Join(lines, "\n")
}

func (r Result) headline() string {
	switch {
	case r.Run == "":
		return r.Problem
	case r.symptoms.first == "":
		return "`" + r.Name() + "` fails: " + r.Problem
	}
	return "`" + r.Name() + "` fails: " + plain.Flat(r.symptoms.first, 100)
}

// Advice tells a model that is sent back all that is known, and what to do.
func Advice(project string, failed []Result) string {
	return Details(project, failed) + "\n" + closing
}

// Details returns what each check printed.
func Details(project string, failed []Result) string {
	var b strings.Builder
	for _, r := range failed {
		if r.Run == "" {
			fmt.Fprintf(&b, "The project's checklist: %s.\n", r.Problem)
		} else {
			fmt.Fprintf(&b, "$ %s: %s\n", r.Name(), r.Problem)
		}
		if r.Root != project {
			fmt.Fprintf(&b, "(under %s)\n", r.Root)
		}
		if r.Output != "" && b.Len() < maxDetails {
			b.WriteString(r.Output + "\n")
		}
		b.WriteString(r.Before.sentence())
	}
	return b.String()
}

func (r Record) sentence() string {
	switch r {
	case NeverRan:
		return "snaphook has not seen this check run before, so it cannot tell whether the failure is older than your changes.\n"
	case Passed:
		return "It passed when snaphook last saw it run. Others may have changed files since.\n"
	case FailedOtherwise:
		return "It also failed when snaphook last saw it run, but some of this is new.\n"
	}
	return ""
}
