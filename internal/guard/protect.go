package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// MigrationRuleID is the rule for changes to a migration that has been pushed.
const MigrationRuleID = "path.migration"

var (
	writeGit = Rule{
		ID: "path.git", Verdict: Deny,
		Summary: "Writing or deleting the internal files of git, Jujutsu or Mercurial",
		problem: "would change %s, where the repository's history is kept",
		Advice:  "Use a git command for this.",
		Stops:   []string{"rm -rf .git", "echo x > .git/HEAD"},
		Passes:  []string{"rm -f .git/index.lock", "echo tmp/ >> .git/info/exclude"},
	}
	writeMigration = Rule{
		ID: MigrationRuleID, Verdict: Ask, onDisk: true,
		Summary: "Changing a migration that has been pushed",
		problem: "would change %s, a pushed migration that may have run already",
		Advice:  "Add a new migration instead.",
		Stops:   []string{"sed -i s/int/bigint/ db/migrations/001_init.sql", "rm -r db"},
		Passes:  []string{"echo 'SELECT 1;' > db/migrations/002_next.sql"},
	}
)

// change is how a path changes.
type change uint8

const (
	editing  change = iota
	seeding         // it is made, as a copy or as a new key
	removing        // it is deleted or moved away
)

// protections are the rules for paths that may not change, whatever the tool.
// Each is tried on the path as written and with its links followed, in lower case.
var protections = [...]struct {
	rule    *Rule
	applies func(c *check, n world.Node, name string, how change) bool
}{
	{&writeGit, changesGitInternals},
	{&writeSettings, changesHookSettings},
	{&writeStartup, changesStartupFile},
	{&writeSecret, changesSecret},
	{&writeMigration, changesMigration},
}

// protectingRule returns the rule that forbids a change to a path, or nil.
func protectingRule(c *check, n world.Node, how change) *Rule {
	if snaphooksOwn(c, n) {
		return &touchState
	}
	if rule := teamPathRule(c, n); rule != nil {
		return rule
	}
	switch {
	case matchesAny(c, c.Policy.Except, n):
		return nil
	case isLiveSettings(c, n.Path), n.Named != n.Path && isLiveSettings(c, n.Named):
		return &writeSettings
	case c.world.Place(n.Path) == world.InTemp:
		return nil
	}
	for _, p := range protections {
		if p.applies(c, n, strings.ToLower(n.Path), how) {
			return p.rule
		}
		if n.Named != n.Path && p.applies(c, n, strings.ToLower(n.Named), how) {
			return p.rule
		}
	}
	return nil
}

// judgeProtected judges a change to one path, and reports whether a rule objects.
func judgeProtected(c *check, n world.Node, how change) (stopped bool) {
	judgeTeamChange(c, n, how)
	rule := protectingRule(c, n, how)
	if rule == nil || c.Policy.verdict(rule) == Pass {
		return false
	}
	c.result.Destroys = true
	c.report(rule, offence{path: n.Path})
	return true
}

// judgeRemoval judges taking away a path and all that is under it. It reports
// whether a rule objects to the path itself.
func judgeRemoval(c *check, root world.Node) (stopped bool) {
	if !root.Exists() && !snaphooksOwn(c, root) {
		return false
	}
	if judgeProtected(c, root, removing) {
		return true
	}
	if !root.IsFolder() {
		return false
	}
	if holdsState(c, root) {
		c.report(&touchState, offence{path: root.Path})
	} else if c.world.Place(root.Path) == world.InTemp {
		return false
	}
	c.world.Walk(root, world.QuickWalk, func(n world.Node, rel string) bool {
		if slices.Contains(historyFolders[:], path.Base(rel)) || !c.Policy.protectsPaths() && goesWhole(c.world, n) {
			return false
		}
		return rel == "" || !judgeProtected(c, n, removing)
	})
	return false
}

// holdsState reports whether snaphook's state lies under a folder. An agent that
// was started with other XDG variables keeps it in the default place.
func holdsState(c *check, folder world.Node) bool {
	if world.Within(c.world.Real(c.State), folder.Path) {
		return true
	}
	usual := c.world.Home() + "/.local/state/snaphook"
	return world.Within(usual, folder.Path) && c.world.Find("/", usual, world.Follow).Exists()
}

// goesWhole reports whether no built-in protection reaches into a folder that
// is deleted: output, or a repository, which is unsaved work or is not.
func goesWhole(w *world.Local, n world.Node) bool {
	return filekind.Disposable(w.Short(n.Path)) || n.IsFolder() && n.Child(".git").Exists()
}

// historyFolders are where git, Jujutsu and Mercurial keep a repository.
var historyFolders = [...]string{".git", ".jj", ".hg"}

func changesGitInternals(c *check, n world.Node, name string, how change) bool {
	for _, folder := range historyFolders {
		if worktree, inside, found := strings.Cut(name+"/", "/"+folder+"/"); found {
			harms := harmsHistory(strings.TrimSuffix(inside, "/"), how)
			return harms && !scratchRepository(c.world, n, len(worktree), folder)
		}
	}
	return false
}

// scratchRepository reports whether the repository whose root is the first so
// many bytes of n's path is a tool's, or one that the command itself made.
func scratchRepository(w *world.Local, n world.Node, rootLength int, folder string) bool {
	if filekind.Disposable(w.Short(n.Path[:min(rootLength, len(n.Path))])) {
		return true
	}
	return w.Find("/", n.Named[:min(rootLength, len(n.Named))]+"/"+folder, world.NoFollow).Fresh()
}

// harmsHistory decides on a path inside one of the historyFolders.
func harmsHistory(inside string, how change) bool {
	switch {
	case inside == "":
		return how != seeding
	case inside == "info/exclude" || inside == "info/sparse-checkout" || strings.HasSuffix(inside, "_editmsg"):
		return false
	case strings.HasSuffix(inside, ".lock") || strings.HasSuffix(inside, ".sample"):
		return how != removing
	}
	return true
}

func changesMigration(c *check, n world.Node, name string, _ change) bool {
	if !filekind.Migration(name) || !mayBeCommitted(c.world, n) {
		return false
	}
	pushed, err := c.world.Pushed(n)
	return pushed || err != nil
}

// mayBeCommitted reports whether a file is in HEAD, or git fails to tell.
func mayBeCommitted(w *world.Local, n world.Node) bool {
	committed, err := w.Committed(n)
	return committed || err != nil
}
