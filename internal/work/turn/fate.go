package turn

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// This file has the rules of what counts as a loss.

const (
	// leastKept is the share of a text that has to remain for it to be edited, not replaced.
	leastKept = 1.0 / 3
	// leastWork is the number of phrases in a change that is more than one word for another.
	leastWork = 3
	// leastUnforeseen is the same where a program made the change, as a rename touches many words.
	leastUnforeseen = 30
	// maxQuoted is the size up to which an edit tool may replace all of a file:
	// that is a stub, and the call shows what stood there.
	maxQuoted = 512
	// A file of minStubbed bytes that shrinks to less than one in stubShare is as good as emptied.
	minStubbed, stubShare = 16 << 10, 10
	// sampleSize is how much is compared of a file that is large or not text.
	sampleSize = 256 << 10
)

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

	texts    map[string][]byte      // as committed
	present  *checkpoint.Checkpoint // all unsaved work
	modified map[string]bool
	undos    []*checkpoint.Checkpoint
	heirs    *heirs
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
			heir, found := inq.survivor(ctx, was)
			if found && heir == "" {
				continue
			}
			if rel, inside := fspath.Rel(inq.tree.root, heir); found && inside {
				inq.bequeath(rel, s)
				continue
			}
			s.heir = heir
			s.instead = checkpoint.Hashes(l.Store.HashAt(inq.tree.abs(s.path)))
			l.add(ctx, s, was)
			l.Store.Pin(was)
		}
	}
}

// bequeath makes the file to which a text was moved as much the session's as the text was.
func (inq *inquiry) bequeath(rel string, s suspect) {
	e := inq.explain(inq.tree, rel)
	if e = cmp.Or(e, inq.tree.files[rel]); e != nil {
		e.history = s.history
	}
}

// fate returns what has become of a file where it was.
func (inq *inquiry) fate(ctx context.Context, was checkpoint.File) Fate {
	is := inq.onDisk(inq.tree, was)
	switch {
	case is.State == checkpoint.Deleted:
		return Deleted
	case is.Hash != "" && is.Hash == was.Hash:
		return Intact
	case is.Size == 0 && was.Size > 0:
		return Emptied
	case inq.call.Quotes:
		if was.Size > maxQuoted && inq.replaced(was) {
			return Replaced
		}
		return Intact
	case inq.reverted(ctx, was):
		return Reverted
	}

	intended := inq.call.intends(inq.tree.abs(was.Path))
	old, isText := inq.heldText(was)
	stub := was.Size >= minStubbed && is.Size < was.Size/stubShare
	// Programs keep their own state in such files.
	statelike := was.State == checkpoint.Ignored && was.Kind != filekind.Valuable && !filekind.Authored(was.Path, old)
	switch {
	case stub && (!isText || inq.replaced(was)):
		return Replaced
	case !isText:
		return inq.fateOfData(was, is, statelike)
	case statelike && !intended && (was.Size <= maxQuoted || beginsWith(inq.tree.abs(was.Path), old[:1])):
		return Intact
	case inq.replaced(was):
		return Replaced
	case intended && inq.workReplaced(ctx, was, old, leastWork):
		return Replaced
	case !filekind.Source(was.Path):
		return Intact // a generator may well replace its last unsaved output
	case !intended && inq.workReplaced(ctx, was, old, leastUnforeseen):
		return Replaced
	}
	return Intact
}

