package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/state/journal"
)

type logOptions struct {
	filter                       journal.Filter
	verdicts                     []string
	limit                        int
	all, follow, summary, asJSON bool
}

func logCommand() *cobra.Command {
	var o logOptions
	cmd := &cobra.Command{
		Use:   "log [ID]",
		Short: "Show what agents ran, and what was stopped and why",
		Long: `Log lists this project's latest commands and decisions, one to a line. Given an
ID, or the start of one, it shows that event in full, and the [[exception]] that
would let such calls through from now on.

A TIME is an age such as 30m, 2h or 7d, or a date such as 2027-01-31 or
"2027-01-31 14:00".`,
		Example: `  snaphook log --verdict deny,ask --since 1d
  snaphook log --all --follow
  snaphook log --summary`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.resolve(); err != nil {
				return err
			}
			p := stdout(cmd)
			switch {
			case len(args) > 0:
				return showEvent(p, args[0], o.asJSON)
			case o.summary:
				return summarise(p, o.filter, o.asJSON)
			}
			return o.list(cmd, p)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.verdicts, "verdict", nil, "only these `VERDICTS`, such as deny,ask")
	flags.StringVar(&o.filter.Session, "session", "", "only the session with this `ID`, or \"last\"")
	flags.StringVar(&o.filter.Project, "project", "", "the project that holds `PATH`, not this one")
	flags.BoolVar(&o.all, "all", false, "every project, not just this one")
	flags.StringVar(&o.filter.Hook, "hook", "", "only the hook called `NAME`")
	flags.Var((*timeFlag)(&o.filter.Since), "since", "only from `TIME` on")
	flags.Var((*timeFlag)(&o.filter.Until), "until", "only before `TIME`")
	flags.IntVarP(&o.limit, "limit", "n", 30, "list at most this many; 0 for all")
	flags.BoolVarP(&o.follow, "follow", "f", false, "keep printing entries as they come")
	flags.BoolVar(&o.summary, "summary", false, "sum up the last session, or those selected")
	jsonFlag(cmd, &o.asJSON)
	cmd.MarkFlagsMutuallyExclusive("follow", "summary")
	cmd.MarkFlagsMutuallyExclusive("all", "project")
	return cmd
}

// resolve completes the filter from the flags.
func (o *logOptions) resolve() error {
	o.filter.Redactor = redactors{}.in
	for _, name := range o.verdicts {
		if !slices.Contains(journal.Verdicts, journal.Verdict(name)) {
			return fmt.Errorf("%q is no verdict; use one of %s", name, verdictNames())
		}
		o.filter.Verdicts = append(o.filter.Verdicts, journal.Verdict(name))
	}
	isHook := slices.ContainsFunc(builtin.Hooks, func(h *builtin.Hook) bool { return h.Name == o.filter.Hook })
	if o.filter.Hook != "" && !isHook {
		return fmt.Errorf("%q is no built-in hook; name one such as guard, gate or audit", o.filter.Hook)
	}
	namesSession := o.filter.Session != "" && o.filter.Session != "last"
	o.all = o.all || namesSession && o.filter.Project == ""
	if !o.all {
		o.filter.Project = projectOf(cmp.Or(o.filter.Project, "."))
	}
	if o.filter.Session == "last" || o.summary && o.filter.Session == "" && o.filter.Since.IsZero() {
		last, err := latest(journal.Filter{Project: o.filter.Project, Until: o.filter.Until}, 1)
		if err != nil || len(last) == 0 {
			return err
		}
		o.filter.Session = last[0].Session
	}
	return nil
}

func verdictNames() string {
	var names []string
	for _, verdict := range journal.Verdicts {
		names = append(names, string(verdict))
	}
	return strings.Join(names, ", ")
}

// latest returns the last entries that a filter selects, oldest first.
func latest(filter journal.Filter, limit int) ([]journal.Entry, error) {
	var entries []journal.Entry
	for e, err := range journal.Backward(filter) {
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
		if len(entries) == limit {
			break
		}
	}
	slices.Reverse(entries)
	return entries, nil
}

func (o *logOptions) list(cmd *cobra.Command, p *term.Printer) error {
	entries, err := latest(o.filter, o.limit)
	if err != nil {
		return err
	}
	if !o.follow && o.asJSON {
		return p.JSON(entries)
	}
	show := func(e journal.Entry) { printEntry(p, e, o.all) }
	if o.asJSON {
		show = func(e journal.Entry) { _ = p.JSONLine(e) }
	}
	var tail *journal.Tail
	if o.follow {
		tail, err = journal.End()
		if err != nil {
			return err
		}
	}
	for _, e := range entries {
		show(e)
	}
	switch {
	case o.follow:
		return tail.Follow(cmd.Context(), o.filter, show)
	case len(entries) > 0:
		return nil
	case cmd.Flags().NFlag() > 0:
		stderr(cmd).Println("Nothing in the log matches.")
	default:
		stderr(cmd).Wrap("", "The log is empty for this project; --all shows every one. "+
			"If an agent has run commands here, see `snaphook doctor`.")
	}
	return nil
}

// printEntry prints one line that fits. Its columns are fixed, so that more can follow.
func printEntry(p *term.Printer, e journal.Entry, withProject bool) {
	const projectWidth = 12
	verdict := paintVerdict(p, fmt.Sprintf("%-7s", e.Verdict))
	lead := p.Paint(term.Dim, term.When(e.Time)) + "  " + term.Escape(e.ID) + "  " + verdict + "  "
	if withProject {
		project := term.Clip(term.Escape(filepath.Base(e.Project)), projectWidth)
		lead += project + strings.Repeat(" ", projectWidth-term.Width(project)+2)
	}
	p.Println(lead + term.Clip(term.Escape(gist(e)), max(20, p.Width-term.Width(lead))))
}

// gist says in a line what an entry is about.
func gist(e journal.Entry) string {
	if e.Message != "" {
		return e.Hook + ": " + e.Message
	}
	words := []string{e.Tool}
	for _, path := range e.Paths {
		words = append(words, strings.TrimPrefix(path, e.Project+string(filepath.Separator)))
	}
	return cmp.Or(e.Command, strings.Join(words, " "))
}
