package turn

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/state/transcript"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// call is a [Call] in the account.
type call struct {
	Traits
	targets  []string     // the files and folders that it names, as checkpoints spell them; sorted
	outputs  []string     // the paths that its programs are given, and that are not there yet
	stamp    fsinfo.Stamp // of the targets before it ran, if it reaches only those and they are files
	number   int
	from, to int64 // in nanoseconds; to is 0 while it runs
	returned int64 // when the agent reported its end, which for one in the background is early
	before   []saved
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
	record.List(codec, &c.targets, record.Text)
	record.List(codec, &c.outputs, record.Text)
	record.Int(codec, &c.Reach)
	record.Int(codec, &c.Replaces)
	record.Int(codec, &c.stamp)
	record.Int(codec, &c.number)
	record.Int(codec, &c.from)
	record.Int(codec, &c.to)
	record.Int(codec, &c.returned)
	record.Values(codec, &c.before)
	record.Bool(codec, &c.Quotes, &c.Doubtful, &c.Checks, &c.Asked, &c.Background, &c.Detaches)
	record.Bool(codec, &c.merging, &c.paused, &c.wrote)
}

const (
	// usualLimit is how long agents let a command run, unless told otherwise.
	usualLimit = int64(2 * time.Minute)
	longLimit  = int64(10 * time.Minute)
)

func (c *call) running() bool { return c.to == 0 }

func (c *call) ended() bool { return c.returned != 0 }

// unapproved reports whether a call was put to the user and has most likely not
// run: no end was reported, and it is too quick to be under way or interrupted.
func (c *call) unapproved() bool { return c.Asked && !c.ended() && c.Reach != Opaque }

// declined reports whether the user most likely refused a call that is over.
func (c *call) declined() bool { return c.unapproved() && !c.running() }

// cutOff reports whether a call was refused or interrupted at a time that is not
// known. What changed after it began may as well be the user's work.
func (c *call) cutOff() bool { return c.Doubtful && !c.ended() && !c.running() && !c.Background }

// subagentsAt reports whether a subagent may still be running the call.
func (c *call) subagentsAt(now int64) bool {
	return c.Agent != "" && !c.Background && now-c.from < longLimit
}

// names reports whether a file is one of the call's targets, or lies in one.
func (c *call) names(abs string) bool {
	for ; abs != filepath.Dir(abs); abs = filepath.Dir(abs) {
		if _, found := slices.BinarySearch(c.targets, abs); found {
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

// leavesMost reports whether a call is an edit that has plainly left most of a file as it was.
func (c *call) leavesMost(was checkpoint.File, is version) bool {
	return c.Quotes && c.Replaces > 0 && int64(c.Replaces) < was.Size/2 && is.size > was.Size/2
}

// authors reports whether the text that a call left in a file is certainly its
// own doing. While checks run is just when people turn to their editor, but
// what is written outside the project meanwhile is the build's.
func (c *call) authors(t *tree, rel string) bool {
	return !c.Doubtful && (!c.Checks || !filekind.Source(rel) || t.outside || c.names(t.abs(rel)))
}

// serves reports whether a call has left a program that runs to this moment, as
// a server does all day. What changes meanwhile is most likely the user's doing.
func (l *ledger) serves(c *call) bool {
	if !c.Background && !c.Detaches || !c.ended() || c.returned == l.now {
		return false
	}
	from, to := time.Unix(0, c.from), time.Unix(0, c.returned)
	return slices.ContainsFunc(c.before, func(b saved) bool { return proc.StillRuns(b.root, from, to) })
}

// accounted reports whether all that a call has done so far is in its trees' accounts.
func (l *ledger) accounted(c *call) bool {
	if c.running() || c.Background || c.Detaches {
		return false
	}
	return c.Reach == Named || !slices.ContainsFunc(c.before, func(b saved) bool {
		t := l.trees[b.root] // one that this step has not read has had no look in it
		return t == nil || t.lookedAt < c.to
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
		c := l.awaited(ctx, id, agent)
		if c == nil {
			return
		}
		c.returned = l.now
		if c.Background {
			l.review(ctx, c)
		} else {
			l.finish(ctx, c)
		}
		result = Result{Wrote: l.writtenBy(ctx, c), Losses: l.collect(l.untold())}
		l.saveResult(ctx, c)
		if c.Reach != Named && !c.Background {
			l.outlast()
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
	return distinct(files)
}

// saveResult saves the files that a call is known to have changed, as the turn
// may never stop. A mass of them waits for the next checkpoint of all unsaved work.
func (l *ledger) saveResult(ctx context.Context, c *call) {
	const maxFiles, maxSize = 200, 1 << 20
	for _, b := range c.before {
		t := l.tree(ctx, b.root)
		var paths []string
		for rel, e := range t.files {
			if e.call == c.number && e.version.size < maxSize && (e.named || e.unchecked || e.version.missing()) {
				paths = append(paths, rel)
			}
		}
		if len(paths) == 0 || len(paths) > maxFiles || !l.Store.Holds() {
			continue
		}
		req := checkpoint.Request{Root: b.root, Kind: checkpoint.Edit, Session: string(l.ID), Paths: paths, Only: true}
		if before := l.load(b); before != nil {
			req.Label = before.Label
		}
		_, err := l.Store.Save(ctx, req)
		l.fail(err)
	}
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
		c.Doubtful = true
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
	return ok && !repo.Unfinished().IsZero()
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
	for try := 0; time.Now().UnixNano() < l.now+clockLag; try++ {
		// Since Linux 6.13, a file whose time has been read gets an exact one next.
		if try > 1 {
			time.Sleep(time.Millisecond / 2)
		}
		_, _ = file.WriteAt([]byte{0}, 0) // at worst this waits for all of the lag
		if info, err := file.Stat(); err == nil && info.ModTime().UnixNano() > l.now {
			return
		}
	}
}
