package builtin

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/state/permit"
)

// objection is why a call is stopped. It holds no credential.
type objection struct {
	what   string // for the user and the model; a client may show only its first line
	advice string // for the model
}

// object returns the reply that stops the event's call, unless the user has
// allowed it. Either way it logs the entry.
func (j *Job) object(ctx context.Context, decision agent.Decision, o objection, entry journal.Entry) agent.Reply {
	exit, stopped := j.record(ctx, decision, entry)
	switch {
	case !stopped:
		return agent.Reply{}
	case decision == agent.Block:
		return agent.Reply{Decision: decision, Reason: lines("snaphook "+j.claim(ctx).ID+": "+o.what, o.advice, exit)}
	}
	// The reason fills the dialog, so what is for the model goes beside it.
	return agent.Reply{
		Decision: decision,
		Reason:   "snaphook " + j.claim(ctx).ID + ": " + o.what,
		Context:  lines("snaphook has put this call to the user. If it did not run:", o.advice, exit),
	}
}

// block is like [Job.object], for a prompt or a call whose denial is worded already.
func (j *Job) block(ctx context.Context, reason string, entry journal.Entry) agent.Reply {
	exit, stopped := j.record(ctx, agent.Block, entry)
	if !stopped {
		return agent.Reply{}
	}
	return agent.Reply{Decision: agent.Block, Reason: lines(reason, exit)}
}

// record logs a stop, and returns how it can be lifted. It reports false if it has been.
func (j *Job) record(ctx context.Context, decision agent.Decision, entry journal.Entry) (exit string, stopped bool) {
	id := j.claim(ctx).ID
	stop := permit.Stop{Fingerprint: j.fingerprint(), Time: time.Now(), Session: j.Session, Dir: j.Call.Dir}
	// A question that no managed rule raises is the user's to answer. A stop with no findings is a denial.
	if len(entry.Findings) == 0 || slices.ContainsFunc(entry.Findings, j.Config.Binds) {
		stop.Managed = j.Config.Managed
	}
	entry.Tool = j.Call.Name
	entry.Command = j.Call.Command
	entry.Paths = j.Call.Paths
	if stop.Managed == "" && j.isAllowed(ctx, stop.Fingerprint, id) {
		j.allowed = true
		_ = j.State().Write("allowed-"+j.CallID, nil) // at worst, the calls that it makes are stopped
		entry.Verdict = journal.Allowed
		j.Log(entry)
		return "", false
	}

	switch {
	case decision == agent.Ask:
		entry.Verdict = journal.Ask
	case j.CanBlock():
		entry.Verdict = journal.Deny
	default:
		entry.Verdict = journal.Note
	}
	j.Log(entry)
	stop.What = j.describe()
	recorded := permit.Record(id, stop) == nil
	return j.wayOut(decision, id, stop.Managed, recorded), true
}

// isAllowed reports whether the user has let this call through, or the one that made it.
func (j *Job) isAllowed(ctx context.Context, fingerprint, id string) bool {
	return permit.Use(ctx, fingerprint, id) || j.Parent != "" && j.State().Has("allowed-"+j.Parent)
}

// wayOut says who can lift a stop, and how. No shell of the agent's can, so the
// client's own will not do.
func (j *Job) wayOut(decision agent.Decision, id, managed string, recorded bool) string {
	allow := "`snaphook allow " + id + "` in another terminal"
	details := " Details: `snaphook log " + id + "`."
	switch {
	case managed != "" && j.Kind == agent.Prompt:
		return "It cannot be sent as it is, since an administrator manages the rules here (" + managed + ")."
	case managed != "":
		return "An administrator manages the rules here (" + managed + "), " +
			"so only they can make an exception." + details
	case !recorded:
		return "It cannot be allowed, as snaphook's state folder cannot be written."
	case j.Kind == agent.Prompt:
		return "To send it as it is, run " + allow + ", then send it again."
	case decision == agent.Ask:
		return "With no dialog to answer, the user can run " + allow + "." + details
	}
	return "If it must run as it is, ask the user to run " + allow + ", then repeat it unchanged." + details
}

// lines joins those of some texts that are not empty.
func lines(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimRight(text, "\n"); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n")
}

// fingerprint binds a permit to all that the call or prompt is, and to its folder.
func (j *Job) fingerprint() string {
	c := &j.Call
	parts := []string{
		j.Prompt, c.Name, c.Dir, c.Command, c.Content, c.Replaced,
		c.Query.Pattern, c.Query.Glob, strconv.FormatBool(c.Query.IgnoreCase), strconv.FormatBool(c.Query.ShowsLines),
	}
	parts = append(parts, c.Paths...)
	for _, arg := range c.Args {
		parts = append(parts, arg.Key, arg.Value)
	}
	return state.Name(parts...)
}

// describe says what was stopped, to the user who is about to allow it.
func (j *Job) describe() string {
	text := j.Call.Command
	switch {
	case j.Kind == agent.Prompt:
		return "a prompt"
	case text == "":
		text = strings.Join(append([]string{j.Call.Name}, j.Call.Paths...), " ")
		for _, arg := range j.Call.Args[:min(len(j.Call.Args), 20)] {
			text += " " + arg.Key + "=" + strconv.Quote(j.Redactor().Excerpt(arg.Value, 500))
		}
	}
	return j.Redactor().Excerpt(text, 2000)
}
