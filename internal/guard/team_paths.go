package guard

import "github.com/snaphook/snaphook/internal/guard/world"

// The rules behind the [paths] of a policy. Configuration sets their reach, so
// it has no verdict for them.
var (
	teamSecret = Rule{
		ID: "paths.secret", Verdict: Deny,
		problem: "would change %s, which the configuration lists as secret", Advice: "Ask the user to change it.",
	}
	teamReadOnly = Rule{
		ID: "paths.read-only", Verdict: Deny,
		problem: "would change %s, which the configuration lists as read-only",
		Advice:  "Make the change elsewhere, or ask the user.",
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
