package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/cli/doctor/history"
	"github.com/snaphook/snaphook/internal/sys/regex"
)

// shareRuns gives each run to its handler. One that fits two different hooks is nobody's.
func shareRuns(handlers []*handler, runs []history.Run) {
	owners := map[history.Run]*handler{}
	for _, run := range runs {
		key := run.Key()
		owner, known := owners[key]
		if !known {
			owner = ownerOf(run, handlers)
			owners[key] = owner
		}
		if owner != nil {
			owner.runs = append(owner.runs, run.For(owner.Handler))
		}
	}
	for _, h := range handlers {
		h.dropStaleRuns()
	}
}

func ownerOf(run history.Run, handlers []*handler) (owner *handler) {
	for _, h := range handlers {
		if h.off || !run.Of(h.Handler) {
			continue
		}
		if owner != nil && (owner.String() != h.String() || owner.Owner != h.Owner) {
			return nil
		}
		owner = h
	}
	return owner
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// changed returns when one of the hook's own files last did.
func (h *handler) changed() (last time.Time) {
	for _, file := range h.files {
		if t := modified(file); t.After(last) {
			last = t
		}
	}
	return last
}

// dropStaleRuns forgets the runs from before the hook's last change. Its settings
// file changes for many reasons, so that counts only if a run does not show its command.
func (h *handler) dropStaleRuns() {
	if h.runs == nil {
		return
	}
	changed := h.changed()
	reconfigured := modified(h.Path)
	h.runs = slices.DeleteFunc(h.runs, func(r history.Run) bool {
		otherLimit := r.Outcome == history.TimedOut && (r.Limit-h.Limit()).Abs() > time.Millisecond
		unproven := !r.Shows(h.Handler) && r.Time.Before(reconfigured)
		return r.Time.Before(changed) || otherLimit || unproven
	})
}

// hasRecovered reports whether a hook has worked since it failed: for so long that
// at its old rate it would have failed again, or at all if its failures are rare.
func (h *handler) hasRecovered(s *sighting, f *Finding, calls []history.Call) bool {
	const rare, enough = 5, 3
	var times []time.Time
	for _, call := range calls { // which show the runs that succeed in silence
		if h.If == "" && h.delays(call.Tool) {
			times = append(times, call.Time)
		}
	}
	if len(times) < len(h.runs) {
		times = nil
		for _, run := range h.runs {
			times = append(times, run.Time.Add(-time.Second)) // a stop's summary comes after its failure
		}
	}
	all := len(times)
	before := len(slices.DeleteFunc(times, s.newest.Time.Before))
	since := all - before
	transient := f.Check == "failing" || f.Check == "timed-out"
	return transient && (since > 0 && s.count*rare <= all || since*s.count >= enough*max(before, s.count))
}

var pathInError = regex.Lazy(`(?:/[\w.@-]+){2,}`)

// isFixed reports whether the cause of a crash has gone without a change to the
// hook's own files: a run bit or a variable has been set, or a module that it names has changed.
func (h *handler) isFixed(run history.Run) bool {
	const cannotExecute = 126
	if run.Output.Code == cannotExecute || strings.Contains(run.Output.Stderr, "EACCES") {
		inError := func(file string) bool { return strings.Contains(run.Output.Stderr, filepath.Base(file)) }
		return slices.ContainsFunc(h.files, func(file string) bool { return inError(file) && h.onPath(file) })
	}
	stderr := ends(run.Output.Stderr)
	if !crashes(stderr) {
		return false
	}
	for name := range h.layers.Env() {
		if hasName(errorLine(stderr), name) && modified(h.Path).After(run.Time) {
			return true
		}
	}
	return slices.ContainsFunc(pathInError().FindAllString(stderr, 20), func(path string) bool {
		return !strings.HasPrefix(path, "/dev/") && filepath.Ext(path) != "" && modified(path).After(run.Time)
	})
}
