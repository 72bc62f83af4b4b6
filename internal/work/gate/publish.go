package gate

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// Publication is a command that is about to commit or push.
type Publication struct {
	Command         string
	Commits, Pushes []string // the folders in which it does
}

// Publish runs the checks that are due for the files which a command would commit or push.
func (k *Keeper) Publish(ctx context.Context, p Publication) (results []Result, err error) {
	var done []string
	for _, dir := range slices.Concat(p.Commits, p.Pushes) {
		repo, inGit := git.Find(fspath.Physical(dir))
		if !inGit || slices.Contains(done, repo.Root) {
			continue
		}
		done = append(done, repo.Root)
		root, _ := k.rootOf(repo.Root)
		checks, dueErr := p.due(ctx, repo, root, k.Gates(root))
		err = errors.Join(err, dueErr)
		if len(checks) == 0 {
			continue
		}
		now := k.Turn.Store.Look(ctx, root)
		if root != repo.Root {
			now = nil // it does not show a submodule's files
		}
		ran, runErr := k.run(ctx, checks, now)
		results = append(results, ran...)
		if !slices.ContainsFunc(ran, Result.Failed) {
			results = append(results, k.unstagedFix(ctx, p, repo)...)
		} else if len(p.Commits) > 0 {
			err = errors.Join(err, k.Turn.ID.Write(stoppedCommit, nil))
		}
		err = errors.Join(err, runErr)
	}
	return results, err
}

// stoppedCommit is the session's mark that a check has stopped its last commit.
const stoppedCommit = "gate-stopped-commit"

// unstagedFix fails, once, a commit that would leave out what has made its checks
// pass. They see the working tree, and git commits the index.
func (k *Keeper) unstagedFix(ctx context.Context, p Publication, repo git.Repo) []Result {
	dir, commits := within(repo, p.Commits)
	if !commits {
		return nil
	}
	if wasStopped, _ := k.Turn.ID.Remove(stoppedCommit); !wasStopped {
		return nil
	}
	status, _ := repo.Status(ctx) // then nothing is known against the commit
	takes := staging(p.Command, dir)
	for _, e := range status.Entries {
		if isStaged(e) && e.Worktree != git.Unchanged && !takes(e) {
			return []Result{{Problem: fmt.Sprintf("the checks pass with changes to %q that are not staged", e.Path)}}
		}
	}
	return nil
}

func (p Publication) due(ctx context.Context, repo git.Repo, root string, gates []config.Gate) ([]Check, error) {
	atCommit, atPush := gatesAt(config.AtCommit, gates), gatesAt(config.AtPush, gates)
	commitDir, commits := within(repo, p.Commits)
	_, pushes := within(repo, p.Pushes)
	pushes = pushes && len(atPush) > 0
	var files []string
	var err error
	if commits && (pushes || len(atCommit) > 0) {
		files, err = toCommit(ctx, repo, commitDir, p.Command)
	}
	checks := dueChecks(root, atCommit, relativeTo(root, repo.Root, files))
	if !pushes {
		return checks, err
	}
	unpushed, _ := repo.Unpushed(ctx) // before the first commit there are none
	files = slices.Compact(slices.Sorted(slices.Values(append(unpushed, files...))))
	for _, c := range dueChecks(root, atPush, relativeTo(root, repo.Root, files)) {
		if c.Run == "" || !slices.ContainsFunc(checks, c.repeats) {
			checks = append(checks, c)
		}
	}
	return checks, err
}

// within returns the first of some folders that lies in a repository, relative to its root.
func within(repo git.Repo, dirs []string) (string, bool) {
	for _, dir := range dirs {
		dir = fspath.Physical(dir)
		if found, ok := git.Find(dir); ok && found.Root == repo.Root {
			return fspath.Rel(repo.Root, dir)
		}
	}
	return "", false
}

// toCommit returns the files that are staged, and those that the command may stage first.
func toCommit(ctx context.Context, repo git.Repo, dir, command string) ([]string, error) {
	status, err := repo.Status(ctx)
	takes := staging(command, dir)
	var files []string
	for _, e := range status.Entries {
		if isStaged(e) || takes(e) {
			files = append(files, e.Path)
		}
	}
	return files, err
}

func isStaged(e git.Entry) bool {
	return e.Index != git.Unchanged && e.Index != git.Untracked && e.Index != git.Ignored
}

// staging returns a test of whether a command that runs in dir may stage a file.
func staging(command, dir string) func(git.Entry) bool {
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()\"'", r) })
	adds := slices.Contains(words, "add") || slices.Contains(words, "stage")
	return func(e git.Entry) bool {
		tracked := e.Index != git.Untracked
		if e.Index == git.Ignored || !tracked && !adds {
			return false
		}
		// Without add, a variable is likelier the message than a list of files.
		takesIn := func(word string) bool { return (adds || word[0] != '$') && stages(word, dir, e.Path, tracked) }
		return strings.Contains(command, path.Base(e.Path)) || slices.ContainsFunc(words, takesIn)
	}
}

// stages reports whether a word of git add or git commit, run in dir, may take in a file.
func stages(word, dir, rel string, tracked bool) bool {
	switch {
	case word == "--all" || word == "-A" || word == ":/" || strings.ContainsAny(word, "*$"):
		return true
	case word == "--update" || word == "-u":
		return tracked
	case word[0] == '-':
		return tracked && !strings.HasPrefix(word, "--") && strings.Contains(word, "a")
	}
	folder := path.Join(dir, word)
	return folder == "." || strings.HasPrefix(rel, folder+"/")
}
