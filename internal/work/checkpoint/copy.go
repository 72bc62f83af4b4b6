package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/snaphook/snaphook/internal/sys/git"
)

// This file reads files from the disk into a checkpoint.

// fill completes f from the disk, and reports whether it is worth listing.
func (t *taker) fill(f *File) bool {
	mergeable := f.Merged
	if f.Merged = false; f.State == Deleted || f.isFolder() {
		return true
	}
	info, err := os.Lstat(t.abs(f.Path))
	if err != nil && !absent(err) {
		f.Gap = Unreadable
		return true
	}
	if err != nil || !f.describe(info) {
		tracked := f.State == Tracked
		f.State = Deleted
		return tracked
	}
	f.Merged = mergeable && !info.ModTime().After(t.paused)
	// A second change within one tick of the file system's clock leaves no trace.
	changed, which := lastChange(info)
	tick := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if t.Time.Sub(changed) > tick {
		f.stamp = uint64(changed.UnixNano()) ^ which*0x9e3779b97f4a7c15
	}

	old, _ := t.previous.File(f.Path)
	switch {
	case f.Size > t.limits.File:
		f.Gap = TooLarge
	case onDisk(f.Size) > t.limits.Total:
		f.Gap = NoRoom
	case old.Hash != "" && f.stamp != 0 && f.stamp == old.stamp && f.same(old):
		f.Hash = old.Hash
	case time.Now().After(t.deadline):
		f.Gap = NoTime
	default:
		t.read(f)
	}
	if f.Hash != "" {
		t.limits.Total -= onDisk(f.Size)
	}
	return true
}

// describe reports false for what a checkpoint cannot hold: a folder, a pipe.
func (f *File) describe(info fs.FileInfo) bool {
	f.Mode, f.Size, f.ModTime = info.Mode().Perm(), info.Size(), info.ModTime().UnixNano()
	if info.Mode().Type() == fs.ModeSymlink {
		f.Mode = fs.ModeSymlink
		return true
	}
	return info.Mode().IsRegular()
}

func (t *taker) read(f *File) {
	r, err := openContent(t.abs(f.Path), f.Mode)
	if err != nil {
		f.Gap = Unreadable
		return
	}
	defer r.Close()
	hash, size, err := t.put(io.LimitReader(r, t.limits.File+1))
	switch {
	case errors.As(err, new(unstoredError)):
		f.Gap, t.err = Unstored, cmp.Or(t.err, err)
	case err != nil:
		f.Gap = Unreadable
	case size > t.limits.File:
		f.Gap = TooLarge
	default:
		if file, ok := r.(*os.File); ok {
			if info, err := file.Stat(); err != nil || info.ModTime().UnixNano() != f.ModTime || size != f.Size {
				f.Live, f.stamp = true, 0
			}
		}
		f.Hash, f.Size = hash, size
	}
}

func (t *taker) put(r io.Reader) (string, int64, error) {
	if t.keep {
		return t.store.put(r)
	}
	return t.store.copy(io.Discard, r)
}

// openContent opens what a checkpoint holds of a file: for a link, its target.
func openContent(abs string, mode fs.FileMode) (io.ReadCloser, error) {
	if mode == fs.ModeSymlink {
		target, err := os.Readlink(abs)
		return io.NopCloser(strings.NewReader(target)), err
	}
	return os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK|noFollow, 0)
}

// saveStaged copies the versions that only the index holds. One that cannot
// be had is simply not listed.
func (t *taker) saveStaged(ctx context.Context, repo git.Repo) {
	var wanted []*Staged
	var ids []string
	for i := range t.Files {
		staged := &t.Files[i].Staged
		if staged.id == "" || !t.keep {
			continue
		}
		if old, _ := t.previous.File(t.Files[i].Path); old.Staged.id == staged.id && t.store.has(old.Staged.Hash, old.Staged.Size) {
			staged.Hash, staged.Size = old.Staged.Hash, old.Staged.Size
		} else {
			wanted, ids = append(wanted, staged), append(ids, staged.id)
		}
	}
	if len(ids) == 0 {
		return
	}
	blobs, err := repo.Blobs(ctx, ids, t.limits.File, t.limits.Total)
	t.err = cmp.Or(t.err, err)
	for _, staged := range wanted {
		if blob, ok := blobs[staged.id]; ok {
			staged.Size = int64(len(blob))
			staged.Hash, err = t.store.putBytes(blob)
			t.err = cmp.Or(t.err, err)
		}
	}
}
