package guard

import (
	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// judgeLoss reports, under a rule, the unsaved work that goes when n does.
func judgeLoss(c *check, rule *Rule, n world.Node) {
	if c.world.MayHoldWork(n) {
		c.result.Destroys = true
	}
	var lost []world.Casualty
	for _, name := range c.world.Unsaved(n) {
		lost = append(lost, world.Casualty{Path: name, Named: true})
	}
	reportLoss(c, rule, n.Path, lost)
}

// reportLoss reports files as lost, but for those that the policy excuses and
// those of the agent's own that it names.
func reportLoss(c *check, rule *Rule, target string, lost []world.Casualty) {
	var names []string
	for _, file := range lost {
		if len(names) == report.MaxLost {
			break
		}
		if excused(c, rule.ID, file.Path) || file.Named && c.owns(file.Path) {
			continue
		}
		names = append(names, c.world.Short(file.Path))
	}
	if len(names) > 0 {
		c.report(rule, offence{path: target, lost: names})
	}
}
