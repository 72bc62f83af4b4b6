package builtin

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/gate"
	"github.com/snaphook/snaphook/internal/work/turn"
)

var checkpointHook = Hook{
	Name:    checkpointName,
	Summary: "Saves unsaved work for undo, and says when some was lost",
	Events:  []agent.Kind{agent.Prompt, agent.BeforeTool, agent.AfterTool, agent.Stop},
	After:   writingTools,
	Limit:   checkpointLimit,
	Run:     runCheckpoint,
}

const (
	checkpointName  = "checkpoint"
	checkpointLimit = 10 * time.Second
	maxLabel        = 300
)

func runCheckpoint(ctx context.Context, j *Job) (agent.Reply, error) {
	err := j.follow(ctx)
	return j.deliver(), err
}

// follow tells the session's turn of the event, once, for both this hook and the gate.
func (j *Job) follow(ctx context.Context) error {
	refused := j.Reply.Decision == agent.Block && (j.Kind == agent.Prompt || j.Kind == agent.BeforeTool)
	if j.work.followed || refused {
		return nil
	}
	j.work.followed = true
	if j.Kind == agent.BeforeTool && !j.mayWrite(ctx) {
		return nil
	}
	t, err := j.turn()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, checkpointLimit)
	defer cancel()
	switch j.Kind {
	case agent.Prompt:
		return followPrompt(ctx, j, t)
	case agent.BeforeTool:
		return followCall(ctx, j, t)
	case agent.AfterTool:
		result, err := t.End(ctx, j.CallID, j.Subagent)
		j.work.wrote = result.Wrote
		j.warnModel(result.Losses)
		return err
	}
	losses, err := t.Stop(ctx, j.subagentsWork())
	j.reportLosses(losses)
	j.tidyStore(t)
	return err
}

func followPrompt(ctx context.Context, j *Job, t turn.Session) error {
	if !j.startsTurn() {
		return t.Resume(ctx, j.Prompt)
	}
	label := j.Redactor().Excerpt(j.Prompt, maxLabel)
	losses, err := t.Prompt(ctx, label)
	j.reportLosses(losses)
	root := checkpoint.RootAt(fspath.Physical(j.Dir), j.firstRoot())
	_, markErr := t.Store.Mark(ctx, root, j.Session, checkpoint.Prompt, label)
	j.tidyStore(t)
	return errors.Join(err, markErr)
}

// mayWrite reports whether the event's call may change a file. What a server's
// tool does is unknown, and worth a look only if a check could become due.
func (j *Job) mayWrite(ctx context.Context) bool {
	switch {
	case j.Call.Kind == tool.Read || j.Call.Kind == tool.Search:
		return false
	case j.isEdit() || j.Call.Kind == tool.MCP && j.hasGates():
		return true
	}
	r := j.Judge(ctx)
	return r.Writes || len(r.Dropped)+len(inRepositories(r.Temp)) > 0 || j.Reply.Decision == agent.Ask
}

// inRepositories returns those of some temporary paths that lie in a working
// tree. Agents like to put worktrees there.
func inRepositories(paths []string) []string {
	const most = 100
	return slices.DeleteFunc(slices.Clone(paths[:min(len(paths), most)]), func(path string) bool {
		_, inGit := git.Find(filepath.Dir(path))
		return !inGit
	})
}

// isAgentsScratch reports whether a file is one that the agent keeps for itself, such as a plan.
func isAgentsScratch(path string) bool {
	return agent.IsScratch(path) && len(inRepositories([]string{path})) == 0
}

// followCall saves what a call may destroy.
func followCall(ctx context.Context, j *Job, t turn.Session) error {
	r := j.Judge(ctx)
	paths := slices.Concat(r.Changed, inRepositories(r.Temp))
	if j.isEdit() {
		paths = slices.DeleteFunc(j.edited(), isAgentsScratch)
	}
	call := turn.Call{
		ID: j.CallID, Agent: j.Subagent, Project: j.firstRoot(),
		Targets:    slices.Concat(paths, r.Destroyed, r.Temp),
		Mentioned:  r.Mentioned,
		Reach:      j.reach(r),
		Quotes:     j.Call.Kind == tool.Edit || j.Call.Kind == tool.Patch && !r.Destroys,
		Doubtful:   r.Unstashes,
		Checks:     j.Call.IsShell() && gate.OnlyChecks(j.Call.Command) || len(r.Commits) > 0 && !r.Opaque,
		Asked:      j.Reply.Decision == agent.Ask || j.allowed,
		Background: j.Background,
	}
	saved, err := t.Store.Protect(ctx, checkpoint.Danger{
		Session: j.Session, Label: j.callLabel(), Project: call.Project, Dir: j.Call.Dir,
		Anywhere: call.Reach != turn.Named || !j.isEdit() && (r.Destroys || call.Asked),
		Dirs:     r.Dirs, Mentioned: r.Mentioned, Paths: paths, Destroyed: r.Destroyed, Dropped: r.Dropped,
	})
	if j.saves() {
		j.reportExposed(ctx, saved)
		call.Asked = call.Asked || j.Reply.Decision == agent.Ask
	}
	if j.Reply.Decision != agent.Block {
		err = errors.Join(err, t.Begin(ctx, call, saved.Saved))
	}
	j.tidyStore(t)
	return err
}

// callLabel names the event's call in the list of checkpoints.
func (j *Job) callLabel() string {
	words := []string{j.Call.Name}
	for _, path := range j.Call.Paths {
		words = append(words, strings.TrimPrefix(path, j.Call.Dir+string(filepath.Separator)))
	}
	return j.Redactor().Excerpt(cmp.Or(j.Call.Command, strings.Join(words, " ")), maxLabel)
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

func (j *Job) tidyStore(t turn.Session) {
	if j.saves() {
		t.Store.TidyLater()
	}
}
