package world

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// PushTargets returns the remote's branches that a push of these refspecs would change.
func (r *Repo) PushTargets(specs []shell.Word) []string {
	if len(specs) == 0 {
		return []string{r.git.PushTarget(r.world.ctx, r.Branch())}
	}
	var targets []string
	for _, spec := range specs {
		target := spec.Text[strings.LastIndexByte(spec.Text, ':')+1:]
		target = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(target, "+"), "refs/"), "heads/")
		switch {
		case target == "HEAD" || target == "@":
			targets = append(targets, r.Branch())
		case target == effect.AllBranches || target == "": // a lone colon pushes all that match
			targets = append(targets, r.localBranches("**")...)
		case strings.Contains(target, "*"):
			targets = append(targets, r.localBranches(target)...)
		default:
			targets = append(targets, target)
		}
	}
	return targets
}

func (r *Repo) localBranches(pattern string) []string {
	names, _ := r.Refs([]string{git.BranchPrefix + pattern}) // a git that fails pushes nothing either
	for i, ref := range names {
		names[i] = strings.TrimPrefix(ref, git.BranchPrefix)
	}
	return names
}
