package turn

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/state/session"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// Loss is the unsaved work under one root that a turn destroyed, without
// committing, stashing or moving it. Its files are as they were just before.
type Loss struct {
	*checkpoint.Checkpoint

	// What is worth telling: all but what the user agreed to lose.
	Files []LostFile
	Tips  []checkpoint.Tip

	Recorded bool // it is in the store, under its ID
	Untold   bool // [Session.End] has not returned all of it
}

// LostFile is one file of a [Loss].
type LostFile struct {
	checkpoint.File
	Fate Fate
}

// Fate says how a file was lost.
type Fate uint8

// The fates.
const (
	Intact   Fate = iota
	Deleted       // it is gone
	Emptied       // it has no bytes left
	Reverted      // it went back to its committed or its staged text
	Replaced      // most of it, or of its unsaved part, is now something else
)

func (f Fate) String() string {
	return [...]string{"intact", "deleted", "emptied", "changes discarded", "overwritten"}[f]
}

// suspect is a file or a ref that a call seems to have destroyed.
type suspect struct {
	before   saved // has it as it was
	path     string
	tip      checkpoint.Tip // in place of a path
	fate     Fate
	since    int64 // when the call began
	approved bool
	told     bool
	heir     string // a file outside the tree to which it was moved
	instead  string // the hash of what the session has left in its place
	redone   bool   // the user has since written the file anew

	// Needed only until the call's suspects have been investigated.
	history []step
	named   bool
}

func (s *suspect) Fields(c *record.Codec) {
	s.before.Fields(c)
	record.Text(c, &s.path)
	record.Text(c, &s.tip.Ref)
	record.Text(c, &s.tip.Commit)
	record.Int(c, &s.fate)
	record.Int(c, &s.since)
	record.Bool(c, &s.approved)
	record.Bool(c, &s.told)
	record.Text(c, &s.heir)
	record.Text(c, &s.instead)
	record.Bool(c, &s.redone)
}

// suspect returns the suspect for a file that a call has changed, unless it is
// plain without reading the file that nothing is lost.
func (l *ledger) suspect(c *call, t *tree, before saved, was checkpoint.File, history []step) (suspect, bool) {
	if !was.StandsAlone() || was.Merged || was.Kind.Disposable() || l.owner(history, nil) == ThisTurn {
		return suspect{}, false
	}
	e := t.files[was.Path]
	return suspect{
		before:   before,
		path:     was.Path,
		since:    c.from,
		approved: c.Asked && c.intends(t.abs(was.Path)),
		history:  history,
		named:    e != nil && e.named,
	}, true
}

// suspectTips notes the branches and stashes that a program has dropped.
func (l *ledger) suspectTips(ctx context.Context, t *tree, last, now *checkpoint.Checkpoint) {
	calls := l.callsIn(t)
	if !slices.ContainsFunc(calls, func(c *call) bool { return c.Reach == Opaque }) {
		return
	}
	for _, tip := range l.Store.DroppedTips(ctx, last, now) {
		l.suspects = append(l.suspects, suspect{before: saved{t.root, t.lookName}, tip: tip, fate: Deleted})
	}
}

// add keeps a suspect. Of two versions of one file the first is kept, unless
// no agent wrote the second: that is then the user's latest text.
func (l *ledger) add(ctx context.Context, s suspect, was checkpoint.File) {
	i := slices.IndexFunc(l.suspects, func(old suspect) bool {
		return old.before.root == s.before.root && old.path == s.path && old.heir == ""
	})
	switch {
	case i < 0:
		l.suspects = append(l.suspects, s)
	case len(s.history) == 1 && !l.leftByOthers(ctx, l.suspects[i], versionOf(was)):
		l.suspects[i] = s
	}
}

// noteRewritten notes that a call has found a lost file written anew by the user.
// Undo must then keep it, whatever the agent adds.
func (l *ledger) noteRewritten(ctx context.Context, t *tree, was checkpoint.File) {
	for i, s := range l.suspects {
		isNew := was.State != checkpoint.Deleted && was.Hash != s.instead
		if s.before.root == t.root && s.path == was.Path && isNew {
			l.suspects[i].redone = s.redone || !l.left(ctx, s, versionOf(was)) && !l.leftByOthers(ctx, s, versionOf(was))
		}
	}
}

// noteInstead notes what a call has left in the place of the suspects that it changed.
func (l *ledger) noteInstead(ctx context.Context, c *call) {
	for i, s := range l.suspects {
		t := l.tree(ctx, s.before.root)
		if e := t.files[s.path]; e != nil && e.call == c.number && !s.redone {
			l.suspects[i].instead = l.Store.HashAt(t.abs(s.path))
		}
	}
}

// left reports whether the session wrote a version of a suspect's file.
func (l *ledger) left(ctx context.Context, s suspect, v version) bool {
	t := l.tree(ctx, s.before.root)
	l.explain(t, s.path)
	e := t.files[s.path]
	return e != nil && e.version == v
}

// leftByOthers is [ledger.left] for the other sessions.
func (l *ledger) leftByOthers(ctx context.Context, s suspect, v version) bool {
	// Two sessions that stop at once may each be waiting for the other's account.
	ctx, cancel := context.WithTimeout(ctx, time.Second/2)
	defer cancel()
	found := false
	for _, id := range sessionsUnder(l.Store, s.before.root) {
		if id == l.ID || found {
			continue
		}
		_ = Session{ID: id, Store: l.Store}.read(ctx, func(other *ledger) { // what cannot be read claims nothing
			found = other.left(ctx, s, v)
		})
	}
	return found
}

