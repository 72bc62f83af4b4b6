// Package cli is the snaphook command, one file to a subcommand.
package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
)

// Root returns the command tree.
func Root() *cobra.Command {
	root := &cobra.Command{Use: "snaphook", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(slices.Concat(installCommands(), configCommands(), guardCommands(), undoCommands(), engineCommands())...)
	return root
}

// Main runs the command line and returns its exit code.
func Main() int {
	if err := Root().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "snaphook:", err)
		return 2
	}
	return 0
}
