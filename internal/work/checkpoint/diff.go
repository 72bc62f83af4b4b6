package checkpoint

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// Changes returns the files that differ between old and now, which must be how
// things stand on the disk. Committing a file does not change it, but a change
// that was committed in between counts. Of a file that is as committed, only
// Path and State are certain to be set.
func (s *Store) Changes(ctx context.Context, old, now *Checkpoint) ([]File, error) {
	changes := &Checkpoint{}
	for _, was := range old.Files {
		if was.IsFolder() {
			continue
		}
		is := s.Probe(now, was)
		if is.Same(was) {
			continue
		}
		if was.State == Ignored {
			is.State = Ignored
		}
		changes.Files = append(changes.Files, is)
	}
	isNews := func(rel string) bool {
		_, listed := old.File(rel)
		return !listed && old.Covers(rel)
	}
	for _, is := range now.Files {
		if !is.IsFolder() && isNews(is.Path) {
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
	return repo.Between(ctx, old.Head, now.Head)
}

// Probe returns what has become of a file, asking the disk if now does not say.
func (s *Store) Probe(now *Checkpoint, was File) File {
	is, listed := now.File(was.Path)
	if listed && (is.Hash != "" || is.State == Deleted) {
		return is
	}
	if !listed {
		is = File{Path: was.Path, State: was.State, Kind: was.Kind}
		if was.State == Deleted {
			is.State = Tracked
		}
	}
	info, err := os.Lstat(now.Abs(was.Path))
	if fsinfo.Absent(err) || err == nil && !is.describe(info) {
		return File{Path: was.Path, State: Deleted, Kind: was.Kind}
	}
	switch {
	case err != nil || was.Hash == "" || fsinfo.Dataless(info):
	case fsinfo.StampOf(info, time.Now()).Same(was.stamp):
		is.Hash = was.Hash
	case is.Size == was.Size || is.Mode == os.ModeSymlink: // only a file that may be equal is worth reading
		is.Hash = s.HashAt(now.Abs(was.Path))
	}
	return is
}

// HashAt returns the hash of the file at abs, or "" if none can be read there.
func (s *Store) HashAt(abs string) string {
	f, exists := Describe(abs)
	if !exists {
		return ""
	}
	r, err := openContent(abs, f.Mode)
	if err != nil {
		return ""
	}
	defer r.Close()
	d := newDigest(io.Discard)
	if s.copy(context.Background(), d, r) != nil {
		return ""
	}
	return d.sum()
}

// HeadAt returns the first bytes of the regular file at abs, or none.
func HeadAt(abs string, limit int) []byte {
	r, err := openContent(abs, 0)
	if err != nil {
		return nil
	}
	return head(r, limit)
}

// Head is [HeadAt] for the copy of a file.
func (s *Store) Head(f File, limit int) []byte {
	if f.Hash == "" || f.Mode == os.ModeSymlink {
		return nil
	}
	r, err := s.open(f.Hash)
	if err != nil {
		return nil
	}
	return head(r, limit)
}

func head(r io.ReadCloser, limit int) []byte {
	defer r.Close()
	data, _ := io.ReadAll(io.LimitReader(r, int64(limit))) // a part is as good as a shorter limit
	return data
}
