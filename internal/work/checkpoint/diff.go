package checkpoint

import (
	"context"
	"io"
	"os"

	"github.com/snaphook/snaphook/internal/sys/git"
)

// Changes returns the files that differ between old and now, which must be how
// things stand on the disk. Committing a file does not change it, but a change
// that was committed in between counts. Of a file that is as committed, only
// Path and State are certain to be set.
func (s *Store) Changes(ctx context.Context, old, now *Checkpoint) ([]File, error) {
	changes := &Checkpoint{}
	for _, was := range old.Files {
		if was.isFolder() {
			continue
		}
		if is := s.probe(now, was); !is.same(was) {
			if was.State == Ignored {
				is.State = Ignored
			}
			changes.Files = append(changes.Files, is)
		}
	}
	isNews := func(rel string) bool {
		_, listed := old.File(rel)
		return !listed && old.covers(rel)
	}
	for _, is := range now.Files {
		if !is.isFolder() && isNews(is.Path) {
			changes.Files = append(changes.Files, is)
		}
	}
	committed, err := betweenHeads(ctx, old, now)
	for _, rel := range committed {
		if _, listed := now.File(rel); !listed && isNews(rel) {
			changes.Files = append(changes.Files, File{Path: rel, State: Tracked})
		}
	}
	changes.sort()
	return changes.Files, err
}

// betweenHeads returns the paths that differ between two checkpoints' commits.
func betweenHeads(ctx context.Context, old, now *Checkpoint) ([]string, error) {
	repo, ok := git.At(now.Root)
	if !ok || old.Head == now.Head || now.Head == "" {
		return nil, nil
	}
	if old.Head != "" {
		if paths, err := repo.Paths(ctx, "diff-tree", "-r", "-z", "--name-only", old.Head, now.Head, "--"); err == nil {
			return paths, nil
		}
	}
	// With no old commit to compare with, any file may have changed.
	return repo.Paths(ctx, "ls-tree", "-r", "-z", "--name-only", now.Head)
}

// probe returns what has become of a file, asking the disk if now does not say.
func (s *Store) probe(now *Checkpoint, was File) File {
	is, listed := now.File(was.Path)
	if listed && (is.Hash != "" || is.State == Deleted) {
		return is
	}
	if !listed {
		is = File{Path: was.Path, State: was.State}
		if was.State == Deleted {
			is.State = Tracked
		}
	}
	abs := now.abs(was.Path)
	info, err := os.Lstat(abs)
	if absent(err) || err == nil && !is.describe(info) {
		return File{Path: was.Path, State: Deleted}
	}
	// Only a file that may be equal is worth reading.
	if err == nil && was.Hash != "" && (is.Size == was.Size || is.Mode == os.ModeSymlink) {
		if r, err := openContent(abs, is.Mode); err == nil {
			defer r.Close()
			is.Hash, _, _ = s.copy(io.Discard, r) // with no hash, times are compared
		}
	}
	return is
}
