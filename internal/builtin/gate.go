package builtin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/gate"
	"github.com/snaphook/snaphook/internal/work/turn"
)

var gateHook = Hook{
	Name:    GateName,
	Summary: "Runs tests and the team's checklist after an edit, before a commit or a push, or at a stop",
	Events:  []agent.Kind{agent.Prompt, agent.BeforeTool, agent.AfterTool, agent.Stop},
	After:   writingTools,
	Limit:   time.Hour,
	// A session that has left a project with gates may still owe it a check.
	Due: func(j *Job) bool { return j.hasGates() || j.Kind == agent.Stop },
	Run: runGate,
}

// GateName is the hook's name in the log.
const GateName = "gate"

// gateOutput is the session's file for what is too long for a reason. The client
// shows the user all of that, but not what comes with a call.
const gateOutput = "gate-output"

func (j *Job) hasGates() bool { return len(j.Config.Gates) > 0 && j.Config.On(GateName) }

// runGate comes before the checkpoint hook, whose copy has to be the last thing
// before a call, and whose notice the last of a turn.
func runGate(ctx context.Context, j *Job) (reply agent.Reply, err error) {
	switch j.Kind {
	case agent.Prompt:
		err = j.follow(ctx)
	case agent.BeforeTool:
		reply, err = gateBefore(ctx, j)
		if !j.saves() && reply.Decision != agent.Block {
			err = errors.Join(err, j.follow(ctx))
		}
	case agent.AfterTool:
		reply, err = gateAfter(ctx, j)
	default:
		reply, err = gateStop(ctx, j)
	}
	if (j.Kind == agent.BeforeTool || j.Kind == agent.AfterTool) && j.CanInform() {
		reply.Merge(agent.Reply{Context: j.take(gateOutput)})
	}
	if !j.saves() && reply.Decision != agent.Block {
		reply.Merge(j.deliver())
	}
	return reply, err
}

// keeper returns what runs the session's checks.
func (j *Job) keeper() (*gate.Keeper, error) {
	t, err := j.turn()
	project := fspath.Physical(j.Config.Root)
	gates := map[string][]config.Gate{project: j.Config.Gates}
	return &gate.Keeper{Turn: t, Project: project, Redactor: j.Redactor(), Gates: func(root string) []config.Gate {
		if _, known := gates[root]; !known {
			gates[root] = nil
			if c := config.Load(root); c.On(GateName) {
				gates[root] = c.Gates
			}
		}
		return gates[root]
	}}, err
}

// gateBefore stops a commit or a push while its checks fail.
func gateBefore(ctx context.Context, j *Job) (agent.Reply, error) {
	if !j.Call.IsShell() || j.Reply.Decision == agent.Block || j.Planning {
		return agent.Reply{}, nil
	}
	r := j.Judge(ctx)
	if len(r.Commits)+len(r.Pushes) == 0 {
		return agent.Reply{}, nil
	}
	keeper, err := j.keeper()
	if err != nil {
		return agent.Reply{}, err
	}
	results, err := keeper.Publish(ctx, gate.Publication{Command: j.Call.Command, Commits: r.Commits, Pushes: r.Pushes})
	j.interrupted = keeper.Interrupted
	reply, failed := j.sortOut(results)
	if len(failed) > 0 {
		entry := journal.Entry{Message: "checks fail, so the command was stopped", Details: gate.Names(failed)}
		reply.Merge(j.object(ctx, agent.Block, objection{
			what:   gate.Headline(failed),
			advice: gate.Details(keeper.Project, failed) + "No part of the command ran. Fix the cause, then retry.",
		}, entry))
	}
	return reply, err
}

