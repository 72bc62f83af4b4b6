package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/deadline"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint/scan"
)

const (
	gitBudget  = 5 * time.Second // for git to say what is unsaved
	gitRetry   = time.Second     // before a call, if it has just failed to
	copyBudget = 2 * time.Second // in which files are found and copies begun
	spare      = time.Second     // kept of the caller's time, to write the list
	maxLabel   = 300
)

// Request describes a checkpoint to take.
type Request struct {
	Root    string // with no symbolic link in it
	Kind    Kind
	Session string
	Label   string   // redacted
	Paths   []string // relative to Root: the files in danger
	Only    bool     // look at nothing but Paths
	Dropped []string // refs that a call means to drop

	instead map[string]Hashes // by path, what an undo is about to write
}

// Save takes a checkpoint. It returns one even beside an error, if git failed or
// something could not be stored.
func (s *Store) Save(ctx context.Context, req Request) (*Checkpoint, error) {
	t := s.save(ctx, req, time.Now().Add(copyBudget))
	return t.Checkpoint, t.err
}

// Mark notes that a turn begins in a folder, without looking at any file. Since
// each call is preceded by a copy of what it may change, the checkpoints that
// follow tell how things stood at the mark.
func (s *Store) Mark(ctx context.Context, dir, project, session, label string) error {
	root := cmp.Or(rootOf(fspath.Physical(dir), func() string { return project }), project)
	defer s.keepReserve()
	return s.write(ctx, newCheckpoint(Request{Root: root, Kind: Prompt, Session: session, Label: label}))
}

// Look is the checkpoint that [Store.Save] would take, good for comparing
// and not stored. If git fails, it is of the whole folder.
func (s *Store) Look(ctx context.Context, root string) *Checkpoint {
	return s.take(ctx, Request{Root: root}, hashing, time.Now().Add(copyBudget)).Checkpoint
}

func newCheckpoint(req Request) *Checkpoint {
	now := time.Now()
	return &Checkpoint{
		Ref:     Ref{Time: now, Kind: req.Kind},
		Taken:   now,
		Root:    req.Root,
		Scope:   Named,
		Session: req.Session,
		Label:   plain.Flat(strings.Join(strings.Fields(req.Label), " "), maxLabel),
		Dropped: req.Dropped,
	}
}

// depth is how much is done with the files that a checkpoint lists.
type depth uint8

const (
	measuring depth = iota // only which of them would be left out is worked out
	hashing
	storing
)

// taker is a checkpoint being taken.
type taker struct {
	*Checkpoint
	store    *Store
	depth    depth
	list     *listing
	previous *Checkpoint // of the same root; may be nil
	deadline time.Time   // after which no more bulk is begun
	room     room
	err      error

	journaled bool     // its contents go into the journal with it
	contents  []entry  // those that do
	lock      *os.File // otherwise, keeps pruning from them until it is written
}

func (s *Store) save(ctx context.Context, req Request, copyUntil time.Time) *taker {
	t := s.take(ctx, req, storing, copyUntil)
	defer t.lock.Close()
	for i, f := range t.Files {
		t.Files[i].Instead = req.instead[f.Path]
	}
	if t.depth != storing {
		t.fail(t.err)
	} else if err := s.write(ctx, t.Checkpoint, t.contents...); err != nil {
		t.fail(err)
	}
	return t
}

// prepare settles where the contents go. If nowhere, the files are only measured.
func (t *taker) prepare(ctx context.Context) {
	t.journaled = t.fitsJournal()
	if t.journaled {
		return
	}
	var err error
	if t.lock, err = t.store.share(ctx); err != nil {
		t.err = err
		t.depth = measuring
	}
}

// fail notes that the checkpoint is not in the store, and so holds nothing.
func (t *taker) fail(err error) {
	t.err = err
	for i, f := range t.Files {
		if f.State != Deleted && !f.leftOut() {
			t.Files[i].Gap = Unstored
			t.Files[i].Hash = ""
		}
	}
}

func (s *Store) take(ctx context.Context, req Request, depth depth, copyUntil time.Time) *taker {
	t := &taker{
		Checkpoint: newCheckpoint(req),
		store:      s,
		depth:      depth,
		list:       newListing(req.Root, req.Paths),
		room:       s.newRoom(req.Kind),
	}
	var repo git.Repo
	var inGit bool
	var status *scan.Result
	if !req.Only {
		repo, inGit = git.At(req.Root)
		t.previous = s.previous(req.Root)
	}
	if inGit {
		t.GitDir = fspath.Physical(repo.CommonDir)
		t.Paused = repo.Unfinished()
		status = t.survey(ctx, repo)
	} else if t.previous != nil {
		t.GitDir = t.previous.GitDir
	}

	// The time that git took is not the files'.
	t.deadline = copyUntil.Add(time.Since(t.Taken))
	if end, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		left := time.Until(end)
		ctx, cancel = deadline.After(ctx, left-min(spare, left/4))
		defer cancel()
	}
	t.list.deadline = t.deadline
	switch {
	case status != nil:
		t.Scope = Worktree
		t.list.addWorktree(status)
	case !req.Only:
		t.Scope = Folder
		t.list.addFolder()
	default:
		t.list.addNamed(ctx)
	}
	t.list.pairDatabases()
	t.examineAll()
	if depth == storing {
		t.prepare(ctx)
	}
	t.copyAll(ctx)
	if status != nil && t.depth == storing && s.Holds() {
		t.saveStaged(ctx, repo)
		t.saveCommits(ctx, repo, status.Tips)
	}
	return t
}

// survey asks what is unsaved, and returns nil if git cannot say.
func (t *taker) survey(ctx context.Context, repo git.Repo) *scan.Result {
	budget := gitBudget
	if t.previous != nil && t.previous.Scope == Folder && t.Kind == Call {
		budget = gitRetry
	}
	ctx, cancel := deadline.After(ctx, budget)
	defer cancel()
	status, err := scan.Status(ctx, repo, t.store.path(scansDir+Key(t.Root)))
	if err != nil {
		if ctx.Err() != nil {
			err = git.ErrHangs
		}
		t.note(fmt.Errorf("%w; until git works there, checkpoints treat %s as a plain folder", err, t.Root))
		return nil
	}
	t.Head = status.Head
	t.Branch = status.Branch
	t.Origin = origin(repo)
	return status
}

// note keeps the first thing that went wrong.
func (t *taker) note(err error) { t.err = cmp.Or(t.err, t.store.blame(err)) }

// origin hashes the remote's address, which may hold a password.
func origin(repo git.Repo) string {
	if url := repo.RemoteURL(); url != "" {
		return Key(url)
	}
	return ""
}
