package git

import "context"

// ListFiles returns the paths that git ls-files prints for its options and pathspecs.
func (r Repo) ListFiles(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Output(ctx, append([]string{"ls-files", "-z"}, args...)...)
	return splitNUL(out), err
}

// Others returns the untracked paths, the ignored ones, or both. A folder with
// no tracked file is listed alone, with a slash at its end.
func (r Repo) Others(ctx context.Context, untracked, ignored bool) ([]string, error) {
	args := []string{"--others", "--directory", "--full-name"}
	if !untracked {
		args = append(args, "--ignored", "--exclude-standard")
	} else if !ignored {
		args = append(args, "--exclude-standard")
	}
	return r.ListFiles(ctx, args...)
}
