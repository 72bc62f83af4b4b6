// Package turn keeps account of what an agent's session has changed, whose work
// each unsaved file is, and what was lost.
//
// The hooks report each step to a [Session]: [Session.Prompt], then
// [Session.Protect], [Session.Begin] and [Session.End] around each call that may
// write, and [Session.Stop]. Every call is preceded by checkpoints, so what it did
// is the difference between those and the disk when it ends. What changes at any
// other time is somebody else's doing. The guard asks [Session.Owners], and the
// gate [Session.Changes].
//
// The account is brought up to date at each step, so that no step costs more
// for those that came before it. A turn that only reads starts no git.
package turn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/state/session"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// Session is one session of an agent, as the hooks of one event see it.
type Session struct {
	ID    session.Session
	Store *checkpoint.Store

	Project    string // that of the event, if there is one
	Transcript string // the path of the agent's own record, if it is known
}

// accountFile holds the [account]; each [tree] has a file of its own.
const accountFile = "turn"

// account is what is known of a session. Most events need nothing else.
type account struct {
	turn     int      // counts the prompts that a person typed
	count    int      // of the calls so far
	label    string   // the prompt that began the turn
	project  string   // in which it began; outside git that stays its tree, wherever it has gone since
	calls    []*call  // that run, or whose files are not all accounted for
	roots    []string // of every tree that a call has reached
	unclosed []string // those reached since the last stop
	suspects []suspect
	shelves  int // counts the turn's files of calls that have been set aside
}

func (a *account) Fields(c *record.Codec) {
	record.Int(c, &a.turn)
	record.Int(c, &a.count)
	record.Text(c, &a.label)
	record.Text(c, &a.project)
	record.Pointers(c, &a.calls)
	record.List(c, &a.roots, record.Text)
	record.List(c, &a.unclosed, record.Text)
	record.Values(c, &a.suspects)
	record.Int(c, &a.shelves)
}

// Follows reports whether a session has an account.
func Follows(id session.Session) bool { return id.Has(accountFile) }

// ledger is an account that is open for one step, with the trees read so far.
type ledger struct {
	Session
	account
	now    int64 // when the step began, in nanoseconds
	trees  map[string]*tree
	loaded map[saved]*checkpoint.Checkpoint
	files  []*record.File
	err    error

	index   map[[2]string]int // of the first suspects, by root and path
	indexed int
}

// read runs a step under the session's lock, and keeps none of its changes.
func (s Session) read(ctx context.Context, step func(*ledger)) error {
	l := &ledger{
		Session: s, now: time.Now().UnixNano(),
		trees: map[string]*tree{}, loaded: map[saved]*checkpoint.Checkpoint{},
	}
	if err := open(ctx, l, accountFile, &l.account); err != nil {
		return err
	}
	defer func() {
		for _, file := range l.files {
			_ = file.Close() // what was to be kept is written
		}
	}()
	if l.project == "" && s.Project != "" {
		l.project = fspath.Physical(s.Project)
	}
	step(l)
	return l.err
}

// update is like [Session.read], but keeps the changes.
func (s Session) update(ctx context.Context, step func(*ledger)) error {
	return s.read(ctx, func(l *ledger) {
		step(l)
		for _, file := range l.files {
			l.fail(unrecorded(s.Store.WithReserve(file.Save)))
		}
	})
}

// open reads one of the session's files into v, and keeps it for the step.
func open[T any, P record.Value[T]](ctx context.Context, l *ledger, name string, v P) error {
	path, err := l.ID.Path(name)
	if err != nil {
		return err
	}
	return unrecorded(l.Store.WithReserve(func() error {
		file, err := record.Open(ctx, path, v)
		if err == nil {
			l.files = append(l.files, file)
		}
		return err
	}))
}

// unrecorded adds to an error, if there is one, what follows from it for the user.
func unrecorded(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w, so a list of lost work may be incomplete; `snaphook undo PATH` restores a file that it omits", err)
}

// load returns a checkpoint, or nil if it has been pruned or damaged.
func (l *ledger) load(name saved) *checkpoint.Checkpoint {
	c, tried := l.loaded[name]
	if !tried {
		c, _ = l.Store.Find(name.root, name.name)
		l.loaded[name] = c
	}
	return c
}

