package world

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// step is a git command that saves work, or takes it out again.
type step struct {
	kind  effect.Kind
	flags effect.Flag
	paths Pathspec
	held  []string // the revisions that a new ref, a merge or a push holds
	aside bool     // it belongs to another branch than the one being judged
}

// maxSteps bounds the git commands that are followed. Later ones save nothing.
const maxSteps = 100

// Apply follows a git command that loses nothing, without starting git.
func (r *Repo) Apply(dir string, e *effect.Effect) {
	switch e.Kind {
	case effect.Hold:
		r.add(step{kind: effect.Hold, flags: e.Flags, held: r.revisions(e.Words)})
	case effect.Switch:
		r.switchTo(dir, e.Path.Text)
	case effect.Unstash:
		r.unstash(e.Is(effect.Applies))
	case effect.Unstage:
		if e.To.Text != "" { // HEAD goes back
			r.steps = slices.DeleteFunc(r.steps, func(s *step) bool { return s.kind == effect.Commit })
		}
		r.addForPaths(dir, e)
	case effect.Commit:
		r.committedOn = r.branch
		r.addForPaths(dir, e)
	case effect.Stage, effect.Stash:
		r.addForPaths(dir, e)
	}
}

func (r *Repo) addForPaths(dir string, e *effect.Effect) {
	if shell.Concat(e.Words, "").Known() {
		r.add(step{kind: e.Kind, flags: e.Flags, paths: r.Pathspec(dir, e.Words)})
	}
}

func (r *Repo) add(s step) {
	if len(r.steps) < maxSteps {
		r.steps = append(r.steps, &s)
		r.world.addSafeguard(func(inForce bool) { s.aside = !inForce })
	}
}

// switchTo checks out a branch, or a new one if the name is empty.
func (r *Repo) switchTo(dir, name string) {
	if name == "" || !r.world.Find(dir, name, NoFollow).Exists() {
		r.branch = name
		r.switched = true
	}
}

// unstash takes back the command's latest stash or, if it has made none, an older one.
func (r *Repo) unstash(stays bool) {
	if stays {
		r.add(step{kind: effect.Unstash})
	}
	for i, s := range slices.Backward(r.steps) {
		if s.kind == effect.Stash {
			r.steps = slices.Delete(r.steps, i, i+1)
			return
		}
	}
	if !stays {
		r.add(step{kind: effect.DropStash})
	}
}

// did reports whether a step of some kind counts.
func (r *Repo) did(kind effect.Kind) bool {
	return slices.ContainsFunc(r.steps, func(s *step) bool { return s.kind == kind && !s.aside })
}

// held returns the revisions that the steps so far have put on a further ref.
func (r *Repo) held() (revisions []string) {
	var squashed []string
	for _, s := range r.steps {
		switch {
		case s.aside:
			continue
		case s.kind == effect.Hold && s.flags&effect.Squashes != 0:
			squashed = append(squashed, s.held...)
		case s.kind == effect.Hold:
			revisions = append(revisions, s.held...)
		case s.kind == effect.Commit:
			revisions = append(revisions, squashed...)
			squashed = nil
		}
	}
	return revisions
}

// AppliedStash reports whether the command has applied the latest stash.
func (r *Repo) AppliedStash() bool { return r.did(effect.Unstash) }

// PoppedStash reports whether the command has left the only copy of a stash in the worktree.
func (r *Repo) PoppedStash() bool {
	return r.did(effect.DropStash) && !r.did(effect.Commit) && !r.did(effect.Stash)
}

// MadeStash reports whether the command has put changes into a stash.
func (r *Repo) MadeStash() (bool, error) {
	if !r.did(effect.Stash) {
		return false, nil
	}
	err := r.load()
	return slices.ContainsFunc(r.entries, func(e git.Entry) bool { return r.state(e) == fileState{} }), err
}

// MadeCommit reports whether the command has made a commit that only the current branch holds.
func (r *Repo) MadeCommit() bool {
	return r.did(effect.Commit) && r.committedOn == r.branch && !r.did(effect.Hold)
}

// OnNewBranch reports whether the command has made the current branch.
func (r *Repo) OnNewBranch() bool { return r.switched && r.branch == "" }

// Branch returns the branch that is checked out, or "" if it is none or a new one.
func (r *Repo) Branch() string {
	if r.switched {
		return r.branch
	}
	return r.git.Branch()
}

// revisions returns the local side of each refspec that is known.
func (r *Repo) revisions(specs []shell.Word) (names []string) {
	for _, w := range specs[:min(len(specs), maxSteps)] {
		name, _, _ := strings.Cut(strings.TrimPrefix(w.Text, "+"), ":")
		if w.Known() && (!strings.HasPrefix(name, "-") || name == effect.AllBranches) {
			names = append(names, r.resolve(name))
		}
	}
	return names
}

// resolve rewrites HEAD as the branch that the command has checked out.
func (r *Repo) resolve(revision string) string {
	rest, fromHead := strings.CutPrefix(revision, "HEAD")
	if fromHead && r.switched && r.branch != "" {
		return r.branch + rest
	}
	return revision
}

// fileState is how a file differs from what git has stored.
type fileState struct{ staged, unstaged, untracked, ignored bool }

// state returns an entry's state after the steps so far.
func (r *Repo) state(e git.Entry) fileState {
	st := fileState{
		staged:    holdsChange(e.Index),
		unstaged:  holdsChange(e.Worktree) && !e.Submodule,
		untracked: e.Index == git.Untracked,
		ignored:   e.Index == git.Ignored,
	}
	for _, s := range r.steps {
		st = s.apply(e.Path, st)
	}
	return st
}

// holdsChange reports whether a file in some state has content that a commit lacks.
func holdsChange(s git.State) bool {
	switch s {
	case git.Unchanged, git.Deleted, git.Untracked, git.Ignored:
		return false
	}
	return true
}

// apply returns the state in which s leaves a file.
func (s *step) apply(rel string, st fileState) fileState {
	switch {
	case s.kind == effect.Unstage: // it endangers, so it counts in every branch
		st.unstaged = st.unstaged || st.staged
		st.staged = false
	case s.aside:
		return st
	case s.kind == effect.Stage && s.takes(rel, st):
		return fileState{staged: st != fileState{}}
	case s.takes(rel, st):
		return fileState{}
	case s.kind == effect.Commit && len(s.paths.include) == 0:
		st.staged = false
	}
	return st
}

func (s *step) takes(rel string, st fileState) bool {
	if st.untracked && s.flags&effect.Untracked == 0 {
		return false
	}
	if st.ignored && s.flags&effect.Ignored == 0 {
		return false
	}
	return s.paths.has(rel)
}
