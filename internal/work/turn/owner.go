package turn

import (
	"bytes"
	"context"
	"slices"

	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// Ownership says whose the unsaved text of a file is.
type Ownership uint8

// From least to most the session's own.
const (
	Foreign     Ownership = iota // somebody else may have written some of it
	EarlierTurn                  // the session wrote all of it
	ThisTurn                     // and did so since the last prompt
)

// step is a version of a file that the session replaced.
type step struct {
	hash  string // empty if no checkpoint held it
	saved bool   // it is known to have been missing or as committed
	turn  int
}

func (s *step) Fields(c *record.Codec) {
	record.Text(c, &s.hash)
	record.Bool(c, &s.saved)
	record.Int(c, &s.turn)
}

const maxHistory = 16

// freshHistory is that of a file which held no unsaved work until now.
func (l *ledger) freshHistory() []step { return []step{{saved: true, turn: l.turn}} }

// historyUpTo returns a file's history, once a checkpoint's version is replaced.
func (l *ledger) historyUpTo(t *tree, was checkpoint.File) []step {
	if was.State == checkpoint.Deleted || was.Merged {
		return l.freshHistory()
	}
	var history []step
	if e := t.files[was.Path]; e != nil && e.version == versionOf(was) {
		history = slices.Clone(e.history)
	}
	if len(history) == maxHistory {
		history = slices.Delete(history, 1, 2) // the first is the likeliest to be the committed text
	}
	return append(history, step{hash: was.Hash, turn: l.turn})
}

// setHistory gives a file that a call has changed its history, or none if the
// text may have come from elsewhere. A file that is moved keeps its time. Text
// that returns, as from a stash, is whose it was before.
func (l *ledger) setHistory(c *call, t *tree, e *entry, history []step) {
	earlier := e.history
	e.history = history
	if e.version.missing() || c.authors(t, e.path) && !c.predates(e.version.modTime) {
		return
	}
	e.history = nil
	if len(earlier) > 0 {
		hash := l.Store.HashAt(t.abs(e.path))
		i := slices.IndexFunc(earlier, func(s step) bool { return s.hash == hash })
		e.history = earlier[:max(i, 0)]
	}
}

// owner goes by a file's history: the file is the session's own if that leads
// back to nothing, or to the committed text, which is nil if there is none.
func (l *ledger) owner(history []step, committed []byte) Ownership {
	hashes := hashesOf(committed)
	for _, s := range slices.Backward(history) {
		if !s.saved && !slices.Contains(hashes, s.hash) {
			continue
		}
		if s.turn == l.turn {
			return ThisTurn
		}
		return EarlierTurn
	}
	return Foreign
}

// hashesOf returns the hashes that a committed text can have once it is checked out.
func hashesOf(committed []byte) []string {
	if committed == nil {
		return nil
	}
	withCRLF := bytes.ReplaceAll(committed, []byte("\n"), []byte("\r\n"))
	return []string{checkpoint.Sum(committed), checkpoint.Sum(withCRLF)}
}

// Owners answers whose files are, during one event.
type Owners struct {
	ledger    *ledger
	committed map[string]map[string][]byte // by root, then by path
}

// Owners reads what is known of the session's files. If that fails, it owns none.
func (s Session) Owners(ctx context.Context) *Owners {
	l, _ := s.readAll(ctx)
	return &Owners{ledger: l, committed: map[string]map[string][]byte{}}
}

// readAll returns the account with all its trees, for use after the lock is gone.
func (s Session) readAll(ctx context.Context) (*ledger, error) {
	all := new(ledger)
	err := s.read(ctx, func(l *ledger) {
		for _, root := range l.roots {
			l.tree(ctx, root)
		}
		all = l
	})
	return all, err
}

// Of returns whose a file is as it now stands. For a folder it is the least of its files.
func (o *Owners) Of(ctx context.Context, abs string) Ownership {
	abs = fspath.Place(abs)
	files := filesIn([]string{abs})
	if len(files) == maxWalk {
		return Foreign // there may be more
	}
	if !fspath.Exists(abs) {
		files = []string{abs}
	}
	least := ThisTurn
	for _, file := range files {
		least = min(least, o.ofFile(ctx, file))
		if least == Foreign {
			break
		}
	}
	return least
}

func (o *Owners) ofFile(ctx context.Context, abs string) Ownership {
	l := o.ledger
	for _, t := range l.trees {
		rel, inside := fspath.Rel(t.root, abs)
		if !inside {
			continue
		}
		l.explain(t, rel)
		e := t.files[rel]
		if e == nil || e.version != versionAt(abs) {
			continue
		}
		if owner := l.owner(e.history, nil); owner == ThisTurn || len(e.history) == 0 {
			return owner
		}
		if o.committed[t.root] == nil {
			o.committed[t.root] = committedTexts(ctx, t.root, "HEAD", t.withHistory())
		}
		return l.owner(e.history, o.committed[t.root][rel])
	}
	return Foreign
}

// withHistory returns the files whose history may lead back to a committed text.
func (t *tree) withHistory() []string {
	var paths []string
	for rel, e := range t.files {
		if slices.ContainsFunc(e.history, func(s step) bool { return s.hash != "" }) {
			paths = append(paths, rel)
		}
	}
	return paths
}

// committedTexts returns those of some files that a commit has, unless they are large.
func committedTexts(ctx context.Context, root, commit string, paths []string) map[string][]byte {
	repo, ok := git.At(root)
	if !ok {
		return map[string][]byte{}
	}
	return repo.FilesAt(ctx, commit, paths, maxText)
}

// adopt makes what has taken the place of a loss the session's own, so that a
// program which writes the file anew each time is reported only once.
func (l *ledger) adopt(ctx context.Context, loss Loss) {
	t := l.tree(ctx, loss.Root)
	for _, f := range loss.Files {
		if e := t.files[f.Path]; e != nil && len(e.history) > 0 && f.Fate == Replaced {
			e.history = l.freshHistory()
		}
	}
}
