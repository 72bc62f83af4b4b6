package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/git"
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
	paused   time.Time   // when a merge or the like stopped for the user, if one has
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
	if operation, since := repo.Paused(); operation != "bisect" {
		t.paused = since
	}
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
