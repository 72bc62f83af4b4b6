package builtin

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strconv"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/state/session"
	"github.com/snaphook/snaphook/internal/sys/deadline"
)

// Job is one event being handled, and what its hooks share.
type Job struct {
	*agent.Event
	Config *config.Config
	Copy   string // tells this registration of the handler from any others

	// Reply is what the hooks that have run so far answered, merged. Before a
	// tool, a Block here means that the call will not run.
	Reply agent.Reply

	running     string // the name of the hook that runs now
	claimed     session.Claim
	stateless   bool // the state folder cannot be written
	allowed     bool // the user has let the call or the prompt through
	interrupted bool // the user has ended a check, and the agent waits for no answer
	judged      *guard.Result
	entries     []journal.Entry
	work        work
	redactor    *secret.Redactor
}

// State returns the files that last as long as the event's session.
func (j *Job) State() session.Session { return session.Session(j.Session) }

// Log adds an entry to the log, which redacts it and fills in all before Verdict.
func (j *Job) Log(entry journal.Entry) {
	entry.Hook = cmp.Or(entry.Hook, j.running)
	j.entries = append(j.entries, entry)
}

// Judge returns the guard's view of the event's call, whether or not the guard
// hook is on. It is worked out on first use.
func (j *Job) Judge(ctx context.Context) guard.Result {
	if j.judged == nil {
		owner := func(path string) guard.Ownership { return j.owner(ctx, path) }
		result := judge(ctx, j.Config, j.Redactor(), j.Call, owner)
		j.judged = &result
	}
	return *j.judged
}

// Run runs a hook, unless it is off, idle or falls to another copy, and merges its reply.
func (j *Job) Run(ctx context.Context, h *Hook) error {
	due := j.Config.On(h.Name) && (h.Due == nil || h.Due(j))
	if !due || !h.EveryCopy && !j.claim(ctx).First {
		return nil
	}
	j.running = h.Name
	reply, err := h.Run(ctx, j)
	j.Reply.Merge(reply)
	return err
}

// Fail deals with a hook's error, panic or overrun. Only the guard's stops the
// agent: a call that could not be judged is put to the user.
func (j *Job) Fail(ctx context.Context, h *Hook, err error) {
	j.running = h.Name
	if h.Name == GuardName && j.Kind == agent.BeforeTool {
		const advice = "If it happens again, run `snaphook doctor`."
		result := unjudged(guard.Result{}, "could not be judged: "+err.Error(), advice)
		j.judged = &result
		j.Reply.Merge(j.enforce(ctx, result))
		return
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); j.stateless && onDisk {
		return // the user has been told the cause
	}
	j.Log(journal.Entry{Verdict: journal.Error, Message: err.Error()})
	cause := err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	j.Tell(h.Name+cause.Error(), "the "+h.Name+" hook failed: "+err.Error()+". Run `snaphook doctor`.")
}

// Tell gives the user a notice, once a session for each key, at the first event
// from which the agent shows one.
func (j *Job) Tell(key, notice string) {
	if j.CanTell() && j.State().Once(key) {
		j.Reply.Merge(agent.Reply{Notice: "snaphook: " + j.Redactor().Excerpt(notice, 2000)})
	}
}

// claim settles, on first use, the event's id and whether this copy acts on it.
func (j *Job) claim(ctx context.Context) session.Claim {
	if j.claimed.ID != "" {
		return j.claimed
	}
	event := session.Fingerprint(append([]string{
		strconv.Itoa(int(j.Kind)), j.Subagent, j.CallID, j.Dir, j.Source, j.Message, j.File,
		j.Prompt, j.Call.Command, j.Call.Content,
	}, j.Call.Paths...)...)
	ctx, cancel := deadline.After(ctx, time.Second)
	defer cancel()
	var err error
	j.claimed, err = j.State().Claim(ctx, session.Delivery{Event: event, Unique: j.CallID != "", Copy: j.Copy})
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		j.stateless = true
		j.Tell("stateless", "cannot write to its state folder ("+err.Error()+"). The guard is on, "+
			"but the log, undo and `snaphook allow` may not work until that is fixed.")
	}
	return j.claimed
}
