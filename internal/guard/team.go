package guard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// TeamRuleID is the rule that the findings of a [TeamRule] carry.
const TeamRuleID = "team.rule"

// The rules behind the [paths] of a policy. Configuration sets their reach, so
// it has no verdict for them.
var (
	teamSecret = Rule{
		ID: "paths.secret", Verdict: Deny,
		problem: "would change %s, which the configuration lists as secret", Advice: "Ask the user to change it.",
	}
	teamReadOnly = Rule{
		ID: "paths.read-only", Verdict: Deny,
		problem: "would change %s, which the configuration lists as read-only", Advice: "Make the change elsewhere, or ask the user.",
	}
	teamAddOnly = Rule{
		ID: "paths.add-only", Verdict: Deny, onDisk: true,
		problem: "would change %s, which is committed where only new files may go", Advice: "Add a new file instead.",
	}
)

func (p *Policy) protectsPaths() bool { return len(p.Secret)+len(p.ReadOnly)+len(p.AddOnly) > 0 }

// teamPathRule returns the rule by which the policy's paths forbid a change, or nil.
func teamPathRule(c *check, n world.Node) *Rule {
	switch {
	case matchesAny(c, c.Policy.Secret, n):
		return &teamSecret
	case matchesAny(c, c.Policy.ReadOnly, n):
		return &teamReadOnly
	case matchesAny(c, c.Policy.AddOnly, n) && mayBeCommitted(c.world, n):
		return &teamAddOnly
	}
	return nil
}

// judgeTeamTool applies the team's rules for whole tools.
func judgeTeamTool(c *check, name string) {
	for i := range c.Policy.Rules {
		if r := &c.Policy.Rules[i]; r.Tool != "" && matchesTool(r.Tool, name) {
			reportTeamRule(c, r, c.Project)
		}
	}
}

func matchesTool(pattern, name string) bool {
	// Compiling is slow, and most names differ in their first letters.
	special := strings.IndexAny(pattern, `.*+?|()[]{}\^$`)
	if special < 0 {
		return name == pattern
	}
	if special > 1 && !strings.Contains(pattern, "|") && !strings.HasPrefix(name, pattern[:special-1]) {
		return false
	}
	matched, _ := regexp.MatchString("^(?:"+pattern+")$", name) // config has checked that it compiles
	return matched
}

// judgeTeamCommand applies the team's rules for commands.
func judgeTeamCommand(c *check, call shell.Call) {
	if len(c.Policy.Rules) == 0 {
		return
	}
	name := effect.Name(call.Args[0].Text)
	args := call.Args[1:]
	mentioned := func(word string) bool { return mentions(args, word) }
	for i := range c.Policy.Rules {
		r := &c.Policy.Rules[i]
		if r.Command != "" && invokes(name, args, r.Command) && !slices.ContainsFunc(r.Unless, mentioned) {
			reportTeamRule(c, r, call.Dir)
		}
	}
}

func reportTeamRule(c *check, r *TeamRule, dir string) {
	if r.Branch != "" && !shell.Matcher(r.Branch)(branchIn(c, dir)) {
		return
	}
	if excused(c, TeamRuleID, "") {
		return
	}
	advice := r.Message
	if r.Project && advice != "" {
		advice = `The project says: "` + advice + `"`
	}
	c.findings.Add(Finding{
		Rule:    TeamRuleID,
		Verdict: r.Verdict,
		Command: c.command(),
		Problem: "is against the rule at " + r.Origin,
		Advice:  advice,
	})
}

// branchIn returns the branch that is checked out in dir, after the effects so far.
func branchIn(c *check, dir string) string {
	if len(c.calls) > 0 { // git -C names its own folder
		effects := effect.Of(c.calls[len(c.calls)-1])
		if len(effects) > 0 && effects[0].Dir != "" {
			dir = shell.Abs(dir, effects[0].Dir)
		}
	}
	if !world.Known(dir) {
		repo, _ := git.Find(c.Project)
		return repo.Branch()
	}
	if r := c.world.Repo(c.world.Real(dir)); r != nil {
		return r.Branch()
	}
	return ""
}