// untold returns the suspects that it has not returned before.
func (l *ledger) untold() []suspect {
	var fresh []suspect
	for i, s := range l.suspects {
		if !s.told && s.heir == "" {
			fresh = append(fresh, s)
			l.suspects[i].told = true
		}
	}
	return fresh
}

// losses returns what is still lost of the turn's suspects.
func (l *ledger) losses(ctx context.Context) []Loss {
	var lost []suspect
	for _, group := range byCheckpoint(l.suspects) {
		if inq := l.inquire(ctx, group[0].before, group); inq != nil {
			lost = append(lost, slices.DeleteFunc(group, func(s suspect) bool { return inq.madeGood(ctx, s) })...)
		}
	}
	losses := l.collect(lost)
	for _, s := range lost {
		l.noteLast(ctx, losses, s)
	}
	return losses
}

// noteLast lets undo replace what stands in a lost file's place now, if an agent put it there.
func (l *ledger) noteLast(ctx context.Context, losses []Loss, s suspect) {
	for _, loss := range losses {
		i := slices.IndexFunc(loss.Checkpoint.Files, func(f checkpoint.File) bool { return f.Path == s.path })
		if loss.Root != s.before.root || i < 0 {
			continue
		}
		hash := l.Store.HashAt(loss.Abs(s.path))
		if hash == "" || hash == s.instead || s.redone {
			continue
		}
		now := versionAt(loss.Abs(s.path))
		if l.left(ctx, s, now) || l.leftByOthers(ctx, s, now) {
			loss.Checkpoint.Files[i].Instead.Last = hash
		}
	}
}

// byCheckpoint groups suspects by the checkpoint that holds them.
func byCheckpoint(suspects []suspect) [][]suspect {
	var groups [][]suspect
	index := map[saved]int{}
	for _, s := range suspects {
		i, ok := index[s.before]
		if !ok {
			i = len(groups)
			index[s.before] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	return groups
}

// collect makes one loss for each root.
func (l *ledger) collect(suspects []suspect) []Loss {
	var losses []Loss
	for _, group := range byCheckpoint(suspects) {
		before, err := l.Store.Find(group[0].before.root, group[0].before.name)
		if err != nil {
			continue
		}
		i := slices.IndexFunc(losses, func(loss Loss) bool { return loss.Root == before.Root })
		if i < 0 {
			i = len(losses)
			losses = append(losses, Loss{Checkpoint: &checkpoint.Checkpoint{
				Root: before.Root, Scope: checkpoint.Named, Session: string(l.ID), Project: l.project,
				Taken: time.Unix(0, l.now),
				Label: cmp.Or(l.label, before.Label),
			}})
		}
		losses[i].add(before, group)
	}
	for _, loss := range losses {
		slices.SortFunc(loss.Checkpoint.Files, func(a, b checkpoint.File) int { return strings.Compare(a.Path, b.Path) })
		slices.SortFunc(loss.Files, func(a, b LostFile) int { return strings.Compare(a.Path, b.Path) })
	}
	return losses
}

func (loss *Loss) add(before *checkpoint.Checkpoint, suspects []suspect) {
	all := loss.Checkpoint
	all.Head = cmp.Or(before.Head, all.Head)
	all.Branch = cmp.Or(before.Branch, all.Branch)
	all.Origin = cmp.Or(before.Origin, all.Origin)
	for _, s := range suspects {
		loss.Untold = loss.Untold || !s.told && !s.approved
		if s.path == "" {
			all.Tips = append(all.Tips, s.tip)
			all.Packs = append(all.Packs, before.Packs...)
			loss.Tips = append(loss.Tips, s.tip)
			continue
		}
		f, _ := before.File(s.path)
		f.Instead.First = s.instead
		all.Files = append(append(all.Files, f), before.LogsOf(s.path)...)
		if !s.approved {
			loss.Files = append(loss.Files, LostFile{f, s.fate})
		}
	}
}

// Pending returns what the turns that still run under root, or were interrupted,
// would put on record if they stopped now.
func Pending(ctx context.Context, store *checkpoint.Store, root string) []*checkpoint.Checkpoint {
	var pending []*checkpoint.Checkpoint
	for _, id := range sessionsUnder(store, root) {
		s := Session{ID: id, Store: store}
		_ = s.read(ctx, func(l *ledger) { // an account that cannot be read has no losses
			for _, c := range l.calls {
				if c.running() {
					l.finish(ctx, c)
				}
			}
			for _, loss := range l.losses(ctx) {
				pending = append(pending, loss.Checkpoint)
			}
		})
	}
	return pending
}

// sessionsUnder returns the sessions that have lately worked under a root.
func sessionsUnder(store *checkpoint.Store, root string) []session.Session {
	const maxRefs = 100
	refs, _ := store.List(root) // what cannot be listed is not known
	var ids []string
	var sessions []session.Session
	for _, ref := range slices.Backward(refs[max(0, len(refs)-maxRefs):]) {
		if slices.ContainsFunc(ids, ref.By) {
			continue
		}
		c, err := store.Load(ref)
		if err != nil || c.Session == "" {
			continue
		}
		ids = append(ids, c.Session)
		if id := session.Session(c.Session); Follows(id) {
			sessions = append(sessions, id)
		}
	}
	return sessions
}
