package gate

import (
	"context"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/record"
)

// Record is how a check ended when it last ran, compared with a failure now.
type Record uint8

// The records. The zero value stands for a failure that was not compared.
const (
	NeverRan Record = iota + 1
	Passed
	FailedOtherwise
	FailedAlike // nothing in this failure is new
)

// lastRun is the last outcome of a check that nobody has to answer for any more:
// a pass, a failure from before a turn's changes, or one that the agent has
// stopped on. All sessions in a folder share it.
type lastRun struct {
	known, failed bool
	symptoms      []uint64
}

func (r *lastRun) Fields(c *record.Codec) {
	record.Bool(c, &r.known, &r.failed)
	record.List(c, &r.symptoms, record.Int)
}

const historyFolder = "gates"

// withLastRun lets use read and change the last run of a command in a folder.
func withLastRun(ctx context.Context, dir, command string, use func(*lastRun)) error {
	path, err := state.Path(historyFolder, state.Name(dir, command))
	if err != nil {
		return err
	}
	return record.Update(ctx, path, use)
}

// RememberPass notes that a check has passed, so that its next failure counts as new.
func (c Check) RememberPass(ctx context.Context) error {
	if c.takesFiles() {
		return nil // the files that failed before may not have been among these
	}
	return withLastRun(ctx, c.dir(), c.Run, func(last *lastRun) { *last = lastRun{known: true} })
}

// compare returns how a failure stands to the last run.
func (r *lastRun) compare(now symptoms) Record {
	switch {
	case !r.known:
		return NeverRan
	case !r.failed:
		return Passed
	case now.within(r.symptoms) && (len(now.hashes) > 0 || len(r.symptoms) == 0):
		return FailedAlike
	}
	return FailedOtherwise
}

func (r *lastRun) fail(symptoms []uint64) {
	*r = lastRun{known: true, failed: true, symptoms: slices.Clone(symptoms)}
}

// Prune forgets the checks that have not run for long.
func Prune() error {
	dir, err := state.Path(historyFolder)
	if err != nil {
		return err
	}
	return state.Prune(dir, state.Limits{Age: 30 * 24 * time.Hour, Count: 1000})
}
