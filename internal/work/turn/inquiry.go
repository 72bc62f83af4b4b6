package turn

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// This file decides which of the files that a call has changed are lost.

// inquiry finds out what became of some files of one checkpoint. It asks git
// each thing once, for all of them, and only when it must.
type inquiry struct {
	*ledger
	reader
	tree   *tree
	before *checkpoint.Checkpoint
	paths  []string
	since  int64
	call   *call // nil at the end of the turn

	texts    map[string][]byte // as committed
	modified map[string]bool
	undos    []*checkpoint.Checkpoint
	places   *places
}

// inquire returns nil if the checkpoint is gone.
func (l *ledger) inquire(ctx context.Context, from saved, suspects []suspect) *inquiry {
	before := l.load(from)
	if before == nil {
		return nil
	}
	inq := &inquiry{ledger: l, reader: newReader(), tree: l.tree(ctx, from.root), before: before}
	for _, s := range suspects {
		if s.path != "" {
			inq.paths = append(inq.paths, s.path)
			inq.since = s.since
		}
	}
	return inq
}

// investigate keeps those of a call's suspects that are lost.
func (l *ledger) investigate(ctx context.Context, c *call, suspects []suspect) {
	serves := l.serves(c)
	for _, group := range byCheckpoint(suspects) {
		inq := l.inquire(ctx, group[0].before, group)
		if inq == nil {
			continue
		}
		inq.call = c
		for _, s := range group {
			was, _ := inq.before.File(s.path)
			s.fate = inq.fate(ctx, was)
			s.quiet = s.quiet || serves
			byUser := (serves || c.declined()) && (s.fate == Replaced || l.suspectAt(s.before.root, s.path) != nil)
			if s.fate == Intact || byUser || inq.expendable(ctx, s, was) {
				continue
			}
			movedTo, found := inq.survivor(ctx, was)
			if found && movedTo == "" {
				continue
			}
			if rel, inside := fspath.Rel(inq.tree.root, movedTo); found && inside {
				inq.moveHistory(rel, s)
				continue
			}
			s.movedTo = movedTo
			s.instead = checkpoint.Hashes(l.Store.HashAt(inq.tree.abs(s.path)))
			l.add(ctx, s, was)
			l.Store.Pin(was)
		}
	}
}

// moveHistory makes the file to which a text was moved as much the session's as the text was.
func (inq *inquiry) moveHistory(rel string, s suspect) {
	e := inq.explain(inq.tree, rel)
	if e = cmp.Or(e, inq.tree.files[rel]); e != nil {
		e.history = s.history
	}
}

// expendable reports whether a version was as committed, a tool's, or the session's to lose.
// The user may count on what it delivered in an earlier turn, so that must not
// go by accident.
func (inq *inquiry) expendable(ctx context.Context, s suspect, was checkpoint.File) bool {
	committed := inq.committed(ctx, was)
	if slices.Contains(hashesOf(committed), was.Hash) {
		return true
	}
	regenerable := filekind.Regenerable(was.Path, func() string {
		text, _ := inq.heldText(was) // what is not held says nothing
		return string(text)
	})
	unexamined := was.State == checkpoint.Unknown && was.Kind == filekind.Work
	if regenerable || unexamined && filekind.NewTree(os.DirFS(inq.tree.root)).Proven(was.Path, false) {
		return true
	}
	owner := inq.owner(s.history, committed)
	if owner != EarlierTurn {
		return owner == ThisTurn
	}
	programsOutput := !s.named && (s.fate != Deleted || !filekind.Source(was.Path) || inq.tree.outside)
	return programsOutput || inq.call.intends(inq.tree.abs(was.Path))
}

// committed returns a file's text in the commit of the checkpoint, or nil.
func (inq *inquiry) committed(ctx context.Context, was checkpoint.File) []byte {
	if inq.texts == nil {
		inq.texts = committedTexts(ctx, inq.tree.root, cmp.Or(inq.before.Head, "HEAD"), inq.paths)
	}
	return inq.texts[was.Path]
}

// workIn returns the phrases of a file's text that are not committed.
func (inq *inquiry) workIn(ctx context.Context, was checkpoint.File, text []byte) phrases {
	return inq.phrases(text).without(inq.phrases(inq.committed(ctx, was)))
}

// kept returns the share of a file's unsaved work that a later version has.
func (inq *inquiry) kept(ctx context.Context, was checkpoint.File, work, later phrases) float64 {
	return work.shareIn(later.without(inq.phrases(inq.committed(ctx, was))))
}

// madeGood reports whether a suspect has turned up again by the end of the turn.
func (inq *inquiry) madeGood(ctx context.Context, s suspect) bool {
	if s.path == "" {
		return false
	}
	if inq.undone(s.path) {
		return true
	}
	was, _ := inq.before.File(s.path)
	if s.movedTo != "" && fspath.Exists(s.movedTo) || inq.onDisk(inq.tree, was).Same(was) {
		return true
	}
	if old, ok := inq.heldText(was); ok {
		work := inq.workIn(ctx, was, old)
		now := inq.phrases(textAt(inq.tree.abs(s.path)))
		if work.size() > 0 && inq.kept(ctx, was, work, now) > mostKept {
			return true
		}
	}
	_, found := inq.survivor(ctx, was)
	return found
}

// undone reports whether the user has run undo on a file since the checkpoint.
func (inq *inquiry) undone(rel string) bool {
	if inq.undos == nil {
		inq.undos = []*checkpoint.Checkpoint{}
		for _, ref := range inq.Store.Since(inq.tree.root, inq.before.Ref) {
			if ref.Kind == checkpoint.Undo {
				undo, _ := inq.Store.Load(ref) // a nil one lists no file
				inq.undos = append(inq.undos, undo)
			}
		}
	}
	return slices.ContainsFunc(inq.undos, func(undo *checkpoint.Checkpoint) bool {
		_, listed := undo.File(rel)
		return listed
	})
}

// heldText returns a checkpoint's copy of a file, if it is text that can be compared.
func (inq *inquiry) heldText(f checkpoint.File) ([]byte, bool) {
	if f.Hash == "" || f.Size > maxText || f.Mode == fs.ModeSymlink {
		return nil, false
	}
	text, err := inq.Store.Read(f.Hash)
	if err != nil || !isText(text) {
		return nil, false
	}
	return text, true
}

// textAt returns a file's content, or nil if it is missing or too large to compare.
func textAt(abs string) []byte {
	text, err := state.ReadSmall(abs, maxText)
	if err != nil {
		return nil
	}
	return text
}
