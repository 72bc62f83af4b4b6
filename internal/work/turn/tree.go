package turn

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// tree is the account of one working tree, or of one folder outside git.
type tree struct {
	root  string
	files map[string]*entry // that the session has changed

	outside  bool   // it is a folder outside git and outside the project
	lookName string // the last checkpoint of all unsaved work
	lookedAt int64
	stale    bool   // a call that may write anywhere has run since
	head     string // the commit at the last look outside an unfinished merge
	headAt   int64

	// Loaded on first use.
	last, now *checkpoint.Checkpoint
	claimed   map[string]bool
}

func (t *tree) Fields(c *record.Codec) {
	record.Bool(c, &t.outside)
	record.Text(c, &t.lookName)
	record.Int(c, &t.lookedAt)
	record.Bool(c, &t.stale)
	record.Text(c, &t.head)
	record.Int(c, &t.headAt)

	var entries []*entry
	for _, rel := range distinct(slices.Collect(maps.Keys(t.files))) {
		entries = append(entries, t.files[rel])
	}
	record.Pointers(c, &entries)
	if t.files == nil {
		t.files = make(map[string]*entry, len(entries))
		for _, e := range entries {
			t.files[e.path] = e
		}
	}
}

// tree returns the account of a root, which is empty if it cannot be read.
func (l *ledger) tree(ctx context.Context, root string) *tree {
	if t, ok := l.trees[root]; ok {
		return t
	}
	t := new(tree)
	l.fail(open(ctx, l, accountFile+"-"+checkpoint.Key(root), t))
	t.root = root
	if t.files == nil {
		t.files = map[string]*entry{}
	}
	l.trees[root] = t
	return t
}

func (t *tree) abs(rel string) string { return filepath.Join(t.root, filepath.FromSlash(rel)) }

// writtenIn returns the files that the session changed in a turn.
func (t *tree) writtenIn(turn int) []string {
	var paths []string
	for rel, e := range t.files {
		if e.turn == turn {
			paths = append(paths, rel)
		}
	}
	slices.Sort(paths)
	return paths
}

// entry is a file that the session has changed.
type entry struct {
	path    string
	version version // as the session left it
	call    int     // the number of the call that did
	turn    int
	named   bool // a call has named it, so it is more than a program's output

	// history has the versions that the session replaced one after the other, with
	// nobody else writing in between. See [entry.owner].
	history []step

	// What the gate needs, from the first change that it has not checked.
	unchecked bool
	origin    origin
	committed bool // a commit of the session's has changed it since
	merged    bool // only a merge or a rebase has changed it, or the resolving of one
}

func (e *entry) Fields(c *record.Codec) {
	record.Text(c, &e.path)
	e.version.Fields(c)
	record.Int(c, &e.call)
	record.Int(c, &e.turn)
	record.Values(c, &e.history)
	e.origin.version.Fields(c)
	record.Text(c, &e.origin.hash)
	record.Text(c, &e.origin.commit)
	record.Bool(c, &e.named, &e.unchecked, &e.committed, &e.merged)
}

// version tells one state of a file from another without reading it. That of a
// missing file is the zero value.
type version struct {
	size, modTime int64
	mode          fs.FileMode
}

func (v *version) Fields(c *record.Codec) {
	record.Int(c, &v.size)
	record.Int(c, &v.modTime)
	record.Int(c, &v.mode)
}

func (v version) missing() bool { return v == version{} }

func versionOf(f checkpoint.File) version {
	if f.State == checkpoint.Deleted {
		return version{}
	}
	return version{f.Size, f.ModTime, f.Mode}
}

func versionAt(abs string) version {
	f, ok := checkpoint.Describe(abs)
	if !ok {
		return version{}
	}
	return versionOf(f)
}

// origin is how a file stood before a change: as in a commit, or else as a
// checkpoint found it.
type origin struct {
	commit  string
	version version
	hash    string
}

// change enters that a call has left a file in a new version, and returns its entry.
func (l *ledger) change(t *tree, c *call, rel string, from origin, to version) *entry {
	e := t.files[rel]
	if e == nil {
		e = &entry{path: rel}
		t.files[rel] = e
	}
	onlyUnstashes := c.Reach == Git && c.Doubtful
	if !e.unchecked && !onlyUnstashes && !c.cutOff() {
		e.unchecked = true
		e.origin = from
		e.committed = false
	}
	e.version = to
	e.call = c.number
	e.turn = l.turn
	e.named = e.named || c.names(t.abs(rel))
	e.merged = c.paused && !c.names(t.abs(rel)) || e.merged && unfinished(t.root)
	c.wrote = true
	return e
}
