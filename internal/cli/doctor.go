package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/doctor"
	"github.com/snaphook/snaphook/settings"
)

func doctorCommand() *cobra.Command {
	var client clientFlags
	var fix fixer
	var sample, asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find hooks that are silently off",
		Long: `Doctor reads every hook that Claude Code would load in this folder, the scripts
that they name, and what recent transcripts record of them. It reports those that
do not do what they seem to, and checks that snaphook itself is on in each agent.
It runs none of the project's code. A fault makes it exit 1; a warning does not.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if sample {
				ctx, stop := interruptible(cmd)
				defer stop()
				return sendSample(ctx, cmd)
			}
			l, err := client.load()
			if err != nil {
				return err
			}
			report, err := examine(cmd, l)
			if err != nil {
				return err
			}
			v := newViewWith(stdout(cmd), l, report.Redactor)
			if fix.wanted {
				if report, err = fix.all(cmd, v, l, report); err != nil {
					return err
				}
			}
			if asJSON {
				err = v.JSON(report)
			} else {
				v.diagnosis(report)
			}
			if err == nil && len(report.Findings) > 0 {
				return errFailed
			}
			return err
		},
	}
	fix.register(cmd)
	cmd.Flags().BoolVar(&sample, "notify", false, "send a sample notification instead")
	client.register(cmd)
	jsonFlag(cmd, &asJSON)
	cmd.MarkFlagsMutuallyExclusive("notify", "json", "fix")
	return cmd
}

// examine lets Ctrl-C end a handler that hangs. Catching signals takes two threads and
// a tenth of a usual run, so it begins only when a run has become unusually long.
func examine(cmd *cobra.Command, l *settings.Layers) (*doctor.Report, error) {
	const usual = 50 * time.Millisecond
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	defer time.AfterFunc(usual, func() {
		interrupted, stop := interruptible(cmd)
		defer stop()
		context.AfterFunc(interrupted, cancel)
		<-ctx.Done()
	}).Stop()
	report := doctor.Examine(ctx, l)
	return report, ctx.Err()
}
