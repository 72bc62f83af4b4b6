package builtin

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/state/permit"
	"github.com/snaphook/snaphook/internal/state/session"
	"github.com/snaphook/snaphook/internal/work/gate"
)

var logHook = Hook{
	Name:    logName,
	Summary: "Keeps one redacted JSON line for each command and each decision",
	Events:  []agent.Kind{agent.BeforeTool},
	Due:     func(j *Job) bool { return j.Call.IsShell() },
	Run:     logCommand,
}

const logName = "log"

// logCommand notes a command that no hook had anything to decide about.
func logCommand(_ context.Context, j *Job) (agent.Reply, error) {
	decided := slices.ContainsFunc(j.entries, func(e journal.Entry) bool {
		return e.Verdict == journal.Ask || e.Verdict == journal.Deny || e.Verdict == journal.Allowed
	})
	if !decided {
		j.Log(journal.Entry{Verdict: journal.Pass, Tool: j.Call.Name, Command: j.Call.Command})
	}
	return agent.Reply{}, nil
}

// Finish masks the reply, writes what the hooks logged, and now and then clears out old state.
func (j *Job) Finish(ctx context.Context) {
	j.Reply = j.masked(j.Reply)
	defer j.noteShellDir(ctx)
	var err error
	if len(j.entries) > 0 && j.Config.On(logName) && j.claim(ctx).First {
		now := time.Now()
		for i := range j.entries {
			e := &j.entries[i]
			e.Time = now
			e.ID = j.claimed.ID
			e.Agent = j.Agent.Name
			e.Session = j.Session
			e.Subagent = j.Subagent
			e.Project = j.Config.Root
			e.Dir = j.Call.Dir
		}
		err = journal.Append(ctx, j.Redactor(), j.entries...)
	}
	// Ids are random, so this is one event in 256, also in a session that never ends.
	if j.claimed.First && (j.Kind == agent.SessionEnd || strings.HasSuffix(j.claimed.ID, "00")) {
		err = errors.Join(err, journal.Tidy(ctx), session.Prune(), permit.Prune(), gate.Prune())
	}
	if err != nil && !j.stateless {
		j.Tell(logName, "cannot keep its log ("+err.Error()+"). The guard is on. Run `snaphook doctor`.")
	}
}
