package git

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file tells what was done in a working tree. It goes by reflogs, so what
// was fetched, or made in another working tree, is not among it.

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

// action returns what made a move: "commit (amend)", "merge fix", "rebase (pick)".
func (m move) action() string {
	action, _, _ := strings.Cut(m.subject, ":")
	return action
}

// commits reports whether the move recorded what was in the working tree.
func (m move) commits() bool {
	return strings.HasPrefix(m.subject, "commit") || strings.HasSuffix(m.action(), "(continue)")
}

// authors reports whether the move added a commit that is no part of a merge or a rebase.
func (m move) authors() bool {
	verb, _, _ := strings.Cut(m.action(), " ")
	return len(m.parents) < 2 && plain.Listed("commit cherry-pick revert am", verb)
}

// joins reports whether the move put two lines of work together. To catch up
// with a remote is not to.
func (m move) joins() bool {
	action := m.action()
	verb, what, _ := strings.Cut(action, " ")
	switch {
	case strings.HasSuffix(m.subject, ": Fast-forward\n"):
		return verb == "merge" && !strings.ContainsAny(what, "@") && !isRemote(what)
	case strings.HasSuffix(action, "(pick)") || strings.HasSuffix(action, "(continue)"):
		return true
	}
	rebases := strings.HasSuffix(action, "(start)") || strings.HasSuffix(action, "(finish)")
	madeHere := plain.Listed("merge pull commit", verb) && !rebases
	return len(m.parents) > 1 && madeHere
}

func isRemote(name string) bool {
	remote, _, _ := strings.Cut(strings.TrimPrefix(name, "refs/remotes/"), "/")
	return name == "FETCH_HEAD" || remote == "origin" || remote == "upstream"
}

// Work is the paths that were changed by moves of HEAD.
type Work struct {
	Committed []string
	Merged    []string // by a merge or a rebase
}

// WorkSince returns what was done since HEAD was at old, at some time. Switching
// branches, resetting and pulling are no work. Without a reflog, all is.
func (r Repo) WorkSince(ctx context.Context, old, now string, at time.Time) Work {
	moves := r.reflog(ctx, "HEAD")
	start := slices.IndexFunc(moves, func(m move) bool { return m.id == old && m.seconds <= at.Unix() })
	if start < 0 {
		all, _ := r.Between(ctx, old, now) // what git cannot list has not changed
		return Work{Committed: all}
	}
	var work Work
	var pairs []byte
	for i, m := range moves[:start] {
		if m.authors() {
			pairs = append(pairs, m.id+" "+moves[i+1].id+"\n"...)
		}
	}
	if len(pairs) > 0 {
		// No output, no work.
		out, _ := r.Pipe(ctx, pairs, "diff-tree", "--stdin", "--no-commit-id", "-r", "-z", "--name-only")
		work.Committed = splitNUL(out)
	}
	if slices.ContainsFunc(moves[:start], move.joins) {
		work.Merged, _ = r.Between(ctx, old, now)
	}
	return work
}

// Made is a commit that was made here, or a part of a stash.
type Made struct {
	ID    string
	Time  time.Time // in whole seconds; zero if it is not known
	Paths []string  // that it adds or changes, sorted
}

// Has reports whether the commit adds or changes a file.
func (m Made) Has(path string) bool {
	_, found := slices.BinarySearch(m.Paths, path)
	return found
}

// MadeSince returns the commits that were made in this working tree since HEAD
// was at a commit at some time, and the stashes since then that still exist.
func (r Repo) MadeSince(ctx context.Context, since time.Time, head string) []Made {
	var ids []string
	times := map[string]time.Time{}
	add := func(when time.Time, commits ...string) {
		ids = append(ids, commits...)
		for _, id := range commits {
			times[id] = when
		}
	}
	for _, m := range r.reflog(ctx, "HEAD") {
		// Reflogs count in seconds, so within one the order decides.
		if m.seconds < since.Unix() || m.id == head && m.commits() {
			break
		}
		if m.commits() {
			add(time.Unix(m.seconds, 0), m.id)
		}
	}
	for _, m := range r.reflog(ctx, StashRef) {
		// After the commit that a stash was made on come its index and its untracked files.
		if m.seconds >= since.Unix() && len(m.parents) > 1 {
			add(time.Unix(m.seconds, 0), append([]string{m.id}, m.parents[1:]...)...)
		}
	}
	for _, name := range [...]string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
		if id := readLine(filepath.Join(r.GitDir, name)); id != "" && strings.Trim(id, "0123456789abcdef") == "" {
			ids = append(ids, id)
		}
	}
	return r.made(ctx, ids, times)
}

func (r Repo) made(ctx context.Context, ids []string, times map[string]time.Time) []Made {
	if len(ids) == 0 {
		return nil
	}
	stdin := asLines(ids)
	args := []string{"diff-tree", "--stdin", "--root", "-r", "-c", "-z", "--name-only", "--diff-filter=d"}
	out, _ := r.Pipe(ctx, stdin, args...) // no output, no commits
	var made []Made
	for _, field := range splitNUL(out) {
		if slices.Contains(ids, field) {
			made = append(made, Made{ID: field, Time: times[field]})
		} else if len(made) > 0 {
			made[len(made)-1].Paths = append(made[len(made)-1].Paths, field)
		}
	}
	for _, m := range made {
		slices.Sort(m.Paths)
	}
	return made
}

// Unpushed returns the paths that the commits of HEAD change which no remote has.
func (r Repo) Unpushed(ctx context.Context) ([]string, error) {
	args := []string{"log", "--format=", "-z", "--name-only", "--no-renames", "HEAD", "--not", "--remotes", "--"}
	paths, err := r.paths(ctx, args...)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// MergeBase returns the last commit that HEAD shares with a revision.
func (r Repo) MergeBase(ctx context.Context, revision string) (string, error) {
	out, err := r.Output(ctx, "merge-base", "--end-of-options", revision, "HEAD")
	return strings.TrimSpace(string(out)), err
}
