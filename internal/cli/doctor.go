package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/doctor"
	"github.com/snaphook/snaphook/internal/cli/term"
)

func doctorCommand() *cobra.Command {
	var client clientFlags
	var sample, asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find hooks that are silently off",
		Long: `Doctor reads every hook that Claude Code would load in this folder, and the
scripts that they name, and reports those that do not do what they seem to. It
also checks that snaphook itself is on in each agent, and answers. It runs none
of the project's code, and exits 1 if it finds a fault.`,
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
			switch {
			case ctx.Err() != nil:
				return ctx.Err()
			case asJSON:
				err = stdout(cmd).JSON(report)
			default:
				newView(stdout(cmd), l).diagnosis(report)
			}
			if err == nil && len(report.Findings) > 0 {
				return errFailed
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&sample, "notify", false, "send a sample notification instead")
	client.register(cmd)
	jsonFlag(cmd, &asJSON)
	cmd.MarkFlagsMutuallyExclusive("notify", "json")
	return cmd
}

func (v view) diagnosis(r *doctor.Report) {
	show := func(findings []doctor.Finding, style term.Style, label string) {
		for _, f := range findings {
			v.Println(v.Paint(style, label), v.Paint(term.Bold, v.place(f.Origin)))
			v.Wrap("  ", v.say(strings.TrimSpace(f.Problem+" "+f.Consequence)))
			v.Wrap("  Fix: ", v.say(f.Fix))
			v.Println()
		}
	}
	show(r.Findings, term.Red, "Fault")
	show(r.Tips, term.Cyan, "Tip")
	for _, a := range r.Agents {
		switch {
		case a.On:
			v.Println("snaphook is", v.Paint(term.Green, "on"), "in", a.Title+".")
		case a.Registered:
			v.Println("snaphook is", v.Paint(term.Red, "off"), "in", a.Title+".")
		default:
			v.Wrap("", fmt.Sprintf(`snaphook is not installed in %s; "snaphook install --agent %s" adds it.`, a.Title, a.Name))
		}
	}
	faults := "no faults"
	if len(r.Findings) > 0 {
		faults = term.Count(len(r.Findings), "fault")
	}
	v.Printf("Checked %s: %s.\n", term.Count(r.Hooks, "hook"), faults)
}
