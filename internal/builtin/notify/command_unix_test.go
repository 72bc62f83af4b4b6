//go:build unix

package notify_test

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/builtin/notify"
	"github.com/snaphook/snaphook/internal/config"
)

func TestCommandThatHangsIsEndedWithItsChildren(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	failure := filepath.Join(dir, "failure")
	hangs := config.Command{Line: "{ sleep 30; echo survived; } >pipe & wait", Dir: dir}
	if err := notify.StartCommand(hangs, notify.Message{}, 2*time.Second, failure); err != nil {
		t.Fatal(err)
	}
	output, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	if said, _ := io.ReadAll(output); len(said) > 0 { // it reads until no writer is left
		t.Errorf("the command's child %s", said)
	}
	if fate, _ := os.ReadFile(failure); string(fate) != "was ended after 2 seconds\n" {
		t.Errorf("the note is %q", fate)
	}
}
