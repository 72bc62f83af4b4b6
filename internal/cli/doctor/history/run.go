package history

import (
	"cmp"
	"strings"
	"time"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/settings"
)

// Outcome is how the client saw a run end.
type Outcome int

// The outcomes.
const (
	Answered Outcome = iota
	Failed
	TimedOut
	// Counted is an entry of a stop's summary, which has only a time. If the run
	// had output, it is also recorded by itself.
	Counted
)

// Run is one recorded run of a hook.
type Run struct {
	Time  time.Time
	Event hook.Name
	// Subject is the tool, or whatever else matchers were compared with, if it is known.
	Subject string
	Outcome Outcome
	Output  engine.Output
	Elapsed time.Duration // zero if it is not known
	Limit   time.Duration // that it ran into

	// A record names its hook in one of these ways, or in none.
	label      string // the command, or the hook's statusMessage
	quoted     string // "[LABEL]: STDERR"
	background bool
}

const noStderr = "No stderr output"

// Key returns what runs share if [Run.Of] takes them for the same handler's.
func (r Run) Key() Run {
	return Run{Event: r.Event, Subject: r.Subject, label: r.label, quoted: r.quoted, background: r.background}
}

// Of reports whether the run may be the handler's.
func (r Run) Of(h settings.Handler) bool {
	if !client.Answers(h, r.Event) || h.Background() != r.background || !r.passes(h) {
		return false
	}
	switch {
	case r.quoted != "":
		_, ok := r.stderrOf(h)
		return ok
	case r.label != "":
		return r.label == cmp.Or(h.StatusMessage, h.String()) || r.label == h.String()
	}
	return r.background || r.Event == hook.WorktreeCreate || h.Type == settings.HTTP
}

// passes reports whether the handler's matcher takes the run's subject.
func (r Run) passes(h settings.Handler) bool {
	rules, _ := h.Event.Rules()
	m, _ := client.Compile(h.Matcher) // an invalid one matches nothing
	return r.Subject == "" || rules.MatcherField == "" || m.Takes(r.Subject)
}

func (r Run) stderrOf(h settings.Handler) (string, bool) {
	for _, label := range []string{h.String(), h.StatusMessage} {
		if stderr, ok := strings.CutPrefix(r.quoted, "["+label+"]: "); ok {
			return strings.TrimPrefix(stderr, noStderr), true
		}
	}
	return "", false
}

// For returns the run with its output complete, given the handler that it is of.
func (r Run) For(h settings.Handler) Run {
	if r.quoted != "" {
		r.Output.Stderr, _ = r.stderrOf(h)
	}
	return r
}

// Shows reports whether the record proves that the handler's command was as it is now.
func (r Run) Shows(h settings.Handler) bool {
	return r.label == h.String() || strings.HasPrefix(r.quoted, "["+h.String()+"]: ")
}
