package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/sys/git"
)

var (
	discard = Rule{
		ID: "git.discard", Verdict: Ask, onDisk: true,
		Summary: "Discarding uncommitted changes",
		problem: "would discard uncommitted changes",
		Advice:  "Commit them first, on a new branch if need be, or name only the files to revert.",
		Stops:   []string{"git reset --hard", "git checkout -- .", "git diff | git apply -R"},
		Passes:  []string{"git stash && git reset --hard", "git restore README.md", "git checkout main"},
	}
	clean = Rule{
		ID: "git.clean", Verdict: Ask, onDisk: true,
		Summary: "Cleaning away untracked work, or ignored files that are not build output",
		problem: "would delete files that git does not have",
		Advice:  "Name only the files to delete, or commit the others first.",
		Stops:   []string{"git clean -fd", "git clean -fX"},
		Passes:  []string{"git clean -nd", "git clean -fdX dist"},
	}
	dropWorktree = Rule{
		ID: "git.drop-worktree", Verdict: Ask, onDisk: true,
		Summary: "Removing a worktree that holds unsaved work",
		problem: "would remove a worktree with its unsaved work",
		Advice:  "Commit there first, and leave out --force.",
		Stops:   []string{"git worktree remove --force ."},
		Passes:  []string{"git worktree remove ../review"},
	}
)

// wholeWorktree is git's pathspec for every path.
const wholeWorktree = ":/"

// judgeGit judges an effect on a repository.
func judgeGit(c *check, p *process, e *effect.Effect) {
	noteCommitOrPush(c, p.Dir, e)
	if !world.Known(p.Dir) {
		judgeGitInUnknownFolder(c, p.Dir, e)
		return
	}
	if e.Kind == effect.GitInit {
		c.noteOpaque()
		c.world.MakeFolder(p.Dir, world.Join(e.Path.Text, ".git"))
		return
	}
	dir := c.world.Real(p.Dir)
	r := c.world.Repo(dir)
	if e.Kind == effect.DropRemote {
		judgeDropRemote(c, r, e)
		return
	}
	if r == nil || e.Kind.DropsGitWork() && r.Temporary() {
		return
	}
	switch e.Kind {
	case effect.GitRoot:
		p.println(r.Root)
	case effect.GitList:
		p.print(listedFiles(c, r, dir, e.Words))
	case effect.Discard:
		judgeDiscard(c, r, dir, e)
	case effect.Clean:
		judgeClean(c, r, dir, e)
	case effect.Abort:
		judgeAbort(c, r)
	case effect.DropWorktree:
		judgeDropWorktree(c, r, dir, e)
	case effect.DropRef:
		judgeDropRefs(c, r, e)
	case effect.DropStash:
		judgeDropStash(c, r, e.Path.Text)
	case effect.DropReflog:
		c.result.Destroys = true
		c.report(&dropReflog, offence{})
	default:
		followGit(c, r, dir, e)
	}
}

// noteCommitOrPush records what makes a gate due. An unknown folder is taken for the project.
func noteCommitOrPush(c *check, dir string, e *effect.Effect) {
	if !world.Known(dir) {
		dir = c.Project
	}
	sends := func(refspec shell.Word) bool { return !strings.HasPrefix(refspec.Text, ":") }
	switch e.Kind {
	case effect.Commit:
		addFolder(&c.result.Commits, path.Clean(dir))
	case effect.Push:
		if len(e.Words) == 0 || slices.ContainsFunc(e.Words, sends) {
			addFolder(&c.result.Pushes, path.Clean(dir))
		}
	}
}

func judgeGitInUnknownFolder(c *check, dir string, e *effect.Effect) {
	if e.Kind == effect.DropRemote {
		judgeDropRemote(c, nil, e)
	}
	if e.Kind.DropsGitWork() && discardsForSure(e) && c.world.Place(dir) != world.InTemp {
		c.result.Destroys = true
		c.report(&deleteUnknown, offence{subject: "work in " + dir})
	}
}

// discardsForSure is for a repository that cannot be looked at. It sets aside
// what seldom loses anything: checking out a name that may be a branch, giving
// up a merge, and removing a worktree that git finds clean.
func discardsForSure(e *effect.Effect) bool {
	switch {
	case e.Kind == effect.Abort:
		return false
	case e.Kind == effect.DropWorktree:
		return e.Is(effect.Untracked)
	case e.Is(effect.OrRef):
		return e.Is(effect.Index) || len(e.Words) > 1 || e.Words[0].Text == "."
	}
	return true
}

// followGit applies a git command that loses nothing.
func followGit(c *check, r *world.Repo, dir string, e *effect.Effect) {
	if e.Kind == effect.Stage && e.Is(effect.Ignored) {
		judgeForcedAdd(c, dir, e.Words)
	}
	switch e.Kind {
	case effect.Unstash:
		c.result.Writes = true
		c.result.Unstashes = true
		if !e.Is(effect.Applies) {
			c.result.Dropped = append(c.result.Dropped, git.StashRef)
		}
	case effect.Switch, effect.Commit, effect.Stash, effect.Unstage:
		c.result.Writes = true
	}
	r.Apply(dir, e)
}

