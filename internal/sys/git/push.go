package git

import (
	"context"
	"strings"
)

// PushTarget returns the remote's branch to which a plain `git push` sends a local one.
func (r Repo) PushTarget(ctx context.Context, branch string) string {
	out, _ := r.Output(ctx, "for-each-ref", "--format=%(push:lstrip=3)", "--", "refs/heads/"+branch)
	if target := strings.TrimSpace(string(out)); target != "" && branch != "" {
		return target
	}
	return branch // it has no upstream yet
}
