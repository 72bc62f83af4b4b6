package git

import (
	"context"
	"strings"
)

// StashedFile is one file that a stash changes.
type StashedFile struct {
	Path          string
	Before, After string // blobs; empty where the file is absent
}

// StashedFiles returns what a stash changes, its untracked files included. It
// takes an ordinary commit as well.
func (r Repo) StashedFiles(ctx context.Context, stash string) ([]StashedFile, error) {
	out, err := r.Output(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", stash+"^1", stash)
	if err != nil {
		return nil, err
	}
	// A third parent, which has none of its own, holds the untracked files.
	third, err := r.Resolve(ctx, []string{stash + "^3"})
	if err == nil && len(third) > 0 {
		var untracked []byte
		untracked, err = r.Output(ctx, "diff-tree", "-r", "-z", "--raw", "--root", "--no-commit-id", third[0])
		out = append(out, untracked...)
	}
	var files []StashedFile
	for fields := splitNUL(out); len(fields) >= 2; fields = fields[2:] {
		meta := strings.Fields(fields[0]) // two modes, two blobs and a letter
		if len(meta) == 5 {
			files = append(files, StashedFile{fields[1], blobOrNone(meta[2]), blobOrNone(meta[3])})
		}
	}
	return files, err
}

func blobOrNone(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// Incoming returns, by path, the blob that came from the other side in each
// conflict that is open or has just been resolved.
func (r Repo) Incoming(ctx context.Context) (map[string]string, error) {
	entries, err := r.ListFiles(ctx, "--unmerged", "--resolve-undo")
	blobs := map[string]string{}
	for _, entry := range entries {
		meta, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(meta); len(fields) == 3 && fields[2] == "3" {
			blobs[path] = fields[1]
		}
	}
	return blobs, err
}
