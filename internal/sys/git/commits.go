package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The full names of refs, and their prefixes.
const (
	StashRef     = "refs/stash" // whose reflog holds the stashes
	BranchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
)

// Commit is a commit or a stash.
type Commit struct {
	ID      string // abbreviated
	Ref     string // by which it was reached: "heads/spike", "stash@{0}"
	Subject string
}

// HasBranch reports whether a local branch has this name.
func (r Repo) HasBranch(ctx context.Context, name string) bool {
	_, err := r.Output(ctx, "show-ref", "--verify", "--quiet", BranchPrefix+name)
	return err == nil
}

// MatchingRefs returns the full names of the refs that match some patterns.
func (r Repo) MatchingRefs(ctx context.Context, patterns []string) ([]string, error) {
	out, err := r.Output(ctx, append([]string{"for-each-ref", "--format=%(refname)", "--"}, patterns...)...)
	return strings.Fields(string(out)), err
}

// DefaultBranch returns the branch that a remote's HEAD was on when it was last seen.
func (r Repo) DefaultBranch(ctx context.Context, remote string) (string, bool) {
	prefix := "refs/remotes/" + remote + "/"
	out, _ := r.Output(ctx, "symbolic-ref", "--quiet", prefix+"HEAD") // no output, no branch
	return strings.CutPrefix(strings.TrimSpace(string(out)), prefix)
}

// CommitsOnlyOn returns at most limit commits that these refs hold, and that no
// other branch, tag or remote does, nor any of the revisions in held.
func (r Repo) CommitsOnlyOn(ctx context.Context, refs, held []string, limit int) ([]Commit, error) {
	args := []string{"--source", "--format=%h %S %s", "--max-count=" + strconv.Itoa(limit)}
	for _, ref := range refs {
		args = append(args, strings.TrimPrefix(ref, "refs/"))
	}
	args = append(args, "--not", "--remotes")
	args = append(args, allBut(refs, BranchPrefix, "--branches")...)
	args = append(args, allBut(refs, tagPrefix, "--tags")...)
	return r.log(ctx, append(args, held...))
}

// allBut returns an option such as --branches, less those of refs that have its prefix.
func allBut(refs []string, prefix, option string) (args []string) {
	for _, ref := range refs {
		if name, ok := strings.CutPrefix(ref, prefix); ok {
			args = append(args, "--exclude="+name)
		}
	}
	return append(args, option)
}

// StashList returns the stashes, the latest first.
func (r Repo) StashList(ctx context.Context) ([]Commit, error) {
	return r.log(ctx, []string{"--walk-reflogs", "--format=%h %gd %gs", StashRef})
}

// log runs git log with a format that gives an id, a ref and a subject.
func (r Repo) log(ctx context.Context, args []string) ([]Commit, error) {
	out, err := r.Output(ctx, slices.Concat([]string{"log", "--ignore-missing"}, args, []string{"--"})...)
	var commits []Commit
	for line := range strings.Lines(string(out)) {
		id, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		ref, subject, _ := strings.Cut(rest, " ")
		commits = append(commits, Commit{id, ref, subject})
	}
	return commits, err
}

// HasUnpushed reports whether r may hold a commit or a stash that no remote has.
func (r Repo) HasUnpushed(ctx context.Context) bool {
	const anyStash = "--glob=refs/stas[h]" // unlike the plain name, it may match nothing
	out, err := r.Output(ctx, "rev-list", "--max-count=1", "--branches", anyStash, "--not", "--remotes", "--")
	return err != nil || len(out) > 0
}

// LastCommits returns up to n commits from HEAD back: none if git cannot tell.
func (r Repo) LastCommits(ctx context.Context, n int) []Commit {
	commits, _ := r.log(ctx, []string{"--max-count=" + strconv.Itoa(n), "--format=%h HEAD %s"}) // it fails before the first
	return commits
}

// Divergence counts the commits that only HEAD has and that only its upstream
// has. Both are zero if there is no upstream.
func (r Repo) Divergence(ctx context.Context) (ahead, behind int) {
	out, _ := r.Output(ctx, "rev-list", "--left-right", "--count", "HEAD...@{upstream}", "--")
	left, right, _ := strings.Cut(strings.TrimSpace(string(out)), "\t")
	ahead, _ = strconv.Atoi(left)
	behind, _ = strconv.Atoi(right)
	return ahead, behind
}

// PushTarget returns the remote's branch to which a plain `git push` sends a local one.
func (r Repo) PushTarget(ctx context.Context, branch string) string {
	out, _ := r.Output(ctx, "for-each-ref", "--format=%(push:lstrip=3)", "--", "refs/heads/"+branch)
	if target := strings.TrimSpace(string(out)); target != "" && branch != "" {
		return target
	}
	return branch // it has no upstream yet
}

// Added returns when a file was first committed on any branch, or the zero time
// if git cannot tell. Its path is relative to the root.
func (r Repo) Added(ctx context.Context, path string) time.Time {
	out, _ := r.Output(ctx, "log", "--all", "--reverse", "--diff-filter=A", "--format=%at", "--", path)
	first, _, _ := strings.Cut(string(out), "\n")
	seconds, err := strconv.ParseInt(first, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}
