// Package client holds what Claude Code makes of a configured handler before any
// event arrives: whether events can reach it, what its matcher and "if" mean, how
// it is started, and what it is sent. The engine acts on these facts, and doctor
// explains them. Nothing here starts a program.
package client

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/settings"
)

// Obstacle is why a handler can never do its job.
type Obstacle struct {
	Key      string // of the settings that is at fault: "type", "if" or "matcher"
	Why, Fix string
}

const useCommand = "use a command hook"

// Unreachable says why no event can ever run the handler, or returns nil.
func Unreachable(h settings.Handler) *Obstacle {
	rules, _ := h.Event.Rules()
	switch {
	case h.Type == settings.HTTP && rules.Has(hook.Early), h.Type == settings.Agent &&
		h.Event == hook.PermissionRequest:
		return &Obstacle{"type", fmt.Sprintf("%s hooks do not run on %s", h.Type, h.Event), useCommand}
	case h.If != "" && !rules.Has(hook.Tool):
		return &Obstacle{"if", fmt.Sprintf(`"if" is about a tool call, and %s has none`, h.Event), `remove "if"`}
	case h.If != "" && ifFlaw(h.If) != "":
		why := fmt.Sprintf(`"if" %q can never match: %s`, h.If, ifFlaw(h.If))
		return &Obstacle{"if", why, `write one rule, such as "Bash(git push *)" or "Edit(*.ts)"`}
	}
	if _, err := Compile(h.Matcher); err != nil && rules.MatcherField != "" {
		why := fmt.Sprintf("the matcher %q is %v", h.Matcher, err)
		return &Obstacle{"matcher", why, `list names, as in "Edit|Write", or use ".*" for any text`}
	}
	return nil
}

// Unsupported says why the client fails a handler of this type on its event
// without running it, or returns nil.
func Unsupported(h settings.Handler) *Obstacle {
	rules, _ := h.Event.Rules()
	supported := true
	switch h.Type {
	case settings.Prompt, settings.Agent:
		supported = rules.Has(hook.Model)
	case settings.MCPTool:
		supported = !rules.Has(hook.Early)
	}
	if supported {
		return nil
	}
	return &Obstacle{"type", fmt.Sprintf("%s hooks do not work on %s", h.Type, h.Event), useCommand}
}

// Answers reports whether a handler is set for an event. A subagent's Stop hooks are for its own end.
func Answers(h settings.Handler, event hook.Name) bool {
	ownEnd := h.Source == settings.Subagent && h.Event == hook.Stop && event == hook.SubagentStop
	return h.Event == event || ownEnd
}

// Identity returns a text that two handlers share if the client takes them for
// copies. Of the copies that match an event it runs only the last.
func Identity(h settings.Handler) string {
	scope := ""
	if h.Source == settings.Managed || h.Owner != "" {
		scope = string(h.Source) + h.Owner
	}
	return fmt.Sprintf("%q %q %q %q %q %t %q %t %q",
		h.Event, scope, h.Type, h.If, h.String(), h.Args == nil, h.Args, h.Shell == "powershell", h.Input)
}

// Environ returns the variables that every hook of a session gets from a client
// that has own, or this process's if own is nil.
func Environ(l *settings.Layers, own []string) []string {
	env := slices.Clone(own)
	if env == nil {
		env = os.Environ()
	}
	for name, value := range l.Env() {
		env = append(env, name+"="+value)
	}
	env = slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(name, "OTEL_") ||
			plain.Listed("CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_ENV_FILE CLAUDE_EFFORT", name)
	})
	return append(env,
		"CLAUDE_PROJECT_DIR="+l.Dir, "CLAUDE_PID="+strconv.Itoa(os.Getpid()),
		"CLAUDECODE=1", "AI_AGENT=claude-code", "CLAUDE_CODE_ENTRYPOINT=sdk-cli",
		"CLAUDE_CODE_SESSION_ATTENDED=0", "CLAUDE_CODE_CHILD_SESSION=1")
}

// Argv returns the program and arguments with which the client starts a command
// handler that has the environment env. The error is why it would not try.
func Argv(h settings.Handler, env []string) ([]string, error) {
	if h.Command == "" {
		return nil, errors.New("its command is empty")
	}
	argv := append([]string{h.Command}, h.Args...)
	for _, name := range []string{"CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"} {
		placeholder := "${" + name + "}"
		value := proc.Getenv(env, name)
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
