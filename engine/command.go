package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/settings"
)

// CommandRunner is the [Runner] for command handlers, unless [Engine.Runners] names another.
type CommandRunner struct{}

// Run starts the hook's process, and waits for it.
func (CommandRunner) Run(ctx context.Context, c *Call) (Output, error) {
	h := c.Handler
	if h.Background() {
		c.detach()
	}
	cmd := proc.Cmd{Dir: c.Event.Dir, Env: c.Env, Stdin: append(slices.Clip(c.Payload), '\n'), Limit: MaxOutput}
	if info, err := os.Stat(cmd.Dir); err != nil || !info.IsDir() {
		cmd.Dir = c.Settings.Dir
	}
	var err error
	if cmd.Args, err = Argv(h, c.Env); err != nil {
		return Output{}, err
	}
	if cmd.Args[0], err = proc.LookPath(c.Env, cmd.Dir, cmd.Args[0]); err != nil {
		return Output{}, err
	}
	if h.Data != "" {
		if err := os.MkdirAll(h.Data, 0o700); err != nil {
			return Output{}, err
		}
	}
	if !h.Background() && !h.FailClosed {
		cmd.Echo = &firstLine{onAsync: c.detach}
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

// Argv returns the program and arguments with which the client starts a command
// handler that has the environment env. The error is why it would not try.
func Argv(h settings.Handler, env []string) ([]string, error) {
	if h.Command == "" {
		return nil, errors.New("its command is empty")
	}
	argv := append([]string{h.Command}, h.Args...)
	for _, name := range []string{"CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"} {
		placeholder, value := "${"+name+"}", proc.Getenv(env, name)
		for i, word := range argv {
			switch {
			case value == "" && strings.Contains(word, placeholder):
				return nil, fmt.Errorf("%s is set only for a plugin's hooks", placeholder)
			case h.Args != nil:
				argv[i] = strings.ReplaceAll(word, placeholder, value)
			case h.Shell == "powershell":
				argv[i] = strings.ReplaceAll(word, placeholder, "${env:"+name+"}")
			}
		}
	}
	switch {
	case h.Args != nil:
		return argv, nil
	case h.Shell == "powershell":
		shell := "pwsh"
		if _, err := proc.LookPath(env, "", shell); err != nil && runtime.GOOS == "windows" {
			shell = "powershell"
		}
		return []string{shell, "-NoProfile", "-NonInteractive", "-Command", argv[0]}, nil
	case runtime.GOOS == "windows":
		if bash := proc.Getenv(env, "CLAUDE_CODE_GIT_BASH_PATH"); bash != "" {
			return []string{bash, "-c", argv[0]}, nil
		}
		return []string{"bash", "-c", argv[0]}, nil
	}
	return []string{"/bin/sh", "-c", argv[0]}, nil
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
		if w.done = async || ended || len(line) > 64<<10; async {
			w.onAsync()
		}
	}
	return len(p), nil
}
