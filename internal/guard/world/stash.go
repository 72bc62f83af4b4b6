package world

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/git"
)

// Stashes returns the stashes as they were before the command, the latest first.
func (r *Repo) Stashes() ([]git.Commit, error) { return r.git.StashList(r.world.ctx) }

// Applied reports whether the worktree has each change of a stash, so that
// dropping it loses nothing. If git cannot tell, it has not.
func (r *Repo) Applied(stash git.Commit) bool {
	ctx := r.world.ctx
	files, err := r.git.StashedFiles(ctx, stash.ID)
	if err != nil || len(files) == 0 {
		return false
	}
	// A stash that was popped into a conflict stays, and the resolution may read like neither side.
	incoming, _ := r.git.Incoming(ctx) // without them, only the text can tell
	var ids []string
	for _, f := range files {
		ids = append(ids, f.Before, f.After)
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
	blobs, err := r.git.Blobs(ctx, ids, maxText, maxFiles*maxText)
	if err != nil {
		return false
	}
	for _, f := range files {
		conflicted := f.After != "" && incoming[f.Path] == f.After
		if !conflicted && !r.hasChange(f, blobs) {
			return false
		}
	}
	return true
}

func (r *Repo) hasChange(f git.StashedFile, blobs map[string][]byte) bool {
	n := r.world.Find(r.Root, f.Path, NoFollow)
	if f.After == "" {
		return !n.Exists()
	}
	after, read := blobs[f.After]
	now, whole := n.Text()
	if !read || !whole || n.Written() != nil {
		return false
	}
	return now == string(after) || holdsEdit(now, string(blobs[f.Before]), string(after))
}

// holdsEdit reports whether a text has nearly all that an edit brought in, since
// work goes on after a stash is applied, and no line that it took out. An edit
// that only moves lines cannot be told that way.
func holdsEdit(text, before, after string) bool {
	is := lineCounts(text)
	was := lineCounts(before)
	became := lineCounts(after)
	var added, missing int // in bytes, so that a brace counts for little
	for line, n := range became {
		if n <= was[line] {
			continue
		}
		added += len(line) + 1
		if is[line] <= was[line] {
			missing += len(line) + 1
		}
	}
	const mayMissOneIn = 5
	if missing*mayMissOneIn > added {
		return false
	}
	telling := added > 0
	for line := range was {
		if became[line] == 0 && is[line] > 0 {
			return false
		}
		telling = telling || became[line] == 0
	}
	return telling
}

func lineCounts(text string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(text) {
		counts[strings.TrimRight(line, "\r\n")]++
	}
	return counts
}
