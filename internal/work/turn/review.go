package turn

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// This file finds what a call did to the files that its checkpoints list. It
// starts no git unless something seems lost.

const (
	// coarseTime is the step in which the crudest file systems keep times.
	coarseTime = int64(2 * time.Second)
	maxWalk    = 20_000 // files in a call's targets
)

// review compares the checkpoints from before a call with the disk.
func (l *ledger) review(ctx context.Context, c *call) {
	if !c.ended() && c.stamp != 0 && c.stamp == fsinfo.StampAll(c.targets, time.Now()) {
		return // it was refused, or has yet to run
	}
	var suspects []suspect
	for _, b := range c.before {
		before := l.load(b)
		if before == nil {
			continue // what the call did counts as somebody else's
		}
		t := l.tree(ctx, b.root)
		for _, was := range before.Files {
			is, changed := l.changedBy(c, t, was)
			if !changed {
				continue
			}
			history := l.historyUpTo(t, was)
			if len(history) == 1 { // no call wrote this version
				l.Store.Pin(was)
			}
			if s, ok := l.suspect(c, t, b, was, history); ok && !c.leavesMost(was, is) {
				suspects = append(suspects, s)
			}
			if c.declined() && is.size > 0 {
				continue // the user wrote this
			}
			l.noteRewritten(ctx, t, was)
			e := l.change(t, c, was.Path, origin{version: versionOf(was), hash: was.Hash}, is)
			l.setHistory(c, t, e, history)
			e.unchecked = e.unchecked && counts(was)
		}
		if !c.declined() {
			l.enterNew(c, t, before)
		}
	}
	l.enterOutputs(ctx, c)
	if len(suspects) > 0 {
		l.investigate(ctx, c, suspects)
	}
	l.noteInstead(ctx, c)
}

// reviewDetached takes what has changed between calls for the doing of any that
// has left a process behind. It must come before a tree's next look.
func (l *ledger) reviewDetached(ctx context.Context) {
	for _, c := range l.calls {
		if goesOn := c.Detaches || c.Background && c.running(); !goesOn || !c.ended() {
			continue
		}
		rest := *c
		rest.to = l.now
		rest.Doubtful = true
		rest.before = slices.Clone(c.before)
		for i, b := range c.before {
			if t := l.tree(ctx, b.root); c.Reach != Named && t.lookName != "" {
				rest.before[i].name = t.lookName
			}
		}
		l.review(ctx, &rest)
		c.wrote = rest.wrote
	}
}

// changedBy returns how a file of a checkpoint stands now, and whether that is
// the call's doing.
func (l *ledger) changedBy(c *call, t *tree, was checkpoint.File) (version, bool) {
	abs := t.abs(was.Path)
	if was.IsFolder() || c.Reach == Named && !c.names(abs) {
		return version{}, false
	}
	is := versionAt(abs)
	if is == versionOf(was) {
		// A file that was written just before may have been written again at the same "time".
		recent := was.Hash != "" && c.from-was.ModTime < coarseTime
		return is, recent && !l.onDisk(t, was).Same(was)
	}
	if e := t.files[was.Path]; e != nil && e.version == is && e.call >= c.number {
		return is, false // entered already
	}
	// When a missing file went cannot be told, so that stays the call's doing.
	endedEarlier := !c.running() && c.to < l.now
	if endedEarlier && !is.missing() && !changedDuring(c, abs) {
		return is, false
	}
	return is, c.names(abs) || !l.claimedByOthers(t, was.Path)
}

// onDisk returns what has become of a file, with its hash if it may be the same.
func (l *ledger) onDisk(t *tree, was checkpoint.File) checkpoint.File {
	return l.Store.Probe(&checkpoint.Checkpoint{Root: t.root, Scope: checkpoint.Named}, was)
}

// enterNew enters the files that a call has made in its targets.
func (l *ledger) enterNew(c *call, t *tree, before *checkpoint.Checkpoint) {
	files := c.targets
	if c.Reach == Named { // else the next look finds what is in a folder
		files = filesIn(c.targets)
	}
	for _, abs := range files {
		rel, inside := fspath.Rel(t.root, abs)
		_, listed := before.File(rel)
		if !inside || listed || !changedDuring(c, abs) {
			continue
		}
		is := versionAt(abs)
		if e := t.files[rel]; is.missing() || e != nil && e.version == is {
			continue
		}
		e := l.change(t, c, rel, origin{commit: before.Head}, is)
		l.setHistory(c, t, e, l.freshHistory())
	}
}

// enterOutputs enters what a call's programs have made at the paths that they
// were given. There was nothing to save there, so no checkpoint shows it.
func (l *ledger) enterOutputs(ctx context.Context, c *call) {
	for _, top := range c.outputs {
		if !fspath.Exists(top) {
			continue
		}
		top = fspath.Physical(top)
		t := l.tree(ctx, checkpoint.RootOf(top, func() string { return l.project }))
		t.outside = t.outside || t.root == top
		l.roots = plain.AppendNew(l.roots, t.root)
		for _, abs := range filesIn([]string{top}) {
			if rel, _ := fspath.Rel(t.root, abs); t.files[rel] == nil && changedDuring(c, abs) {
				e := l.change(t, c, rel, origin{}, versionAt(abs))
				l.setHistory(c, t, e, l.freshHistory())
				e.unchecked = false
			}
		}
	}
}

// filesIn returns the files at and under some paths, up to [maxWalk].
func filesIn(paths []string) []string {
	var files []string
	for _, top := range paths {
		_ = filepath.WalkDir(top, func(abs string, entry fs.DirEntry, err error) error {
			switch {
			case len(files) == maxWalk:
				return fs.SkipAll
			case err != nil:
				return nil //nolint:nilerr // what cannot be seen was not made
			case entry.IsDir() && entry.Name() == ".git":
				return fs.SkipDir
			case !entry.IsDir():
				files = append(files, abs)
			}
			return nil
		})
	}
	return files
}

// counts reports whether a check could care about a file.
func counts(f checkpoint.File) bool {
	return f.State != checkpoint.Ignored && f.State != checkpoint.Companion && !f.Kind.Disposable()
}
