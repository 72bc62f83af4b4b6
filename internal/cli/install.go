package cli

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/cli/term"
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
	flags.StringVar(&r.agent, "agent", names[0], "the agent's `NAME`: "+strings.Join(names, ", "))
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
	r.Dir, err = currentDir()
	if err != nil {
		return nil, err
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
of the file. Run it again after an upgrade. If nothing is new, nothing changes.`,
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
		r.Handler, err = install.FindHandler()
		if err != nil {
			return err
		}
		// A handler that does not run would block every tool call, so it is tried first.
		reason, err := install.Try(cmd.Context(), r.Handler)
		if err != nil {
			return fmt.Errorf("%w\nNothing was registered. Fix that, or reinstall both programs", err)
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
