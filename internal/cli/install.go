package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/settings"
)

// registrar holds what install and uninstall share.
type registrar struct {
	install.Options
	agent  string
	dryRun bool
	scopes map[settings.Source]*bool
}

func newRegistrar(cmd *cobra.Command) *registrar {
	flags := cmd.Flags()
	flags.SortFlags = false
	r := &registrar{scopes: map[settings.Source]*bool{
		settings.User:    flags.Bool("user", false, "for you, in every project (the default)"),
		settings.Project: flags.Bool("project", false, "for everyone in this project, in a file to commit"),
		settings.Local:   flags.Bool("local", false, "for you, in this project (Claude Code only)"),
		settings.Managed: flags.Bool("managed", false, "for every user of this machine"),
	}}
	cmd.MarkFlagsMutuallyExclusive("user", "project", "local", "managed")
	names := install.Names()
	flags.StringVar(&r.agent, "agent", names[0], "one of "+strings.Join(names, ", "))
	flags.BoolVar(&r.dryRun, "dry-run", false, "show the changes as a diff, and make none")
	complete := cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("agent", complete) // the flag exists
	return r
}

// agents completes the options from the flags, and returns the agents named.
func (r *registrar) agents() (agents []*agent.Agent, err error) {
	r.Scope = settings.User
	for scope, on := range r.scopes {
		if *on {
			r.Scope = scope
		}
	}
	if r.Dir, err = os.Getwd(); err != nil {
		return nil, fmt.Errorf("%w; change to a folder that exists", err)
	}
	return install.Select(r.agent, r.Scope)
}

// planner is install.Install or install.Uninstall.
type planner func(*agent.Agent, install.Options) (*install.Change, error)

// run plans and makes a change for each agent. One that fails does not hold up the others.
func (r *registrar) run(p *term.Printer, agents []*agent.Agent, plan planner, done, needless string) error {
	var errs []error
	for _, a := range agents {
		change, err := plan(a, r.Options)
		if err == nil && !r.dryRun {
			err = change.Apply()
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}
		path := term.Escape(install.Abbreviate(change.Path))
		switch {
		case !change.Changed():
			p.Wrap(a.Title+": ", needless+" "+path)
		case r.dryRun:
			p.Diff(change.Diff())
		default:
			p.Wrap(a.Title+": ", done+" "+path)
		}
		for _, note := range change.Notes {
			p.Wrap("  ! ", term.Escape(note))
		}
	}
	return errors.Join(errs...)
}

func installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Register snaphook's hooks with a coding agent",
		Long: `Install adds snaphook's hooks to an agent's settings and keeps every other byte
of the file. Run it again after an upgrade; if nothing is new it changes nothing.`,
		Example: `  snaphook install
  snaphook install --agent all
  snaphook install --project --required
  sudo snaphook install --managed`,
		Args: cobra.NoArgs,
	}
	r := newRegistrar(cmd)
	cmd.Flags().BoolVar(&r.Required, "required", false, "with --project: block tool calls where snaphook is missing")
	cmd.Flags().BoolVar(&r.Permissions, "permissions", false, "also add Claude Code's own deny rules for secret files")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		agents, err := r.agents()
		if err != nil {
			return err
		}
		if r.Permissions && r.agent != "all" && agents[0].Format.DenyRules == nil {
			return errors.New("only Claude Code has the deny rules of --permissions; leave it out for " + r.agent)
		}
		if r.Handler, err = install.FindHandler(); err != nil {
			return err
		}
		// A handler that does not run would block every tool call, so it is tried first.
		reason, err := install.Try(cmd.Context(), r.Handler)
		if err != nil {
			return fmt.Errorf("%w\nNothing was registered. Mend that, or reinstall both programs", err)
		}
		p := stdout(cmd)
		if err := r.run(p, agents, install.Install, "registered in", "already registered in"); err != nil || r.dryRun {
			return err
		}
		if _, err := exec.LookPath("snaphook"); err != nil {
			folder := install.Abbreviate(filepath.Dir(r.Handler))
			p.Wrap("  ! ", "To run snaphook by name, add "+term.Escape(folder)+" to your PATH.")
		}
		showSample(p, r.Handler, reason)
		return nil
	}
	return cmd
}

func showSample(p *term.Printer, handler, reason string) {
	p.Println()
	p.Wrap("", fmt.Sprintf("Trying %s on `%s`, as text:", term.Escape(install.Abbreviate(handler)), install.Sample))
	if reason == "" {
		p.Wrap("  ! ", "It was not stopped, so the guard is off. Run `snaphook doctor` to see why.")
		return
	}
	// The lines that follow advise the model and name an entry that was not kept.
	first, _, _ := strings.Cut(reason, "\n")
	p.Wrap("  "+p.Paint(term.Green, "denied")+"  ", term.Escape(first))
}

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take snaphook's hooks out of a coding agent's settings",
		Long: `Uninstall takes out what install put in, and says what snaphook still stores.
The two programs stay where they are.`,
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
