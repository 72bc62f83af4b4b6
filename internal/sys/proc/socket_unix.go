//go:build unix

package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// sockets carries a program's three streams. Package exec would use pipes.
type sockets struct {
	ours, theirs []*os.File
	drained      chan error
}

// connect puts a socket between cmd and each of its streams.
func (s *sockets) connect(cmd *exec.Cmd) error {
	for range 3 {
		if err := s.addPair(); err != nil {
			return err
		}
	}
	stdin := cmd.Stdin
	go func() {
		if stdin != nil {
			_, _ = io.Copy(s.ours[0], stdin) // the program need not read it
		}
		_ = s.ours[0].Close()
	}()
	s.drained = make(chan error, 2)
	for i, w := range []io.Writer{cmd.Stdout, cmd.Stderr} {
		go func() {
			_, err := io.Copy(w, s.ours[i+1])
			s.drained <- err
		}()
	}
	cmd.Stdin = s.theirs[0]
	cmd.Stdout = s.theirs[1]
	cmd.Stderr = s.theirs[2]
	return nil
}

func (s *sockets) addPair() error {
	syscall.ForkLock.RLock() // macOS cannot set close-on-exec in the same call
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	err = syscall.SetNonblock(pair[0], true) // so that a deadline can end a read
	s.ours = append(s.ours, os.NewFile(uintptr(pair[0]), "socket"))
	s.theirs = append(s.theirs, os.NewFile(uintptr(pair[1]), "socket"))
	return err
}

// drain reads what the ended program has left, and reports whether a child of
// its own still held a stream open.
func (s *sockets) drain() (lingered bool) {
	if s.drained == nil {
		return false
	}
	closeAll(s.theirs)
	for _, f := range s.ours[1:] {
		_ = f.SetReadDeadline(time.Now().Add(linger)) // it is open, and does not block
	}
	return errors.Is(errors.Join(<-s.drained, <-s.drained), os.ErrDeadlineExceeded)
}

func (s *sockets) close() {
	closeAll(s.theirs)
	closeAll(s.ours)
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close() // perhaps again
	}
}
