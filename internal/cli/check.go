package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/state/journal"
)

// checkFlags say what is to be judged. With none of the first four, it is a command.
type checkFlags struct {
	read, write, tool string
	prompt            bool
	powerShell        bool
	asJSON            bool
}

func checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check {'COMMAND' | --read PATH | --write PATH ['TEXT'] | --tool NAME ['JSON'] | --prompt 'TEXT'}",
		Short: "Show what the guard would say to a command, without running it",
		Long: `Check shows what the guard would answer, in the current folder, to a command, a
tool call or a prompt. It runs nothing and changes nothing. An argument of "-"
is read from stdin.

It exits 0 if the call would pass, 1 if the guard would ask or deny, and 2 on an
error.`,
		Example: `  snaphook check 'git reset --hard'
  snaphook check --read .env
  snaphook check --write src/app.js 'console.log(user)'
  snaphook check --tool WebFetch '{"url": "https://example.com"}'
  snaphook check --prompt 'Fix the invoice total'`,
		Args: func(_ *cobra.Command, args []string) error { return flags.validate(args) },
		RunE: func(cmd *cobra.Command, args []string) error {
			text := strings.Join(args, "")
			if text == "-" {
				input, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), 64<<20))
				if err != nil {
					return err
				}
				text = string(input)
			}
			return check(cmd, flags, text)
		},
	}
	cmd.Flags().StringVar(&flags.read, "read", "", "judge a read of `PATH`")
	cmd.Flags().StringVar(&flags.write, "write", "", "judge a write to `PATH`, of the argument if there is one")
	cmd.Flags().StringVar(&flags.tool, "tool", "", "judge a call of the tool `NAME`, with the argument as its input")
	cmd.Flags().BoolVar(&flags.prompt, "prompt", false, "judge the argument as a prompt")
	cmd.Flags().BoolVar(&flags.powerShell, "powershell", false, "read the command as PowerShell")
	jsonFlag(cmd, &flags.asJSON)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; put the whole command in quotes: snaphook check 'COMMAND'", err)
	})
	return cmd
}

func (f checkFlags) validate(args []string) error {
	modes := []bool{f.read != "", f.write != "", f.tool != "", f.prompt}
	given := slices.DeleteFunc(modes, func(set bool) bool { return !set })
	fits := len(args) == 1
	switch {
	case f.read != "":
		fits = len(args) == 0
	case f.write != "", f.tool != "":
		fits = len(args) <= 1
	}
	if len(given) > 1 || !fits {
		return errors.New("give one command, in quotes, or one of --read, --write, --tool and --prompt")
	}
	return nil
}

// judge returns the guard's view of what the flags and their text stand for.
func (f checkFlags) judge(ctx context.Context, c *config.Config, dir, text string) (guard.Result, error) {
	call := tool.Call{Kind: tool.Shell, Name: "Bash", Command: text, Dialect: tool.DialectOf(os.Getenv("SHELL"))}
	switch {
	case f.prompt:
		return builtin.JudgePrompt(ctx, c, dir, text), nil
	case f.read != "":
		call = tool.Call{Kind: tool.Read, Name: "Read", Paths: []string{absolute(f.read)}}
	case f.write != "":
		call = tool.Call{Kind: tool.Write, Name: "Write", Paths: []string{absolute(f.write)}, Content: text}
	case f.powerShell:
		call = tool.Call{Kind: tool.PowerShell, Name: "PowerShell", Command: text}
	case f.tool != "":
		var err error
		call, err = agent.ClaudeCall(f.tool, cmp.Or(text, "{}"), dir)
		if err != nil {
			return guard.Result{}, fmt.Errorf("%w; give the tool's input as a JSON object", err)
		}
	}
	call.Dir = dir
	return builtin.Judge(ctx, c, call), nil
}

// checkReport is what check prints.
type checkReport struct {
	Verdict  guard.Verdict   `json:"verdict"`
	Rule     string          `json:"rule,omitzero"`
	Message  string          `json:"message,omitzero"`
	Findings []guard.Finding `json:"findings"` // the stops, then the notes
	Effects  []string        `json:"effects"`
	GuardOff bool            `json:"guard_off,omitzero"`
}

func check(cmd *cobra.Command, flags checkFlags, text string) error {
	dir, c, err := configHere(cmd)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), builtin.DefaultLimit)
	defer cancel()
	result, err := flags.judge(ctx, c, dir, text)
	if err != nil {
		return err
	}

	redactor := c.Redactor()
	report := checkReport{GuardOff: !c.On(builtin.GuardName)}
	result.Findings = journal.RedactFindings(redactor, slices.Concat(result.Findings, result.Notes))
	if len(result.Findings) > 0 && !report.GuardOff {
		report.Verdict = result.Findings[0].Verdict
		report.Rule = result.Findings[0].Rule
		report.Message = result.Message()
		report.Findings = result.Findings
	}
	for _, effect := range result.Effects() {
		report.Effects = append(report.Effects, redactor.Excerpt(effect, 1000))
	}

	p := stdout(cmd)
	if flags.asJSON {
		err = p.JSON(report)
	} else {
		printFindings(p, report.Findings)
		if report.GuardOff {
			p.Println(paintVerdict(p, "pass"), " The guard is switched off here; `snaphook rules` shows where.")
		} else if report.Verdict == guard.Pass {
			p.Println(paintVerdict(p, "pass"))
		}
		printList(p, "Effects", report.Effects)
	}
	if err == nil && report.Verdict >= guard.Ask {
		return errFailed
	}
	return err
}
