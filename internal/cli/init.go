package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/detect"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
)

func initCommand() *cobra.Command {
	var dryRun, try bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a .snaphook.toml from the project's formatters and tests",
		Long: `Init finds the project's formatters, tests, linters, type checkers and package
manager, writes them to .snaphook.toml and trusts that file. From then on
snaphook runs the project's code, so use it only in a project that you trust.
It never overwrites a file.

On a terminal it offers to try what it found. A formatter must leave committed
files as they are, and a check must pass within two minutes and write no file.
What fails is written commented out, with the reason.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runInit(cmd, dryRun, try) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the file instead of writing it")
	cmd.Flags().BoolVar(&try, "try", false, "run what was found, without asking")
	return cmd
}

func runInit(cmd *cobra.Command, dryRun, try bool) error {
	dir, err := currentDir()
	if err != nil {
		return err
	}
	root := config.Peek(dir).Root
	file := filepath.Join(root, config.FileName)
	if home, _ := os.UserHomeDir(); root == home {
		return errors.New("this is your home folder; run init in a project, " +
			"or put your own rules in ~/.config/snaphook/config.toml")
	}
	if _, err := os.Lstat(file); err == nil && !dryRun {
		return fmt.Errorf("%s exists already; edit it, or see what init would write with --dry-run", file)
	}

	plan := detect.Scan(cmd.Context(), root)
	for _, fault := range plan.Broken {
		stderr(cmd).Wrap("warning: ", "init may miss something, as it cannot parse "+term.Escape(fault))
	}
	p := stdout(cmd)
	if !dryRun && (!try || len(plan.Parts) == 0) { // a trial lists them itself
		showParts(p, plan.Parts)
	}
	offer := !try && !dryRun && len(plan.Parts) > 0
	if offer && p.Terminal && term.IsTerminal(cmd.InOrStdin()) {
		try, _ = p.Confirm(cmd.InOrStdin(), "Try these now? That runs the project's code.") // no answer is no
	}
	if try {
		if err := tryPlan(cmd, plan); err != nil {
			return err
		}
	}
	if dryRun {
		p.Printf("%s", plan.File())
		return nil
	}

	if err := create(file, plan.File()); err != nil {
		return err
	}
	if err := config.Load(root).Grant.Approve(); err != nil {
		return fmt.Errorf("wrote %s but cannot trust it: %w; mend that, then run snaphook trust", file, err)
	}
	p.Wrap("", "Wrote and trusted "+term.Escape(file)+". Commit it; each teammate then runs `snaphook trust` once.")
	if offer && !try {
		p.Wrap("", "Nothing was tried. `snaphook init --try --dry-run` shows what passes.")
	}
	return nil
}

// create writes a file that must not exist.
func create(file, text string) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // it is meant to be committed
	if err != nil {
		return fmt.Errorf("%w; run init where you can write, or print the file with --dry-run", err)
	}
	_, err = f.WriteString(text)
	if errors.Join(err, f.Close()) != nil {
		return errors.Join(fmt.Errorf("cannot write %s; free some space and try again", file), os.Remove(file))
	}
	return nil
}

// tryPlan reports on stderr, since with --dry-run stdout is the file.
func tryPlan(cmd *cobra.Command, plan *detect.Plan) error {
	ctx, stop := interruptible(cmd)
	defer stop()
	p := stderr(cmd)
	progress := p.Progress("Trying")
	err := plan.Try(ctx, func(command string) { progress.Set("Trying " + term.Escape(command)) })
	progress.Done()
	for _, folder := range plan.SetAside {
		p.Wrap("", "Files that changed during a trial were put back. What they held is in "+term.Escape(folder)+".")
	}
	if err != nil {
		return err
	}
	report := func(command, fault string) {
		if fault == "" {
			p.Wrap(p.Paint(term.Green, "  passes    "), term.Escape(command))
		} else {
			p.Wrap(p.Paint(term.Yellow, "  left out  "), term.Escape(command+", as "+fault))
		}
	}
	for _, part := range plan.Parts {
		for _, f := range part.Formatters {
			report(f.Command, f.Fault)
		}
		for _, c := range part.Checks {
			report(c.Name(), c.Fault)
		}
	}
	return nil
}

func withDoubt(command, doubt string) string {
	if doubt == "" {
		return command
	}
	return command + " (left out until tried, as " + doubt + ")"
}

func showParts(p *term.Printer, parts []detect.Part) {
	if len(parts) == 0 {
		p.Println("Found no formatter or tests, so the file holds only examples.")
	}
	for _, part := range parts {
		title := part.Language
		if part.Manager != "" {
			title += " with " + part.Manager
		}
		if part.Dir != "." {
			title += " in " + part.Dir
		}
		p.Println(p.Paint(term.Bold, title))
		for _, f := range part.Formatters {
			p.Wrap("  format  ", withDoubt(f.Command, f.Fault))
		}
		for _, c := range part.Checks {
			p.Wrap("  gate    ", withDoubt(c.Command, c.Fault))
		}
	}
	p.Println()
}
