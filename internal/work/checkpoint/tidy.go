package checkpoint

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/snaphook/snaphook/internal/sys/proc"
)

const pruneFlag = "--prune"

// servesPruning is set in a program that can be started again to prune.
var servesPruning bool

// ServePruning lets [Store.TidyLater] start this program again to prune, so that
// no event waits for that. Call it first in main: in the process that was started
// for that purpose, it prunes and exits.
func ServePruning() {
	servesPruning = true
	if len(os.Args) == 4 && os.Args[1] == pruneFlag {
		pruneAndExit()
	}
}

// pruneAndExit stands apart so that [ServePruning] is inlined, and other events touch no code here.
//
//go:noinline
func pruneAndExit() {
	var limits Limits
	_, err := fmt.Sscan(os.Args[3], &limits.Total, &limits.Age)
	if err == nil {
		err = OpenAt(os.Args[2], limits).Prune(context.Background())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// TidyLater has the store pruned if the last checkpoint found that due: in the
// background, where [ServePruning] has been called. A pruning that fails is due
// again at the next.
func (s *Store) TidyLater() {
	if !s.untidy {
		return
	}
	s.untidy = false
	if !servesPruning {
		_ = s.Prune(context.Background())
		return
	}
	self, err := os.Executable()
	if err == nil {
		limits := fmt.Sprint(s.limits.Total, int64(s.limits.Age))
		_ = proc.Cmd{Args: []string{self, pruneFlag, s.dir, limits}, Dir: s.dir}.Detach()
	}
}

// pruningIsDue reports whether the store nears its limit, or has not been pruned
// for a day, or for less where checkpoints are kept only briefly.
func (s *Store) pruningIsDue(t tally) bool {
	since := time.Since(time.Unix(t.pruned, 0)).Abs()
	if since > min(24*time.Hour, s.limits.Age/4) {
		return true
	}
	// What the last pruning had to keep, the next would too, until a turn ends.
	tenth := s.limits.Total / 10
	return t.size > 9*tenth && (t.size > t.left+tenth || since > time.Minute)
}
