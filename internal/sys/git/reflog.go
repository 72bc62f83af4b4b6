package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A move is an entry of a reflog.
type move struct {
	id      string
	parents []string
	seconds int64
	subject string // "checkout: moving from main to fix"
}

// reflog returns a ref's latest moves, newest first; none if git cannot tell.
func (r Repo) reflog(ctx context.Context, ref string) []move {
	var moves []move
	out, _ := r.Output(ctx, "log", "--walk-reflogs", "-1000", "--date=unix", "--format=%H %P;%gd;%gs", ref, "--")
	for line := range strings.Lines(string(out)) {
		commits, rest, _ := strings.Cut(line, ";")
		_, rest, _ = strings.Cut(rest, "@{")
		when, subject, _ := strings.Cut(rest, "};")
		seconds, err := strconv.ParseInt(when, 10, 64)
		if ids := strings.Fields(commits); err == nil && len(ids) > 0 {
			moves = append(moves, move{ids[0], ids[1:], seconds, subject})
		}
	}
	return moves
}

// commits reports whether the move recorded what was in the working tree.
func (m move) commits() bool {
	return strings.HasPrefix(m.subject, "commit") || strings.Contains(m.subject, "(continue)")
}

// visits reports whether the move only went to another branch or took in others' work.
func (m move) visits() bool {
	action, _, _ := strings.Cut(m.subject, ":")
	return !m.commits() && (action == "checkout" || strings.HasPrefix(action, "pull") || strings.HasSuffix(action, "(start)"))
}

// Made is a commit or a stash that was made here.
type Made struct {
	ID    string
	Time  time.Time // to the second
	Stash bool
	Paths map[string]bool // that it adds or changes
}

// MadeSince returns the commits made in this working tree, newest first, and
// then the stashes that still exist. It goes by reflogs, so what was fetched,
// or made in another working tree, is not among them; nor what git cannot tell.
func (r Repo) MadeSince(ctx context.Context, since time.Time) []Made {
	var made []Made
	var ids []byte
	paths := map[string]map[string]bool{}
	for _, ref := range []string{"HEAD", StashRef} {
		for _, m := range r.reflog(ctx, ref) {
			family, stash := []string{m.id}, ref == StashRef && len(m.parents) > 1
			if m.seconds < since.Unix() || !stash && !m.commits() {
				continue
			}
			if stash { // after the commit that it was made on come its index and its untracked files
				family = append(family, m.parents[1:]...)
			}
			made = append(made, Made{m.id, time.Unix(m.seconds, 0), stash, map[string]bool{}})
			for _, id := range family {
				if paths[id] == nil {
					ids = append(append(ids, id...), '\n')
				}
				paths[id] = made[len(made)-1].Paths
			}
		}
	}
	if len(made) == 0 {
		return nil
	}
	out, _ := r.Pipe(ctx, ids, "diff-tree", "--stdin", "--root", "-r", "-c", "-z", "--name-only", "--diff-filter=d")
	current := map[string]bool{}
	for _, field := range splitNUL(out) {
		if next, ok := paths[field]; ok {
			current = next
		} else {
			current[field] = true
		}
	}
	return made
}

// StashRef is the ref whose reflog holds the stashes.
const StashRef = "refs/stash"

// WorkedOn returns the paths that commits, merges and resets here have changed
// since HEAD was at a commit at some time. Switching branches and pulling change
// none. It reports false if the reflog does not tell.
func (r Repo) WorkedOn(ctx context.Context, head string, at time.Time) (map[string]bool, bool) {
	moves := r.reflog(ctx, "HEAD")
	start := slices.IndexFunc(moves, func(m move) bool { return m.id == head && m.seconds <= at.Unix() })
	if start < 0 {
		return nil, false
	}
	var pairs []byte
	for i, m := range moves[:start] {
		if !m.visits() {
			pairs = append(pairs, m.id+" "+moves[i+1].id+"\n"...)
		}
	}
	out, err := r.Pipe(ctx, pairs, "diff-tree", "--stdin", "--no-commit-id", "-r", "-z", "--name-only")
	paths := map[string]bool{}
	for _, path := range splitNUL(out) {
		paths[path] = true
	}
	return paths, err == nil
}
