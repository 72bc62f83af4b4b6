package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/detect"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
)

func initCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a .snaphook.toml from the project's formatters and tests",
		Long: `Init finds the project's formatters, tests, linters, type checkers and package
manager, writes them to .snaphook.toml and trusts that file. From then on
snaphook runs the project's code, so use it only in a project that you trust.
It never overwrites a file.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runInit(cmd, dryRun) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the file instead of writing it")
	return cmd
}

func runInit(cmd *cobra.Command, dryRun bool) error {
	dir, err := currentDir()
	if err != nil {
		return err
	}
	root, p := config.Peek(dir).Root, stdout(cmd)
	if home, _ := os.UserHomeDir(); root == home {
		return errors.New("this is your home folder; run init in a project, or put your own rules in ~/.config/snaphook/config.toml")
	}
	parts := detect.Scan(cmd.Context(), root)
	text, file := detect.File(parts), filepath.Join(root, config.FileName)
	if dryRun {
		p.Printf("%s", text)
		return nil
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // it is meant to be committed
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; edit it, or see what init would write with --dry-run", file)
	} else if err != nil {
		return fmt.Errorf("%w; run init where you can write, or print the file with --dry-run", err)
	}
	if _, err := f.WriteString(text); errors.Join(err, f.Close()) != nil {
		return errors.Join(fmt.Errorf("cannot write %s; free some space and try again", file), os.Remove(file))
	}

	showParts(p, parts)
	if err := config.Load(root).Grant.Approve(); err != nil {
		return fmt.Errorf("wrote %s but cannot trust it: %w; mend that, then run snaphook trust", file, err)
	}
	p.Wrap("", "Wrote and trusted "+term.Escape(file)+". Commit it; each teammate then runs `snaphook trust` once.")
	return nil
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
		if part.Formatter != "" {
			p.Wrap("  format  ", part.Formatter)
		}
		if len(part.Checks) > 0 {
			p.Wrap("  gate    ", strings.Join(part.Checks, "\n"))
		}
	}
	p.Println()
}
