package builtin

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/state/permit"
)

// stop returns the reply that stops the event's call or prompt, unless the user
// has allowed it. Either way it logs the entry. The reason holds no credential.
func (j *Job) stop(ctx context.Context, decision agent.Decision, reason string, entry journal.Entry) agent.Reply {
	id, fingerprint := j.claim(ctx).ID, j.fingerprint()
	entry.Tool, entry.Command, entry.Paths = j.Call.Name, j.Call.Command, j.Call.Paths
	managed := j.Config.Managed
	if len(entry.Findings) > 0 && !slices.ContainsFunc(entry.Findings, j.Config.Binds) {
		managed = "" // a question that is the user's to answer; a stop with no findings is a denial
	}
	if managed == "" && (permit.Use(ctx, fingerprint, id) || j.Parent != "" && j.State().Has("allowed-"+j.Parent)) {
		_ = j.State().Write("allowed-"+j.CallID, nil) // at worst, the calls that it makes are stopped
		entry.Verdict = journal.Allowed
		j.Log(entry)
		return agent.Reply{}
	}

	entry.Verdict = journal.Deny
	if decision == agent.Ask {
		entry.Verdict = journal.Ask
	}
	j.Log(entry)
	stop := permit.Stop{Fingerprint: fingerprint, Time: time.Now(), Session: j.Session, Dir: j.Call.Dir, What: j.describe(), Managed: managed}
	recorded := permit.Record(id, stop) == nil

	reason = strings.TrimRight(reason, "\n")
	switch {
	case managed != "" && j.Kind == agent.Prompt:
		reason += "\nIt cannot be sent as it is, since an administrator manages the rules here (" + managed + ")."
	case managed != "":
		reason += "\nAn administrator manages the rules here (" + managed + "), so only they can make an exception. " +
			"Details: `snaphook log " + id + "`."
	case !recorded:
		reason += "\nIt cannot be allowed, as snaphook's state folder cannot be written."
	case j.Kind == agent.Prompt:
		reason += "\nTo send it as it is, run `snaphook allow " + id + "` in another terminal, then send it again."
	case decision == agent.Ask:
		reason += "\nDetails: `snaphook log " + id + "`. With no dialog to answer, the user can run `snaphook allow " + id + "`."
	default:
		reason += "\nIf it must run as it is, ask the user to run `snaphook allow " + id + "` in their own terminal, " +
			"then repeat it unchanged. Details: `snaphook log " + id + "`."
	}
	return agent.Reply{Decision: decision, Reason: reason}
}

// fingerprint binds a permit to all that the call or prompt is, and to its folder.
func (j *Job) fingerprint() string {
	c := &j.Call
	parts := []string{
		j.Prompt, c.Name, c.Dir, c.Command, c.Content,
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
			text += " " + arg.Key + "=" + strconv.Quote(secret.Excerpt(arg.Value, 500))
		}
	}
	return secret.Excerpt(text, 2000)
}
