package turn

import (
	"context"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/state/session"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// This file follows what seems lost from the call that did it to the end of the turn.

// suspect is a file or a ref that a call seems to have destroyed.
type suspect struct {
	before  saved // has it as it was
	path    string
	tip     checkpoint.Tip // in place of a path
	fate    Fate
	since   int64 // when the call began
	quiet   bool  // undo brings it back, but nobody is told
	told    bool
	movedTo string // a file outside the tree to which it was moved
	redone  bool   // the user has since written the file anew

	// See [checkpoint.File].
	instead checkpoint.Hashes
	base    string

	// Needed only within one step.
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
	record.Bool(c, &s.quiet, &s.told, &s.redone)
	record.Text(c, &s.movedTo)
	record.Text(c, (*string)(&s.instead))
	record.Text(c, &s.base)
}

// suspect returns the suspect for a file that a call has changed, unless it is
// plain without reading the file that nothing is lost.
func (l *ledger) suspect(c *call, t *tree, before saved, was checkpoint.File, history []step) (suspect, bool) {
	if !was.StandsAlone() || was.Merged || was.Kind.Disposable() || l.owner(history, nil) == ThisTurn {
		return suspect{}, false
	}
	e := t.files[was.Path]
	blank := !holdsText(was) // worth restoring with the rest, but not telling
	return suspect{
		before:  before,
		path:    was.Path,
		since:   c.from,
		quiet:   c.Asked && c.intends(t.abs(was.Path)) || blank,
		history: history,
		base:    history[0].hash,
		named:   e != nil && e.named,
	}, true
}

// suspectTips notes the branches and stashes that a program has dropped.
func (l *ledger) suspectTips(ctx context.Context, t *tree, last, now *checkpoint.Checkpoint) {
	programs := slices.DeleteFunc(l.callsIn(t), func(c *call) bool { return c.Reach != Opaque })
	if len(programs) == 0 {
		return
	}
	for _, tip := range l.Store.DroppedTips(ctx, last, now) {
		quiet := !slices.ContainsFunc(programs, func(c *call) bool { return !l.serves(c) })
		l.suspects = append(l.suspects, suspect{before: saved{t.root, t.lookName}, tip: tip, fate: Deleted, quiet: quiet})
	}
}

// suspectAt returns the suspect for a file that was not moved, or nil.
func (l *ledger) suspectAt(root, rel string) *suspect {
	if l.index == nil {
		l.index = map[[2]string]int{}
	}
	for ; l.indexed < len(l.suspects); l.indexed++ {
		if s := l.suspects[l.indexed]; s.movedTo == "" {
			l.index[[2]string{s.before.root, s.path}] = l.indexed
		}
	}
	if i, ok := l.index[[2]string{root, rel}]; ok {
		return &l.suspects[i]
	}
	return nil
}

// add keeps a suspect. Of two versions of one file the first is kept, unless
// the second has text that no agent wrote: that is then the user's latest.
func (l *ledger) add(ctx context.Context, s suspect, was checkpoint.File) {
	switch old := l.suspectAt(s.before.root, s.path); {
	case old == nil:
		l.suspects = append(l.suspects, s)
	case old.redone, len(s.history) == 1 && holdsText(was) && !l.leftByOthers(ctx, *old, versionOf(was)):
		*old = s
	}
}

// noteRewritten notes that a call has found a lost file written anew by the user.
// Undo must then keep it, whatever the agent adds.
func (l *ledger) noteRewritten(ctx context.Context, t *tree, was checkpoint.File) {
	s := l.suspectAt(t.root, was.Path)
	if s != nil && was.State != checkpoint.Deleted && holdsText(was) && !s.instead.Has(was.Hash) {
		s.redone = s.redone || !l.leftByAnAgent(ctx, *s, versionOf(was))
	}
}

// lastInstead returns the hash of what stands in a lost file's place now, if an
// agent put it there since, and undo may therefore replace it.
func (l *ledger) lastInstead(ctx context.Context, s suspect) string {
	abs := l.tree(ctx, s.before.root).abs(s.path)
	hash := l.Store.HashAt(abs)
	if hash == "" || s.instead.Has(hash) || s.redone {
		return ""
	}
	if !l.leftByAnAgent(ctx, s, versionAt(abs)) {
		return ""
	}
	return hash
}

func (l *ledger) leftByAnAgent(ctx context.Context, s suspect, v version) bool {
	return l.left(ctx, s, v) || l.leftByOthers(ctx, s, v)
}

// noteInstead notes what a call has left in the place of the suspects that it changed.
func (l *ledger) noteInstead(ctx context.Context, c *call) {
	for i, s := range l.suspects {
		t := l.tree(ctx, s.before.root)
		if e := t.files[s.path]; e != nil && e.call == c.number && !s.redone {
			l.suspects[i].instead = s.instead.With(l.Store.HashAt(t.abs(s.path)))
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
		if !s.told && s.movedTo == "" {
			fresh = append(fresh, s)
			l.suspects[i].told = true
		}
	}
	return fresh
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
