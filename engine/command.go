package engine

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

// CommandRunner is the [Runner] for command handlers, unless [Engine.Runners] names another.
type CommandRunner struct{}

// Run starts the hook's process, and waits for it.
func (CommandRunner) Run(ctx context.Context, c *Call) (Output, error) {
	h := c.Handler
	if h.Background() {
		c.background()
	}
	cmd := proc.Cmd{
		Dir:   c.dir(),
		Env:   c.Env,
		Stdin: append(slices.Clip(c.Payload), '\n'),
		Limit: MaxOutput,
		// As the client's are. On Linux a hook then cannot open /dev/stdin or /dev/stderr.
		Sockets: true,
	}
	argv, err := client.Argv(h, c.Env)
	if err != nil {
		return Output{}, err
	}
	program, err := proc.LookPath(c.Env, cmd.Dir, argv[0])
	if err != nil {
		return Output{}, err
	}
	cmd.Args = append([]string{program}, argv[1:]...)
	if h.Data != "" {
		if err := os.MkdirAll(h.Data, 0o700); err != nil {
			return Output{}, err
		}
	}
	if !h.Background() && !h.FailClosed {
		cmd.Echo = &firstLine{onAsync: c.background}
	}
	var exports string
	if rules, _ := c.Event.Name.Rules(); rules.Has(hook.EnvFile) {
		f, err := os.CreateTemp("", "hook-env-")
		if err != nil {
			return Output{}, fmt.Errorf("%w: %w", ErrNotRun, err)
		}
		exports = f.Name()
		defer func() { _, _ = f.Close(), os.Remove(exports) }() // only a temporary file is left over
		cmd.Env = append(slices.Clip(cmd.Env), "CLAUDE_ENV_FILE="+exports)
	}

	res, err := cmd.Run(ctx)
	out := Output{Code: res.Code, Stdout: string(res.Stdout), Stderr: string(res.Stderr)}
	if exports != "" {
		data, _ := state.ReadFile(exports) // the hook may have removed it
		out.Exports = string(data)
	}
	if res.Truncated {
		out.Note = fmt.Sprintf("only the first %d MiB of its output were read", MaxOutput>>20)
	}
	return out, err
}

// dir returns the event's folder, or the project's if that is gone.
func (c *Call) dir() string {
	info, err := os.Stat(c.Event.Dir)
	if c.Settings == nil || err == nil && info.IsDir() {
		return c.Event.Dir
	}
	return c.Settings.Dir
}

// firstLine watches for a hook that begins by printing {"async":true}.
type firstLine struct {
	onAsync func()
	seen    []byte
	done    bool
}

func (w *firstLine) Write(p []byte) (int, error) {
	if !w.done {
		w.seen = append(w.seen, p...)
		line, _, ended := bytes.Cut(w.seen, []byte("\n"))
		async := isAsync(string(line))
		w.done = async || ended || len(line) > 64<<10
		if async {
			w.onAsync()
		}
	}
	return len(p), nil
}
