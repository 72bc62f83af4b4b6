package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/state/session"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// MaxRounds is how often one turn is sent back.
const MaxRounds = 3

// A session's files. Only the first is written at a tool call, by appending.
const (
	callsFile    = "gate-calls"    // a line for each call that may have written
	progressFile = "gate-progress" // how far those lines have been checked
	basePrefix   = "gate-base-"    // for each root, how it stood when last in order
	roundPrefix  = "gate-round-"   // and when the model was last sent back
)

// Turn follows what a session has changed and not yet had checked. That can
// span prompts: an interrupted turn, or a background task, has no stop of its own.
type Turn struct {
	Session session.Session
	Root    string // the project that the session is in now
	Store   *checkpoint.Store

	// Look returns how a root stands as the event arrives.
	Look func(root string) *checkpoint.Checkpoint
	// Gates returns the gates in force under a root.
	Gates func(root string) []config.Gate
}

// Follows reports whether the gate has noted any call of the session.
func Follows(s session.Session) bool { return s.Has(callsFile) }

// progress counts in bytes of the calls file.
type progress struct {
	checked, failed int // up to where it was settled, and where a round last failed
	rounds          int
	failing         []string
}

func (t *Turn) progress() (p progress, calls string, err error) {
	data, err := t.Session.Read(progressFile)
	lines := strings.Split(string(data), "\x00")
	if _, err := fmt.Sscan(lines[0], &p.checked, &p.failed, &p.rounds); err == nil {
		p.failing = lines[1:]
	}
	log, callsErr := t.Session.Read(callsFile)
	if p.checked < 0 || p.checked > len(log) {
		p = progress{} // damaged, so check it all again
	}
	return p, string(log), errors.Join(err, callsErr)
}

func (t *Turn) setProgress(p progress) error {
	fields := append([]string{fmt.Sprint(p.checked, p.failed, p.rounds)}, p.failing...)
	return t.Session.Write(progressFile, []byte(strings.Join(fields, "\x00")))
}

// pending returns each root that calls name, with the files known to be written.
func pending(calls string) map[string][]string {
	roots := map[string][]string{}
	for line := range strings.Lines(calls) {
		var root, rel string
		if _, err := fmt.Sscanf(line, "%q %q", &root, &rel); err != nil {
			continue
		}
		files := roots[root]
		if rel != "" {
			files = append(files, rel)
		}
		roots[root] = files
	}
	return roots
}

// Begin starts a turn at a typed prompt. What has changed since the last check
// is the user's doing, unless a call has written since.
func (t *Turn) Begin() error {
	p, calls, err := t.progress()
	if p.rounds > 0 {
		err = errors.Join(err, t.setProgress(progress{checked: p.checked}))
	}
	if _, due := pending(calls[p.checked:])[t.Root]; due && t.has(basePrefix, t.Root) {
		return err
	}
	return errors.Join(err, t.keep(basePrefix, t.Look(t.Root)))
}

// Run notes a call that may write anywhere under root.
func (t *Turn) Run(root string) error {
	var err error
	if !t.has(basePrefix, root) {
		err = t.keep(basePrefix, t.Look(root))
	}
	return errors.Join(err, t.note(root, ""))
}

// Edit notes a call that writes one file, and starts no git. With hidden, the
// file is one that root's git does not see, as in a submodule.
func (t *Turn) Edit(root, rel string, hidden bool) error {
	if !hidden && t.has(basePrefix, root) {
		rel = "" // comparing will tell whether it really changed
	}
	return t.note(root, rel)
}

func (t *Turn) note(root, rel string) error {
	return t.Session.Append(callsFile, fmt.Appendf(nil, "%q %q\n", root, rel))
}

// Outcome is what came of a stop.
type Outcome struct {
	Results []Result // of the checks that ran
	Failing []string // the checks that fail, by name
	Round   int      // if not 0, the model is sent back, for the Round-th time
}