// gateAfter learns from a check that the agent ran, and checks what a call has edited.
func gateAfter(ctx context.Context, j *Job) (agent.Reply, error) {
	followErr := j.follow(ctx)
	keeper, err := j.keeper()
	if err != nil {
		return agent.Reply{}, err
	}
	if j.Call.IsShell() && !j.Background && !j.Interrupted {
		err = keeper.Ran(ctx, gate.Command{
			Text: j.Call.Command, Dir: j.Call.Dir, Succeeded: j.Succeeded, Failed: j.Failed, Output: j.Output.Text,
		})
	}
	if j.Planning {
		return agent.Reply{}, errors.Join(followErr, err)
	}
	reply, failed := j.sortOut(keeper.Edited(ctx, j.work.wrote))
	j.interrupted = keeper.Interrupted
	if len(failed) > 0 {
		j.Log(journal.Entry{
			Verdict: journal.Fail, Tool: j.Call.Name, Details: gate.Names(failed), Message: "checks fail after an edit",
		})
		text := "snaphook gate: the edit was made, but checks fail on it.\n" + gate.Details(keeper.Project, failed)
		if j.CanInform() {
			reply.Context = text
		} else {
			reply.Merge(agent.Reply{Decision: agent.Block, Reason: text})
		}
	}
	return reply, errors.Join(followErr, err)
}

// gateStop sends the model back for a new failure, and tells the user of any other.
func gateStop(ctx context.Context, j *Job) (agent.Reply, error) {
	if !j.saves() && !j.hasGates() && !turn.Follows(j.State()) {
		return agent.Reply{}, nil
	}
	followErr := j.follow(ctx)
	keeper, err := j.keeper()
	if err != nil || j.Planning || j.subagentsWork() {
		return agent.Reply{}, errors.Join(followErr, err)
	}
	j.take(gateOutput) // the model has stopped without it
	out, err := keeper.Stop(ctx, len(j.Tasks) > 0)
	j.interrupted = keeper.Interrupted
	reply, _ := j.sortOut(out.Results)
	switch {
	case out.Round > 0:
		j.Log(journal.Entry{
			Verdict: journal.Fail, Details: out.Failing,
			Message: fmt.Sprintf("checks fail, so the agent was sent back (round %d of %d)", out.Round, gate.MaxRounds),
		})
		reply.Decision = agent.Block
		reason, whole := gate.Reason(keeper.Project, out.New, out.Round)
		reply.Reason = reason
		if !whole {
			j.keep(gateOutput, "snaphook gate: the checks that failed printed this.\n"+gate.Details(keeper.Project, out.New))
		}
	case len(out.Failing) > 0:
		j.Log(journal.Entry{
			Verdict: journal.Unfinished, Details: out.Failing, Message: "the agent stopped while checks still fail",
		})
		notice := "snaphook: checks still fail: "
		if out.Old {
			notice = "snaphook: checks fail as they did before this turn: "
		}
		reply.Merge(j.tellOrKeep(notice + someOf(out.Failing) + " (run: snaphook gate)"))
	case len(out.Weakened) > 0:
		j.Log(journal.Entry{Verdict: journal.Note, Details: out.Weakened, Message: "checks pass, but they check less"})
		reply.Merge(j.tellOrKeep("snaphook: checks pass, but the agent " + plain.Line(someOf(out.Weakened)) + "."))
	}
	return reply, errors.Join(followErr, err)
}

// sortOut logs the checks that passed, tells the user once of each that could not
// start, and returns those that failed.
func (j *Job) sortOut(results []gate.Result) (reply agent.Reply, failed []gate.Result) {
	var passed []string
	for _, r := range results {
		switch {
		case r.Failed():
			failed = append(failed, r)
		case r.Unstarted:
			problem := "the check `" + r.Name() + "` cannot start: " + r.Problem
			j.Log(journal.Entry{Verdict: journal.Error, Message: problem})
			if j.State().Once(problem) {
				reply.Merge(j.tellOrKeep("snaphook: " + problem))
			}
		default:
			passed = append(passed, r.Name())
		}
	}
	if len(failed) == 0 && len(passed) > 0 {
		j.Log(journal.Entry{Verdict: journal.Pass, Details: passed, Message: "checks pass"})
	}
	return reply, failed
}
