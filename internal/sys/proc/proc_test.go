//go:build unix

package proc_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/proc"
)

func TestRun(t *testing.T) {
	for _, tt := range []struct {
		cmd            proc.Cmd
		stdout, stderr string
		code           int
	}{
		{proc.Cmd{Line: "cat; printf b >&2; exit 3", Stdin: []byte("a")}, "a", "b", 3},
		{proc.Cmd{Line: "printf a; printf b >&2; printf c", Combined: true}, "abc", "", 0},
		{proc.Cmd{Args: []string{"printf", "%s", "$HOME"}}, "$HOME", "", 0},
		{proc.Cmd{Line: "seq 100000", Limit: 4}, "1\n2\n", "", 0},
		{proc.Cmd{Line: "seq 100000", Limit: 7, Tail: true}, "100000\n", "", 0},
		{proc.Cmd{Line: "true", Stdin: make([]byte, 1<<20)}, "", "", 0},
		{proc.Cmd{Line: "kill -9 $$"}, "", "", -1},
	} {
		res, err := tt.cmd.Run(t.Context())
		if err != nil || string(res.Stdout) != tt.stdout || string(res.Stderr) != tt.stderr || res.Code != tt.code || res.Truncated != (tt.cmd.Limit > 0) {
			t.Errorf("%s%s: %+v, %v", tt.cmd.Line, tt.cmd.Args, res, err)
		}
	}
	if _, err := (proc.Cmd{Args: []string{"no-such-program"}}).Run(t.Context()); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a missing program gives %v", err)
	}
}

func TestBackgroundChildDoesNotStall(t *testing.T) {
	res, err := proc.Cmd{Line: "sleep 600 & printf $!"}.Run(t.Context())
	pid, _ := strconv.Atoi(string(res.Stdout))
	if err != nil || pid == 0 || !res.Lingered {
		t.Fatalf("%+v, %v", res, err)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Errorf("the child was not left running: %v", err)
	}
}

func TestCancelEndsTheWholeGroup(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	childGone := make(chan struct{})
	go func() {
		f, _ := os.Open(pipe) // returns once the child runs
		cancel()
		_, _ = io.Copy(io.Discard, f)
		close(childGone)
	}()
	res, err := proc.Cmd{Line: "printf begun; trap '' TERM; sleep 600 >pipe & wait", Dir: filepath.Dir(pipe)}.Run(ctx)
	if !errors.Is(err, context.Canceled) || string(res.Stdout) != "begun" {
		t.Errorf("%+v, %v", res, err)
	}
	<-childGone
}