// Stop runs the checks that are due, and decides whether the model may stop.
func (t *Turn) Stop(ctx context.Context) (Outcome, error) {
	p, calls, err := t.progress()
	edited := pending(calls[p.checked:])
	if _, ok := edited[t.Root]; !ok {
		edited[t.Root] = nil
	}
	checks, moved, dueErr := t.due(ctx, edited, p.rounds > 0)
	err = errors.Join(err, dueErr)

	out := Outcome{Failing: p.failing}
	if len(checks) == 0 || moved || len(calls) > p.failed { // else nothing has happened since they failed
		out = run(ctx, checks)
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return Outcome{}, err // interrupted, so it all stays due
	}

	// What the checks wrote is not the model's change. What a background task
	// wrote meanwhile is, and the two cannot be told apart.
	look := t.Look
	if later, _ := t.Session.Read(callsFile); len(later) == len(calls) && len(out.Results) > 0 {
		look = func(root string) *checkpoint.Checkpoint { return t.Store.Look(context.WithoutCancel(ctx), root) }
	}
	if len(out.Failing) > 0 && moved && p.rounds < MaxRounds {
		for root := range edited {
			err = errors.Join(err, t.keep(roundPrefix, look(root)))
		}
		// A round that cannot be counted could repeat for ever.
		countErr := t.setProgress(progress{p.checked, len(calls), p.rounds + 1, out.Failing})
		if countErr == nil {
			out.Round = p.rounds + 1
		}
		return out, errors.Join(err, countErr)
	}
	for root := range edited {
		err = errors.Join(err, t.forget(roundPrefix, root), t.forget(basePrefix, root))
	}
	return out, errors.Join(err, t.keep(basePrefix, look(t.Root)), t.setProgress(progress{checked: len(calls)}))
}

// due returns the checks that the changes under each root call for, and whether
// any of those changes came after the model was last sent back.
func (t *Turn) due(ctx context.Context, edited map[string][]string, sentBack bool) (checks []Check, moved bool, err error) {
	for _, root := range slices.Sorted(maps.Keys(edited)) {
		if _, err := os.Stat(root); err != nil {
			continue // a worktree that has been removed
		}
		changed, diffErr := t.changes(ctx, basePrefix, root)
		changed = slices.Compact(slices.Sorted(slices.Values(append(changed, edited[root]...))))
		recent := changed
		if sentBack && t.has(roundPrefix, root) {
			var roundErr error
			recent, roundErr = t.changes(ctx, roundPrefix, root)
			err = errors.Join(err, roundErr)
		}
		if len(changed) > 0 {
			checks = append(checks, Due(root, t.Gates(root), changed)...)
		}
		moved, err = moved || len(recent) > 0, errors.Join(err, diffErr)
	}
	return checks, moved, err
}

func run(ctx context.Context, checks []Check) (out Outcome) {
	for _, c := range checks {
		r := c.Do(ctx, nil)
		if out.Results = append(out.Results, r); r.Problem != "" {
			out.Failing = append(out.Failing, r.Name())
		}
	}
	return out
}

// changes returns the files under root that a check could care about, and that
// differ from what was kept under prefix.
func (t *Turn) changes(ctx context.Context, prefix, root string) ([]string, error) {
	data, err := t.Session.Read(prefix + checkpoint.Key(root))
	if data == nil {
		return nil, err
	}
	old, err := checkpoint.Unmarshal(data)
	if err != nil {
		old = &checkpoint.Checkpoint{Head: t.Look(root).Head} // then all unsaved work is due
	}
	now := t.Look(root)
	changed, err := counted(ctx, t.Store, old, now)
	repo, inGit := git.At(root)
	if !inGit || old.Head == now.Head || len(changed) == 0 {
		return changed, err
	}
	// What differs only because another branch was checked out or pulled is not the model's work.
	worked, known := repo.WorkedOn(ctx, old.Head, t.keptAt(prefix, root))
	return slices.DeleteFunc(changed, func(rel string) bool {
		_, was := old.File(rel)
		_, is := now.File(rel)
		return known && !worked[rel] && !was && !is
	}), err
}

// keptAt returns when [Turn.keep] wrote, or the zero time.
func (t *Turn) keptAt(prefix, root string) time.Time {
	path, _ := t.Session.Path(prefix + checkpoint.Key(root))
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (t *Turn) keep(prefix string, c *checkpoint.Checkpoint) error {
	return t.Session.Write(prefix+checkpoint.Key(c.Root), c.Marshal())
}

func (t *Turn) has(prefix, root string) bool { return t.Session.Has(prefix + checkpoint.Key(root)) }

func (t *Turn) forget(prefix, root string) error {
	_, err := t.Session.Remove(prefix + checkpoint.Key(root))
	return err
}
