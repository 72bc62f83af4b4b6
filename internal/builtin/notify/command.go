package notify

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

// Message is a notification for the user's own command.
type Message struct {
	Event       string // "waiting" or "done"
	Title, Body string
}

// CommandLimit is as long as a command may take that nobody waits for.
const CommandLimit = time.Minute

// supervisor runs the command $1 for at most $3 seconds, and notes in the file
// $2 what went wrong. It leads a process group, which holds all that the command
// starts. A job in the background gets no input unless it is handed on.
const supervisor = `exec 3<&0
sleep "$3" & timer=$!
{ /bin/sh -c "$1" <&3 3<&- || echo "failed with status $?" >"$2"; kill "$timer"; } &
if wait "$timer"; then
	echo "was ended after $3 seconds" >"$2"
	kill -s KILL -- "-$$"
fi`

// StartCommand hands a message to a command and does not wait for it. Except on
// Windows, it is ended at the limit, and the file at failure says what went wrong.
func StartCommand(c config.Command, m Message, limit time.Duration, failure string) error {
	cmd := m.through(c)
	if runtime.GOOS != "windows" {
		seconds := strconv.Itoa(int(limit.Seconds()))
		cmd.Args = []string{"/bin/sh", "-c", supervisor, "sh", c.Line, failure, seconds}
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
