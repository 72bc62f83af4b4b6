package hooktest

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/settings"
)

// Result is how one test went. It passed if there are no failures.
type Result struct {
	Name     string        `json:"name"`
	Line     int           `json:"line"`
	Decision hook.Decision `json:"decision"`
	Failures []string      `json:"failures"`
	Seconds  float64       `json:"seconds"`
}

// Runner runs tests against the hooks of a session.
type Runner struct {
	Settings *settings.Layers
	// Fire sends one event to a session in which skills have been invoked.
	Fire     func(ctx context.Context, l *settings.Layers, e *hook.Event, skills []string) (*engine.Report, error)
	Redactor *secret.Redactor
	Jobs     int    // at a time
	Done     func() // is called after each test
}

// Run runs the cases, and returns their results in order.
func (r Runner) Run(ctx context.Context, cases []Case) []Result {
	results := make([]Result, len(cases))
	var g errgroup.Group
	g.SetLimit(r.Jobs)
	for i, c := range cases {
		g.Go(func() error {
			results[i] = r.run(ctx, c)
			r.Done()
			return nil
		})
	}
	_ = g.Wait() // no job returns an error
	return results
}

func (r Runner) run(ctx context.Context, c Case) Result {
	start := time.Now()
	result := Result{Name: r.Redactor.Excerpt(c.Name, 200), Line: c.line, Decision: hook.None}
	report, err := r.fire(ctx, c)
	if err != nil {
		result.Failures = []string{"the test could not be set up: " + err.Error()}
	} else {
		result.Decision = report.Decision
		result.Failures = c.check(report, r.Redactor)
	}
	result.Seconds = time.Since(start).Seconds()
	return result
}

func (r Runner) fire(ctx context.Context, c Case) (*engine.Report, error) {
	l := r.Settings
	if c.isWanted() {
		dir, err := scratchFolder()
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }() // only temporary files are left over
		if err := c.create(ctx, dir, l); err != nil {
			return nil, err
		}
		l = relocate(l, dir)
	}
	event, err := c.Build(l.Dir, c.base)
	if err != nil {
		return nil, err
	}
	if c.isWanted() && c.Set["cwd"] == nil { // even if a recorded event has its own
		event.Dir = l.Dir
	}
	if c.isWanted() {
		if err := carryOut(event, l.Dir); err != nil {
			return nil, err
		}
	}
	return r.Fire(ctx, l, event, c.Skills)
}

func (c Case) check(r *engine.Report, redactor *secret.Redactor) (failures []string) {
	fail := func(format string, args ...any) {
		failures = append(failures, redactor.Excerpt(fmt.Sprintf(format, args...), 1000))
	}
	mismatches := c.compare(r.Verdict)
	for _, text := range mismatches {
		fail("%s", text)
	}
	for _, other := range r.Races {
		if more := c.compare(other); mismatches == nil && more != nil {
			fail("if the hooks end in another order, %s", more[0])
		}
	}
	for _, seen := range []struct {
		who, want string
		texts     []string
	}{{"model", c.ModelSees, slices.Concat(r.Model, r.Later)}, {"user", c.UserSees, r.User}} {
		if all := strings.Join(seen.texts, "\n"); !strings.Contains(all, seen.want) {
			fail("the %s sees %q, which lacks %q", seen.who, all, seen.want)
		}
	}
	if c.Halt != nil && *c.Halt != r.Halt {
		fail("halt is %t, not %t", r.Halt, *c.Halt)
	}
	var ran []string
	for _, h := range r.Results {
		if h.Status != engine.Skipped {
			ran = append(ran, h.Step.String())
		}
	}
	absent := func(want string) bool { return !strings.Contains(strings.Join(ran, "\x00"), want) }
	if c.Ran != nil && (len(ran) != len(*c.Ran) || slices.ContainsFunc(*c.Ran, absent)) {
		fail("the hooks that ran are %q, not %q", ran, *c.Ran)
	}
	for _, h := range r.Results {
		switch {
		case h.Status == engine.NotRun && !h.Detached:
			fail("%s was not run: %s", h.Step.Origin, h.Error)
		case h.Error != "" && !h.Detached && !c.MayFail:
			fail("%s failed: %s", h.Step.Origin, strings.TrimSpace(h.Error+"\n"+h.Output.Stderr))
		}
	}
	for _, h := range r.Results { // the likely causes
		if failures != nil && h.Step.Skip != "" {
			fail("%s: %s", h.Step.Origin, h.Step.Skip)
		}
		for _, remark := range h.Remarks {
			if failures != nil && remark.Text != h.Error {
				fail("%s: %s", h.Step.Origin, remark)
			}
		}
	}
	return failures
}

func (x Expectation) compare(v engine.Verdict) (mismatches []string) {
	if x.Decision != "" && x.Decision != v.Decision {
		mismatches = append(mismatches, strings.TrimSuffix(fmt.Sprintf("the decision is %s, not %s: %s", v.Decision,
			x.Decision, v.Reason), ": "))
	} else if !strings.Contains(v.Reason, x.Reason) {
		mismatches = append(mismatches, fmt.Sprintf("the reason is %q, which lacks %q", v.Reason, x.Reason))
	}
	for _, table := range []struct {
		name string
		want object
		got  hook.RawJSON
	}{{"input", x.UpdatedInput, v.UpdatedInput}, {"output", x.UpdatedOutput, v.UpdatedOutput}} {
		// Through JSON, so that the numbers of both have one type.
		var got, want any
		text, _ := json.Marshal(table.want, json.Deterministic(true))
		_, _ = json.Unmarshal(text, &want), json.Unmarshal(table.got, &got) // what is absent stays nil
		if len(table.want) > 0 && !holds(got, want) {
			mismatches = append(mismatches,
				fmt.Sprintf("the updated %s is %s, which lacks %s", table.name, table.got, text))
		}
	}
	return mismatches
}

// holds reports whether got is want, but for keys that want leaves out.
func holds(got, want any) bool {
	table, ok := want.(object)
	if !ok {
		return reflect.DeepEqual(got, want)
	}
	members, ok := got.(object)
	for key, value := range table {
		ok = ok && holds(members[key], value)
	}
	return ok
}
