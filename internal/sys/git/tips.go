package git

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/proc"
)

// Tip is where a ref points. The stash has one for each of its entries.
type Tip struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// Remote reports whether the tip is a remote's branch.
func (t Tip) Remote() bool { return strings.HasPrefix(t.Ref, "refs/remotes/") }

// String names the tip for people.
func (t Tip) String() string {
	if branch, ok := strings.CutPrefix(t.Ref, "refs/heads/"); ok {
		return "branch " + branch
	}
	if t.Ref == StashRef {
		return fmt.Sprintf("stash %.8s", t.Commit)
	}
	return fmt.Sprintf("%s at %.8s", t.Ref, t.Commit)
}

// Tips returns the branches, the remotes' branches, the stashes from the newest
// on, and any other refs that are named.
func (r Repo) Tips(ctx context.Context, others ...string) ([]Tip, error) {
	args := []string{"for-each-ref", "--format=%(objectname) %(refname)", "--", "refs/heads", "refs/remotes", StashRef}
	out, err := r.Output(ctx, append(args, others...)...)
	var tips []Tip
	for line := range strings.Lines(string(out)) {
		commit, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		if ref != StashRef {
			tips = append(tips, Tip{ref, commit})
			continue
		}
		for _, entry := range r.reflog(ctx, StashRef) {
			tips = append(tips, Tip{ref, entry.id})
		}
	}
	return tips, err
}

// Reachable reports whether any ref leads to a commit.
func (r Repo) Reachable(ctx context.Context, commit string) bool {
	out, _ := r.Output(ctx, "for-each-ref", "--count=1", "--format=x", "--contains", commit) // no output, no ref
	return len(out) > 0
}

// Complete reports whether the repository holds a commit with all its history and files.
func (r Repo) Complete(ctx context.Context, commit string) bool {
	_, err := r.Output(ctx, "rev-list", "--objects", "--quiet", commit, "--not", "--all", "--")
	return err == nil
}

// Pack writes to w a pack of all that the commits in want lead to, and those in
// have do not. Running out of time here says nothing of the repository's health.
func (r Repo) Pack(ctx context.Context, w io.Writer, want, have []string) error {
	revisions := slices.Concat(want, []string{"--not"}, have)
	res, err := proc.Cmd{
		Args: commandLine(overrides, []string{
			"pack-objects", "--revs", "--stdout", "--quiet", "--window=0", "--compression=1", "--delta-base-offset",
		}),
		Dir:   r.Root,
		Env:   r.environ(),
		Stdin: asLines(revisions),
		Limit: 1,
		Echo:  w,
	}.Run(ctx)
	if err == nil && res.Code != 0 {
		return &ExitError{Command: "pack-objects", Code: res.Code}
	}
	return err
}

// Unpack adds the objects of a pack to the repository.
func (r Repo) Unpack(ctx context.Context, pack []byte) error {
	_, err := r.Pipe(ctx, pack, "index-pack", "--stdin")
	return err
}

// Recreate makes a ref that does not exist, or adds an entry to the stash.
func (r Repo) Recreate(ctx context.Context, tip Tip) error {
	const why = "restored by snaphook undo"
	args := []string{"update-ref", "-m", why, "--", tip.Ref, tip.Commit, ""} // the empty old value refuses to move one
	if tip.Ref == StashRef {
		subject, _ := r.Output(ctx, "log", "-1", "--format=%s", tip.Commit, "--") // then it has no message
		args = []string{"stash", "store", "--message=" + strings.TrimSpace(string(subject)), tip.Commit}
	}
	_, err := r.Output(ctx, args...)
	return err
}

// Between returns the paths that differ between two commits. With no old commit
// to compare with, that is every file.
func (r Repo) Between(ctx context.Context, old, now string) ([]string, error) {
	if old != "" {
		if paths, err := r.paths(ctx, "diff-tree", "-r", "-z", "--name-only", old, now, "--"); err == nil {
			return paths, nil
		}
	}
	return r.paths(ctx, "ls-tree", "-r", "-z", "--name-only", now)
}
