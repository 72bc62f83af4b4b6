package gate

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/turn"
)

// Keeper runs a session's checks.
type Keeper struct {
	Turn     turn.Session
	Project  string // that the session is in now, with no link in it
	Redactor *secret.Redactor

	// Gates returns the gates in force under a root.
	Gates func(root string) []config.Gate

	// Interrupted is set once a signal has ended a check.
	Interrupted bool
}

// do runs a check, unless the user has interrupted one. A check has a session of
// its own, which the agent's signal would miss, so that is passed on.
func (k *Keeper) do(ctx context.Context, c Check) (Result, bool) {
	if k.Interrupted {
		return Result{}, false
	}
	ctx, stop := proc.UntilInterrupted(ctx)
	defer stop()
	r := c.Do(ctx, k.Redactor, nil)
	k.Interrupted = ctx.Err() != nil
	return r, !k.Interrupted
}

// rootOf returns the tree whose gates hold in dir. A submodule counts as a part
// of the project, and a worktree does not. Outside any there is none.
func (k *Keeper) rootOf(dir string) (string, bool) {
	repo, inGit := git.Find(dir)
	if !inGit {
		return k.Project, fspath.Holds(k.Project, dir)
	}
	if fspath.Holds(k.Project, repo.Root) && repo.GitDir == repo.CommonDir {
		return k.Project, true
	}
	return repo.Root, true
}

// Edited runs the checks that are due after a call has changed these files.
func (k *Keeper) Edited(ctx context.Context, files []string) []Result {
	var roots []string
	changed := map[string][]string{}
	for _, abs := range files {
		root, ok := k.rootOf(filepath.Dir(abs))
		if !ok {
			continue
		}
		if changed[root] == nil {
			roots = append(roots, root)
		}
		rel, _ := fspath.Rel(root, abs)
		changed[root] = append(changed[root], rel)
	}
	var results []Result
	for _, root := range roots {
		for _, c := range dueChecks(root, gatesAt(config.AtEdit, k.Gates(root)), changed[root]) {
			if r, ran := k.do(ctx, c); ran {
				results = append(results, r)
			}
		}
	}
	return results
}

// run runs those of the checks that have not passed on the files as they are
// now. Without a look at the tree, that is all of them.
func (k *Keeper) run(ctx context.Context, checks []Check, now *checkpoint.Checkpoint) (results []Result, err error) {
	for _, c := range checks {
		if now != nil && k.hasPassed(ctx, c, now) {
			continue
		}
		r, ran := k.do(ctx, c)
		if !ran {
			break
		}
		if r.Problem == "" && r.Run != "" {
			err = errors.Join(err, k.notePass(ctx, c, now))
		}
		results = append(results, r)
	}
	return results, err
}

// passFile names the look at the tree in which a check last passed.
func passFile(c Check) string {
	parts := []string{c.dir(), c.Run}
	if c.takesFiles() {
		parts = append(parts, c.Causes...)
	}
	return "gate-pass-" + state.Name(parts...)
}

func (k *Keeper) notePass(ctx context.Context, c Check, tree *checkpoint.Checkpoint) error {
	var err error
	if tree != nil {
		err = k.Turn.ID.Write(passFile(c), tree.Marshal())
	}
	return errors.Join(err, c.RememberPass(ctx))
}

// hasPassed reports whether a check has passed, and no file of its has changed since.
func (k *Keeper) hasPassed(ctx context.Context, c Check, now *checkpoint.Checkpoint) bool {
	data, _ := k.Turn.ID.Read(passFile(c)) // then it runs again
	then, err := checkpoint.Unmarshal(data)
	if err != nil {
		return false
	}
	changed, err := turn.Between(ctx, k.Turn.Store, then, now)
	return err == nil && !slices.ContainsFunc(dueChecks(c.Root, []config.Gate{c.Gate}, changed), func(due Check) bool {
		return due.Folder == c.Folder
	})
}
