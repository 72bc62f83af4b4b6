package cli

import (
	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/doctor"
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
			ctx, stop := interruptible(cmd)
			defer stop()
			if sample {
				return sendSample(ctx, cmd)
			}
			l, err := client.load()
			if err != nil {
				return err
			}
			report := doctor.Examine(ctx, l)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			v := newViewWith(stdout(cmd), l, report.Redactor)
			if fix.wanted {
				stop() // so that Ctrl-C ends the question
				changed, err := fix.run(cmd, v, report.Repairs)
				if err != nil {
					return err
				}
				if changed {
					report = doctor.Examine(cmd.Context(), trustedLayers(l.Options))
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
