package proc

import (
	"cmp"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func (c Cmd) command() *exec.Cmd {
	attr := &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	args := c.Args
	if len(args) == 0 {
		// cmd.exe does not undo Go's quoting; with /s it strips the outer quotes.
		args = []string{cmp.Or(os.Getenv("ComSpec"), "cmd.exe")}
		attr.CmdLine = `cmd.exe /d /s /c "` + c.Line + `"`
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.SysProcAttr = attr
	return cmd
}

// Windows cannot ask a tree of console programs to end, only force it.
// Both fail only when the program is gone already.
func terminate(p *os.Process) {
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(p.Pid)).Run()
}

func kill(p *os.Process) { _ = p.Kill() }
