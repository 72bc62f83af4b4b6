package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// ruleInForce is a built-in rule as the configuration leaves it.
type ruleInForce struct {
	ID         string   `json:"id"`
	Verdict    string   `json:"verdict"`
	Origin     string   `json:"origin"` // of the verdict
	Summary    string   `json:"summary"`
	Advice     string   `json:"advice"`
	Stops      []string `json:"stops"`
	Passes     []string `json:"passes"`
	Exceptions []string `json:"exceptions"`
}

const builtIn = "built in"

func rulesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rules [ID]",
		Short: "List the guard's rules, or explain one",
		Long: `Rules lists the rules in force in the current folder, and all that the
configuration adds or changes, with file and line. Given a rule's ID, or a
family such as "git", it shows commands that it stops and similar ones that pass.`,
		Example: `  snaphook rules
  snaphook rules git.discard`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: ruleIDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, c, err := configHere(cmd)
			if err != nil {
				return err
			}
			rules := rulesInForce(c)
			settings := c.Settings
			if len(args) > 0 {
				rules = slices.DeleteFunc(rules, func(r ruleInForce) bool {
					return r.ID != args[0] && !strings.HasPrefix(r.ID, args[0]+".")
				})
				settings = nil
			}
			p := stdout(cmd)
			switch {
			case len(rules) == 0:
				return unknownRule(args[0])
			case asJSON:
				return p.JSON(struct {
					Rules    []ruleInForce    `json:"rules"`
					Settings []config.Setting `json:"settings"`
				}{rules, settings})
			case len(args) == 0:
				listRules(p, rules, c)
			default:
				explainRules(p, rules)
			}
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func ruleIDs() []string {
	var ids []string
	for _, r := range guard.Rules() {
		ids = append(ids, r.ID)
	}
	return ids
}

func unknownRule(id string) error {
	if slices.Contains(config.Exemptible(), id) {
		return fmt.Errorf("%s comes from the configuration; `snaphook rules` lists what that sets", id)
	}
	if near := plain.Nearest(id, ruleIDs()); near != "" {
		return fmt.Errorf("no rule is called %q; did you mean %s?", id, near)
	}
	return fmt.Errorf("no rule is called %q; `snaphook rules` lists them", id)
}

func rulesInForce(c *config.Config) []ruleInForce {
	var rules []ruleInForce
	for _, r := range guard.Rules() {
		rule := ruleInForce{r.ID, r.Verdict.String(), builtIn, r.Summary, r.Advice, r.Stops, r.Passes, nil}
		if verdict, set := c.Policy.Verdicts[r.ID]; set {
			rule.Verdict = strings.Replace(verdict.String(), "pass", "off", 1)
		}
		for _, s := range c.Settings {
			if s.Key == "verdicts."+r.ID {
				rule.Origin = s.Origin()
			}
		}
		for _, e := range c.Policy.Exceptions {
			if e.Rule == r.ID {
				rule.Exceptions = append(rule.Exceptions, e.Command+e.Path+"  ("+e.Origin+")")
			}
		}
		rules = append(rules, rule)
	}
	return rules
}

func listRules(p *term.Printer, rules []ruleInForce, c *config.Config) {
	var rows [][]string
	for _, r := range rules {
		rows = append(rows, []string{r.ID, paintVerdict(p, r.Verdict), r.Summary})
	}
	p.WrappedTable([]string{"RULE", "VERDICT", "STOPS"}, rows)

	settings := slices.Clone(c.Settings)
	slices.SortStableFunc(settings, func(a, b config.Setting) int { return a.Line - b.Line })
	for _, file := range c.Files {
		rows = nil
		for _, s := range settings {
			if s.File == file {
				rows = append(rows, []string{fmt.Sprintf("  line %d", s.Line), term.Escape(s.Key + " = " + s.Value)})
			}
		}
		if len(rows) > 0 {
			p.Println("\n" + p.Paint(term.Bold, "Set in "+term.Escape(file)))
			p.WrappedTable(nil, rows)
		}
	}
	if !c.On(builtin.GuardName) {
		p.Println("\n" + p.Paint(term.Red, "The guard is switched off here, so no rule applies."))
	}
	p.Println("\nFor a rule's examples: snaphook rules ID")
}

func explainRules(p *term.Printer, rules []ruleInForce) {
	for i, r := range rules {
		if i > 0 {
			p.Println()
		}
		origin := p.Paint(term.Dim, "("+term.Escape(r.Origin)+")")
		p.Println(paintVerdict(p, r.Verdict), "", p.Paint(term.Bold, r.ID), "", origin)
		p.Wrap("  ", r.Summary)
		p.Wrap("  Instead: ", r.Advice)
		printList(p, "Stops", r.Stops)
		printList(p, "Passes", r.Passes)
		printList(p, "Exceptions", r.Exceptions)
	}
}
