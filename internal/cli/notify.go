package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/builtin/notify"
	"github.com/snaphook/snaphook/internal/cli/term"
)

// sendSample notifies the user as the handler would in the current folder.
func sendSample(ctx context.Context, cmd *cobra.Command) error {
	const title, body = "snaphook", "This is how an agent tells you that it is waiting."
	_, c, err := configHere(cmd)
	if err != nil {
		return err
	}
	p := stdout(cmd)
	if command := c.Notify.Command; command.Line != "" {
		err := notify.SendCommand(ctx, command, notify.Message{Event: "waiting", Title: title, Body: body})
		if err != nil {
			return errors.New(c.Redactor().Redact(err.Error()))
		}
		p.Wrap("", "Sent a sample through the command at "+term.Escape(command.Origin)+".")
		return nil
	}

	err = notify.Send(ctx, title, body)
	switch {
	case errors.Is(err, notify.ErrNoDesktop) && p.Terminal:
		p.Printf("%s", notify.Sequence(title, body))
		p.Wrap("", "There is no desktop here, so a sample went to this terminal. "+
			"If nothing showed, switch on notifications or the bell in the terminal's settings.")
	case errors.Is(err, notify.ErrNoDesktop):
		return fmt.Errorf("%w; run this in the terminal in which you use the agent", err)
	case err != nil:
		return fmt.Errorf("the sample was not sent: %w; check that a notification service is running", err)
	case runtime.GOOS == "darwin":
		p.Wrap("", "Sent a sample. If nothing showed: "+notify.MacPermission)
	default:
		p.Wrap("", "Sent a sample. If nothing showed, check the desktop's do-not-disturb setting.")
	}
	return nil
}
