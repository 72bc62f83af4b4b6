package world

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// IsBranch reports whether a local branch has this name.
func (r *Repo) IsBranch(name string) bool { return r.git.HasBranch(r.world.ctx, name) }

// Refs returns the refs that some full names may be, whatever their unknown parts are.
func (r *Repo) Refs(names []string) ([]string, error) {
	patterns := make([]string, len(names))
	for i, name := range names {
		patterns[i] = strings.ReplaceAll(name, shell.Hole, "**")
	}
	return r.git.MatchingRefs(r.world.ctx, patterns)
}

// OnlyOn returns the commits whose changes only these refs hold, and which the
// revision that they move to, if they do, lacks.
func (r *Repo) OnlyOn(refs []string, to shell.Word) ([]git.Commit, error) {
	held := r.held()
	if to.Known() && to.Text != "" && !strings.HasPrefix(to.Text, "-") {
		held = append(held, r.resolve(to.Text))
	}
	commits, err := r.git.CommitsOnlyOn(r.world.ctx, refs, held, maxFiles)
	// A full list may have been cut short, and the rest cannot be vouched for.
	if err != nil || len(commits) == 0 || len(commits) == maxFiles {
		return commits, err
	}
	return r.withoutMerged(commits, r.mergeTargets(refs, held)), nil
}

// mergeTargets returns the commits that a branch is usually merged into, unless
// they are dropped with it.
func (r *Repo) mergeTargets(dropped, held []string) []string {
	candidates := []string{"refs/remotes/origin/HEAD", "refs/remotes/upstream/HEAD"}
	for _, branch := range [...]string{r.Branch(), "main", "master", "develop", "trunk"} {
		candidates = append(candidates, git.BranchPrefix+branch, "refs/remotes/origin/"+branch)
	}
	candidates = slices.DeleteFunc(candidates, func(ref string) bool { return slices.Contains(dropped, ref) })
	targets, _ := r.git.Resolve(r.world.ctx, append(candidates, held...)) // without any, nothing counts as merged
	return targets
}

// maxCompared bounds the comparisons of a ref with a target, each of which starts git several times.
const maxCompared = 40

// withoutMerged leaves out the commits that were squashed or rebased into a target.
func (r *Repo) withoutMerged(commits []git.Commit, targets []string) []git.Commit {
	var refs []string
	for _, commit := range commits {
		if !slices.Contains(refs, commit.Ref) {
			refs = append(refs, commit.Ref)
		}
	}
	compared := 0
	for _, target := range targets {
		for _, ref := range refs {
			onRef := func(c git.Commit) bool { return c.Ref == ref }
			if compared == maxCompared || !slices.ContainsFunc(commits, onRef) {
				continue
			}
			compared++
			unmerged, err := r.git.Unmerged(r.world.ctx, ref, target)
			if err != nil {
				continue
			}
			commits = slices.DeleteFunc(commits, func(c git.Commit) bool {
				same := func(id string) bool { return strings.HasPrefix(id, c.ID) }
				return onRef(c) && !slices.ContainsFunc(unmerged, same)
			})
		}
	}
	return commits
}

// DefaultBranches returns a remote's default branch or, where r is nil or does
// not tell, the usual names for one.
func (r *Repo) DefaultBranches(remote shell.Word) []string {
	if r != nil && remote.Known() {
		if name, ok := r.git.DefaultBranch(r.world.ctx, remote.Text); ok {
			return []string{name}
		}
	}
	return []string{"main", "master", "trunk"}
}
