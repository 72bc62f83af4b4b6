package guard

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// check is what the rules are given while one tool call is judged: the policy,
// the world to ask, and the report to write to.
type check struct {
	*Guard
	ctx     context.Context //nolint:containedctx // it lives for one call of Judge
	world   *world.Local
	machine machine // where the current call runs

	inherited shell.Env // the variables that the call starts with

	calls   []shell.Call            // being evaluated, the outermost first
	readers map[shell.Origin]string // the command that read each secret
	stowed  []stowed

	thorough bool // every listing is made in full
	skimmed  bool // a listing was cut short
	atStake  bool // a file from such a listing is replaced

	findings    report.Report
	destroyedBy map[string][]shell.Call // the calls at work on each path in result.Destroyed
	result      Result                  // all but its verdict and findings
}

// offence is what a rule found.
type offence struct {
	path    string   // absolute, if a path is at fault
	subject string   // fills the %s in the rule's problem; the path if empty
	lost    []string // by name
	command string   // at fault, if that is not the current one
	advice  string   // if the rule's own does not fit
}

// report records that a rule fired, unless the policy excuses it.
func (c *check) report(rule *Rule, o offence) {
	verdict := c.Policy.verdict(rule)
	if verdict == Pass || excused(c, rule.ID, o.path) {
		return
	}
	short := c.machine.Short(o.path)
	f := Finding{
		Rule:    rule.ID,
		Verdict: verdict,
		Command: cmp.Or(o.command, c.command()),
		Path:    short,
		Problem: world.Readable(strings.Replace(rule.problem, "%s", cmp.Or(o.subject, short), 1)),
		Lost:    o.lost,
		Advice:  cmp.Or(o.advice, rule.Advice),
		OnDisk:  rule.onDisk,
	}
	c.markExemptible(&f, o.path)
	c.findings.Add(f)
}

// apart returns what some work finds, and keeps that out of the report.
func (c *check) apart(work func()) report.Report {
	outer := c.findings
	c.findings = report.Report{}
	work()
	found := c.findings
	c.findings = outer
	return found
}

// effort returns how much work goes into a listing for which some is wanted.
func (c *check) effort(wanted shell.Effort) shell.Effort {
	if c.thorough {
		return shell.Thorough
	}
	return wanted
}

func (c *check) owner(name string) Ownership {
	if c.Owner == nil {
		return Foreign
	}
	return c.Owner(filepath.FromSlash(name))
}

// owns reports whether a real file is the session's own work.
func (c *check) owns(name string) bool { return c.owner(name) != Foreign }

// maxCommand is the most bytes of a command that a finding quotes.
const maxCommand = 300

// command returns the innermost call as it might be typed, wildcards and all.
func (c *check) command() string {
	if len(c.calls) == 0 {
		return ""
	}
	var line strings.Builder
	lastGlob := ""
	for _, w := range c.calls[len(c.calls)-1].Args {
		if w.Glob != "" && w.Glob == lastGlob {
			continue
		}
		if line.Len()+len(w.Text) > maxCommand { // half a credential could not be masked
			return line.String() + "…"
		}
		lastGlob = w.Glob
		line.WriteString(typed(w) + " ")
	}
	return strings.TrimSuffix(line.String(), " ")
}

// typed returns a word as it might be typed.
func typed(w shell.Word) string {
	if w.Glob != "" {
		return w.Glob
	}
	text := world.Readable(w.Text)
	if !strings.ContainsAny(text, " \t\n'\";|&<>()") {
		return text
	}
	quoted, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return text
	}
	return quoted
}
