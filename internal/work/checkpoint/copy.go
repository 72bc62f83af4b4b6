package checkpoint

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// This file reads the listed files from the disk into a checkpoint.

const (
	maxVerified = 100 // stored files that are read back at the start of a turn
	maxEdited   = 10  // files that a call names to edit them, not to clear them out
)

// examineAll describes and classifies what the listing has found.
func (t *taker) examineAll() {
	t.Files = make([]File, 0, len(t.list.files))
	for _, f := range t.list.files {
		if t.examine(&f) {
			t.Files = append(t.Files, f)
		}
	}
	t.sort()
}

// examine completes f, and reports whether it is worth listing.
func (t *taker) examine(f *File) bool {
	mergeable := f.Merged
	f.Merged = false
	if f.State == Deleted || f.IsFolder() {
		return true
	}
	info, err := os.Lstat(t.Abs(f.Path))
	if err != nil && !fsinfo.Absent(err) {
		f.Gap = Unreadable
		return true
	}
	if err != nil || !f.describe(info) {
		tracked := f.State == Tracked
		f.State = Deleted
		return tracked
	}
	f.Merged = mergeable && !info.ModTime().After(t.Paused)
	f.stamp = fsinfo.StampOf(info, t.Taken)

	// Git was not asked, and may track even a file that is plainly generated.
	edited := t.Kind == Write && len(t.list.named) <= maxEdited && f.Size < t.store.limits.large() && t.list.named[f.Path]
	old, _ := t.previous.File(f.Path)
	switch {
	case fsinfo.Dataless(info):
		f.Gap = InCloud
	case f.State == Tracked || f.State == Companion || t.Kind == Undo || t.Kind == Edit:
	case edited && filekind.Authored(f.Path, nil) && !filekind.Disposable(f.Path):
		// To search each folder above it for a tool's marker can wait until it is lost.
	case f.stamp.Same(old.stamp) && f.State == old.State:
		f.Kind = old.Kind
	default:
		f.Kind = t.list.kinds.File(f.Path, f.State == Ignored)
	}
	return f.Kind != filekind.Proven || edited
}

// copyAll holds the files in the order of their ranks, while time and room last.
func (t *taker) copyAll(ctx context.Context) {
	limits := t.store.limits
	ranks := limits.ranks(t.Files, t.list.named)
	if t.Scope == Named && slices.ContainsFunc(ranks, func(r rank) bool { return r > light }) {
		t.previous = t.store.previous(t.Root) // for a few small files it would not pay
	}
	// A power cut can leave an object of the right size and time full of zeros.
	toVerify := 0
	if t.Kind == Call && t.startsTurn() {
		toVerify = maxVerified
	}
	for _, i := range limits.queue(t.Files, ranks) {
		f := &t.Files[i]
		if f.State == Deleted || f.leftOut() {
			continue
		}
		f.Gap = t.hold(ctx, f, ranks[i], toVerify > 0 && ranks[i] <= light)
		toVerify--
		if !f.leftOut() {
			t.room.left -= onDisk(f.Size)
		}
	}
}

func (t *taker) startsTurn() bool {
	return t.previous != nil && (t.previous.Kind == Stop || t.previous.Session != t.Session)
}

// hold makes sure that the store has a file's content, or returns why it cannot.
func (t *taker) hold(ctx context.Context, f *File, r rank, verify bool) Gap {
	if gap := t.room.refuses(f.Size); gap != "" {
		return gap
	}
	old, _ := t.previous.File(f.Path)
	unchanged := f.stamp.Same(old.stamp) && f.Same(old)
	if unchanged && t.stillHeld(old, verify) {
		f.Hash = old.Hash
		return ""
	}
	// What is small or in danger may use all the time that the hook has.
	late := ctx.Err() != nil || r >= bulk && time.Now().After(t.deadline)
	switch {
	case late && t.Kind != Undo:
		return NoTime
	case unchanged && old.Gap == TooSlow && r >= bulk:
		return TooSlow
	case r > light && t.depth == hashing: // [Store.Probe] reads it if that matters
		return ""
	case r > light && !t.room.admitsBulk(f.Size):
		return NoRoom
	case t.depth == measuring:
		return ""
	}
	return t.read(ctx, f)
}

func (t *taker) stillHeld(old File, verify bool) bool {
	switch {
	case old.Hash == "":
		return false
	case t.depth == hashing:
		return true
	case !t.store.has(old.Hash, old.Size):
		return false
	}
	return !verify || t.store.get(io.Discard, old.Hash) == nil
}

func (t *taker) read(ctx context.Context, f *File) Gap {
	r, err := openContent(t.Abs(f.Path), f.Mode)
	if err != nil {
		return Unreadable
	}
	defer r.Close()
	hash, size, err := t.put(ctx, r, f.Size)
	switch {
	case errors.As(err, new(unstoredError)):
		t.note(err)
		return Unstored
	case err != nil && ctx.Err() != nil:
		return TooSlow
	case err != nil:
		return Unreadable
	}
	if file, ok := r.(*os.File); ok && changedSince(file, *f, size) {
		f.Live = true
		f.stamp = 0
	}
	f.Hash = hash
	f.Size = size
	return ""
}

func changedSince(file *os.File, was File, size int64) bool {
	info, err := file.Stat()
	return err != nil || info.ModTime().UnixNano() != was.ModTime || size != was.Size
}

func (t *taker) put(ctx context.Context, r io.Reader, size int64) (string, int64, error) {
	limit := 2*size + 1<<20 // a file that grows is not followed for ever
	file, isFile := r.(*os.File)
	switch {
	case t.depth == hashing:
		d := newDigest(io.Discard)
		err := t.store.copy(ctx, d, io.LimitReader(r, limit))
		return d.sum(), d.size, err
	case isFile && size >= t.store.limits.large():
		return t.store.putLarge(ctx, file, limit)
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(r, limit)); err != nil {
		return "", 0, err
	}
	data := content.Bytes()
	if t.journaled {
		hash := Sum(data)
		t.contents = append(t.contents, entry{name: objectsDir + hash, scope: Named, data: data})
		return hash, int64(len(data)), nil
	}
	hash, err := t.store.putBytes(data)
	return hash, int64(len(data)), err
}

// fitsJournal reports whether the checkpoint is for an edit of a few small files.
func (t *taker) fitsJournal() bool {
	var size int64
	for _, f := range t.Files {
		size += f.Size
	}
	return (t.Kind == Write || t.Kind == Edit) && len(t.Files) <= maxEdited && size < t.store.limits.large()/4
}

// saveStaged copies the versions that only the index holds. One that cannot
// be had is simply not listed.
func (t *taker) saveStaged(ctx context.Context, repo git.Repo) {
	var wanted []*Staged
	var ids []string
	for i := range t.Files {
		staged := &t.Files[i].Staged
		if staged.id == "" {
			continue
		}
		old, _ := t.previous.File(t.Files[i].Path)
		if old.Staged.id == staged.id && t.store.has(old.Staged.Hash, old.Staged.Size) {
			*staged = old.Staged
			continue
		}
		wanted = append(wanted, staged)
		ids = append(ids, staged.id)
	}
	if len(ids) == 0 {
		return
	}
	blobs, err := repo.Blobs(ctx, ids, t.room.file, max(t.room.left, t.store.limits.large()))
	t.note(err)
	for _, staged := range wanted {
		if blob, ok := blobs[staged.id]; ok {
			staged.Size = int64(len(blob))
			staged.Hash, err = t.store.putBytes(blob)
			t.note(err)
		}
	}
}
