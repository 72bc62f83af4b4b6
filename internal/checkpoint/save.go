package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/snaphook/snaphook/internal/git"
	"github.com/snaphook/snaphook/internal/secret"
)

const (
	gitBudget  = 5 * time.Second // for git to say what is unsaved
	gitRetry   = time.Second     // before a call, if it has just failed to
	copyBudget = 2 * time.Second // to find and copy it
	maxLabel   = 300
)

// Request describes a checkpoint to take.
type Request struct {
	Root    string // see [Physical]
	Kind    Kind
	Session string
	Label   string
	Paths   []string // relative to Root: the files in danger, which are saved first
	Only    bool     // look at nothing but Paths, and start no git
	Dropped []string // refs whose tips to note
}

// Save takes a checkpoint. It may return one beside an error, if git failed
// or something could not be stored.
func (s *Store) Save(ctx context.Context, req Request) (*Checkpoint, error) {
	lock, err := s.share(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	t := s.take(ctx, req, true)
	return t.Checkpoint, cmp.Or(s.write(t.Checkpoint), t.err)
}

// Look is the checkpoint that [Store.Save] would take, good for comparing
// and not stored. If git fails, it is of the whole folder.
func (s *Store) Look(ctx context.Context, root string) *Checkpoint {
	return s.take(ctx, Request{Root: root}, false).Checkpoint
}

// taker is a checkpoint being taken.
type taker struct {
	*Checkpoint
	store    *Store
	keep     bool        // store contents, not just hash them
	limits   Limits      // Total is what remains for this checkpoint
	previous *Checkpoint // of the same root; may be nil
	deadline time.Time
	err      error
}

func (s *Store) take(ctx context.Context, req Request, keep bool) *taker {
	t := &taker{store: s, keep: keep, limits: s.limits, Checkpoint: &Checkpoint{
		Ref: Ref{Time: time.Now(), Kind: req.Kind}, Root: req.Root, Session: req.Session, Scope: Named, Label: label(req.Label),
	}}
	t.limits.Total /= 2 // one checkpoint must not push out all others
	list := newListing(req)
	var repo git.Repo
	if !req.Only {
		repo = t.survey(ctx, list, req.Dropped)
	}
	t.deadline = time.Now().Add(copyBudget)
	if end, ok := ctx.Deadline(); ok && end.Before(t.deadline) {
		t.deadline = end
	}
	if req.Kind == Undo { // nothing is replaced that was not saved
		t.limits, t.deadline = Limits{File: math.MaxInt64 - 1, Total: math.MaxInt64}, t.Time.Add(time.Hour)
	}
	list.finish(t.Scope, t.deadline)
	for _, f := range list.inOrder() {
		if t.fill(&f) {
			t.Files = append(t.Files, f)
		}
	}
	t.saveStaged(ctx, repo)
	t.sort()
	return t
}

// survey asks git what is unsaved, and meanwhile reads the previous checkpoint.
func (t *taker) survey(ctx context.Context, list *listing, dropped []string) git.Repo {
	ctx, cancel := context.WithTimeout(ctx, gitBudget)
	defer cancel()
	previous := make(chan *Checkpoint)
	go func() {
		refs, _ := t.store.List(t.Root) // without it, every file is read again
		c := t.store.stillHeld(t.store.latest(refs))
		if c != nil && c.Scope == Folder && t.Kind == Call {
			time.AfterFunc(gitRetry, cancel)
		}
		previous <- c
	}()
	defer func() { t.previous = <-previous }()

	t.Scope = Folder
	repo, ok := git.At(t.Root)
	if !ok {
		return repo
	}
	status, err := repo.Status(ctx)
	if err != nil {
		if ctx.Err() != nil {
			err = git.ErrHangs
		}
		t.err = fmt.Errorf("%w; until git works there, checkpoints treat %s as a plain folder", err, t.Root)
		return repo
	}
	t.Scope, t.Head, t.Branch, t.Origin = Worktree, status.Head, status.Branch, origin(repo)
	t.Tips, t.err = tips(ctx, repo, dropped)
	for _, e := range status.Entries {
		list.addEntry(e)
	}
	for _, dir := range repo.Submodules() { // git is not asked what is unsaved in them
		list.leave(dir, Untracked, Nested)
	}
	return repo
}

// stillHeld forgets the contents of c that have gone from the store.
func (s *Store) stillHeld(c *Checkpoint) *Checkpoint {
	if c != nil {
		for i, f := range c.Files {
			if f.Hash != "" && !s.has(f.Hash, f.Size) {
				c.Files[i].Hash = ""
			}
		}
	}
	return c
}

// fill completes f from the disk, and reports whether it is worth listing.
func (t *taker) fill(f *File) bool {
	if f.State == Deleted || f.isFolder() {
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

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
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

// tips returns where refs point now; for the stash, each of its entries.
func tips(ctx context.Context, repo git.Repo, refs []string) ([]Tip, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	out, err := repo.Output(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname)", "--"}, refs...)...)
	var found []Tip
	for line := range strings.Lines(string(out)) {
		commit, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits := []string{commit}
		if ref == git.StashRef {
			out, logErr := repo.Output(ctx, "log", "--walk-reflogs", "--format=%H", git.StashRef, "--")
			commits, err = strings.Fields(string(out)), errors.Join(err, logErr)
		}
		for _, commit := range commits {
			found = append(found, Tip{ref, commit})
		}
	}
	return found, err
}

// origin hashes the remote's address, which may hold a password.
func origin(repo git.Repo) string {
	if url := repo.RemoteURL(); url != "" {
		return Key(url)
	}
	return ""
}

// label puts a prompt or a command on one line, without its credentials.
func label(text string) string {
	return strings.Join(strings.Fields(secret.Excerpt(text, maxLabel)), " ")
}

func gitMode(octal string) fs.FileMode {
	bits, _ := strconv.ParseUint(octal, 8, 32) // git wrote it
	return fileMode(bits)
}
