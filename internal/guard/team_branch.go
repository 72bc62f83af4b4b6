package guard

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// onBranch reports whether a rule holds on the branch that is checked out in
// dir, after the effects so far.
func onBranch(c *check, r *TeamRule, dir string) bool {
	if len(r.Branches) == 0 {
		return true
	}
	current := ""
	if repo := repoAt(c, dir); repo != nil {
		current = repo.Branch()
	}
	return r.namesBranch(current)
}

// pushesToBranch reports whether a call's effects push to a branch on which a rule holds.
func pushesToBranch(c *check, r *TeamRule, dir string, effects []effect.Effect) bool {
	i := slices.IndexFunc(effects, func(e effect.Effect) bool { return e.Kind == effect.Push })
	if i < 0 {
		return false
	}
	repo := repoAt(c, dir)
	return repo != nil && slices.ContainsFunc(repo.PushTargets(effects[i].Words), r.namesBranch)
}

// repoAt takes a folder that is not known for the project's.
func repoAt(c *check, dir string) *world.Repo {
	if !world.Known(dir) {
		return c.world.Repo(c.world.Project())
	}
	return c.world.Repo(c.world.Real(dir))
}

// namesBranch matches a branch's name as a shell would, in which * passes a
// slash, and as a glob with braces.
func (r *TeamRule) namesBranch(name string) bool {
	return slices.ContainsFunc(r.Branches, func(pattern string) bool {
		return shell.Matcher(pattern)(name) || doublestar.MatchUnvalidated(pattern, name)
	})
}
