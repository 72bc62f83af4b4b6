package builtin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/git"
)

var contextHook = Hook{
	Name:    "context",
	Summary: "Gives the model the branch, unsaved files, last commits and the team's notes",
	Events:  []agent.Kind{agent.SessionStart},
	Run:     runContext,
}

const (
	// Claude Code swaps a context of over 10,000 characters for a preview.
	contextCap   = 9500
	contextFiles = 20
)

func runContext(ctx context.Context, job *Job) (reply agent.Reply, _ error) {
	var lines []string
	if repo, ok := git.Find(job.Dir); ok {
		lines = gitFacts(ctx, repo)
	}
	if len(job.Config.Context.Notes) > 0 {
		lines = append(lines, "Notes from the team:")
	}
	for _, note := range job.Config.Context.Notes {
		lines = append(lines, "- "+strings.ReplaceAll(note, "\n", "\n  "))
	}
	var kept []string
	room := contextCap
	for _, line := range lines {
		line = secret.Redact(line)
		if size := 1 + len(utf16.Encode([]rune(line))); size <= room {
			kept, room = append(kept, line), room-size
		} else {
			reply.Notice = "snaphook: some notes were left out, as the agent takes only 10,000 characters. Shorten those under [context]."
		}
	}
	reply.Context = strings.Join(kept, "\n")
	return reply, nil
}

// gitFacts says what git can tell in the time that a starting session can
// spare. Names and subjects are a stranger's text, so they are cut and quoted.
func gitFacts(ctx context.Context, repo git.Repo) []string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	var log []byte
	var logging sync.WaitGroup
	logging.Go(func() { log, _ = repo.Output(ctx, "log", "-5", "--format=%h %s") }) // it fails before the first commit
	status, err := repo.Status(ctx)
	logging.Wait()

	var lines []string
	if branch := cmp.Or(status.Branch, repo.Branch()); branch != "" {
		lines = append(lines, "Git branch: "+cite(branch))
	} else if err == nil {
		lines = append(lines, fmt.Sprintf("Git branch: none; HEAD is detached at %.7s", status.Head))
	}
	if status.Upstream != "" {
		lines[0] += fmt.Sprintf(", %d ahead of and %d behind %s", status.Ahead, status.Behind, cite(status.Upstream))
	}
	if operation, _ := repo.Paused(); operation != "" {
		lines = append(lines, "A "+operation+" is in progress.")
	}
	if err == nil {
		lines = append(lines, unsavedFacts(status.Entries)...)
	}
	if len(log) > 0 {
		lines = append(lines, "Last commits:")
	} else if err == nil && status.Head == "" {
		lines = append(lines, "There are no commits yet.")
	}
	for line := range strings.Lines(string(log)) {
		id, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		lines = append(lines, "  "+id+" "+cite(subject))
	}
	return lines
}

// unsavedFacts lists conflicts, then changed files, then untracked ones.
func unsavedFacts(entries []git.Entry) []string {
	entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return e.Index == git.Ignored })
	if len(entries) == 0 {
		return []string{"Unsaved files: none"}
	}
	lines := []string{fmt.Sprintf("Unsaved files (%d):", len(entries))}
	for _, conflicts := range []bool{true, false} {
		for _, e := range entries {
			if (e.Index == git.Unmerged) == conflicts && len(lines) <= contextFiles {
				lines = append(lines, "  "+entryState(e)+" "+cite(e.Path))
			}
		}
	}
	if more := len(entries) - contextFiles; more > 0 {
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

func cite(text string) string { return strconv.Quote(secret.Excerpt(text, 120)) }
