package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state/journal"
)

func checkCommand() *cobra.Command {
	var asJSON, powerShell bool
	var read, write string
	cmd := &cobra.Command{
		Use:   "check {'COMMAND' | --read PATH | --write PATH}",
		Short: "Show what the guard would say to a command, without running it",
		Long: `Check judges a command, or a file tool's read or write, as the handler would in
the current folder. It runs nothing and changes nothing. A COMMAND of "-" is
read from stdin. The exit code is 0 for a pass, 1 for a stop and 2 for an error.`,
		Example: `  snaphook check 'git reset --hard'
  snaphook check --read .env`,
		Args: func(_ *cobra.Command, args []string) error {
			if (len(args) == 1) == (read != "" || write != "") || len(args) > 1 || read != "" && write != "" {
				return errors.New("give one command, in quotes, or one of --read and --write")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			call := tool.Call{Kind: tool.Shell, Name: "Bash"}
			switch {
			case read != "":
				call = tool.Call{Kind: tool.Read, Name: "Read", Paths: []string{absolute(read)}}
			case write != "":
				call = tool.Call{Kind: tool.Write, Name: "Write", Paths: []string{absolute(write)}}
			case powerShell:
				call = tool.Call{Kind: tool.PowerShell, Name: "PowerShell"}
			}
			if len(args) > 0 {
				call.Command = args[0]
			}
			if call.Command == "-" {
				text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), 64<<20))
				if err != nil {
					return err
				}
				call.Command = string(text)
			}
			return check(cmd, call, asJSON)
		},
	}
	cmd.Flags().StringVar(&read, "read", "", "judge a read of `PATH`")
	cmd.Flags().StringVar(&write, "write", "", "judge a write to `PATH`")
	cmd.Flags().BoolVar(&powerShell, "powershell", false, "read the command as PowerShell")
	jsonFlag(cmd, &asJSON)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; put the whole command in quotes: snaphook check 'COMMAND'", err)
	})
	return cmd
}

func check(cmd *cobra.Command, call tool.Call, asJSON bool) error {
	dir, c, err := configHere(cmd)
	if err != nil {
		return err
	}
	call.Dir = dir
	ctx, cancel := context.WithTimeout(cmd.Context(), builtin.DefaultLimit)
	defer cancel()
	result := builtin.Judge(ctx, c, call)
	result.Findings = journal.Redact(result.Findings)

	report := struct {
		Verdict  guard.Verdict   `json:"verdict"`
		Rule     string          `json:"rule,omitzero"`
		Message  string          `json:"message,omitzero"`
		Findings []guard.Finding `json:"findings"`
		Effects  []string        `json:"effects"`
		GuardOff bool            `json:"guard_off,omitzero"`
	}{GuardOff: !c.On(builtin.GuardName)}
	if result.Verdict != guard.Pass && !report.GuardOff {
		report.Verdict, report.Rule, report.Message, report.Findings = result.Verdict, result.Findings[0].Rule, result.Message(), result.Findings
	}
	for _, effect := range result.Effects() {
		report.Effects = append(report.Effects, secret.Excerpt(effect, 1000))
	}

	p := stdout(cmd)
	if asJSON {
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
	if err == nil && report.Verdict != guard.Pass {
		return errFailed
	}
	return err
}
