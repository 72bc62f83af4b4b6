package guard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/sys/git"
)

var (
	dropRemote = Rule{
		ID: "git.delete-default", Verdict: Ask,
		Summary: "Deleting the remote's default branch",
		problem: "would delete %s, the remote's default branch",
		Advice:  askUser,
		Stops:   []string{"git push origin --delete main", "git push origin :main"},
		Passes:  []string{"git push origin --delete done"},
	}
	dropCommits = Rule{
		ID: "git.drop-commits", Verdict: Ask, onDisk: true,
		Summary: "Deleting or moving a branch or tag whose changes are on no other ref",
		problem: "would drop commits that no other branch, tag or remote has",
		Advice:  "Keep them first, with `git branch backup REF` or by pushing.",
		Stops:   []string{"git branch -D spike", "git branch -f spike main"},
		Passes:  []string{"git branch -D done", "git branch backup spike && git branch -D spike"},
	}
	dropStash = Rule{
		ID: "git.drop-stash", Verdict: Ask, onDisk: true,
		Summary: "Dropping a stash that has not been applied",
		problem: "would drop stashed work",
		Advice:  "Leave it: all worktrees share the stash, and it may be somebody else's. " + askUser,
		Stops:   []string{"git stash clear", "git stash pop || git stash drop"},
		Passes:  []string{"git stash pop"},
	}
	dropReflog = Rule{
		ID: "git.drop-reflog", Verdict: Ask,
		Summary: "Expiring the reflog",
		problem: "would erase the reflog, the way back to earlier commits and stashes",
		Advice:  "Run plain `git gc`, which keeps recent entries.",
		Stops:   []string{"git reflog expire --expire=now --all"},
		Passes:  []string{"git gc"},
	}
)

// judgeDropRefs judges deleting or moving refs, by the commits that no other holds.
func judgeDropRefs(c *check, r *world.Repo, e *effect.Effect) {
	names := shell.Texts(e.Words)
	if slices.Equal(names, []string{"HEAD"}) {
		if r.OnNewBranch() { // whose commits the old one holds
			return
		}
		if r.MadeCommit() {
			c.report(&dropCommits, offence{lost: []string{"the commit that this command makes first"}})
		}
		if branch := r.Branch(); branch != "" {
			names[0] = git.BranchPrefix + branch
		}
	}
	if len(names) == 0 {
		return
	}
	c.result.Destroys = true
	c.note("drop", strings.Join(names, " "))
	if names[0] == "HEAD" { // detached
		judgeCommitsOn(c, r, names, e.To)
		return
	}

	refs, err := r.Refs(names)
	if err != nil {
		reportGitFailure(c, &dropCommits, err)
		return
	}
	// Git does not delete the branch that is checked out, so a pattern spares it.
	current := git.BranchPrefix + r.Branch()
	if e.To.Text == "" && !slices.Contains(names, current) {
		refs = slices.DeleteFunc(refs, func(ref string) bool { return ref == current })
	}
	c.result.Dropped = append(c.result.Dropped, refs...)
	if len(refs) > 0 {
		judgeCommitsOn(c, r, refs, e.To)
	}
}

func judgeCommitsOn(c *check, r *world.Repo, refs []string, to shell.Word) {
	commits, err := r.OnlyOn(refs, to)
	if err != nil {
		reportGitFailure(c, &dropCommits, err)
		return
	}
	var lost []string
	for _, commit := range commits {
		lost = append(lost, commit.ID+` "`+commit.Subject+`" on `+commit.Ref)
	}
	if len(lost) > 0 {
		c.report(&dropCommits, offence{lost: lost})
	}
}

// judgeDropStash judges dropping the stash of some name. Any name that is not
// plainly one stash's stands for all.
func judgeDropStash(c *check, r *world.Repo, name string) {
	c.result.Destroys = true
	c.result.Dropped = append(c.result.Dropped, git.StashRef)
	c.note("drop", git.StashRef)
	index, single := stashIndex(name)
	if single && index == 0 && r.AppliedStash() {
		return
	}
	made, err := r.MadeStash()
	var stashes []git.Commit
	if err == nil {
		stashes, err = r.Stashes()
	}
	if err != nil {
		reportGitFailure(c, &dropStash, err)
		return
	}
	var lost []string
	if made { // it is the latest, and the others move down
		if !single || index == 0 {
			lost = append(lost, "the stash that this command makes first")
		}
		index--
	}
	for i, stash := range stashes {
		dropped := !single || i == index
		// One stash that is lost settles it, and to look into each takes time.
		if dropped && (made || len(lost) > 0 || !r.Applied(stash)) {
			lost = append(lost, stash.Ref+` "`+stash.Subject+`"`)
		}
	}
	if len(lost) > 0 {
		c.report(&dropStash, offence{lost: lost})
	}
}

// stashIndex reads stash@{2}, or just 2.
func stashIndex(name string) (int, bool) {
	index, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name, "stash@{"), "}"), 10, 16)
	return int(index), err == nil
}

// judgeDropRemote judges deleting branches on a remote. r may be nil.
func judgeDropRemote(c *check, r *world.Repo, e *effect.Effect) {
	defaults := r.DefaultBranches(e.Path)
	for _, branch := range e.Words {
		c.note("delete the remote branch", branch.Text)
		if slices.Contains(defaults, branch.Text) {
			c.report(&dropRemote, offence{subject: branch.Text})
		}
	}
}
