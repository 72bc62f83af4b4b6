package builtin

import (
	"context"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/journal"
	"github.com/snaphook/snaphook/internal/session"
)

// Job is one event being handled, and what its hooks share.
type Job struct {
	*agent.Event
	Config *config.Config

	// Reply is what the hooks that have run so far answered, merged. Before a
	// tool, a Block here means that the call will not run.
	Reply agent.Reply

	running string // the name of the hook that runs now
	judged  *guard.Result
	entries []journal.Entry
}

// State returns the files that last as long as the event's session.
func (j *Job) State() session.Session { return session.Session(j.Session) }

// Once reports whether the session sees key for the first time.
func (j *Job) Once(key string) bool { return j.State().Once(key) }

// Log adds an entry to the log, which redacts it and fills in all before Verdict.
func (j *Job) Log(entry journal.Entry) {
	entry.Hook = j.running
	j.entries = append(j.entries, entry)
}

// Judge returns the guard's view of the event's call, whether or not the guard
// hook is on. It is worked out on first use.
func (j *Job) Judge(ctx context.Context) guard.Result {
	if j.judged == nil {
		g := NewGuard(j.Config)
		g.Owns = func(path string) bool { return owns(ctx, j, path) }
		result := g.Judge(ctx, j.Call)
		j.judged = &result
	}
	return *j.judged
}
