package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Summary is a commit in one line.
type Summary struct {
	ID      string // abbreviated
	Subject string
}

// LastCommits returns up to n commits from HEAD back: none if git cannot tell.
func (r Repo) LastCommits(ctx context.Context, n int) []Summary {
	out, _ := r.Output(ctx, "log", "-"+strconv.Itoa(n), "--format=%h %s") // it fails before the first commit
	var commits []Summary
	for line := range strings.Lines(string(out)) {
		id, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		commits = append(commits, Summary{id, subject})
	}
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

// Ignores reports whether git ignores the file at path.
func (r Repo) Ignores(ctx context.Context, path string) bool {
	_, err := r.Output(ctx, "check-ignore", "--quiet", "--", path)
	return err == nil
}

// Marks reports whether .gitattributes gives the file at path an attribute that is set or true.
func (r Repo) Marks(ctx context.Context, path, attribute string) bool {
	out, _ := r.Output(ctx, "check-attr", attribute, "--", path) // without git nothing is marked
	return strings.HasSuffix(string(out), ": set\n") || strings.HasSuffix(string(out), ": true\n")
}

// VisibleFiles returns the files that git tracks or would offer to add, relative to the root.
func (r Repo) VisibleFiles(ctx context.Context) ([]string, error) {
	files, err := r.In(r.Root).Paths(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	slices.Sort(files)
	return slices.Compact(files), err // a conflicted file is listed for each side
}