// listedFiles returns the output of git ls-files. Git runs only if work is at stake.
func listedFiles(c *check, r *world.Repo, dir string, args []shell.Word) shell.Stream {
	taint := shell.Taint{From: shell.Origin{Kind: shell.FromGitList}}
	return shell.Stream{Taint: taint, Source: func(effort shell.Effort) string {
		if c.effort(effort) == shell.Quick {
			c.skimmed = true
			return shell.Hole + "\n"
		}
		names, err := r.ListFiles(dir, shell.Texts(args))
		if err != nil {
			return shell.Hole + "\n"
		}
		return strings.Join(append(names, ""), "\n")
	}}
}

// reportGitFailure reports a rule whose loss git could not rule out.
func reportGitFailure(c *check, rule *Rule, err error) {
	c.report(rule, offence{lost: []string{"whatever is unsaved (" + err.Error() + ")"}})
}

// judgeUnpatch judges applying a patch backwards, which discards what it holds.
func judgeUnpatch(c *check, p *process, e *effect.Effect) {
	patch := show(c, p.Call, e).Read(shell.Quick)
	if paths := effect.Patched(patch.Text); len(paths) > 0 {
		judgeGit(c, p, &effect.Effect{Kind: effect.Discard, Words: paths})
	}
}

// judgeDiscard judges dropping the changes to tracked files.
func judgeDiscard(c *check, r *world.Repo, dir string, e *effect.Effect) {
	if !e.Is(effect.OrRef) {
		judgeDiscardOf(c, r, dir, e.Words, e.Is(effect.Index))
		return
	}
	// This is git checkout, whose first word is a revision or else a path.
	forced := e.Is(effect.Index)
	switch {
	case !isRevision(c, r, dir, e):
		judgeDiscardOf(c, r, dir, e.Words, false)
	case len(e.Words) > 1:
		judgeDiscardOf(c, r, dir, e.Words[1:], true)
	case forced:
		judgeDiscardOf(c, r, dir, shell.Words(wholeWorktree), true)
	}
}

// isRevision decides on the first word of git checkout. A name that is no file
// is a revision, so `git checkout main` starts no git.
func isRevision(c *check, r *world.Repo, dir string, e *effect.Effect) bool {
	first := e.Words[0]
	if !first.Known() {
		return first.From.Kind != shell.FromGitList
	}
	if strings.ContainsAny(first.Text, "*?:") {
		return false
	}
	if !c.world.Find(dir, first.Text, world.NoFollow).Exists() {
		return true
	}
	// A branch comes before a file of its name.
	return len(e.Words) == 1 && first.Text != "." && r.IsBranch(first.Text)
}

// judgeDiscardOf judges resetting paths from the index or, with staged set, from a commit.
func judgeDiscardOf(c *check, r *world.Repo, dir string, paths []shell.Word, staged bool) {
	if len(paths) == 0 {
		return
	}
	c.result.Destroys = true
	c.note("discard changes in", strings.ReplaceAll(shell.Concat(paths, " ").Text, wholeWorktree, "the worktree"))
	spec := r.Pathspec(dir, paths)
	lost, err := r.Discarded(spec, staged)
	if err != nil {
		reportGitFailure(c, &discard, err)
		return
	}
	if spec.Whole() && r.PoppedStash() {
		judgeDropStash(c, r, "0")
	}
	reportDiscarded(c, lost)
}

// judgeAbort judges giving up a merge or a rebase, with any resolution made so far.
func judgeAbort(c *check, r *world.Repo) {
	c.result.Destroys = true
	lost, err := r.Aborted()
	if err != nil {
		reportGitFailure(c, &discard, err)
		return
	}
	reportDiscarded(c, lost)
}

func reportDiscarded(c *check, lost []world.Casualty) {
	reportLoss(c, &discard, "", lost)
	for _, file := range lost {
		requireCopy(c, file.Path)
	}
}

// judgeClean judges deleting untracked files.
func judgeClean(c *check, r *world.Repo, dir string, e *effect.Effect) {
	c.result.Destroys = true
	c.note("delete", "untracked files")
	paths := e.Words
	if len(paths) == 0 {
		paths = shell.Words(".")
	}
	deleted, lost, err := r.Cleaned(r.Pathspec(dir, paths), e)
	if err != nil {
		reportGitFailure(c, &clean, err)
		return
	}
	reportLoss(c, &clean, "", lost)
	state := c.world.Real(c.State)
	for _, n := range deleted {
		if world.Within(state, n.Path) || world.Within(n.Path, state) {
			c.report(&touchState, offence{path: n.Path})
		}
		judgeDestruction(c, n)
	}
}

// judgeDropWorktree judges the forced removal of a linked worktree, or of submodules.
func judgeDropWorktree(c *check, r *world.Repo, dir string, e *effect.Effect) {
	if !e.Path.Known() && !e.Is(effect.Untracked) {
		c.noteOpaque()
		return
	}
	if !e.Path.Known() {
		judgeUnknownTarget(c, dir, e.Path, effect.Recursive)
		return
	}
	if e.Is(effect.Nested) {
		for _, submodule := range r.Submodules(c.world.Find(dir, e.Path.Text, world.Follow).Path) {
			judgeLoss(c, &dropWorktree, submodule.Top())
		}
		return
	}
	n := r.Worktree(dir, e.Path.Text)
	if !n.Exists() {
		return
	}
	c.note("delete", c.world.Short(n.Path))
	if e.Is(effect.Untracked) {
		judgeLoss(c, &dropWorktree, n)
	} else { // git refuses if there are changes, but takes ignored files along
		judgeDestruction(c, n)
	}
}
