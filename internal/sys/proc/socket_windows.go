package proc

import "os/exec"

// sockets does nothing on Windows, where the streams stay pipes.
type sockets struct{}

func (sockets) connect(*exec.Cmd) error { return nil }
func (sockets) drain() bool             { return false }
func (sockets) close()                  {}
