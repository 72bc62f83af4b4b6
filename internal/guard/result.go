package guard

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Result is the judgement of one call.
type Result struct {
	Verdict  Verdict
	Findings []Finding // gravest first

	Destroys bool     // it may delete, overwrite or discard
	Opaque   bool     // it runs a program whose effects are unknown
	Writes   bool     // it may change files; both of the above imply it
	Changed  []string // absolute paths that it is known to write or delete
	Dirs     []string // folders in which it runs opaque programs or has git discard
	Temp     []string // like Changed, but in temp folders; a file moved there is not lost
	Dropped  []string // refs that it may drop: "refs/heads/x", "refs/stash"

	effects []string
}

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
}

// The bounds of a result, and of what its message shows.
const (
	maxFindings, shownFindings = 20, 3
	maxLost, shownLost         = 100, 8
	maxEffects                 = 100
	maxCommand                 = 300 // bytes
)

// Message explains a result that is not a pass, for the model and the user.
func (r Result) Message() string {
	var lines []string
	for i, f := range r.Findings[:min(len(r.Findings), shownFindings)] {
		subject := "This call"
		if f.Command != "" {
			subject = "`" + f.Command + "`"
		}
		lines = append(lines, fmt.Sprintf("%s %s [%s].", subject, f.Problem, f.Rule))
		if len(f.Lost) > 0 {
			lines = append(lines, "Would be lost: "+summary(f.Lost)+".")
		}
		if f.Advice != "" && !slices.ContainsFunc(r.Findings[:i], func(earlier Finding) bool { return earlier.Advice == f.Advice }) {
			lines = append(lines, f.Advice)
		}
	}
	return strings.Join(lines, "\n")
}

func summary(names []string) string {
	shown := strings.Join(names[:min(len(names), shownLost)], ", ")
	switch {
	case len(names) >= maxLost:
		return shown + " and many more"
	case len(names) > shownLost:
		return fmt.Sprintf("%s and %d more", shown, len(names)-shownLost)
	}
	return shown
}

// Effects describes what the call would do, a line each: "delete notes".
func (r Result) Effects() []string { return r.effects }

// note records an effect for [Result.Effects].
func (j *judgement) note(verb, object string) {
	if len(j.result.effects) < maxEffects && len(object) < maxCommand {
		if line := readable(verb + " " + object); !slices.Contains(j.result.effects, line) {
			j.result.effects = append(j.result.effects, line)
		}
	}
}

// offence is what a rule found.
type offence struct {
	path    string   // absolute, if a path is at fault
	subject string   // fills the %s in the rule's problem; the path if empty
	lost    []string // by name
}

// verdict returns what the policy makes of a rule.
func (j *judgement) verdict(rule *Rule) Verdict {
	if verdict, set := j.Policy.Verdicts[rule.ID]; set {
		return verdict
	}
	return rule.Verdict
}

// report records that a rule fired, unless the policy excuses it.
func (j *judgement) report(rule *Rule, o offence) {
	verdict := j.verdict(rule)
	if verdict == Pass || j.excused(rule, o.path) {
		return
	}
	f := Finding{
		Rule: rule.ID, Verdict: verdict, Command: j.command(), Path: j.short(o.path),
		Problem: rule.problem, Lost: o.lost, Advice: rule.Advice, OnDisk: rule.onDisk,
	}
	if o.subject == "" {
		o.subject = f.Path
	}
	f.Problem = readable(strings.Replace(f.Problem, "%s", o.subject, 1))
	j.add(f)
}

// add records a finding, or adds to the one for the same rule, command and verdict.
func (j *judgement) add(f Finding) {
	findings := &j.result.Findings
	i := slices.IndexFunc(*findings, func(g Finding) bool { return g.Rule == f.Rule && g.Command == f.Command && g.Verdict == f.Verdict })
	lost := f.Lost
	if i < 0 {
		if len(*findings) >= maxFindings && slices.ContainsFunc(*findings, func(g Finding) bool { return g.Verdict >= f.Verdict }) {
			return
		}
		f.Lost = nil
		i, *findings = len(*findings), append(*findings, f)
	}
	for _, name := range lost {
		if all := &(*findings)[i].Lost; len(*all) < maxLost && !slices.Contains(*all, name) {
			*all = append(*all, name)
		}
	}
}

// Unclear records that a part of the call cannot be judged.
func (j *judgement) Unclear(cause string) {
	j.result.Opaque = true
	j.add(Finding{Rule: unjudged.ID, Verdict: Ask, Problem: "could not be judged: " + readable(cause), Advice: unjudged.Advice})
}

// command returns the innermost call as it might be typed, wildcards and all.
func (j *judgement) command() string {
	if len(j.calls) == 0 {
		return ""
	}
	var line strings.Builder
	glob := ""
	for _, w := range j.calls[len(j.calls)-1].Args {
		if w.Glob != "" && w.Glob == glob {
			continue
		}
		if line.Len()+len(w.Text) > maxCommand { // half a credential could not be masked
			return line.String() + "…"
		}
		text := readable(w.Text)
		if glob = w.Glob; glob != "" {
			text = glob
		} else if quoted, err := syntax.Quote(text, syntax.LangBash); err == nil && strings.ContainsAny(text, " \t\n'\";|&<>()") {
			text = quoted
		}
		line.WriteString(text + " ")
	}
	return strings.TrimSuffix(line.String(), " ")
}

// readable shows each unknown part of a text.
func readable(text string) string { return strings.ReplaceAll(text, shell.Hole, "$…") }
