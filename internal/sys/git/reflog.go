package git

import (
	"context"
	"strconv"
	"strings"
)

// A move is an entry of a reflog.
type move struct {
	id      string
	parents []string
	seconds int64
	subject string // "checkout: moving from main to fix"
}

// reflog returns a ref's latest moves, newest first; none if git cannot tell.
func (r Repo) reflog(ctx context.Context, ref string) []move {
	var moves []move
	out, _ := r.Output(ctx, "log", "--walk-reflogs", "-1000", "--date=unix", "--format=%H %P;%gd;%gs", ref, "--")
	for line := range strings.Lines(string(out)) {
		commits, rest, _ := strings.Cut(line, ";")
		_, rest, _ = strings.Cut(rest, "@{")
		when, subject, _ := strings.Cut(rest, "};")
		seconds, err := strconv.ParseInt(when, 10, 64)
		if ids := strings.Fields(commits); err == nil && len(ids) > 0 {
			moves = append(moves, move{ids[0], ids[1:], seconds, subject})
		}
	}
	return moves
}

// StashRef is the ref whose reflog holds the stashes.
const StashRef = "refs/stash"
