package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/state/permit"
)

func allowCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "allow ID",
		Short: "Let one stopped call or prompt through, once",
		Long: `Allow lets the agent repeat the call that was stopped with this ID: exactly that
call, in the same folder, once, within 10 minutes. Run it in your own terminal;
an agent cannot grant it. For a lasting exception, see "snaphook log ID".`,
		Args: func(_ *cobra.Command, args []string) error { return oneID(args, "snaphook log") },
		RunE: func(cmd *cobra.Command, args []string) error {
			stop, err := permit.Find(args[0])
			if errors.Is(err, permit.ErrUnknown) {
				return fmt.Errorf("nothing was stopped with the ID %q in the last day; "+
					"see `snaphook log --verdict deny,ask`", args[0])
			} else if err != nil {
				return err
			}
			if stop.Managed != "" {
				return fmt.Errorf("%s does not let this stop be lifted; "+
					"take another way, or ask your administrator for an exception", stop.Managed)
			}
			if agent.InSession(stop.Session) {
				return errors.New("this shell belongs to the agent that was stopped; " +
					"run the command in a terminal of your own")
			}
			lapses, err := stop.Grant()
			if err != nil {
				return err
			}
			p := stdout(cmd)
			if asJSON {
				return p.JSON(struct {
					ID      string    `json:"id"`
					Call    string    `json:"call"`
					Dir     string    `json:"dir"`
					Expires time.Time `json:"expires"`
				}{args[0], stop.What, stop.Dir, lapses.Truncate(time.Second)})
			}
			p.Printf("%s once, until %s, in %s:\n",
				p.Paint(term.Green, "Allowed"), term.When(lapses), term.Escape(stop.Dir))
			p.Wrap("  ", term.EscapeLines(stop.What))
			p.Println("It passes when it is repeated unchanged.")
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
