//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

func (c Cmd) command() *exec.Cmd {
	args := c.Args
	if len(args) == 0 {
		args = []string{"/bin/sh", "-c", c.Line}
	}
	cmd := exec.Command(args[0], args[1:]...)
	// A session rather than just a group, so that a program which opens the
	// terminal fails instead of being suspended.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// These fail only when the group is gone already.
func terminate(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGTERM) }
func kill(p *os.Process)      { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
