// Package cli is the snaphook command, one file to a subcommand.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/sys/version"
)

// errFailed ends a command that ran as it should and has reported that the
// answer is no: a call would be stopped, a check fails. The exit code is 1, and
// nothing more is printed. Any other error is printed and gives 2.
var errFailed = errors.New("failed")

// subcommands lists them as the help does, each with the title of its group.
var subcommands = [...]subcommand{
	{setUp, "install", installCommand},
	{setUp, "uninstall", uninstallCommand},
	{setUp, "init", initCommand},
	{setUp, "trust", trustCommand},
	{guardAndGate, "check", checkCommand},
	{guardAndGate, "rules", rulesCommand},
	{guardAndGate, "log", logCommand},
	{guardAndGate, "allow", allowCommand},
	{guardAndGate, "replay", replayCommand},
	{guardAndGate, "gate", gateCommand},
	{workBack, "undo", undoCommand},
	{workBack, "checkpoints", checkpointsCommand},
	{workBack, "transcripts", transcriptsCommand},
	{anyHooks, "list", listCommand},
	{anyHooks, "fire", fireCommand},
	{anyHooks, "test", testCommand},
	{anyHooks, "doctor", doctorCommand},
}

type subcommand struct {
	group, name string
	build       func() *cobra.Command
}

const (
	setUp        = "Set up:"
	guardAndGate = "The guard and the gate:"
	workBack     = "Get work back:"
	anyHooks     = "Anyone's hooks:"
)

// Root returns the command tree.
func Root() *cobra.Command { return rootOf(subcommands[:]) }

// rootFor returns as much of the tree as a command line needs.
func rootFor(args []string) *cobra.Command {
	for _, s := range subcommands {
		if len(args) > 0 && args[0] == s.name {
			root := rootOf([]subcommand{s})
			root.CompletionOptions.DisableDefaultCmd = true
			return root
		}
	}
	return Root()
}

func rootOf(subcommands []subcommand) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "snaphook",
		Short: "Everyday hooks, undo and a hook engine for coding agents",
		Long: `Snaphook stops a coding agent's destructive mistakes, brings back work that was
lost anyway, and tests anyone's hooks. Start with "snaphook install".`,
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(usageError)
	for _, s := range subcommands {
		if !root.ContainsGroup(s.group) {
			root.AddGroup(&cobra.Group{ID: s.group, Title: s.group})
		}
		cmd := s.build()
		cmd.GroupID = s.group
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error { return usageError(cmd, check(cmd, args)) }
		}
		root.AddCommand(cmd)
	}
	return root
}

// Main runs the command line and returns its exit code.
func Main() int {
	// Giving cobra a template for this would keep every unused method in the program: 9 MB.
	if len(os.Args) == 2 && (os.Args[1] == "--version" || os.Args[1] == "-v") {
		fmt.Println("snaphook", version.String())
		return 0
	}
	cmd, err := rootFor(os.Args[1:]).ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return 1
	case errors.Is(err, context.Canceled):
		return 130
	}
	p := term.New(os.Stderr)
	text := strings.TrimSpace(term.EscapeLines(err.Error()))
	if !cmd.HasParent() && !strings.Contains(text, "--help") && !strings.Contains(text, "Did you mean") {
		text += `; see "snaphook --help"`
	}
	text = p.Paint(term.Red, "snaphook:") + " " + text
	if p.Terminal {
		p.Wrap("", text)
	} else {
		p.Println(text) // on one line, for a log
	}
	return 2
}

func usageError(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
}

// interruptible returns a context that Ctrl-C ends, for a command that has child
// processes to stop. Other commands simply die of the signal.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
}

// stdout returns the printer for a command's results.
func stdout(cmd *cobra.Command) *term.Printer { return term.New(cmd.OutOrStdout()) }

// stderr returns the printer for a command's progress and warnings.
func stderr(cmd *cobra.Command) *term.Printer { return term.New(cmd.ErrOrStderr()) }

// jsonFlag gives a command that reports its --json.
func jsonFlag(cmd *cobra.Command, on *bool) { cmd.Flags().BoolVar(on, "json", false, "print JSON") }
