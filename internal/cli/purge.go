package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// confirmPurge asks before the only copy of some lost work is erased.
func confirmPurge(cmd *cobra.Command) error {
	store, err := checkpoint.Open(checkpoint.Limits{})
	if err != nil {
		return nil // without a home nothing was stored
	}
	losses := store.Unrestored()
	if len(losses) == 0 {
		return nil
	}
	p := stdout(cmd)
	p.Println("This work was lost, and snaphook may have the only copy:")
	for _, loss := range losses {
		var names []string
		for _, f := range loss.Files {
			names = append(names, f.Path)
		}
		for _, tip := range loss.Tips {
			names = append(names, tip.String())
		}
		p.Wrap("  ", term.Escape(fmt.Sprintf("%s in %s (snaphook undo %s)", firstFew(names), loss.Root, loss.ID())))
	}
	agreed, err := p.Confirm(cmd.InOrStdin(), "Erase it?")
	if err == nil && !agreed {
		p.Println("Nothing was changed.")
		return errFailed
	}
	return err
}
