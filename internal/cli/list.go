package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor"
	"github.com/snaphook/snaphook/settings"
)

func listCommand() *cobra.Command {
	var flags clientFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [EVENT]",
		Short: "Show every Claude Code hook, and why any would not run",
		Long: `List shows the hooks that Claude Code would load if started in this folder: from
user, project, local and managed settings, plugins, skills and subagents, with
what recent transcripts record of each. It runs nothing.`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: hook.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := flags.load()
			if err != nil {
				return err
			}
			v := newView(stdout(cmd), l)
			entries := doctor.List(l, v.redactor)
			if len(args) == 1 {
				if !slices.Contains(cmd.ValidArgs, args[0]) {
					return fmt.Errorf("there is no event %q; %s", args[0], settings.SuggestEvent(args[0]))
				}
				entries = slices.DeleteFunc(entries, func(e doctor.Entry) bool { return string(e.Event) != args[0] })
			}
			if asJSON {
				return v.maskedJSON(struct {
					Hooks    []doctor.Entry     `json:"hooks"`
					Problems []settings.Problem `json:"problems"`
				}{entries, l.Problems()})
			}
			v.list(l, entries)
			return nil
		},
	}
	flags.register(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}
