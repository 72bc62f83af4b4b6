package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/httphook"
	"github.com/snaphook/snaphook/engine/mcphook"
	"github.com/snaphook/snaphook/engine/modelhook"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/hooktest"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// rig runs hooks for "fire" and "test".
type rig struct {
	clientFlags
	trust         bool
	wait          time.Duration
	continuations int32

	layers *settings.Layers
	mcp    mcphook.Runner
}

func (r *rig) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.trust, "trust", false, "run the project's hooks, approved or not")
	cmd.Flags().DurationVar(&r.wait, "wait", 5*time.Second, "how long async hooks may go on")
	r.clientFlags.register(cmd)
}

func (r *rig) open() error {
	l, err := r.load()
	if err != nil {
		return err
	}
	l.Untrusted = !r.trust && !hooksGrant(l).Approved()
	r.layers = l
	return nil
}

// close stops MCP servers, which may well report being stopped as an error.
func (r *rig) close() { _ = r.mcp.Close() }

// fire sends one event to a fresh session, and ends whatever outlasts --wait.
func (r *rig) fire(ctx context.Context, l *settings.Layers, event *hook.Event, skills []string) (*engine.Report,
	error) {
	rehearsal, event, err := hooktest.Rehearse(event)
	if err != nil {
		return nil, err
	}
	defer rehearsal.Close()
	e := &engine.Engine{Settings: l, Skills: skills, Runners: map[settings.Type]engine.Runner{
		settings.Command: rehearsal, settings.HTTP: httphook.Runner{}, settings.MCPTool: &r.mcp,
		settings.Prompt: modelhook.Runner{}, settings.Agent: modelhook.Runner{},
	}}
	// Under one of git's own hooks, these would point a fixture's git at the real repository.
	e.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return plain.HasPrefix(pair, "GIT_DIR=", "GIT_INDEX_FILE=", "GIT_WORK_TREE=")
	})
	e.Continuations.Store(r.continuations)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	report := e.Fire(ctx, event)
	defer time.AfterFunc(r.wait, cancel).Stop()
	report.Wait()
	return report, nil
}

const untrustedHint = `What this project sets for hooks was left out. Look it over with "snaphook trust", or ` +
	`pass --trust.`

func fireCommand() *cobra.Command {
	var (
		r                   rig
		s                   hooktest.Sample
		bash, prompt, input string
		set                 []string
		asJSON              bool
	)
	cmd := &cobra.Command{
		Use:   "fire [EVENT]",
		Short: "Run the hooks for one event, and show the outcome",
		Long: `Fire sends an event to the hooks that Claude Code would run in this folder, and
shows each one's answer and what Claude Code would do. The hooks really run; the
tool call never does. Describe the event with flags, or pipe in its JSON.`,
		Example: `  snaphook fire PreToolUse --bash 'git push -f'
  snaphook fire PostToolUse --write main.go
  snaphook fire --prompt 'deploy it'
  snaphook fire Stop --set stop_hook_active=true
  snaphook fire --json < event.json`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: hook.Names(),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			s.Event = strings.Join(args, "")
			if cmd.Flags().Changed("bash") {
				s.Bash = &bash
			}
			if cmd.Flags().Changed("prompt") {
				s.Prompt = &prompt
			}
			if err := json.Unmarshal([]byte(cmp.Or(input, "{}")), &s.Input); err != nil {
				return fmt.Errorf(`--input is not a JSON object (%w); write it as '{"key": "value"}'`, err)
			}
			if s.Set, err = parseFields(set); err != nil {
				return err
			}
			var base []byte
			if !s.HasSubject() {
				if base, err = readEvent(cmd, s.Event); err != nil {
					return err
				}
			}
			if err := r.open(); err != nil {
				return err
			}
			defer r.close()
			event, err := s.Build(r.layers.Dir, base)
			if err != nil {
				return usageError(cmd, err)
			}

			ctx, stop := interruptible(cmd)
			defer stop()
			progress := stderr(cmd).Progress("Running the hooks")
			report, err := r.fire(ctx, r.layers, event, s.Skills)
			progress.Done()
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			v := newView(stdout(cmd), r.layers)
			if asJSON {
				return v.maskedJSON(reportJSON(r.layers, report))
			}
			v.report(r.layers, report)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&bash, "bash", "", "a Bash call of this `command`")
	flags.StringVar(&s.Read, "read", "", "a Read of this `path`")
	flags.StringVar(&s.Write, "write", "", "a Write to this `path`")
	flags.StringVar(&s.Edit, "edit", "", "an Edit of this `path`")
	flags.StringVar(&s.Content, "content", "", "the `text` that is written")
	flags.StringVar(&s.Tool, "tool", "", "a call of the tool of this `name`")
	flags.StringVar(&input, "input", "", "the tool's input, as `JSON`")
	flags.StringVar(&s.Output, "output", "", "the `text` that the tool gave back")
	flags.StringVar(&prompt, "prompt", "", "a prompt of this `text`")
	flags.StringVar(&s.Mode, "mode", "", "the permission `mode`")
	flags.StringArrayVar(&set, "set", nil, "any other field, as `key=value`")
	flags.StringArrayVar(&s.Skills, "skill", nil, "the `name` of a skill that has been invoked")
	flags.Int32Var(&r.continuations, "continuations", 0, "the `number` of stops just blocked in a row")
	r.register(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

// parseFields reads key=value pairs. A value is JSON if it can be, else text.
func parseFields(pairs []string) (map[string]any, error) {
	fields := map[string]any{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("--set %q has no value; write it as key=value", pair)
		}
		fields[key] = value
		if jsontext.Value(value).IsValid() {
			fields[key] = jsontext.Value(value)
		}
	}
	return fields, nil
}

// readEvent returns the JSON on standard input, if there is any. It does not
// wait for the end of the input, nor long for its start if the name alone will do.
func readEvent(cmd *cobra.Command, name string) ([]byte, error) {
	const limit = 64 << 20
	if term.IsTerminal(cmd.InOrStdin()) {
		return nil, nil
	}
	in := bufio.NewReader(plain.Reader(io.LimitReader(cmd.InOrStdin(), limit)))
	var patience <-chan time.Time
	if rules, _ := hook.Name(name).Rules(); name != "" && !rules.Has(hook.Tool) {
		patience = time.After(500 * time.Millisecond)
	}
	begun := make(chan struct{})
	go func() {
		_, _ = in.Peek(1) // the decoder meets any error again
		close(begun)
	}()
	select {
	case <-begun:
	case <-patience:
		stderr(cmd).Printf("Nothing came on standard input, so this is an ordinary %s.\n", term.Escape(name))
		return nil, nil
	}
	value, err := jsontext.NewDecoder(in, jsontree.Lenient()).ReadValue()
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("reading the event: %w; give one JSON object of at most %s, in UTF-8", err,
			term.Bytes(limit))
	}
	return value, nil
}
