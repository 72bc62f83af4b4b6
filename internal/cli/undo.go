package cli

import "github.com/spf13/cobra"

func undoCommands() []*cobra.Command { return nil }
