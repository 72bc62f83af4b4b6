package turn

import (
	"context"

	"github.com/snaphook/snaphook/internal/state/session"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// A conversation that is cleared goes on under a new session's id. The two
// events that say so have only the project in common.
const handover = session.Session("cleared")

// HandOver notes that the session ends because its conversation is cleared.
func (s Session) HandOver() error { return handover.Write(s.Project, []byte(s.ID)) }

// TakeOver gives a session the files of the one that has just handed over in its
// project, as work of an earlier turn.
func (s Session) TakeOver(ctx context.Context) error {
	id, err := handover.Read(s.Project)
	if len(id) == 0 || session.Session(id) == s.ID {
		return err
	}
	_, _ = handover.Remove(s.Project) // the next to hand over replaces it anyway
	old, err := Session{ID: session.Session(id), Store: s.Store}.readAll(ctx)
	if err != nil {
		return err
	}
	return s.update(ctx, func(l *ledger) {
		l.turn = old.turn + 1
		l.count = old.count
		for root, t := range old.trees {
			l.roots = plain.AppendNew(l.roots, root)
			for rel, e := range t.files {
				e.unchecked = false
				l.tree(ctx, root).files[rel] = e
			}
		}
	})
}
