package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/work/gate"
)

func gateCommand() *cobra.Command {
	var since string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "gate",
		Short: "Run the checks that an agent's turn must pass",
		Long: `Gate runs the [[gate]] checks of this project, and exits 1 if any fails.

By itself it runs every gate's command, and checks each "also" against the
uncommitted changes. With --since it runs only the gates for the files that have
changed since this branch left REF, uncommitted ones included.`,
		Example: "  snaphook gate\n  snaphook trust --yes && snaphook gate --since origin/main",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := interruptible(cmd)
			defer stop()
			dir, err := currentDir()
			if err != nil {
				return err
			}
			c := config.Peek(dir)
			for _, problem := range c.Problems {
				// A check that was skipped must not pass for one that passed.
				if problem.Kind != config.Refused {
					return errors.New(problem.String())
				}
			}
			checks, err := gate.Requested(ctx, fspath.Physical(c.Root), c, since)
			if err != nil {
				return err
			}
			return runChecks(ctx, stdout(cmd), c, checks, asJSON)
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "check only what has changed since `REF`")
	jsonFlag(cmd, &asJSON)
	return cmd
}

// gateCheckReport is a check in --json.
type gateCheckReport struct {
	Name    string  `json:"name"`
	Origin  string  `json:"origin"`
	Passed  bool    `json:"passed"`
	Problem string  `json:"problem,omitempty"`
	Output  string  `json:"output,omitempty"`
	Seconds float64 `json:"seconds"`
}

func runChecks(ctx context.Context, p *term.Printer, c *config.Config, checks []gate.Check, asJSON bool) error {
	redactor := c.Redactor()
	var reports []gateCheckReport
	for _, check := range checks {
		masked := redactor.Writer(p)
		var echo io.Writer
		if !asJSON && check.Run != "" {
			p.Println(p.Paint(term.Bold, "$ "+term.Escape(redactor.Mask(check.Name()))))
			echo = masked
		}
		r := check.Do(ctx, redactor, echo)
		if err := cmp.Or(masked.Flush(), ctx.Err()); err != nil {
			return err
		}
		reports = append(reports, gateCheckReport{
			Name: redactor.Mask(r.Name()), Origin: r.Place.Origin(), Passed: r.Problem == "",
			Problem: r.Problem, Output: r.Output, Seconds: r.Took.Seconds(),
		})
	}
	passed := !slices.ContainsFunc(reports, func(r gateCheckReport) bool { return !r.Passed })

	switch {
	case asJSON:
		if err := p.JSON(struct {
			Passed bool              `json:"passed"`
			Checks []gateCheckReport `json:"checks"`
		}{passed, reports}); err != nil {
			return err
		}
	case len(c.Gates) == 0:
		p.Println(`No checks are configured. Run "snaphook init", or add a [[gate]].`)
	case len(reports) == 0:
		p.Println("No check is due.")
	default:
		p.Println()
		for _, r := range reports {
			if r.Passed {
				p.Wrap(p.Paint(term.Green, "pass")+"  ", term.Escape(r.Name))
			} else {
				p.Wrap(p.Paint(term.Red, "FAIL")+"  ", term.Escape(r.Name+": "+r.Problem))
			}
		}
	}
	if !passed {
		return errFailed
	}
	return nil
}
