package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/state/trust"
	"github.com/snaphook/snaphook/settings"
	"github.com/snaphook/snaphook/settings/frontmatter"
)

func trustCommand() *cobra.Command {
	var yes, revoke, asJSON bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Show what this project would run or loosen, and approve it",
		Long: `Trust shows what this project would have snaphook run, read or loosen, and asks
you to approve it. Until then its .snaphook.toml can only tighten the rules, and
"fire" and "test" do not run its hooks. An approval covers exactly what was
shown, in every worktree of the repository.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := currentDir()
			if err != nil {
				return err
			}
			c := config.Load(dir)
			if revoke {
				if err := trust.Revoke(trust.Repo(c.Root)); err != nil {
					return err
				}
				stdout(cmd).Println("Withdrew every approval for", term.Escape(c.Root))
				return nil
			}
			var faults []config.Problem
			for _, p := range c.Problems {
				if p.Kind == config.Unreadable || p.Kind == config.Stale {
					return errors.New(p.String() + " Then run snaphook trust again.")
				}
				if p.Kind != config.Untrusted {
					faults = append(faults, p)
				}
			}
			warnOf(cmd, c.Root, faults)
			layers := settings.Load(settings.Options{Dir: dir})
			frontmatter.Load(layers)
			hooks := hooksGrant(layers)
			if asJSON {
				return trustJSON(stdout(cmd), yes, c.Grant, hooks)
			}
			return askTrust(cmd, c.Root, yes, c.Grant, hooks)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve without asking, as in CI")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "withdraw every approval of this repository")
	jsonFlag(cmd, &asJSON)
	cmd.MarkFlagsMutuallyExclusive("revoke", "yes")
	return cmd
}

func trustJSON(p *term.Printer, yes bool, grants ...trust.Grant) error {
	type reported struct {
		trust.Grant
		Approved bool `json:"approved"`
	}
	var report []reported
	for _, g := range grants {
		if yes {
			if err := g.Approve(); err != nil {
				return err
			}
		}
		report = append(report, reported{g, g.Approved()})
	}
	return p.JSON(report)
}

func askTrust(cmd *cobra.Command, root string, yes bool, grants ...trust.Grant) (declined error) {
	p := stdout(cmd)
	shown := false
	for _, g := range grants {
		if len(g.Items) == 0 {
			continue
		}
		if shown {
			p.Println()
		}
		shown = true
		showGrant(p, root, g)
		if g.Approved() {
			p.Println("Approved already.")
			continue
		}
		approve := yes
		if !approve {
			var err error
			approve, err = p.Confirm(cmd.InOrStdin(), "Approve?")
			if err != nil {
				return err
			}
		}
		if !approve {
			p.Println("Not approved.")
			declined = errFailed
			continue
		}
		if err := g.Approve(); err != nil {
			return err
		}
		p.Println(p.Paint(term.Green, "Approved."))
	}
	if !shown {
		p.Println("This project runs and loosens nothing, so there is nothing to approve.")
	}
	return declined
}

func showGrant(p *term.Printer, root string, g trust.Grant) {
	title := "With your approval, in this project snaphook:"
	if g.Subject == trust.Hooks {
		title = `With your approval, "snaphook fire" and "snaphook test" run these hooks:`
	}
	p.Println(p.Paint(term.Bold, title))
	runs := false
	for _, group := range []struct{ effect, label string }{
		{trust.Loosens, "  loosens  "},
		{trust.Runs, "  runs     "},
		{trust.Reads, "  reads    "},
		{trust.Notes, "  tells    "},
	} {
		for _, item := range g.Items {
			if item.Effect != group.effect {
				continue
			}
			runs = runs || item.Effect == trust.Runs
			origin := strings.TrimPrefix(item.Origin, root+string(filepath.Separator))
			p.Wrap(group.label, term.Escape(item.Text))
			p.Println("          ", p.Paint(term.Dim, term.Escape(origin)))
		}
	}
	if runs {
		p.Println("Commands can start any of the project's code, as it is now or after a pull.")
	}
}

// hooksGrant returns what the project adds to the hooks of a session, which
// "fire" and "test" run only once it is approved.
func hooksGrant(l *settings.Layers) trust.Grant {
	g := trust.Grant{Subject: trust.Hooks, Repo: trust.Repo(l.Root)}
	for _, code := range l.ProjectCode() {
		g.Items = append(g.Items, trust.Item{Effect: trust.Runs, Text: code.Text, Origin: code.String()})
	}
	return g
}
