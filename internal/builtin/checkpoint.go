package builtin

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

var checkpointHook = Hook{
	Name:    "checkpoint",
	Summary: "Saves unsaved work for undo, and says when some was lost",
	Events:  []agent.Kind{agent.Prompt, agent.BeforeTool, agent.AfterTool, agent.Stop},
	After:   []tool.Kind{tool.Shell, tool.PowerShell, tool.Write, tool.Edit, tool.Delete, tool.Patch},
	Limit:   10 * time.Second,
	Run:     runCheckpoint,
}

// maxTrees bounds the trees and outside folders that one call has saved.
const maxTrees = 8

func runCheckpoint(ctx context.Context, j *Job) (agent.Reply, error) {
	switch {
	case j.Reply.Decision == agent.Block && j.Kind != agent.AfterTool && j.Kind != agent.Stop:
		return agent.Reply{}, nil // the prompt or the call goes no further
	case j.Kind == agent.BeforeTool:
		return agent.Reply{}, beforeCall(ctx, j)
	case j.Kind == agent.AfterTool:
		return j.tellOrKeep(""), afterCall(ctx, j)
	case j.Kind == agent.Stop:
		return betweenTurns(ctx, j, checkpoint.Stop, "")
	case j.startsTurn():
		return betweenTurns(ctx, j, checkpoint.Prompt, j.Prompt)
	}
	return betweenTurns(ctx, j, checkpoint.Resume, j.Prompt)
}

// freshMark is kept while no shell call has run in a tree since its last checkpoint.
func freshMark(root string) string { return "fresh-" + checkpoint.Key(root) }

// betweenTurns takes a checkpoint, and reports what the turn that ends has lost
// in each tree that it worked in. A prompt ends a turn that was interrupted.
func betweenTurns(ctx context.Context, j *Job, kind checkpoint.Kind, label string) (agent.Reply, error) {
	store, err := j.store()
	if err != nil {
		return agent.Reply{}, err
	}
	err = checkpoint.Activity(j.Session).Pause(kind)
	here := j.rootAt(j.Dir)
	requests := []checkpoint.Request{{Root: here, Kind: kind, Label: label}}
	for _, root := range j.roots() {
		if root != here {
			_, markErr := j.State().Remove(freshMark(root))
			if err = cmp.Or(err, markErr); store.Unsettled(root, j.Session) {
				requests = append(requests, checkpoint.Request{Root: root, Kind: checkpoint.Stop})
			}
		}
	}
	var notices []string
	for _, req := range requests {
		now, saveErr := save(ctx, j, req)
		if err = cmp.Or(err, saveErr); now == nil {
			continue
		}
		loss, lossErr := store.Settle(ctx, now)
		if err = cmp.Or(err, lossErr); loss != nil && len(loss.News) > 0 {
			notices = append(notices, tellLoss(j, loss, req.Root == here, lossErr == nil))
		}
	}
	if err == nil {
		err = j.State().Append(freshMark(here), nil)
	}
	return j.tellOrKeep(strings.Join(notices, "\n")), cmp.Or(err, store.Tidy(ctx))
}

// beforeCall saves what a call may destroy. Reading costs nothing here, and an
// edit one appended line.
func beforeCall(ctx context.Context, j *Job) error {
	activity := checkpoint.Activity(j.Session)
	switch j.Call.Kind {
	case tool.Read, tool.Search:
		return nil
	case tool.Write, tool.Edit:
		return activity.Begin(j.CallID, false, j.edited())
	}
	r := j.Judge(ctx)
	// A call that is put to the user may be one that the guard could not judge.
	destroys := r.Destroys || len(r.Dropped) > 0 || j.Reply.Decision == agent.Ask
	if !destroys && !r.Writes {
		return nil
	}
	var err error
	if destroys || !j.isEdit() {
		for _, req := range endangered(j, r) {
			fresh, markErr := j.State().Remove(freshMark(req.Root))
			if err = cmp.Or(err, markErr); destroys || r.Opaque && !fresh && !req.Only {
				req.Kind, req.Dropped = checkpoint.Call, r.Dropped
				req.Label = cmp.Or(j.Call.Command, j.Call.Name+" "+strings.Join(j.Call.Paths, " "))
				_, saveErr := save(ctx, j, req)
				err = cmp.Or(err, saveErr)
			}
		}
	}
	return cmp.Or(err, activity.Begin(j.CallID, r.Opaque, slices.Concat(r.Changed, r.Temp)))
}

// endangered returns the trees that a call works in, its own first, each with
// the paths that it names there. Of a folder in no tree, only those are saved.
func endangered(j *Job, call guard.Result) []checkpoint.Request {
	requests := []checkpoint.Request{{Root: j.rootAt(j.Call.Dir)}}
	find := func(root string, only bool) int {
		i := slices.IndexFunc(requests, func(r checkpoint.Request) bool { return r.Root == root })
		if i < 0 && len(requests) < maxTrees {
			i, requests = len(requests), append(requests, checkpoint.Request{Root: root, Only: only})
		}
		return i
	}
	for _, dir := range call.Dirs {
		if dir != j.Call.Dir {
			find(j.rootAt(dir), false)
		}
	}
	var dir, physical, parentRoot string // paths come in runs from one folder
	for _, path := range call.Changed {
		if filepath.Dir(path) != dir {
			dir = filepath.Dir(path)
			physical = fspath.Physical(dir)
			parentRoot, _ = j.rootOf(physical)
		}
		path = filepath.Join(physical, filepath.Base(path))
		root := parentRoot
		info, err := os.Lstat(path)
		if err == nil && info.IsDir() {
			root, _ = j.rootOf(path)
		}
		only := root == ""
		if only && (err != nil || info.Mode()&os.ModeDevice != 0) {
			continue
		}
		root = cmp.Or(root, physical)
		i := find(root, only)
		if rel, ok := fspath.Rel(root, path); ok && i >= 0 {
			requests[i].Paths = append(requests[i].Paths, rel)
		}
	}
	return requests
}

// afterCall saves what an edit tool wrote, without git.
func afterCall(ctx context.Context, j *Job) error {
	err := checkpoint.Activity(j.Session).End(j.CallID)
	if !j.isEdit() {
		return err
	}
	for _, path := range j.edited() {
		path = fspath.Physical(path)
		if root, ok := j.rootOf(filepath.Dir(path)); ok {
			rel, _ := fspath.Rel(root, path)
			_, saveErr := save(ctx, j, checkpoint.Request{Root: root, Kind: checkpoint.Edit, Label: rel, Paths: []string{rel}, Only: true})
			err = cmp.Or(err, saveErr)
		}
	}
	return err
}

func save(ctx context.Context, j *Job, req checkpoint.Request) (*checkpoint.Checkpoint, error) {
	store, err := j.store()
	if err != nil {
		return nil, err
	}
	req.Session = j.Session
	c, err := store.Save(ctx, req)
	if c != nil && !req.Only {
		j.work.saw(c)
		if !slices.Contains(j.roots(), req.Root) {
			err = cmp.Or(err, j.State().Append(rootsFile, []byte(req.Root+"\x00")))
		}
		if req.Kind == checkpoint.Call { // a long turn must not outgrow the store
			err = cmp.Or(err, store.Tidy(ctx))
		}
	}
	return c, err
}
