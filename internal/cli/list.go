package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/settings"
)

func listCommand() *cobra.Command {
	var flags clientFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list [EVENT]",
		Short: "Show every Claude Code hook, and why any would not run",
		Long: `List shows the hooks that Claude Code would load if started in this folder: from
user, project, local and managed settings, plugins, skills and subagents.
It runs nothing.`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: hook.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := flags.load()
			if err != nil {
				return err
			}
			e := &engine.Engine{Settings: l}
			steps := e.Survey()
			if len(args) == 1 {
				if !slices.Contains(cmd.ValidArgs, args[0]) {
					return fmt.Errorf("there is no event %q; %s", args[0], settings.SuggestEvent(args[0]))
				}
				steps = slices.DeleteFunc(steps, func(s engine.Step) bool { return string(s.Event) != args[0] })
			}
			env := client.Environ(l, nil)
			for i, s := range steps {
				steps[i].Skip = cmp.Or(s.Skip, doctor.Dead(l, env, s.Handler))
			}
			if asJSON {
				return stdout(cmd).JSON(struct {
					Hooks    []engine.Step      `json:"hooks"`
					Problems []settings.Problem `json:"problems"`
				}{steps, l.Problems()})
			}
			newView(stdout(cmd), l).list(l, steps)
			return nil
		},
	}
	flags.register(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}
