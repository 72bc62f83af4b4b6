package turn

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// This file finds what programs did to the files that no checkpoint listed, as
// they were missing or as committed. Only git can name those, so they are found
// at the next look, and the time of each change tells whose it is.

// clockLag is how far behind the clock a file's time can be.
const clockLag = int64(20 * time.Millisecond)

// maxAssumed is the size from which a file is not the session's to lose merely
// because it appeared while a program ran. A download takes as long.
const maxAssumed = 10 << 20

// look brings a tree's account up to a checkpoint of all its unsaved work.
func (l *ledger) look(ctx context.Context, t *tree, now *checkpoint.Checkpoint) {
	if last := l.lastLook(t); last != nil && t.stale {
		for _, f := range now.Files {
			if e := l.explain(t, f.Path); e != nil && !counts(f) {
				e.unchecked = false
			}
		}
		l.enterCommits(ctx, t, last, now)
		l.suspectTips(ctx, t, last, now)
	}
	maps.DeleteFunc(t.files, func(rel string, e *entry) bool {
		_, unsaved := now.File(rel)
		return !unsaved && !e.unchecked && now.Covers(rel)
	})

	t.last = now
	t.claimed = nil
	t.lookName = now.Name()
	t.lookedAt = l.now
	t.stale = slices.ContainsFunc(l.callsIn(t), (*call).running)
	if t.head == "" || now.Paused.IsZero() {
		t.head = now.Head
		t.headAt = l.now
	}
}

// present returns all unsaved work in a tree, as it stands during this step.
func (l *ledger) present(ctx context.Context, t *tree) *checkpoint.Checkpoint {
	if t.now == nil {
		t.now = l.Store.Look(ctx, t.root)
	}
	return t.now
}

// lastLook returns a tree's last checkpoint of all unsaved work, or nil.
func (l *ledger) lastLook(t *tree) *checkpoint.Checkpoint {
	if t.last == nil && t.lookName != "" {
		t.last = l.load(saved{t.root, t.lookName}) // without it, nothing is known to be new
	}
	return t.last
}

// callsIn returns the calls that may have written anywhere in a tree since its last look.
func (l *ledger) callsIn(t *tree) []*call {
	var calls []*call
	for _, c := range l.calls {
		here := slices.ContainsFunc(c.before, func(b saved) bool { return b.root == t.root })
		since := c.running() || c.to > t.lookedAt
		if here && since && c.Reach != Named {
			calls = append(calls, c)
		}
	}
	return calls
}

// explain enters a file that the last look did not list, if a call has changed
// it since. It returns the new entry, or nil.
func (l *ledger) explain(t *tree, rel string) *entry {
	if !t.stale || rel[len(rel)-1] == '/' {
		return nil
	}
	last := l.lastLook(t)
	if _, listed := last.File(rel); last == nil || listed || !last.Covers(rel) {
		return nil
	}
	is := versionAt(t.abs(rel))
	if e := t.files[rel]; e != nil && e.version == is {
		return nil
	}
	for _, c := range slices.Backward(l.callsIn(t)) {
		if !c.unapproved() && changedDuring(c, t.abs(rel)) && !l.claimedByOthers(t, rel) {
			e := l.change(t, c, rel, origin{commit: t.head}, is)
			l.setHistory(c, t, e, l.freshHistory())
			if is.size >= maxAssumed && !e.named {
				e.history = nil
			}
			return e
		}
	}
	return nil
}

// changedDuring reports whether a file last changed while a call ran. For a
// missing one it goes by the nearest folder.
func changedDuring(c *call, abs string) bool {
	info, err := os.Lstat(abs)
	for err != nil && abs != filepath.Dir(abs) {
		abs = filepath.Dir(abs)
		info, err = os.Lstat(abs)
	}
	if err != nil {
		return false
	}
	changed := fsinfo.ChangedAt(info).UnixNano()
	return !c.predates(changed) && (c.running() || changed <= c.to)
}

// predates reports whether a file's time is certainly from before the call.
func (c *call) predates(fileTime int64) bool {
	if fileTime%int64(time.Second) == 0 {
		return fileTime < c.from-coarseTime
	}
	return fileTime < c.from-clockLag
}

// claimedByOthers reports whether another session has named a file in a call
// that writes, since the tree's last look.
func (l *ledger) claimedByOthers(t *tree, rel string) bool {
	last := l.lastLook(t)
	if t.claimed == nil && last != nil {
		t.claimed = map[string]bool{}
		for _, ref := range l.Store.Since(t.root, last.Ref) {
			if ref.Kind != checkpoint.Write || ref.By(string(l.ID)) {
				continue
			}
			if c, err := l.Store.Load(ref); err == nil {
				for _, f := range c.Files {
					t.claimed[f.Path] = true
				}
			}
		}
	}
	return t.claimed[rel]
}

// enterCommits enters the files that the session's calls changed and committed,
// merged or rebased. Switching branches and pulling change none.
func (l *ledger) enterCommits(ctx context.Context, t *tree, last, now *checkpoint.Checkpoint) {
	calls := l.callsIn(t)
	if now.Head == t.head || len(calls) == 0 || !now.Paused.IsZero() {
		return
	}
	repo, inGit := git.At(t.root)
	if !inGit {
		return
	}
	c := calls[len(calls)-1]
	work := repo.WorkSince(ctx, t.head, now.Head, time.Unix(0, t.headAt))
	enter := func(rel string, merged bool) {
		e := t.files[rel]
		if e == nil || !e.unchecked {
			if _, unsaved := last.File(rel); unsaved {
				return // to commit a file is not to change it
			}
			e = l.change(t, c, rel, origin{commit: t.head}, versionAt(t.abs(rel)))
			e.history = nil
			e.merged = merged
		}
		if merged {
			e.call = c.number
		}
		e.committed = true
	}
	for _, rel := range work.Committed {
		enter(rel, false)
	}
	for _, rel := range work.Merged {
		enter(rel, true)
	}
}
