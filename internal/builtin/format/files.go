package format

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state/trust"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// This file says which files a formatter leaves alone.

// generated reports whether a program wrote the file, by its name or its header.
func generated(name string, content []byte) bool {
	for _, pattern := range []string{"*.lock", "*-lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "*.min.*"} {
		if ok, _ := path.Match(pattern, path.Base(name)); ok {
			return true
		}
	}
	for folder := range strings.SplitSeq(name, "/") {
		if slices.Contains([]string{".git", "node_modules", ".venv", "vendor"}, folder) {
			return true
		}
	}
	var comments []string
	for line := range strings.Lines(string(content[:min(len(content), 4096)])) {
		if line = strings.TrimSpace(line); line != "" && !strings.ContainsAny(line[:1], `/#*<-;"`) {
			break // the comments at the top are over
		}
		comments = append(comments, line)
	}
	header := strings.ToLower(strings.Join(comments, " "))
	forbidsEdits := strings.Contains(header, "do not edit") || strings.Contains(header, "do not modify")
	return strings.Contains(header, "@generated") || strings.Contains(header, "generated") && forbidsEdits
}

// disowned reports whether git ignores the file, marks it as generated, or has
// it in a repository inside the project, whose programs nobody has trusted.
func disowned(ctx context.Context, root, file string) bool {
	repo, ok := git.Find(filepath.Dir(file))
	if !ok {
		return false
	}
	if repo.Root != root && trust.Repo(repo.Root) != trust.Repo(root) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second) // a git that hangs must leave the formatter its time
	defer cancel()
	return repo.Ignores(ctx, file) || repo.Marks(ctx, file, "linguist-generated")
}
