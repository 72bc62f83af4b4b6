package proc

import (
	"errors"
	"os"
)

// maxDetachedInput fits the buffer of a pipe on every system.
const maxDetachedInput = 4096

// Detach starts the program in a process group of its own, and leaves it to
// outlive this process. It gets the start of Stdin, and its output is dropped,
// so that whoever reads this process's streams does not wait for it.
func (c Cmd) Detach() error {
	input, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	_, err = feed.Write(c.Stdin[:min(len(c.Stdin), maxDetachedInput)])
	if err = errors.Join(err, feed.Close()); err != nil {
		return err
	}
	cmd := c.command()
	cmd.Dir = c.Dir
	cmd.Env = c.Env
	cmd.Stdin = input
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
