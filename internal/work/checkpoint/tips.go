package checkpoint

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// This file brings back branches and stashes. It never moves a ref that exists.

// TipStep is the making again of one branch or stash.
type TipStep struct {
	Tip
	As      Tip   // the same, unless its name is taken
	Problem error // why it cannot be done, or was not
}

var (
	errNoRepo     = errors.New(`there is no repository here; run "git init" or clone it, and undo again`)
	errIncomplete = errors.New(`it builds on commits that are not here; run "git fetch", and undo again`)
)

// refsAt returns the repository that has the checkpoint's branches: the one at
// root, or the one from which a removed worktree was linked.
func (c *Checkpoint) refsAt(root string) (git.Repo, bool) {
	if repo, ok := git.At(root); ok || c.GitDir == "" {
		return repo, ok
	}
	repo := git.Repo{Root: filepath.Dir(c.GitDir), GitDir: c.GitDir, CommonDir: c.GitDir}
	return repo, fspath.Exists(filepath.Join(c.GitDir, "HEAD"))
}

// addTips plans for the branches and stashes that a turn lost or a call dropped,
// and for those of which the repository has no trace.
func (p *Plan) addTips(ctx context.Context) {
	if len(p.From.Tips) == 0 {
		return
	}
	repo, inGit := p.From.refsAt(p.Root)
	if !inGit {
		for _, tip := range p.From.Tips {
			if p.From.Kind == Lost {
				p.Tips = append(p.Tips, TipStep{Tip: tip, As: tip, Problem: errNoRepo})
			}
		}
		return
	}
	current, _ := repo.Tips(ctx, p.From.Dropped...) // then git refuses a name that is taken
	for _, tip := range missingTips(ctx, repo, p.From.Tips) {
		meant := p.From.Kind == Lost || slices.Contains(p.From.Dropped, tip.Ref)
		if meant || !repo.Has(ctx, tip.Commit) {
			p.Tips = append(p.Tips, TipStep{Tip: tip, As: freeName(tip, current)})
		}
	}
}

// missingTips returns the tips that the repository does not have, under their own
// name or in another branch's history.
func missingTips(ctx context.Context, repo git.Repo, tips []Tip) []Tip {
	var refs []string
	for _, tip := range tips {
		refs = append(refs, tip.Ref)
	}
	current, _ := repo.Tips(ctx, refs...) // then all are missing
	var missing []Tip
	for _, tip := range tips {
		if slices.Contains(current, tip) || slices.Contains(missing, tip) {
			continue
		}
		if !nameTaken(tip, current) || !repo.Reachable(ctx, tip.Commit) {
			missing = append(missing, tip)
		}
	}
	return missing
}

func nameTaken(tip Tip, current []Tip) bool {
	return tip.Ref == detached || tip.Ref != git.StashRef && slices.ContainsFunc(current, isRef(tip.Ref))
}

// freeName gives a tip whose name is taken a branch of its own.
func freeName(tip Tip, current []Tip) Tip {
	if !nameTaken(tip, current) {
		return tip
	}
	name := strings.TrimPrefix(strings.TrimPrefix(tip.Ref, "refs/"), "heads/")
	return Tip{Ref: "refs/heads/recovered/" + name + "-" + tip.Commit[:8], Commit: tip.Commit}
}

// restoreTips takes each of the plan's tip steps, and notes in it any problem.
func (p *Plan) restoreTips(ctx context.Context) {
	repo, _ := p.From.refsAt(p.Root) // without one, each step has its problem
	unpacked := false
	var unpackErr error
	for i, step := range slices.Backward(p.Tips) { // the oldest stash first
		if step.Problem != nil {
			continue
		}
		if !unpacked && !repo.Complete(ctx, step.Commit) {
			unpacked = true
			unpackErr = p.unpack(ctx, repo)
		}
		switch {
		case repo.Complete(ctx, step.Commit):
			p.Tips[i].Problem = repo.Recreate(ctx, step.As)
		case unpackErr != nil:
			p.Tips[i].Problem = unpackErr
		default:
			p.Tips[i].Problem = errIncomplete
		}
	}
}

// unpack gives the repository all of the checkpoint's packs that it can.
func (p *Plan) unpack(ctx context.Context, repo git.Repo) error {
	var problem error
	for _, pack := range p.From.Packs {
		if pack.Gap != "" {
			problem = errors.New("its commits were not saved: " + pack.Gap.Explain())
			continue
		}
		content, err := p.store.Read(pack.Hash)
		if err == nil {
			err = repo.Unpack(ctx, content)
		}
		if err != nil {
			problem = err
		}
	}
	if len(p.From.Packs) == 0 {
		return errors.New("its commits were not saved")
	}
	return problem
}
