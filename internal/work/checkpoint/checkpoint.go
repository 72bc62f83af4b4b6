// Package checkpoint saves the work that git could not give back, and restores it.
//
// Call [Store.Protect] before each call that writes, [Store.Mark] at a prompt,
// and [Store.Save] after a call and at a stop.
// [Store.SaveLoss] records what a turn lost. For a person, [Store.History] finds
// the checkpoints of a folder, and [History.Plan] works out how to restore one.
// docs/store-format.md describes the store.
package checkpoint

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// Kind says why a checkpoint was taken.
type Kind string

// The kinds of checkpoint.
const (
	Prompt Kind = "prompt" // a turn begins
	Resume Kind = "resume" // a turn goes on, after a prompt that nobody typed; only in older stores
	Call   Kind = "call"   // a tool call may destroy anything
	Write  Kind = "write"  // a tool call is about to change these files
	Edit   Kind = "edit"   // a tool call has changed these files
	Stop   Kind = "stop"   // the agent stops
	Lost   Kind = "lost"   // the files that a turn lost, as last saved
	Undo   Kind = "undo"   // the files that an undo is about to replace
)

// Scope says which files a checkpoint looked at.
type Scope string

// The scopes.
const (
	Worktree Scope = "worktree" // all that differ from Head
	Folder   Scope = "folder"   // all, as there was no git to ask
	Named    Scope = "named"    // only some
)

// Checkpoint is the unsaved work under one root at one moment.
type Checkpoint struct {
	Ref
	Taken   time.Time // by the clock
	Root    string    // absolute, with no symbolic link in it
	Project string    // of a loss: the root in which the session worked
	Scope   Scope
	Session string
	Label   string // the prompt or command that followed, redacted
	Head    string // empty outside git and before the first commit
	Branch  string
	Origin  string // a hash of the remote's address, by which a fresh clone is known
	GitDir  string // the folder with the refs, which outlasts a linked worktree
	Files   []File // sorted by path

	Tips    []Tip    // the branches and stashes that no remote has, and those in Dropped
	Dropped []string // the refs that the call meant to drop
	Packs   []Pack   // the commits that Tips lead to and no remote has, oldest first

	Paused time.Time // when a merge or the like stopped for the user, if one has; not stored

	old bool // the first release wrote it
}

// Tip is a branch or a stash.
type Tip = git.Tip

// Pack is some of git's objects in git's own format, or a gap in their place.
type Pack struct {
	Hash string
	Size int64
	Gap  Gap
}

// Limits bound the store.
type Limits struct {
	File  int64 // bytes in one file; 0 for as many as there is room for
	Total int64 // bytes in all
	Age   time.Duration
}

// Whole reports whether the checkpoint looked at all unsaved work under its root.
func (c *Checkpoint) Whole() bool { return c.Scope == Worktree || c.Scope == Folder }

// File returns the checkpoint's entry for a path. A nil checkpoint has none.
func (c *Checkpoint) File(rel string) (File, bool) {
	if c == nil {
		return File{}, false
	}
	i, ok := c.search(rel)
	if !ok {
		return File{}, false
	}
	return c.Files[i], true
}

func (c *Checkpoint) search(rel string) (int, bool) {
	return slices.BinarySearchFunc(c.Files, rel, func(f File, p string) int { return strings.Compare(f.Path, p) })
}

// At returns the entries at or under a path.
func (c *Checkpoint) At(rel string) []File {
	if rel == "." {
		return c.Files
	}
	from, _ := c.search(rel + "/")
	to, _ := c.search(rel + "0") // the next character after the slash
	if f, ok := c.File(rel); ok {
		return append([]File{f}, c.Files[from:to]...)
	}
	return c.Files[from:to]
}

// Covers reports whether the checkpoint would list rel if it were unsaved work.
func (c *Checkpoint) Covers(rel string) bool {
	_, leftOut := c.folderOver(rel)
	return !leftOut && c.Scope != Named
}

// folderOver returns the folder that was left out, and rel with it.
func (c *Checkpoint) folderOver(rel string) (File, bool) {
	for dir := rel; dir != "."; {
		dir = path.Dir(dir)
		if f, ok := c.File(dir + "/"); ok {
			return f, true
		}
	}
	return File{}, false
}

// Abs returns the absolute path of one of the checkpoint's files.
func (c *Checkpoint) Abs(rel string) string { return absolute(c.Root, rel) }

func (c *Checkpoint) sort() {
	if len(c.Files) > 1 { // an edit then touches none of the code that sorts
		slices.SortFunc(c.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	}
}

func absolute(root, rel string) string { return filepath.Join(root, filepath.FromSlash(rel)) }

// under reports whether rel is one of paths, or lies in one.
func under(rel string, paths ...string) bool {
	return slices.ContainsFunc(paths, func(dir string) bool { return fspath.Holds(dir, rel) })
}
