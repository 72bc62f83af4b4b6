package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/journal"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/term"
	"github.com/snaphook/snaphook/internal/tool"
)

func guardCommands() []*cobra.Command {
	return []*cobra.Command{checkCommand(), rulesCommand(), logCommand(), allowCommand(), replayCommand()}
}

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

// absolute resolves a path as an agent's file tools do.
func absolute(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// configHere returns the current folder and its configuration, and warns of
// whatever in that is not in force as written.
func configHere(cmd *cobra.Command) (string, *config.Config, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", nil, errors.New("the current folder no longer exists; change to one that does")
	}
	c, p := config.Peek(dir), stderr(cmd)
	for _, problem := range c.Problems {
		p.Wrap(p.Paint(term.Yellow, "warning: "), term.Escape(problem.String()))
	}
	return dir, c, nil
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

func printFindings(p *term.Printer, findings []guard.Finding) {
	for i, f := range findings {
		if i > 0 {
			p.Println()
		}
		p.Println(paintVerdict(p, f.Verdict.String()), "", p.Paint(term.Bold, term.Escape(f.Rule)))
		subject := "This"
		if f.Command != "" {
			subject = "`" + term.Clip(term.Escape(f.Command), 200) + "`"
		}
		p.Wrap("  ", subject+" "+term.Escape(f.Problem)+".")
		if len(f.Lost) > 0 {
			p.Wrap("  Lost:    ", term.Escape(strings.Join(f.Lost, ", ")))
		}
		if f.Advice != "" {
			p.Wrap("  Instead: ", term.Escape(f.Advice))
		}
	}
}

// printList prints a titled list of untrusted lines, unless it is empty.
func printList(p *term.Printer, title string, lines []string) {
	const most = 50
	if len(lines) > 0 {
		p.Println("\n" + p.Paint(term.Bold, title))
	}
	for _, line := range lines[:min(len(lines), most)] {
		p.Println("  " + term.Escape(line))
	}
	if len(lines) > most {
		p.Println("  and", len(lines)-most, "more")
	}
}

// paintVerdict colours a verdict of the guard's or the log's, padded or not.
func paintVerdict(p *term.Printer, verdict string) string {
	style := term.Dim
	switch journal.Verdict(strings.TrimSpace(verdict)) {
	case journal.Pass:
		style = term.Green
	case journal.Ask, journal.Fail:
		style = term.Yellow
	case journal.Deny, journal.Unfinished, journal.Error:
		style = term.Red
	case journal.Allowed, journal.Note:
		style = term.Cyan
	}
	return p.Paint(style, term.Escape(verdict))
}
