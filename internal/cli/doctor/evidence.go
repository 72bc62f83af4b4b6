package doctor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/history"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Record is what transcripts show of a hook since it last changed.
type Record struct {
	Runs     int       `json:"runs"`
	Failures int       `json:"failures"`
	Last     time.Time `json:"last"`
	MedianMs int64     `json:"median_ms,omitzero"`
	// Problems are the faults and warnings that the runs show.
	Problems []string `json:"problems,omitempty"`
}

// maxJudged bounds the bytes of one hook's different outputs that are read, the newest first.
const maxJudged = 100 << 10

// sighting is a flaw and the runs that show it.
type sighting struct {
	newest  history.Run
	problem string // that it shows
	count   int
	varies  bool // others show another of its kind
}

// checkRuns puts the hook's recorded answers through the engine's reading.
func (h *handler) checkRuns(calls []history.Call, redactor *secret.Redactor) {
	if len(h.runs) == 0 {
		return
	}
	h.record = recordOf(h.runs)
	var flaws []*Finding
	for _, s := range h.sightings() {
		f := h.runFlaw(s.newest)
		// The words come from a second reading, since a finding quotes only a part of what has to be masked whole.
		masked := s.newest
		masked.Output.Stdout = redactor.Redact(redactor.Mask(masked.Output.Stdout))
		masked.Output.Stderr = redactor.Redact(redactor.Mask(masked.Output.Stderr))
		if safe := h.runFlaw(masked); safe != nil && safe.Check == f.Check {
			f = safe
		} else {
			f.Problem = "The hook's output, which holds a credential, does not have its effect."
		}
		if h.hasRecovered(s, f, calls) {
			f.level = warning
		}
		count := "it " + term.Count(s.count, "time") + ","
		if s.varies {
			count = term.Count(s.count, "such run") + ", this the"
		}
		f.Evidence = fmt.Sprintf("Transcripts show %s last at %s.", count, term.When(s.newest.Time))
		flaws = append(flaws, f)
	}
	usual := time.Duration(h.record.MedianMs) * time.Millisecond
	narrowed := h.If != "" && h.record.Last.Before(modified(h.Path)) // perhaps
	if f := h.slowness(usual); f != nil && h.record.Failures < h.record.Runs && !narrowed {
		f.Evidence = "Transcripts show " + term.Count(h.record.Runs, "run") + "."
		flaws = append(flaws, f)
	}
	explained := h.deadFor() != nil
	for _, f := range flaws {
		h.record.Problems = append(h.record.Problems, f.Problem)
		if !explained || f.Check != "failing" {
			h.findings.add(f)
		}
	}
}

// sightings groups the runs that have a flaw by its kind.
func (h *handler) sightings() []*sighting {
	type output struct {
		engine.Output
		outcome history.Outcome
		subject string
	}
	var all []*sighting
	judged := map[output]*sighting{}
	byCheck := map[string]*sighting{}
	budget := maxJudged
	for _, run := range h.runs {
		key := output{run.Output, run.Outcome, run.Subject}
		s, known := judged[key]
		switch {
		case !known && budget > 0:
			budget -= 500 + len(run.Output.Stdout) + len(ends(run.Output.Stderr))
			if f := h.runFlaw(run); f != nil && !h.isFixed(run) {
				s = cmp.Or(byCheck[f.Check], &sighting{newest: run, problem: f.Problem})
				s.varies = s.varies || f.Problem != s.problem
				byCheck[f.Check] = s
				all = plain.AppendNew(all, s)
			}
			judged[key] = s
		case !known && run.Outcome == history.Failed:
			s = byCheck["failing"]
		}
		if s != nil {
			s.count++
		}
	}
	return all
}

func recordOf(runs []history.Run) *Record {
	r := &Record{Last: runs[0].Time}
	counted := 0
	var times []time.Duration
	for _, run := range runs {
		switch run.Outcome {
		case history.Counted:
			counted++
		case history.Failed, history.TimedOut:
			r.Failures++
		}
		if run.Elapsed > 0 {
			times = append(times, run.Elapsed)
		}
	}
	r.Runs = max(counted, len(runs)-counted)
	if slices.Sort(times); len(times) > 0 {
		r.MedianMs = times[len(times)/2].Milliseconds()
	}
	return r
}

