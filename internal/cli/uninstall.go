package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take snaphook's hooks out of a coding agent's settings",
		Long: `Uninstall takes out what install put in, and says what snaphook still stores.
Give it the options that you installed with. It leaves the two programs.`,
		Example: `  snaphook uninstall
  snaphook uninstall --agent all --purge`,
		Args: cobra.NoArgs,
	}
	r := newRegistrar(cmd)
	purge := cmd.Flags().Bool("purge", false, "also erase checkpoints, transcripts, log and approvals")
	yes := cmd.Flags().BoolP("yes", "y", false, "with --purge, erase even lost work that has not been restored")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		agents, err := r.agents()
		if err != nil {
			return err
		}
		if *purge && !*yes && !r.dryRun {
			if err := confirmPurge(cmd); err != nil {
				return err
			}
		}
		p := stdout(cmd)
		if err := r.run(p, agents, install.Uninstall, "removed from", "not registered in"); err != nil {
			return err
		}
		if !r.dryRun {
			for _, a := range agent.All {
				for _, file := range install.Registered(a, r.Dir) {
					p.Wrap(a.Title+": ", "still registered in "+term.Escape(install.Abbreviate(file)))
				}
			}
		}
		return reportStored(p, *purge, r.dryRun)
	}
	return cmd
}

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
		p.Wrap("  ", term.Escape(fmt.Sprintf("%s in %s (snaphook undo %s)", plain.FirstFew(names, 8), loss.Root, loss.ID())))
	}
	agreed, err := p.Confirm(cmd.InOrStdin(), "Erase it?")
	if err == nil && !agreed {
		p.Println("Nothing was changed.")
		return errFailed
	}
	return err
}

// reportStored lists what is in the state folder, and erases it if told to.
func reportStored(p *term.Printer, purge, dryRun bool) error {
	dir, err := state.Path()
	if err != nil {
		return nil // without a home nothing was stored
	}
	entries, _ := os.ReadDir(dir) // it may not exist
	var rows [][]string
	for _, entry := range entries {
		if files, size := measure(filepath.Join(dir, entry.Name())); files > 0 {
			rows = append(rows, []string{"  " + term.Escape(entry.Name()), term.Count(files, "file"), term.Bytes(size)})
		}
	}
	heading := "Still stored in"
	if purge && dryRun {
		heading = "Would erase"
	} else if purge {
		heading = "Erased"
		// If the folder is a link, what it holds goes too.
		for _, entry := range entries {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
		if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
			return fmt.Errorf("%w; remove the rest by hand", err)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	p.Printf("\n%s %s:\n", heading, term.Escape(install.Abbreviate(dir)))
	p.Table(nil, rows)
	if !purge {
		p.Println("Erase it with `snaphook uninstall --purge`.")
	}
	return nil
}

// measure counts the files at and under path, as far as they can be read.
func measure(path string) (files int, size int64) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				files++
				size += info.Size()
			}
		}
		return nil
	})
	return files, size
}
