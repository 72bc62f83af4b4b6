// Package proc runs a program that may hang, flood its output or leave
// children behind.
package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	defaultLimit = 1 << 20
	// grace is how long a program has to clean up once it is asked to end.
	grace = time.Second
	// linger is how long output is still read after the program has exited,
	// if a child that it left in the background holds the pipes open.
	linger = 500 * time.Millisecond
)

// Cmd is a program to run.
type Cmd struct {
	Args  []string // the program and its arguments
	Line  string   // or, without Args, a line for /bin/sh (on Windows, cmd.exe)
	Dir   string
	Env   []string // the whole environment; nil inherits this process's
	Stdin []byte

	Limit    int       // bytes kept of each stream; 0 means 1 MiB
	Tail     bool      // keep the end of a longer stream, not its start
	Combined bool      // send stderr to Stdout, in the order written
	Echo     io.Writer // if set, also gets all of Stdout as it comes
	// Sockets makes the streams sockets, as Node.js does. It does not go with Combined.
	Sockets bool
}

// Result is what a program left.
type Result struct {
	Stdout, Stderr []byte
	Code           int  // the exit status; -1 if a signal ended it or it never started
	Truncated      bool // a stream passed the limit
	Lingered       bool // the pipes were still open well after it exited
}

// Run runs the program in a process group of its own. An exit status other
// than 0 is no error. When ctx ends first, the whole group is asked to end and
// then killed, and Run returns ctx's error with the output so far. Any other
// error means that the program could not be started.
func (c Cmd) Run(ctx context.Context) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{Code: -1}, err
	}
	stdout := &capture{limit: cmp.Or(c.Limit, defaultLimit), tail: c.Tail}
	stderr := &capture{limit: stdout.limit, tail: c.Tail}
	cmd := c.command()
	cmd.Dir = c.Dir
	cmd.Env = c.Env
	cmd.WaitDelay = linger
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	if c.Echo != nil {
		cmd.Stdout = io.MultiWriter(stdout, c.Echo)
	}
	if c.Combined {
		cmd.Stderr = cmd.Stdout
	}
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	var streams sockets
	defer streams.close()
	if c.Sockets {
		if err := streams.connect(cmd); err != nil {
			return Result{Code: -1}, err
		}
	}
	if err := cmd.Start(); err != nil {
		return Result{Code: -1}, err
	}

	var err error
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	lingered := false
	select {
	case waitErr := <-done:
		lingered = errors.Is(waitErr, exec.ErrWaitDelay)
	case <-ctx.Done():
		err = ctx.Err()
		terminate(cmd.Process)
		force := time.AfterFunc(grace, func() { kill(cmd.Process) })
		<-done
		force.Stop()
		kill(cmd.Process) // children that outlived their parent
	}
	lingered = streams.drain() || lingered
	return Result{
		Stdout:    stdout.bytes(),
		Stderr:    stderr.bytes(),
		Code:      cmd.ProcessState.ExitCode(),
		Truncated: stdout.total > stdout.limit || stderr.total > stderr.limit,
		Lingered:  lingered,
	}, err
}

// capture keeps the first or the last limit bytes written to it.
type capture struct {
	buf          []byte
	limit, total int
	tail         bool
}

func (c *capture) Write(p []byte) (int, error) {
	c.total += len(p)
	if !c.tail {
		c.buf = append(c.buf, p[:min(len(p), c.limit-len(c.buf))]...)
		return len(p), nil
	}
	c.buf = append(c.buf, p...)
	if len(c.buf)/2 > c.limit {
		c.buf = append(c.buf[:0], c.bytes()...)
	}
	return len(p), nil
}

func (c *capture) bytes() []byte { return c.buf[max(0, len(c.buf)-c.limit):] }

// UntilInterrupted returns a context that ends when this process is asked to.
func UntilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