// ends returns the first and last lines of a long text, where programs say what went wrong.
func ends(text string) string {
	const most = 1 << 10
	if len(text) <= 2*most {
		return text
	}
	return text[:most] + "\n" + text[len(text)-most:]
}

func (h *handler) runFlaw(run history.Run) *Finding {
	switch run.Outcome {
	case history.Counted:
		return nil
	case history.TimedOut:
		return h.timesOut(run.Limit)
	}
	a := readAnswer(h.Handler, run.Output)
	said := ends(cmp.Or(strings.TrimSpace(run.Output.Stderr), strings.TrimSpace(run.Output.Stdout)))
	failed := a.Status == engine.Failed || run.Outcome == history.Failed && run.Output.Code != 2
	crashed := crashes(ends(run.Output.Stderr))
	switch {
	case a.has(engine.InvalidAnswer):
		return a.flaw()
	case strings.HasPrefix(said, "Hook script appears to be missing") && h.deadFor() == nil:
		return newFinding(fault, "exit-2", `the hook's reason says "no such file" or "can't open"`,
			"the client takes that for a missing script, and lets the agent stop", a.validAnswer())
	case failed && a.has(engine.ExitOne) && refuses(said) && !crashed:
		f := refusesWith(1)
		f.Problem = sentence("the hook refuses with exit 1: " + quote(errorLine(said)))
		return f
	case failed && !a.refuses():
		return h.failing(run, said, h.failureMeans())
	case crashed && run.Output.Code == 0 && a.isIdle():
		return h.failing(run, said, "it exits 0 all the same, so nobody is told")
	case crashed && a.refuses() && h.namesItself(said):
		return h.failing(run, said, "that counts as a refusal: "+h.rules.Blocking)
	case crashed && run.Output.Code == 2 && !h.rules.Has(hook.Exit2):
		return h.failing(run, said, h.failureMeans())
	case h.own:
		return nil
	}
	if f := cmp.Or(a.flaw(), a.misfit([]string{run.Subject})); f != nil || !a.has(engine.LostText) {
		return f
	}
	f := a.lostMessage("standard output", run.Output.Stdout, neutral)
	if f != nil {
		f.level = warning
	}
	return f
}

// namesItself reports whether an error is about the hook's own code, and not a check that it ran.
func (h *handler) namesItself(text string) bool {
	named := func(file string) bool { return strings.Contains(text, filepath.Base(file)) }
	return plain.HasPrefix(text, "/bin/sh:", "panic: ", "fatal error: ", "flag provided") ||
		slices.ContainsFunc(h.files, named)
}

func (h *handler) failing(run history.Run, said, consequence string) *Finding {
	code := run.Output.Code
	problem := "the hook fails"
	if code != 0 {
		problem += fmt.Sprint(" with exit ", code)
	}
	fix := fmt.Sprintf(`reproduce it with "%s"`, h.fireCommand(run.Subject))
	if said != "" {
		problem += ": " + quote(errorLine(said))
	}
	if code == 1 && h.rules.Has(hook.Exit2) && !crashes(said) {
		fix = "if that is a verdict, " + exitTwo + "; else " + fix
	}
	return newFinding(fault, "failing", problem, consequence, fix)
}

// fireCommand returns a command line that sends the hook its event, about a tool if it has one.
func (h *handler) fireCommand(tool string) string {
	line := "snaphook fire " + string(h.Event) + " --trust"
	switch tool = cmp.Or(slices.Concat([]string{tool}, h.matcher.Names, []string{"Bash"})...); {
	case !h.rules.Has(hook.Tool):
		return line
	case tool == "Bash":
		return line + " --bash ls"
	case plain.Listed("Read Write Edit", tool):
		return line + " --" + strings.ToLower(tool) + " README.md"
	}
	return line + " --tool " + tool
}

func (h *handler) failureMeans() string {
	if h.rules.Has(hook.Gate) && !h.Background() {
		return "the call goes ahead unchecked"
	}
	return "the client carries on without it, and the model is not told"
}
