package turn

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/state/transcript"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Call is a tool call that may write.
type Call struct {
	ID      string // empty where the agent gives none
	Agent   string // the subagent that makes it, if any
	Project string
	Targets []string // the files and folders that it names, absolute

	Mentioned []string // see [checkpoint.Danger]

	Reach      Reach
	Quotes     bool // it spells out the text that it replaces, as an edit tool does
	Doubtful   bool // what it leaves may be anybody's work, as when it applies a stash
	Checks     bool // it only tests, builds or serves, and so writes no source and no notes
	Asked      bool // the user is asked first
	Background bool // it goes on after it returns
}

// Reach says where a call may write.
type Reach uint8

// The reaches.
const (
	Named  Reach = iota // only in its targets
	Git                 // wherever git does, as in a switch or a merge
	Opaque              // anywhere: it runs a program whose effects are unknown
)

// call is a [Call] in the account.
type call struct {
	Call
	number   int
	from, to int64 // in nanoseconds; to is 0 while it runs
	before   []saved
	ended    bool // the agent has reported its end
	merging  bool // it began in an unfinished merge or the like
	paused   bool // it left a merge or the like unfinished
	wrote    bool // it is known to have changed a file
}

// saved names a checkpoint.
type saved struct{ root, name string }

func (s *saved) Fields(c *record.Codec) {
	record.Text(c, &s.root)
	record.Text(c, &s.name)
}

func (c *call) Fields(codec *record.Codec) {
	record.Text(codec, &c.ID)
	record.Text(codec, &c.Agent)
	record.List(codec, &c.Targets, record.Text)
	record.List(codec, &c.Mentioned, record.Text)
	record.Int(codec, &c.Reach)
	record.Int(codec, &c.number)
	record.Int(codec, &c.from)
	record.Int(codec, &c.to)
	record.Values(codec, &c.before)
	for _, flag := range [...]*bool{
		&c.Quotes, &c.Doubtful, &c.Checks, &c.Asked, &c.Background, &c.ended, &c.merging, &c.paused, &c.wrote,
	} {
		record.Bool(codec, flag)
	}
}

const (
	maxTargets = 1_000

	// usualLimit is how long agents let a command run, unless told otherwise.
	usualLimit = int64(2 * time.Minute)
	longLimit  = int64(10 * time.Minute)
)

func (c *call) running() bool { return c.to == 0 }

// declined reports whether the user most likely refused a call that is over: no
// end was reported, and it is too quick to have been interrupted.
func (c *call) declined() bool { return c.Asked && !c.ended && !c.running() && c.Reach != Opaque }

// subagentsAt reports whether a subagent may still be running the call.
func (c *call) subagentsAt(now int64) bool {
	return c.Agent != "" && !c.Background && now-c.from < longLimit
}

// names reports whether a file is one of the call's targets, or lies in one.
func (c *call) names(abs string) bool {
	for ; abs != filepath.Dir(abs); abs = filepath.Dir(abs) {
		if _, found := slices.BinarySearch(c.Targets, abs); found {
			return true
		}
	}
	return false
}

// intends reports whether it was plain beforehand that the call would change a file.
func (c *call) intends(abs string) bool {
	endsMerge := c.merging && !c.paused
	return c.Reach != Opaque || endsMerge || c.names(abs)
}

// authors reports whether the text that a call left in a file is certainly its
// own doing. While checks run is just when people turn to their editor.
func (c *call) authors(abs string) bool {
	return !c.Doubtful && (c.names(abs) || !c.Checks || !filekind.Source(abs))
}

// Begin notes a call that is about to run, with the checkpoints just taken for it.
func (s Session) Begin(ctx context.Context, next Call, before []*checkpoint.Checkpoint) error {
	return s.update(ctx, func(l *ledger) {
		// No end is reported of a call that was refused, nor by some agents of one that failed.
		for _, c := range l.calls {
			if c.running() && c.Agent == next.Agent && !c.Background {
				l.finish(ctx, c)
			}
		}
		l.count++
		l.began = cmp.Or(l.began, l.now)
		l.project = next.Project
		c := &call{Call: next, number: l.count, from: l.now}
		c.Doubtful = c.Doubtful || c.Background
		c.Background = c.Background && !c.Checks // a server would claim all that the user does
		c.Targets = physical(next.Targets)
		if len(c.Targets) > maxTargets {
			c.Targets = c.Targets[:maxTargets]
			c.Reach = Opaque
		}
		for _, now := range before {
			t := l.tree(ctx, now.Root)
			if now.Scope == checkpoint.Named {
				for _, f := range now.Files {
					l.explain(t, f.Path) // the call is about to wipe out the evidence
				}
			} else {
				l.look(ctx, t, now)
				t.stale = t.stale || c.Reach != Named
				c.merging = c.merging || unfinished(t.root)
			}
			c.before = append(c.before, saved{now.Root, now.Name()})
			l.roots = plain.AppendNew(l.roots, now.Root)
			l.unclosed = plain.AppendNew(l.unclosed, now.Root)
		}
		l.calls = append(slices.DeleteFunc(l.calls, func(c *call) bool { return l.accounted(ctx, c) }), c)
	})
}

