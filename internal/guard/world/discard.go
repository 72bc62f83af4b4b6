package world

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// Casualty is a real file whose unsaved content a git command destroys.
type Casualty struct {
	Path  string
	Named bool // the command names the file itself
}

// Discarded returns the files that lose changes when git resets some paths from
// the index or, with staged set, from a commit.
func (r *Repo) Discarded(spec Pathspec, staged bool) ([]Casualty, error) {
	if err := r.load(); err != nil {
		return nil, err
	}
	var lost []Casualty
	for _, entry := range r.entries {
		st := r.state(entry)
		changed := st.unstaged || staged && st.staged
		if !changed || !spec.has(entry.Path) {
			continue
		}
		name := Join(r.Root, entry.Path)
		now := r.world.Find("/", name, NoFollow)
		// Otherwise it has been moved away, or its loss has been judged already.
		stillThere := now.origin != "" || now.renamed && staged
		if stillThere || entry.Worktree == git.Deleted {
			lost = append(lost, Casualty{name, spec.names(entry.Path)})
		}
	}
	return lost, nil
}

// Cleaned returns all that an [effect.Clean] deletes, and the unsaved files among that.
func (r *Repo) Cleaned(spec Pathspec, e *effect.Effect) (deleted []Node, lost []Casualty, err error) {
	// Only this listing tells a wholly untracked folder, which needs -d, from others.
	others, err := r.git.Others(r.world.ctx, e.Is(effect.Untracked), e.Is(effect.Ignored))
	if err == nil {
		err = r.load()
	}
	if err != nil {
		return nil, nil, err
	}
	for _, other := range others {
		if strings.HasSuffix(other, "/") && !e.Is(effect.Recursive) {
			continue
		}
		other = path.Clean(other)
		for _, entry := range r.under(other) {
			for _, rel := range spec.within(path.Clean(entry.Path)) {
				if r.cleans(rel, e) {
					deleted = append(deleted, r.world.Find(r.Root, rel, NoFollow))
				}
			}
		}
		for _, name := range r.world.Unsaved(r.world.Find(r.Root, other, NoFollow)) {
			if rel := r.rel(name); spec.has(rel) && r.cleans(rel, e) {
				lost = append(lost, Casualty{name, spec.names(rel)})
			}
		}
	}
	return deleted, lost, nil
}

// cleans reports whether e deletes a file that git does not track.
func (r *Repo) cleans(rel string, e *effect.Effect) bool {
	entries := r.under(rel)
	if len(entries) == 0 || !e.Select.Takes(rel) {
		return false
	}
	nested := r.world.repoOn(&r.world.actual, Join(r.Root, rel)) != r
	if nested && !e.Is(effect.Nested) {
		return false
	}
	st := r.state(entries[0])
	if st.ignored {
		return e.Is(effect.Ignored)
	}
	return st.untracked && e.Is(effect.Untracked)
}

// Aborted returns the files that lose changes when the paused merge or rebase is
// given up: those that were edited after git stopped.
func (r *Repo) Aborted() ([]Casualty, error) {
	operation, since := r.git.Paused()
	if operation == "" {
		return nil, nil
	}
	changed, err := r.Discarded(Pathspec{include: []string{""}}, true)
	// A rebase resets the whole worktree. The others spare the files that they did not touch.
	resetsAll := operation == "rebase"
	return slices.DeleteFunc(changed, func(c Casualty) bool {
		if !resetsAll && !r.state(r.under(r.rel(c.Path))[0]).staged {
			return true
		}
		info, err := os.Lstat(c.Path)
		return err != nil || !info.ModTime().After(since)
	}), err
}
