package deadline_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snaphook/snaphook/internal/sys/deadline"
)

func TestEndsAsTheStandardContextDoes(t *testing.T) {
	type cancels struct{ own, parent context.CancelFunc }
	tests := []struct {
		name        string
		parentLimit time.Duration
		act         func(cancels)
		want        error
	}{
		{"in time", time.Hour, func(cancels) { time.Sleep(time.Second) }, nil},
		{"too late", time.Hour, func(cancels) { time.Sleep(time.Minute) }, context.DeadlineExceeded},
		{"too late for the parent", time.Second, func(cancels) { time.Sleep(time.Second) }, context.DeadlineExceeded},
		{"canceled", time.Hour, func(c cancels) { c.own() }, context.Canceled},
		{"parent canceled", time.Hour, func(c cancels) { c.parent() }, context.Canceled},
	}
	for _, test := range tests {
		for _, awaited := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				parent, cancelParent := deadline.After(t.Context(), test.parentLimit)
				defer cancelParent()
				ctx, cancel := deadline.After(parent, time.Minute)
				defer cancel()
				if end, _ := ctx.Deadline(); time.Until(end) != min(test.parentLimit, time.Minute) {
					t.Errorf("%s: it ends in %v", test.name, time.Until(end))
				}
				if awaited {
					ctx, cancel := context.WithCancel(ctx)
					defer cancel()
					defer func() { check(t, ctx, test.name+", its child", test.want) }()
				}
				test.act(cancels{cancel, cancelParent})
				synctest.Wait()
				check(t, ctx, test.name, test.want)
			})
		}
	}
}

func check(t *testing.T, ctx context.Context, name string, want error) {
	t.Helper()
	if err := ctx.Err(); !errors.Is(err, want) {
		t.Errorf("%s: got %v, want %v", name, err, want)
	}
	done := true
	select {
	case <-ctx.Done():
	default:
		done = false
	}
	if done != (want != nil) {
		t.Errorf("%s: done is %v", name, done)
	}
}
