package builtin

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/deadline"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/gate"
	"github.com/snaphook/snaphook/internal/work/turn"
)

var checkpointHook = Hook{
	Name:    checkpointName,
	Summary: "Saves unsaved work for undo, and says when some was lost",
	Events:  []agent.Kind{agent.SessionStart, agent.Prompt, agent.BeforeTool, agent.AfterTool, agent.Stop, agent.SessionEnd},
	After:   writingTools,
	Limit:   checkpointLimit,
	Due:     func(j *Job) bool { return !j.Call.OnlyReads() },
	Run:     runCheckpoint,
}

const (
	checkpointName  = "checkpoint"
	checkpointLimit = 10 * time.Second
	maxLabel        = 300
)

func runCheckpoint(ctx context.Context, j *Job) (agent.Reply, error) {
	if j.Kind == agent.SessionStart {
		return agent.Reply{}, j.followClear(ctx)
	}
	if j.Kind == agent.SessionEnd {
		return agent.Reply{}, errors.Join(j.followClear(ctx), j.tellTurn(ctx))
	}
	_ = j.follow(ctx)
	return j.deliver(), j.work.followErr
}

// followClear keeps the agent's files its own when the user clears the conversation.
func (j *Job) followClear(ctx context.Context) error {
	if j.Source != "clear" {
		return nil
	}
	t, err := j.turn()
	switch {
	case err != nil:
		return err
	case j.Kind == agent.SessionEnd:
		return t.HandOver()
	}
	return t.TakeOver(ctx)
}

// follow tells the session's turn of the event, once, for both this hook and the
// gate. A failure is this hook's to report, unless it is off.
func (j *Job) follow(ctx context.Context) error {
	refused := j.Reply.Decision == agent.Block && (j.Kind == agent.Prompt || j.Kind == agent.BeforeTool)
	if j.work.followed || refused {
		return nil
	}
	j.work.followed = true
	j.work.followErr = j.tellTurn(ctx)
	if j.saves() {
		return nil
	}
	return j.work.followErr
}

func (j *Job) tellTurn(ctx context.Context) error {
	var call turn.Call
	if j.Kind == agent.BeforeTool {
		var writes bool
		if call, writes = j.writingCall(ctx); !writes {
			return nil
		}
	}
	if j.Kind == agent.SessionEnd && !turn.Follows(j.State()) {
		return nil
	}
	t, err := j.turn()
	if err != nil {
		return err
	}
	if j.saves() {
		defer t.Store.TidyLater()
	}
	ctx, cancel := deadline.After(ctx, checkpointLimit)
	defer cancel()

	var losses []turn.Loss
	switch {
	case j.Kind == agent.BeforeTool:
		return j.protect(ctx, t, call)
	case j.Kind == agent.AfterTool:
		result, err := t.End(ctx, j.CallID, j.Subagent)
		j.work.wrote = result.Wrote
		j.warnModel(result.Losses)
		return err
	case j.Kind == agent.Stop:
		losses, err = t.Stop(ctx, j.subagentsWork())
	case j.Kind == agent.SessionEnd:
		losses, err = t.Close(ctx)
	case j.startsTurn():
		losses, err = t.Prompt(ctx, j.Dir, j.Redactor().Excerpt(j.Prompt, maxLabel))
	default:
		err = t.Resume(ctx, j.Prompt)
	}
	j.reportLosses(losses)
	return err
}

// protect saves what a call may destroy, and objects to it if that fails.
func (j *Job) protect(ctx context.Context, t turn.Session, call turn.Call) error {
	p, err := t.Protect(ctx, call)
	if j.saves() {
		j.reportExposed(ctx, p.Protection)
	}
	if j.Reply.Decision == agent.Block {
		return err
	}
	return errors.Join(err, t.Begin(ctx, p, j.Reply.Decision == agent.Ask))
}

// writingCall describes the event's call, and reports whether it may change a file.
func (j *Job) writingCall(ctx context.Context) (turn.Call, bool) {
	if j.Call.OnlyReads() {
		return turn.Call{}, false
	}
	r := j.Judge(ctx)
	var changed []string
	if j.isEdit() {
		changed = slices.DeleteFunc(j.edited(), isAgentsScratch)
	} else {
		changed = slices.Concat(r.Changed, turn.InRepositories(r.Temp))
	}
	asked := j.Reply.Decision == agent.Ask
	// What a server's tool does is unknown, and worth a look only if a check could become due.
	unknown := j.Call.Kind == tool.MCP && j.hasGates()
	if !j.isEdit() && !unknown && !asked && !r.Writes && len(changed)+len(r.Dropped) == 0 {
		return turn.Call{}, false
	}
	reach := j.reach(r)
	// All unsaved work is worth a copy before a risky call, even if it reaches only what it names.
	risky := !j.isEdit() && (r.Destroys || asked || j.allowed)
	return turn.Call{Temp: r.Temp, Danger: checkpoint.Danger{
		Label: j.callLabel(), Dir: j.Call.Dir, Anywhere: reach != turn.Named || risky,
		Changed: changed, Destroyed: r.Destroyed, Dirs: r.Dirs, Mentioned: r.Mentioned, Dropped: r.Dropped,
	}, Traits: turn.Traits{
		ID: j.CallID, Agent: j.Subagent, Reach: reach,
		Quotes:     j.Call.Kind == tool.Edit || j.Call.Kind == tool.Patch && !r.Destroys,
		Replaces:   len(j.Call.Replaced),
		Doubtful:   r.Unstashes,
		Checks:     j.Call.IsShell() && gate.OnlyChecks(j.Call.Command) || len(r.Commits) > 0 && !r.Opaque,
		Asked:      asked || j.allowed,
		Background: j.Background,
		Detaches:   r.Detaches,
	}}, true
}

// isAgentsScratch reports whether a file is one that the agent keeps for itself, such as a plan.
func isAgentsScratch(path string) bool {
	return agent.IsScratch(path) && len(turn.InRepositories([]string{path})) == 0
}

// callLabel names the event's call in the list of checkpoints. Paths need no
// mask here: the checkpoint lists them anyway, and labels are masked when shown.
func (j *Job) callLabel() string {
	if j.Call.Command != "" {
		return j.Redactor().Excerpt(j.Call.Command, maxLabel)
	}
	words := []string{j.Call.Name}
	for _, path := range j.Call.Paths {
		words = append(words, strings.TrimPrefix(path, j.Call.Dir+string(filepath.Separator)))
	}
	return strings.Join(words, " ")
}

// reach returns where the event's call may write.
func (j *Job) reach(r guard.Result) turn.Reach {
	switch {
	case j.isEdit():
		return turn.Named
	case r.Opaque || j.Call.Kind == tool.MCP && len(r.Changed) == 0:
		return turn.Opaque
	case len(r.Changed)+len(r.Temp) == 0 || len(r.Dirs)+len(r.Commits) > 0 || r.Unstashes:
		return turn.Git
	}
	return turn.Named
}

// subagentsWork reports whether anything but a command runs in the background at a stop.
func (j *Job) subagentsWork() bool {
	return slices.ContainsFunc(j.Tasks, func(task agent.Task) bool {
		return task.Type == "subagent" || task.Type == "workflow"
	})
}
