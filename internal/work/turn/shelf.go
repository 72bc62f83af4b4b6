package turn

import (
	"context"
	"slices"
	"strconv"

	"github.com/snaphook/snaphook/internal/state/record"
)

// A call whose end has not been reported was either refused, or is one of many
// that the agent announced before it ran the first. Such calls are moved to files
// of their own, so that the account stays small however many there are.

// shelf is one of those files.
type shelf struct{ calls []*call }

const shelfSize = 8

func (s *shelf) Fields(c *record.Codec) { record.Pointers(c, &s.calls) }

func (l *ledger) shelf(ctx context.Context, number int) *shelf {
	s := new(shelf)
	l.fail(open(ctx, l, accountFile+"-calls-"+strconv.Itoa(number), s))
	return s
}

// thin drops the calls that are accounted for, and shelves those of them that may still end.
func (l *ledger) thin(ctx context.Context) {
	l.calls = slices.DeleteFunc(l.calls, func(c *call) bool { return c.ended() && l.accounted(c) })
	if len(l.calls) <= shelfSize {
		return
	}
	idle := slices.DeleteFunc(slices.Clone(l.calls), func(c *call) bool { return !l.accounted(c) })
	if len(idle) >= shelfSize {
		l.shelf(ctx, l.shelves).calls = idle
		l.shelves++
		l.calls = slices.DeleteFunc(l.calls, l.accounted)
	}
}

// awaited returns the latest call with an id whose end has not been reported, or nil.
func (l *ledger) awaited(ctx context.Context, id, agent string) *call {
	matches := func(c *call) bool { return c.ID == id && c.Agent == agent && !c.ended() }
	for _, c := range slices.Backward(l.calls) {
		if matches(c) {
			return c
		}
	}
	for number := l.shelves - 1; number >= 0; number-- {
		s := l.shelf(ctx, number)
		if i := slices.IndexFunc(s.calls, matches); i >= 0 {
			c := s.calls[i]
			s.calls = slices.Delete(s.calls, i, i+1)
			l.calls = append(l.calls, c)
			return c
		}
	}
	return nil
}
