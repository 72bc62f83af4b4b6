package handler

import (
	"context"
	"fmt"
	"time"

	"github.com/snaphook/snaphook/internal/builtin"
)

const (
	grace     = 500 * time.Millisecond // for a step to notice that its context has ended
	lastWords = 2 * time.Second        // for logging and telling
)

// attempt runs a step on a copy of the job, and returns the job to go on with.
// A step that panics or outlasts its limit, as one stuck in a system call does,
// is left behind with its copy.
func attempt(ctx context.Context, job *builtin.Job, limit time.Duration, step func(context.Context, *builtin.Job) error) (*builtin.Job, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	next := new(*job)
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		done <- step(ctx, next)
	}()
	select {
	case err := <-done:
		return next, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return next, err
	case <-time.After(grace):
		return job, fmt.Errorf("it did not finish within %v", limit)
	}
}
