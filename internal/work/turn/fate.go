package turn

import (
	"bytes"
	"context"
	"slices"

	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// This file has the rules that tell a file that was edited from one that was destroyed.

const (
	// leastKept is the share of a text that has to remain for it to be edited, not replaced.
	leastKept = 1.0 / 3
	// leastWork is the number of phrases in a change that is more than one word for another.
	leastWork = 3
	// leastWiped is the same where a program made the change, in a type of file that people write.
	leastWiped = 6
	// leastUnforeseen is so many that a program's change is neither a rename nor the upkeep of a manifest.
	leastUnforeseen = 30
	// maxQuoted is the size up to which an edit tool may replace all of a file:
	// that is a stub, and the call shows what stood there.
	maxQuoted = 512
	// A file of minStubbed bytes that shrinks to less than one in stubShare is as good as emptied.
	minStubbed, stubShare = 16 << 10, 10
	// sampleSize is how much is compared of a file that is large or not text.
	sampleSize = 256 << 10
)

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
	if intended && is.Size > was.Size && filekind.Code(was.Path) {
		old = withoutPlaceholders(old)
	}
	// Programs keep their own state in such files.
	statelike := was.State == checkpoint.Ignored && was.Kind != filekind.Valuable && !filekind.Authored(was.Path, old)
	switch {
	case stub && (!isText || inq.replaced(was)):
		return Replaced
	case !isText:
		return inq.fateOfData(was, is, statelike)
	case statelike && !intended && (was.Size <= maxQuoted || beginsWith(inq.tree.abs(was.Path), old[:1])):
		return Intact
	}
	now := textAt(inq.tree.abs(was.Path))
	switch {
	case now == nil:
		return Intact
	case inq.mostlyGone(old, now):
		return Replaced
	case intended && inq.workReplaced(ctx, was, old, now, leastWork):
		return Replaced
	case !intended && inq.workWiped(ctx, was, old, now):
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
	// A photo that is still the same shot, and not much the worse, has been encoded again.
	taken := filekind.Taken(old)
	original := filekind.Original(was.Path) || taken != "" && (taken != filekind.Taken(now) || is.Size < was.Size/3*2)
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
func (inq *inquiry) workReplaced(ctx context.Context, was checkpoint.File, old, text []byte, least int) bool {
	if sameEnds(old, text) == len(old) {
		return false
	}
	now := inq.phrases(text)
	if inq.phrases(old).without(now).size() < least {
		return false // and git need not be asked
	}
	work := inq.workIn(ctx, was, old)
	return work.size() >= least && inq.kept(ctx, was, work, now) < leastKept
}

// workWiped is [inquiry.workReplaced] for a program that was not known to change
// the file. A rename keeps most words of the lines that it changes, a formatter
// drops only imports, and a generator puts as much in the place of its last output.
func (inq *inquiry) workWiped(ctx context.Context, was checkpoint.File, old, now []byte) bool {
	least := leastUnforeseen
	if filekind.Authored(was.Path, old) {
		least = leastWiped
	}
	if !inq.workReplaced(ctx, was, old, now, least) {
		return false
	}
	committed := inq.committed(ctx, was)
	work, instead := inq.addedWords(committed, old), inq.addedWords(committed, now)
	switch {
	case work.size() < least:
		return false
	case !filekind.Source(was.Path) && instead.size() >= work.size()/2:
		return false
	case work.shareIn(instead) < leastKept:
		return true
	}
	return filekind.Source(was.Path) && inq.workReplaced(ctx, was, old, now, leastUnforeseen)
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
	if inq.before.Scope != checkpoint.Worktree || was.State == checkpoint.Ignored {
		return false
	}
	if inq.tree.now == nil && inq.isModified(ctx, was.Path) {
		return false
	}
	// Unlike git status, a look sees the edits that skip-worktree hides.
	now := inq.present(ctx, inq.tree)
	_, unsaved := now.File(was.Path)
	return now.Scope == checkpoint.Worktree && !unsaved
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
