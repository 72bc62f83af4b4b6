package builtin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/git"
)

const (
	gitFactsLimit = 3 * time.Second // what a starting session can spare
	listedFiles   = 20
)

// gitFacts words the state of a repository for the model.
type gitFacts struct {
	repo     git.Repo
	redactor *secret.Redactor
}

// all returns the branch, the unsaved files and the last commits, as far as git tells them in time.
func (g gitFacts) all(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, gitFactsLimit)
	defer cancel()
	var commits []git.Commit
	var logging sync.WaitGroup
	logging.Go(func() { commits = g.repo.LastCommits(ctx, 5) })
	status, err := g.repo.Status(ctx)
	logging.Wait()

	var lines []string
	if branch := cmp.Or(status.Branch, g.repo.Branch()); branch != "" {
		lines = append(lines, "Git branch: "+g.cite(branch))
	} else if err == nil {
		lines = append(lines, fmt.Sprintf("Git branch: none; HEAD is detached at %.7s", status.Head))
	}
	if status.Upstream != "" {
		lines[0] += fmt.Sprintf(", %d ahead of and %d behind %s", status.Ahead, status.Behind, g.cite(status.Upstream))
	}
	lines = append(lines, g.paused()...)
	if err == nil {
		lines = append(lines, g.unsaved(status.Entries)...)
	}
	if len(commits) > 0 {
		lines = append(lines, "Last commits:")
	} else if err == nil && status.Head == "" {
		lines = append(lines, "There are no commits yet.")
	}
	for _, c := range commits {
		lines = append(lines, "  "+c.ID+" "+g.cite(c.Subject))
	}
	return lines
}

// beyondStatus returns what a client that sends git's short status leaves out.
func (g gitFacts) beyondStatus(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, gitFactsLimit)
	defer cancel()
	lines := g.paused()
	if ahead, behind := g.repo.Divergence(ctx); ahead+behind > 0 {
		lines = append(lines, fmt.Sprintf("The git branch is %d ahead of and %d behind its upstream.", ahead, behind))
	}
	return lines
}

func (g gitFacts) paused() []string {
	if operation, _ := g.repo.Paused(); operation != "" {
		return []string{"A " + operation + " is in progress."}
	}
	return nil
}

// unsaved lists conflicts, then changed files, then untracked ones.
func (g gitFacts) unsaved(entries []git.Entry) []string {
	entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return e.Index == git.Ignored })
	if len(entries) == 0 {
		return []string{"Unsaved files: none"}
	}
	lines := []string{fmt.Sprintf("Unsaved files (%d):", len(entries))}
	for _, conflicts := range []bool{true, false} {
		for _, e := range entries {
			if (e.Index == git.Unmerged) == conflicts && len(lines) <= listedFiles {
				lines = append(lines, "  "+entryState(e)+" "+g.cite(e.Path))
			}
		}
	}
	if more := len(entries) - listedFiles; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return lines
}

func entryState(e git.Entry) string {
	switch {
	case e.Index == git.Unmerged:
		return "conflicted"
	case e.Index == git.Untracked:
		return "untracked"
	case e.Index == git.Deleted || e.Worktree == git.Deleted:
		return "deleted"
	case e.Worktree == git.Unchanged:
		return "staged"
	}
	return "modified"
}

// cite cuts and quotes a name or a subject, which is a stranger's text.
func (g gitFacts) cite(text string) string { return strconv.Quote(g.redactor.Excerpt(text, 120)) }
