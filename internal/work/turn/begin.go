package turn

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// This file has the two steps before a call: saving its files, and noting it.

// Call is what is known beforehand of a tool call that may write. Its paths are absolute.
type Call struct {
	Traits
	checkpoint.Danger          // whose Session and Project are filled in
	Temp              []string // like Changed, but worth no copy
}

// Traits are what the account keeps of a [Call].
type Traits struct {
	ID    string // empty where the agent gives none
	Agent string // the subagent that makes it, if any

	Reach      Reach
	Replaces   int  // the bytes of text that an edit tool replaces, if it says
	Quotes     bool // it spells out the text that it replaces, as an edit tool does
	Doubtful   bool // what it leaves may be anybody's work, as when it applies a stash
	Checks     bool // it only tests, builds or serves, and so writes no source and no notes
	Asked      bool // the user is asked first
	Background bool // it goes on after it returns
	Detaches   bool // a part of it may, as in "cmd &", and nobody will report the end of that
}

// Reach says where a call may write.
type Reach uint8

// The reaches.
const (
	Named  Reach = iota // only in the paths that it names
	Git                 // wherever git does, as in a switch or a merge
	Opaque              // anywhere: it runs a program whose effects are unknown
)

// maxTargets is the number of paths beyond which a call is taken to reach anywhere.
const maxTargets = 1_000

// InRepositories returns those of some temporary paths that lie in a working
// tree, and so are worth a copy. Agents like to put worktrees there.
func InRepositories(temp []string) []string {
	const most = 100
	return slices.DeleteFunc(slices.Clone(temp[:min(len(temp), most)]), func(path string) bool {
		_, inGit := git.Find(filepath.Dir(path))
		return !inGit
	})
}

// Protected is a call whose files have been saved.
type Protected struct {
	checkpoint.Protection
	call   Call
	places []string // all that it names, as checkpoints spell them
}

// Protect saves what a call may destroy. If the call is then to run, pass the
// result to [Session.Begin], even beside an error.
func (s Session) Protect(ctx context.Context, c Call) (Protected, error) {
	places := fspath.Places(slices.Concat(c.Changed, c.Destroyed, c.Temp))
	c.Changed = places[:len(c.Changed)]
	c.Session = string(s.ID)
	c.Project = sync.OnceValue(func() string {
		project := fspath.Physical(s.Project) // if the account cannot be read
		_ = s.read(ctx, func(l *ledger) { project = l.project })
		return project
	})
	protection, err := s.Store.Protect(ctx, c.Danger)
	return Protected{protection, c, places}, err
}

// Begin notes a call that is about to run. With asked, it has been put to the
// user since it was protected.
func (s Session) Begin(ctx context.Context, p Protected, asked bool) error {
	next := &call{Traits: p.call.Traits}
	next.Asked = next.Asked || asked
	next.Doubtful = next.Doubtful || next.Background
	next.Background = next.Background && !next.Checks // a server would claim all that the user does
	next.Detaches = next.Detaches && !next.Checks && !next.Background
	next.outputs = slices.DeleteFunc(slices.Clone(p.call.Mentioned), fspath.Exists)
	next.setTargets(p.places)
	return s.update(ctx, func(l *ledger) {
		looked := false
		for _, now := range p.Saved {
			if now.Whole() {
				l.tree(ctx, now.Root).now = now
				looked = true
			}
		}
		// No end is reported of a call that was refused, nor by some agents of one that failed.
		for _, c := range l.calls {
			if c.running() && c.Agent == next.Agent && !c.Background {
				l.finish(ctx, c)
			}
		}
		if looked {
			l.reviewDetached(ctx)
		}
		l.count++
		next.number = l.count
		next.from = l.now
		for _, now := range p.Saved {
			l.enterCheckpoint(ctx, next, now)
		}
		l.thin(ctx)
		l.calls = append(l.calls, next)
	})
}

// setTargets adds to the places that a call names what those that are links lead to.
func (c *call) setTargets(places []string) {
	onlyFiles := true
	for _, place := range distinct(places) {
		if len(c.targets) >= maxTargets {
			c.Reach = Opaque
			break
		}
		c.targets = append(c.targets, place)
		info, err := os.Lstat(place)
		onlyFiles = onlyFiles && (err != nil || info.Mode().IsRegular())
		if err == nil && info.Mode().Type() == os.ModeSymlink {
			c.targets = append(c.targets, fspath.Physical(place))
		}
	}
	c.targets = distinct(c.targets)
	if c.Reach == Named && onlyFiles && len(c.outputs) == 0 {
		c.stamp = fsinfo.StampAll(c.targets, time.Now())
	}
}

// distinct sorts paths, and drops repeats. For an edit's one path it touches none of the code that sorts.
func distinct(paths []string) []string {
	if !slices.IsSorted(paths) {
		slices.Sort(paths)
	}
	return slices.Compact(paths)
}

// enterCheckpoint notes one that was just taken for a call.
func (l *ledger) enterCheckpoint(ctx context.Context, c *call, now *checkpoint.Checkpoint) {
	c.before = append(c.before, saved{now.Root, now.Name()})
	l.roots = plain.AppendNew(l.roots, now.Root)
	l.unclosed = plain.AppendNew(l.unclosed, now.Root)
	if now.Whole() {
		t := l.tree(ctx, now.Root)
		t.outside = now.Scope == checkpoint.Folder && t.root != l.project
		l.look(ctx, t, now)
		t.stale = t.stale || c.Reach != Named
		c.merging = c.merging || !now.Paused.IsZero()
		return
	}
	for _, f := range now.Files {
		// If a program has changed the file, the call is about to wipe out the evidence.
		byProgram := func(c *call) bool { return c.Reach != Named && changedDuring(c, now.Abs(f.Path)) }
		if slices.ContainsFunc(l.calls, byProgram) {
			l.explain(l.tree(ctx, now.Root), f.Path)
		}
	}
}
