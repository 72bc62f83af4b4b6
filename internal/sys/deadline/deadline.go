// Package deadline is [context.WithTimeout] for work that seldom waits. An event
// has several such limits, and setting their timers would cost more than most
// hooks do.
package deadline

import (
	"context"
	"sync/atomic"
	"time"
)

// After returns a context that ends after limit, with its parent, or on cancel.
// It sets a timer only once somebody waits for that.
func After(parent context.Context, limit time.Duration) (ctx context.Context, cancel context.CancelFunc) {
	l := &lazy{parent: parent, end: time.Now().Add(limit)}
	return l, l.cancel
}

type lazy struct {
	parent   context.Context //nolint:containedctx // it is a context itself
	end      time.Time
	canceled atomic.Bool
	started  atomic.Pointer[timer]
}

// timer is the standard library's context, which does the work once it is started.
type timer struct {
	context.Context //nolint:containedctx // as said
	cancel          context.CancelFunc
}

func (l *lazy) start() *timer {
	if l.started.Load() == nil {
		ctx, cancel := context.WithDeadline(l.parent, l.end)
		if !l.started.CompareAndSwap(nil, &timer{ctx, cancel}) {
			cancel()
		}
	}
	t := l.started.Load()
	if l.canceled.Load() {
		t.cancel()
	}
	return t
}

func (l *lazy) cancel() {
	l.canceled.Store(true)
	if t := l.started.Load(); t != nil {
		t.cancel()
	}
}

func (l *lazy) Deadline() (time.Time, bool) {
	if outer, ok := l.parent.Deadline(); ok && outer.Before(l.end) {
		return outer, true
	}
	return l.end, true
}

func (l *lazy) Err() error {
	if l.started.Load() == nil && !l.canceled.Load() && l.parent.Err() == nil && time.Until(l.end) > 0 {
		return nil
	}
	return l.start().Err()
}

func (l *lazy) Done() <-chan struct{} { return l.start().Done() }

func (l *lazy) Value(key any) any { return l.start().Value(key) }