// fail notes an error. The step goes on with what it knows.
func (l *ledger) fail(err error) { l.err = errors.Join(l.err, err) }

// Prompt begins a turn in a folder. If the last one was interrupted and so had no
// stop, it returns what that one lost. The label is the prompt, redacted.
func (s Session) Prompt(ctx context.Context, dir, label string) (losses []Loss, err error) {
	err = s.update(ctx, func(l *ledger) {
		losses = l.breakOff(ctx)
		l.turn++
		l.label = label
		l.fail(s.Store.Mark(ctx, dir, l.project, string(s.ID), label))
	})
	return losses, err
}

// Close notes the end of the session. Like [Session.Prompt], it returns what a
// last turn with no stop lost.
func (s Session) Close(ctx context.Context) (losses []Loss, err error) {
	err = s.update(ctx, func(l *ledger) { losses = l.breakOff(ctx) })
	return losses, err
}

// breakOff ends a turn that has had no stop.
func (l *ledger) breakOff(ctx context.Context) []Loss {
	for _, c := range l.calls {
		if c.running() && !c.subagentsAt(l.now) {
			l.abandon(ctx, c)
		}
	}
	losses := l.settle(ctx)
	l.calls = slices.DeleteFunc(l.calls, func(c *call) bool { return !c.running() })
	return losses
}

// Resume notes a prompt that nobody typed. If it names a call that went on in
// the background, it tells of that call's end.
func (s Session) Resume(ctx context.Context, prompt string) error {
	return s.update(ctx, func(l *ledger) {
		for _, c := range l.calls {
			if c.Background && c.ID != "" && strings.Contains(prompt, c.ID) {
				c.Background = false
				c.returned = l.now
				l.finish(ctx, c)
			}
		}
	})
}

// Stop ends the turn, or one part of it, and returns what it lost. With busy,
// subagents work on, and so may their calls.
func (s Session) Stop(ctx context.Context, busy bool) (losses []Loss, err error) {
	err = s.update(ctx, func(l *ledger) {
		for _, c := range l.calls {
			if c.running() && (c.Agent == "" || !busy) {
				l.finish(ctx, c)
			}
		}
		l.reviewDetached(ctx)
		losses = l.settle(ctx)
		l.calls = slices.DeleteFunc(l.calls, func(c *call) bool { return !c.running() && !c.Background })
	})
	return losses, err
}

// settle saves each tree that a call has reached, and puts what was lost on record.
func (l *ledger) settle(ctx context.Context) []Loss {
	for _, root := range l.unclosed {
		t := l.tree(ctx, root)
		if !fspath.Exists(root) {
			continue // a worktree that has been removed
		}
		req := checkpoint.Request{Root: root, Kind: checkpoint.Stop, Session: string(l.ID)}
		t.stale = t.stale && t.lookName != ""
		if written := t.writtenIn(l.turn); !t.stale && (len(written) == 0 || !l.savesWhole(root)) {
			req.Only = true
			req.Paths = written
		}
		now, err := l.Store.Save(ctx, req)
		l.fail(err)
		if now != nil && t.stale {
			l.look(ctx, t, now)
			t.stale = false
		}
	}
	l.unclosed = nil
	l.shelves = 0

	losses := l.losses(ctx)
	for i, loss := range losses {
		err := l.Store.SaveLoss(ctx, loss.Checkpoint)
		losses[i].Recorded = err == nil
		l.adopt(ctx, loss)
		l.fail(err)
	}
	// What the store could not take stays here, where undo finds it, and is not told again.
	l.suspects = slices.DeleteFunc(l.suspects, func(s suspect) bool {
		return !slices.ContainsFunc(losses, func(loss Loss) bool { return loss.Root == s.before.root && !loss.Recorded })
	})
	for i := range l.suspects {
		l.suspects[i].quiet = true
	}
	l.index = nil
	l.indexed = 0
	return losses
}

// savesWhole reports whether a write under root calls for a copy of all unsaved
// work there. A file elsewhere may have all of the home folder for its root.
func (l *ledger) savesWhole(root string) bool {
	home, _ := os.UserHomeDir() // with none, no folder is home
	_, inGit := git.At(root)
	return l.Store.Holds() && (root == l.project || inGit && root != fspath.Physical(home))
}
