package turn

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// Changes is what a session has changed and not yet had checked. That can span
// prompts: an interrupted turn, or a background task, has no stop of its own.
type Changes struct {
	Turn  int  // counts the prompts that a person has typed
	Calls int  // counts the calls that may have written
	Busy  bool // a command in the background has changed files, and is not known to have ended
	Trees []Changed
}

// Changed is the changes under one root.
type Changed struct {
	Root       string
	Files      []Change // sorted by path; none, if all were taken back
	Latest     int      // the number of the last call that changed a file
	Unfinished bool     // a merge or a rebase waits

	Now *checkpoint.Checkpoint // nil if the tree was not wanted
}

// Change is a file that differs from how it was before the session changed it.
type Change struct {
	Path   string
	Call   int  // the number of the last call that changed it
	Merged bool // the change is only what a merge or a rebase brought
}

// Changes returns what is unchecked, as of the last [Session.Stop]. Only in the
// trees that wanted picks does it start git, to tell what really differs.
func (s Session) Changes(ctx context.Context, wanted func(root string, paths []string) bool) (all Changes, err error) {
	err = s.read(ctx, func(l *ledger) {
		all = Changes{Turn: l.turn, Calls: l.count}
		all.Busy = slices.ContainsFunc(l.calls, func(c *call) bool { return c.Background && c.wrote })
		for _, root := range l.roots {
			t := l.tree(ctx, root)
			changed := Changed{Root: root}
			var paths []string
			for _, rel := range slices.Sorted(maps.Keys(t.files)) {
				if e := t.files[rel]; e.unchecked {
					paths = append(paths, rel)
					changed.Latest = max(changed.Latest, e.call)
				}
			}
			if len(paths) == 0 {
				continue
			}
			if fspath.Exists(root) && wanted(root, paths) {
				changed.Unfinished = unfinished(root)
				changed.Now = l.present(ctx, t)
				changed.Files = l.differing(ctx, t, changed.Now, paths)
			}
			all.Trees = append(all.Trees, changed)
		}
	})
	return all, err
}

// differing returns those of a tree's files that hold work of the session's: they
// are not as they were, and either unsaved or committed by it. A file that was
// stashed, or that only a switch of branches has changed, holds none.
func (l *ledger) differing(ctx context.Context, t *tree, now *checkpoint.Checkpoint, paths []string) []Change {
	repo, inGit := git.At(t.root)
	sinceCommit := map[string][]string{}
	var changes []Change
	for _, rel := range paths {
		e := t.files[rel]
		is, unsaved := now.File(rel)
		deleted := !fspath.Exists(t.abs(rel)) && (e.named || !inGit)
		if unsaved && !counts(is) || !unsaved && !e.committed && !deleted {
			continue
		}
		var differs bool
		switch from := e.origin; {
		case from.commit == "":
			differs = !l.standsAs(t, rel, from) && (e.named || e.committed || !l.onlyPulled(ctx, t, rel, now.Head))
		case unsaved:
			differs = true
		default:
			if _, known := sinceCommit[from.commit]; !known {
				differing, _ := repo.Between(ctx, from.commit, now.Head) // what git cannot list has not changed
				slices.Sort(differing)
				sinceCommit[from.commit] = differing
			}
			_, differs = slices.BinarySearch(sinceCommit[from.commit], rel)
		}
		if differs {
			changes = append(changes, Change{Path: rel, Call: e.call, Merged: e.merged})
		}
	}
	return changes
}

// standsAs reports whether a file is as a checkpoint found it.
func (l *ledger) standsAs(t *tree, rel string, from origin) bool {
	v := from.version
	if v.missing() {
		return !fspath.Exists(t.abs(rel))
	}
	was := checkpoint.File{Path: rel, Size: v.size, ModTime: v.modTime, Mode: v.mode, Hash: from.hash}
	return l.onDisk(t, was).Same(was)
}

// onlyPulled reports whether somebody's unsaved file has only taken in lines of
// a commit, as it does when git pull stashes it and puts it back.
func (l *ledger) onlyPulled(ctx context.Context, t *tree, rel, head string) bool {
	from := t.files[rel].origin
	repo, inGit := git.At(t.root)
	if !inGit || from.hash == "" || from.version.size > maxText {
		return false
	}
	// A pull leaves this file, which spares asking git after every other program.
	if versionAt(filepath.Join(repo.GitDir, "ORIG_HEAD")).modTime < from.version.modTime {
		return false
	}
	before, readErr := l.Store.Read(from.hash)
	after, err := state.ReadSmall(t.abs(rel), maxText)
	if readErr != nil || err != nil {
		return false
	}
	// For each line, how many more of it the file and the commit have than the file had.
	gained, offered := map[string]int{}, map[string]int{}
	count := func(counts map[string]int, text []byte, step int) {
		for line := range bytes.Lines(text) {
			counts[string(line)] += step
		}
	}
	count(gained, before, -1)
	count(gained, after, 1)
	count(offered, before, -1)
	count(offered, committedTexts(ctx, t.root, head, []string{rel})[rel], 1)
	moved := false
	for line, n := range gained {
		if n < min(0, offered[line]) || n > max(0, offered[line]) {
			return false
		}
		moved = moved || n != 0
	}
	return moved
}

// Checked notes that the changes under some roots need no more checking, but
// for those that a later call has made.
func (s Session) Checked(ctx context.Context, trees []Changed) error {
	return s.update(ctx, func(l *ledger) {
		for _, changed := range trees {
			for _, e := range l.tree(ctx, changed.Root).files {
				e.unchecked = e.unchecked && e.call > changed.Latest
			}
		}
	})
}

// Originals returns some files as they were before the session's unchecked
// changes, leaving out those that were missing, large or not held.
func (s Session) Originals(ctx context.Context, root string, paths []string) (before map[string][]byte, err error) {
	before = map[string][]byte{}
	err = s.read(ctx, func(l *ledger) {
		t := l.tree(ctx, root)
		byCommit := map[string][]string{}
		for _, rel := range paths {
			switch e := t.files[rel]; {
			case e == nil:
			case e.origin.commit != "":
				byCommit[e.origin.commit] = append(byCommit[e.origin.commit], rel)
			case e.origin.hash != "" && e.origin.version.size <= maxText:
				if text, err := l.Store.Read(e.origin.hash); err == nil {
					before[rel] = text
				}
			}
		}
		for commit, paths := range byCommit {
			maps.Copy(before, committedTexts(ctx, root, commit, paths))
		}
	})
	return before, err
}

// Between returns the files that a check could care about, and that differ
// between two looks at a tree, whoever changed them.
func Between(ctx context.Context, store *checkpoint.Store, old, now *checkpoint.Checkpoint) ([]string, error) {
	files, err := store.Changes(ctx, old, now)
	var changed []string
	for _, f := range files {
		if was, _ := old.File(f.Path); counts(f) && counts(was) {
			changed = append(changed, f.Path)
		}
	}
	return changed, err
}
