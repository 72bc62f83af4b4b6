package gate

import (
	"context"
	"errors"
	"fmt"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/turn"
)

// Requested returns the checks for a person or CI: those due for what has
// changed since the branch left ref. With no ref every command is due, and the
// checklists apply to what is uncommitted.
func Requested(ctx context.Context, root string, c *config.Config, ref string) ([]Check, error) {
	store, err := checkpoint.Open(checkpoint.Limits{}) // with no room it reads no file, and names are enough
	if err != nil {
		return nil, err
	}
	now := store.Look(ctx, root)
	repo, inGit := git.At(root)
	if inGit && now.Scope != checkpoint.Worktree {
		return nil, errors.New(`git cannot tell what has changed; see what "git status" says`)
	}
	base := &checkpoint.Checkpoint{Head: now.Head}
	if ref != "" {
		if !inGit {
			return nil, errors.New("--since needs a git repository; leave it out to run every check")
		}
		if base.Head, err = repo.MergeBase(ctx, ref); err != nil {
			return nil, fmt.Errorf("found no commit that HEAD shares with %q; "+
				"check the name, and in a shallow clone fetch more history", ref)
		}
	}
	changed, err := turn.Between(ctx, store, base, now)
	if ref != "" || err != nil {
		return dueChecks(root, c.Gates, changed), err
	}

	all, err := turn.Between(ctx, store, new(checkpoint.Checkpoint), now)
	commands, lists := byKind(c.Gates)
	if !inGit {
		lists = nil
	}
	return append(dueChecks(root, commands, all), dueChecks(root, lists, changed)...), err
}
