package hooktest

import (
	"context"
	"encoding/xml"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/secret"
)

// Result is how one test went. It passed if there are no failures.
type Result struct {
	Name     string        `json:"name"`
	Line     int           `json:"line"`
	Decision hook.Decision `json:"decision"`
	Failures []string      `json:"failures"`
	Seconds  float64       `json:"seconds"`
}

// Fire sends one event to the hooks of a session in which skills have been invoked.
type Fire func(ctx context.Context, e *hook.Event, skills []string) *engine.Report

// Run runs the cases, jobs at a time, and returns their results in order.
func Run(ctx context.Context, cases []Case, jobs int, fire Fire) []Result {
	results := make([]Result, len(cases))
	var g errgroup.Group
	g.SetLimit(jobs)
	for i, c := range cases {
		g.Go(func() error {
			start := time.Now()
			report := fire(ctx, c.event, c.Skills)
			results[i] = Result{secret.Excerpt(c.Name, 200), c.line, report.Decision, c.check(report), time.Since(start).Seconds()}
			return nil
		})
	}
	_ = g.Wait() // no job returns an error
	return results
}

func (c Case) check(r *engine.Report) (failures []string) {
	fail := func(format string, args ...any) {
		failures = append(failures, secret.Excerpt(fmt.Sprintf(format, args...), 1000))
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
	if c.Ran != nil && (len(ran) != len(*c.Ran) || slices.ContainsFunc(*c.Ran, func(want string) bool { return !strings.Contains(strings.Join(ran, "\x00"), want) })) {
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
		mismatches = append(mismatches, strings.TrimSuffix(fmt.Sprintf("the decision is %s, not %s: %s", v.Decision, x.Decision, v.Reason), ": "))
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
			mismatches = append(mismatches, fmt.Sprintf("the updated %s is %s, which lacks %s", table.name, table.got, text))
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

// JUnit returns the results of a test file as JUnit XML.
func JUnit(file string, results []Result) ([]byte, error) {
	type failure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type testcase struct {
		Name    string   `xml:"name,attr"`
		Class   string   `xml:"classname,attr"`
		File    string   `xml:"file,attr"`
		Line    int      `xml:"line,attr"`
		Time    string   `xml:"time,attr"`
		Failure *failure `xml:"failure"`
	}
	var doc struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   struct {
			Name     string     `xml:"name,attr"`
			Tests    int        `xml:"tests,attr"`
			Failures int        `xml:"failures,attr"`
			Cases    []testcase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	doc.Suite.Name, doc.Suite.Tests = file, len(results)
	for _, r := range results {
		c := testcase{r.Name, "hooks", file, r.Line, fmt.Sprintf("%.3f", r.Seconds), nil}
		if r.Failures != nil {
			c.Failure = &failure{r.Failures[0], strings.Join(r.Failures, "\n")}
			doc.Suite.Failures++
		}
		doc.Suite.Cases = append(doc.Suite.Cases, c)
	}
	text, err := xml.MarshalIndent(doc, "", "  ")
	return slices.Concat([]byte(xml.Header), text, []byte("\n")), err
}
