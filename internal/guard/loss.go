package guard

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Every rule that lets a file's content be destroyed goes through this file, so
// that a call passes only if that content is generated, or in git, or held.

var deleteUnheld = Rule{
	ID: "delete.unheld", Verdict: Ask, onDisk: true,
	Summary: "Deleting or replacing what is too large for a checkpoint, unless it is proven to be generated",
	problem: "would destroy files of which no checkpoint can hold a copy",
	Advice:  "Move them aside instead. " + askUser,
	Stops:   []string{"rm -rf footage", "git clean -fdX footage"},
	Passes:  []string{"mv footage old-footage", "rm -rf node_modules"},
}

// judgeLoss reports, under a rule, the unsaved work that goes when n does.
func judgeLoss(c *check, rule *Rule, n world.Node) {
	var lost []world.Casualty
	for _, name := range c.world.Unsaved(n) {
		lost = append(lost, world.Casualty{Path: name, Named: true})
	}
	reportLoss(c, rule, n.Path, lost)
	judgeDestruction(c, n)
}

// reportLoss reports files as lost, but for those that the policy excuses and
// those that are the agent's to throw away.
func reportLoss(c *check, rule *Rule, target string, lost []world.Casualty) {
	var names []string
	for _, file := range lost {
		if len(names) == report.MaxLost {
			break
		}
		if !excused(c, rule.ID, file.Path) && !agentsToDiscard(c, file) && !regenerable(c, file.Path) {
			names = append(names, c.world.Short(file.Path))
		}
	}
	if len(names) > 0 {
		c.report(rule, offence{path: target, lost: names})
	}
}

// agentsToDiscard reports whether a file is the agent's own. The user may have
// accepted the work of an earlier turn, so that goes only by name.
func agentsToDiscard(c *check, file world.Casualty) bool {
	owner := c.owner(file.Path)
	return owner == ThisTurn || owner == EarlierTurn && file.Named
}

func regenerable(c *check, name string) bool {
	return filekind.Regenerable(name, func() string {
		n := c.world.Find("/", name, world.NoFollow)
		if n.Written() != nil {
			return "" // the command's own text says nothing of the user's
		}
		text, _ := n.Text() // its start is enough
		return text
	})
}

// judgeDestruction requires a copy of all that goes with n and is not generated.
func judgeDestruction(c *check, n world.Node) {
	for _, original := range c.world.Originals(n) {
		if c.world.Place(original.Path) != world.InTemp && !c.world.Generated(original) {
			c.result.Destroys = true
			requireCopy(c, original.Path)
		}
	}
}

// requireCopy has a real path held before the call.
func requireCopy(c *check, name string) {
	if _, known := c.destroyedBy[name]; known {
		return
	}
	if c.destroyedBy == nil {
		c.destroyedBy = map[string][]shell.Call{}
	}
	c.destroyedBy[name] = slices.Clone(c.calls)
	c.result.Destroyed = append(c.result.Destroyed, filepath.FromSlash(name))
}

// judgeUnheld asks the checkpoints, once, about all that the call destroys.
func judgeUnheld(c *check) {
	if c.Unheld == nil || len(c.result.Destroyed) == 0 {
		return
	}
	unheld := c.Unheld(c.ctx, c.result.Destroyed)
	for _, name := range unheld[:min(len(unheld), report.MaxLost)] {
		name = filepath.ToSlash(name)
		c.calls = c.destroyerOf(name) // for the finding to quote, and for exceptions to match
		c.report(&deleteUnheld, offence{path: name, lost: []string{c.world.Short(name)}})
	}
	c.calls = nil
}

// destroyerOf returns the calls that destroy a path, or a folder that holds it.
func (c *check) destroyerOf(name string) []shell.Call {
	for {
		calls, found := c.destroyedBy[name]
		if found || name == path.Dir(name) {
			return calls
		}
		name = path.Dir(name)
	}
}