// physical spells paths as checkpoints do, and adds what those that are links lead to.
func physical(paths []string) []string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	var places []string
	var dir, resolved string // sorted, they come in runs from one folder
	for _, abs := range paths[:min(len(paths), maxTargets+1)] {
		if filepath.Dir(abs) != dir {
			dir = filepath.Dir(abs)
			resolved = fspath.Physical(dir)
		}
		place := filepath.Join(resolved, filepath.Base(abs))
		places = append(places, place)
		if info, err := os.Lstat(place); err == nil && info.Mode().Type() == os.ModeSymlink {
			places = append(places, fspath.Physical(place))
		}
	}
	slices.Sort(places)
	return places
}

// accounted reports whether all that a call did is in its trees' accounts.
func (l *ledger) accounted(ctx context.Context, c *call) bool {
	const maxParallel = 32 // calls that an agent announces before it runs the first
	mayStillEnd := !c.ended && l.count-c.number < maxParallel
	if c.running() || c.Background || mayStillEnd {
		return false
	}
	return c.Reach == Named || !slices.ContainsFunc(c.before, func(b saved) bool {
		return l.tree(ctx, b.root).lookedAt < c.to
	})
}

// Result is what a call that has ended did.
type Result struct {
	Wrote  []string // the files that it named and changed, absolute
	Losses []Loss   // not yet on record, as the turn may still make them good
}

// End notes that a call has returned. One that [Session.Begin] was not told of
// costs only a look at the account.
func (s Session) End(ctx context.Context, id, agent string) (result Result, err error) {
	err = s.update(ctx, func(l *ledger) {
		for _, c := range slices.Backward(l.calls) {
			if c.ID != id || c.Agent != agent || c.ended {
				continue
			}
			c.ended = true
			if c.Background {
				l.review(ctx, c)
			} else {
				l.finish(ctx, c)
			}
			result = Result{Wrote: l.writtenBy(ctx, c), Losses: l.collect(l.untold())}
			if c.Reach != Named && !c.Background {
				l.outlast()
			}
			return
		}
	})
	return result, err
}

// writtenBy returns the files that a call named and changed, and that a check could care about.
func (l *ledger) writtenBy(ctx context.Context, c *call) []string {
	var files []string
	for _, b := range c.before {
		t := l.tree(ctx, b.root)
		for rel, e := range t.files {
			if e.call == c.number && e.unchecked && c.names(t.abs(rel)) {
				files = append(files, t.abs(rel))
			}
		}
	}
	slices.Sort(files)
	return files
}

// finish ends a call now.
func (l *ledger) finish(ctx context.Context, c *call) { l.finishAt(ctx, c, l.now) }

func (l *ledger) finishAt(ctx context.Context, c *call, end int64) {
	c.to = end
	for _, b := range c.before {
		l.unclosed = plain.AppendNew(l.unclosed, b.root)
		if c.Reach == Named {
			continue
		}
		l.tree(ctx, b.root).stale = true
		c.paused = c.paused || unfinished(b.root)
	}
	l.review(ctx, c)
}

// abandon ends a call that the user interrupted or refused, which no hook
// reports. The user may have worked for hours since.
func (l *ledger) abandon(ctx context.Context, c *call) {
	const timeToDie = int64(time.Second)
	end, known := transcript.EndOf(l.Transcript, c.ID)
	if !known || c.Background {
		c.Doubtful = c.Doubtful || !c.Quotes
		l.finish(ctx, c)
		c.to = min(c.to, c.from+usualLimit)
		return
	}
	if end.Refused {
		c.before = nil // it has reached nothing
	}
	l.finishAt(ctx, c, min(l.now, end.At.UnixNano()+timeToDie))
}

// unfinished reports whether a merge, a rebase or the like waits under root.
func unfinished(root string) bool {
	repo, ok := git.At(root)
	if !ok {
		return false
	}
	operation, _ := repo.Paused()
	return operation != "" && operation != "bisect"
}

// outlast waits until files get later times than that of this step. A kernel
// stamps them from a clock that is some milliseconds behind, so a change just
// after a call would otherwise seem to fall within it.
func (l *ledger) outlast() {
	path, err := l.ID.Path("clock")
	if err != nil {
		return
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	for time.Now().UnixNano() < l.now+clockLag {
		_, _ = file.WriteAt([]byte{0}, 0) // at worst this waits for all of the lag
		if info, err := file.Stat(); err == nil && info.ModTime().UnixNano() > l.now {
			return
		}
		time.Sleep(time.Millisecond / 2)
	}
}
