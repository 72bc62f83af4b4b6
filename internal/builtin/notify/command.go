package notify

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

// Message is a notification for the user's own command.
type Message struct {
	Event       string // "waiting" or "done"
	Title, Body string
}

// StartCommand hands a message to a command and does not wait for it. Except on
// Windows, a command that fails leaves its exit status in the file at failure.
func StartCommand(c config.Command, m Message, failure string) error {
	cmd := m.through(c)
	if runtime.GOOS != "windows" {
		cmd.Args = []string{"/bin/sh", "-c", `/bin/sh -c "$1" || echo $? >"$2"`, "sh", c.Line, failure}
	}
	return cmd.Detach()
}

// SendCommand hands a message to a command and waits for it to succeed.
func SendCommand(ctx context.Context, c config.Command, m Message) error {
	return wait(ctx, m.through(c), "the command at "+c.Origin)
}

func (m Message) through(c config.Command) proc.Cmd {
	title, body := flat(m.Title), flat(m.Body)
	return proc.Cmd{
		Line:  c.Line,
		Dir:   c.Dir,
		Env:   append(os.Environ(), "SNAPHOOK_EVENT="+m.Event, "SNAPHOOK_TITLE="+title, "SNAPHOOK_BODY="+body),
		Stdin: []byte(title + ": " + body + "\n"),
	}
}

func wait(ctx context.Context, cmd proc.Cmd, name string) error {
	result, err := cmd.Run(ctx)
	if err == nil && result.Code != 0 {
		err = fmt.Errorf("%s failed with status %d: %s", name, result.Code, flat(string(result.Stderr)))
	}
	return err
}
