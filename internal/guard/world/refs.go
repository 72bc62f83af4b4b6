package world

import (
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

// OnlyOn returns the commits that only these refs hold, and that the revision
// which they move to, if they do, does not.
func (r *Repo) OnlyOn(refs []string, to shell.Word) ([]git.Commit, error) {
	var held []string
	for _, s := range r.steps {
		if !s.aside {
			held = append(held, s.held...)
		}
	}
	if to.Known() && to.Text != "" && !strings.HasPrefix(to.Text, "-") {
		held = append(held, r.resolve(to.Text))
	}
	return r.git.CommitsOnlyOn(r.world.ctx, refs, held, maxFiles)
}

// Stashes returns the stashes as they were before the command, the latest first.
func (r *Repo) Stashes() ([]git.Commit, error) { return r.git.StashList(r.world.ctx) }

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