// fateOfData is [inquiry.fate] for a file whose words say little. Data that keeps
// its format is taken to be rewritten by the program that made it, unless that is
// a format in which people keep originals.
func (inq *inquiry) fateOfData(was, is checkpoint.File, statelike bool) Fate {
	abs := inq.tree.abs(was.Path)
	database := filekind.Database(was.Path)
	old := inq.Store.Head(was, sampleSize)
	now := checkpoint.HeadAt(abs, sampleSize)
	if inq.call.names(abs) && (is.Size != was.Size || !database) {
		grown := is.Size > was.Size && len(old) > 0 && !database // as an archive does that is added to
		if !grown || inq.phrases(old).shareIn(inq.phrases(now)) <= mostKept {
			return Replaced
		}
	}
	if len(old) == 0 || len(now) == 0 {
		return Intact // there is nothing to go by
	}
	format := filekind.Format(old)
	switch {
	case format != "" && format != filekind.Format(now):
		return Replaced
	case database:
		return Intact // however much of it changes
	}
	original := filekind.Original(was.Path, old)
	halved := is.Size < was.Size/2 && !statelike
	unlike := old[0] != now[0] && was.State != checkpoint.Ignored
	if (original || halved || unlike) && inq.mostlyGone(old, now) {
		return Replaced
	}
	return Intact
}

func beginsWith(abs string, start []byte) bool {
	return bytes.Equal(checkpoint.HeadAt(abs, len(start)), start)
}

// workReplaced reports whether most of a file's unsaved part is no longer in it,
// if that has at least some number of phrases.
func (inq *inquiry) workReplaced(ctx context.Context, was checkpoint.File, old []byte, least int) bool {
	text := textAt(inq.tree.abs(was.Path))
	if text == nil || sameEnds(old, text) == len(old) {
		return false
	}
	now := inq.phrases(text)
	if inq.phrases(old).without(now).size() < least {
		return false // and git need not be asked
	}
	work := inq.workIn(ctx, was, old)
	return work.size() >= least && inq.kept(ctx, was, work, now) < leastKept
}

// replaced reports whether most of a file's text is no longer in it.
func (inq *inquiry) replaced(was checkpoint.File) bool {
	old, ok := inq.heldText(was)
	now := textAt(inq.tree.abs(was.Path))
	return ok && now != nil && inq.mostlyGone(old, now)
}

func (inq *inquiry) mostlyGone(old, now []byte) bool {
	return sameEnds(old, now) <= len(old)/2 && inq.phrases(old).shareIn(inq.phrases(now)) < leastKept
}

// reverted reports whether a file is now as it was staged, or as it is committed.
func (inq *inquiry) reverted(ctx context.Context, was checkpoint.File) bool {
	if was.Staged.Hash != "" {
		staged := checkpoint.File{Path: was.Path, State: was.State, Size: was.Staged.Size, Hash: was.Staged.Hash}
		if inq.onDisk(inq.tree, staged).Hash == staged.Hash {
			return true
		}
	}
	if inq.before.Scope != checkpoint.Worktree || was.State == checkpoint.Ignored || inq.isModified(ctx, was.Path) {
		return false
	}
	// Unlike git status, a look sees the edits that skip-worktree hides.
	if inq.present == nil {
		inq.present = inq.Store.Look(ctx, inq.tree.root)
	}
	_, unsaved := inq.present.File(was.Path)
	return inq.present.Scope == checkpoint.Worktree && !unsaved
}

// isModified reports whether a file plainly differs from the index, which spares
// a look at the whole tree.
func (inq *inquiry) isModified(ctx context.Context, rel string) bool {
	if repo, ok := git.At(inq.tree.root); ok && inq.modified == nil {
		inq.modified = map[string]bool{}
		for _, e := range repo.Modified(ctx, slices.Sorted(slices.Values(inq.paths)), inq.before.Head) {
			inq.modified[e.Path] = true
		}
	}
	return inq.modified[rel]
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
	if regenerable {
		return true
	}
	owner := inq.owner(s.history, committed)
	if owner != EarlierTurn {
		return owner == ThisTurn
	}
	outside := inq.before.Scope == checkpoint.Folder && inq.tree.root != inq.firstProject()
	programsOutput := !s.named && (s.fate != Deleted || !filekind.Source(was.Path) || outside)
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
	if s.heir != "" && fspath.Exists(s.heir) || inq.onDisk(inq.tree, was).Same(was) {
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
