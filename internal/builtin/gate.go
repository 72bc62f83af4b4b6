package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/gate"
)

var gateHook = Hook{
	Name:      "gate",
	Summary:   "Sends the agent back while tests or the team's checklist fail",
	Events:    []agent.Kind{agent.Prompt, agent.BeforeTool, agent.Stop},
	StopLimit: time.Hour,
	Run:       runGate,
}

func runGate(ctx context.Context, j *Job) (agent.Reply, error) {
	// A session that has left a project with gates may still owe it a check.
	owes := j.Kind == agent.Stop && gate.Follows(j.State())
	if len(j.Config.Gates) == 0 && !owes || j.Reply.Decision == agent.Block && j.Kind != agent.Stop {
		return agent.Reply{}, nil
	}
	if j.Kind == agent.Prompt && !j.startsTurn() || j.Kind == agent.BeforeTool && !mayWrite(ctx, j) {
		return agent.Reply{}, nil
	}
	turn, err := newTurn(ctx, j)
	switch {
	case err != nil:
		return agent.Reply{}, err
	case j.Kind == agent.Prompt:
		return agent.Reply{}, turn.Begin()
	case j.Kind == agent.BeforeTool:
		return agent.Reply{}, noteCall(ctx, j, turn)
	}
	// Checks run in sessions of their own, which the agent's signal would miss.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	outcome, err := turn.Stop(ctx)
	return answerStop(j, turn.Root, outcome), err
}

func newTurn(ctx context.Context, j *Job) (*gate.Turn, error) {
	store, err := j.store()
	project := fspath.Physical(j.Config.Root)
	return &gate.Turn{
		Session: j.State(), Root: project, Store: store,
		Look: func(root string) *checkpoint.Checkpoint {
			if j.work.tree(root) == nil {
				j.work.saw(store.Look(ctx, root))
			}
			return j.work.tree(root)
		},
		Gates: func(root string) []config.Gate {
			if root == project {
				return j.Config.Gates
			} else if c := config.Load(root); c.On("gate") {
				return c.Gates
			}
			return nil
		},
	}, err
}

func mayWrite(ctx context.Context, j *Job) bool {
	return j.isEdit() || j.Call.Kind == tool.MCP || j.Judge(ctx).Writes
}

// noteCall tells the turn in which trees a call may write.
func noteCall(ctx context.Context, j *Job, turn *gate.Turn) error {
	var err error
	var paths []string
	ran := map[string]bool{}
	if j.isEdit() {
		paths = j.edited()
	} else {
		paths = j.Judge(ctx).Changed
		for _, dir := range append([]string{j.Call.Dir}, j.Judge(ctx).Dirs...) {
			if root, _ := gatedRoot(turn.Root, fspath.Physical(dir)); !ran[root] {
				ran[root], err = true, errors.Join(err, turn.Run(root))
			}
		}
	}
	for _, path := range paths[:min(len(paths), 100)] {
		path = fspath.Physical(path)
		root, hidden := gatedRoot(turn.Root, filepath.Dir(path))
		if rel, inside := fspath.Rel(root, path); inside && (j.isEdit() || hidden) {
			err = errors.Join(err, turn.Edit(root, rel, hidden))
		} else if inside && !ran[root] {
			ran[root], err = true, errors.Join(err, turn.Run(root))
		}
	}
	return err
}

// gatedRoot returns the tree whose gates hold in dir. A submodule counts as a
// part of the project, though hidden from its git status; a worktree does not.
func gatedRoot(project, dir string) (root string, hidden bool) {
	repo, ok := git.Find(dir)
	if !ok || repo.Root == project {
		return project, false
	}
	if _, inside := fspath.Rel(project, repo.Root); inside && repo.GitDir == repo.CommonDir {
		return project, true
	}
	return repo.Root, false
}

func answerStop(j *Job, project string, out gate.Outcome) agent.Reply {
	var ran []string
	var failed []gate.Result
	for _, r := range out.Results {
		if ran = append(ran, r.Name()); r.Problem != "" {
			failed = append(failed, r)
		}
	}
	switch {
	case out.Round > 0:
		j.Log(journal.Entry{Verdict: journal.Fail, Details: out.Failing,
			Message: fmt.Sprintf("checks fail, so the agent was sent back (round %d of %d)", out.Round, gate.MaxRounds)})
		return agent.Reply{Decision: agent.Block, Reason: gate.Reason(project, failed, out.Round)}
	case len(out.Failing) > 0:
		j.Log(journal.Entry{Verdict: journal.Unfinished, Details: out.Failing, Message: "the agent stopped while checks still fail"})
		return j.tellOrKeep(secret.Redact("snaphook: the agent has stopped, but checks still fail: " +
			someOf(out.Failing) + "\nTo see why, run: snaphook gate"))
	case len(ran) > 0:
		j.Log(journal.Entry{Verdict: journal.Pass, Details: ran, Message: "checks pass"})
	}
	return agent.Reply{}
}
