package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Jujutsu returns the git repository behind a Jujutsu working copy, if jj has
// changed that since some time. It commits all files as it does, and git's
// reflogs do not say so. It starts no git.
func Jujutsu(root string, since time.Time) (Repo, bool) {
	dir := filepath.Join(root, ".jj", "repo")
	if shared := readLine(dir); shared != "" { // in a second workspace it is a file
		dir = resolve(filepath.Dir(dir), shared)
	}
	operations, err := os.Stat(filepath.Join(dir, "op_heads", "heads"))
	if err != nil || operations.ModTime().Before(since) {
		return Repo{}, false
	}
	store := filepath.Join(dir, "store")
	gitDir := resolve(store, readLine(filepath.Join(store, "git_target")))
	return Repo{Root: root, GitDir: gitDir, CommonDir: gitDir}, true
}

// HasContent reports whether the repository holds a file with just this content.
func (r Repo) HasContent(ctx context.Context, content []byte) bool {
	id, err := r.Pipe(ctx, content, "hash-object", "--stdin")
	if err == nil {
		_, err = r.Output(ctx, "cat-file", "-e", strings.TrimSpace(string(id)))
	}
	return err == nil
}
