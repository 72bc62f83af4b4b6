package git

import (
	"context"
	"slices"
	"strings"
)

// A patch id is a hash of a change that is the same wherever the change is
// made. Without context lines it also survives edits beside it.
var patchOptions = []string{"--patch", "--unified=0", "--no-renames", "--full-index"}

const (
	maxCompared = "--max-count=500" // commits of the other side
	maxPathspec = 200               // more paths than these may not fit on a command line
)

// Unmerged returns the full ids of the commits on tip whose changes target lacks.
// A change counts as merged if target has it under another id, as after a rebase,
// or has all of them as one commit, as after a squash.
func (r Repo) Unmerged(ctx context.Context, tip, target string) ([]string, error) {
	sinceFork := target + "..." + tip
	paths, err := r.paths(ctx, "diff", "--name-only", "--no-renames", "-z", sinceFork, "--")
	if err != nil {
		return nil, err
	}
	theirs := []string{"--no-merges", maxCompared, tip + ".." + target, "--"}
	if len(paths) <= maxPathspec {
		for _, path := range paths {
			theirs = append(theirs, ":(literal)"+path)
		}
	}
	merged, err := r.patchIDs(ctx, "log", theirs...)
	if err != nil {
		return nil, err
	}
	squashed, err := r.patchIDs(ctx, "diff", sinceFork, "--")
	if err != nil {
		return nil, err
	}
	for id := range squashed {
		if merged[id] != nil {
			return nil, nil
		}
	}

	own, err := r.patchIDs(ctx, "log", "--no-merges", target+".."+tip, "--")
	if err != nil {
		return nil, err
	}
	out, err := r.Output(ctx, "rev-list", target+".."+tip, "--")
	unmerged := strings.Fields(string(out))
	for id, commits := range own {
		if merged[id] != nil {
			unmerged = slices.DeleteFunc(unmerged, func(commit string) bool { return slices.Contains(commits, commit) })
		}
	}
	return unmerged, err
}

// patchIDs runs git log or git diff, and returns the commits by their patch ids.
func (r Repo) patchIDs(ctx context.Context, command string, args ...string) (map[string][]string, error) {
	patches, err := r.Output(ctx, slices.Concat([]string{command, "--format=commit %H"}, patchOptions, args)...)
	if err != nil || len(patches) == 0 {
		return nil, err
	}
	out, err := r.Pipe(ctx, patches, "patch-id", "--stable")
	commits := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		id, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits[id] = append(commits[id], commit)
	}
	return commits, err
}

// Resolve returns the distinct objects that some revisions name, leaving out
// those that name none.
func (r Repo) Resolve(ctx context.Context, revisions []string) ([]string, error) {
	out, err := r.Pipe(ctx, asLines(revisions), "cat-file", "--batch-check=%(objectname)")
	var ids []string
	for line := range strings.Lines(string(out)) {
		id := strings.TrimSpace(line)
		if !strings.Contains(id, " ") && !slices.Contains(ids, id) { // otherwise "NAME missing"
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Pushed reports whether a branch of some remote has a file at a path, relative to the root.
func (r Repo) Pushed(ctx context.Context, path string) (bool, error) {
	refs, err := r.MatchingRefs(ctx, []string{"refs/remotes/"})
	if err != nil || len(refs) == 0 {
		return false, err
	}
	for i := range refs {
		refs[i] += ":" + path
	}
	found, err := r.Resolve(ctx, refs)
	return len(found) > 0, err
}
