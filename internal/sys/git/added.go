package git

import (
	"context"
	"strconv"
	"strings"
	"time"
)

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
