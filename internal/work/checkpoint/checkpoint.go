// Package checkpoint saves the work that git could not give back, tells what
// has changed or been lost since, and restores it. docs/undo.md describes the
// store.
package checkpoint

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Kind says why a checkpoint was taken.
type Kind string

// The kinds of checkpoint.
const (
	Prompt Kind = "prompt" // a turn begins
	Resume Kind = "resume" // a turn goes on, after a prompt that nobody typed
	Call   Kind = "call"   // a tool call may destroy something
	Edit   Kind = "edit"   // an edit tool has written these files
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
	Root    string // absolute, with no symbolic link in it
	Scope   Scope
	Session string
	Label   string // the prompt or command that followed, redacted
	Head    string // empty outside git and before the first commit
	Branch  string
	Origin  string // a hash of the remote's address, by which a fresh clone is known
	Tips    []Tip
	Files   []File // sorted by path
}

// Tip is a branch or a stash that was about to be dropped.
type Tip struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"`
}

// State is what git made of a file.
type State string

// The states.
const (
	Tracked   State = "tracked"   // modified or staged
	Untracked State = "untracked" // as is every file outside git
	Ignored   State = "ignored"
	Deleted   State = "deleted"
	Companion State = "companion" // the log of an SQLite database, useless by itself
	Unknown   State = "unknown"   // git was not asked
)

// Gap is the reason why a file or folder was left out.
type Gap string

// The gaps.
const (
	TooLarge    Gap = "too-large"
	TooMany     Gap = "too-many"
	NoRoom      Gap = "no-room"
	NoTime      Gap = "no-time"
	Unreadable  Gap = "unreadable"
	Unstored    Gap = "unstored"
	Nested      Gap = "nested"
	Private     Gap = "private"
	BuildOutput Gap = "build-output"
)

// Explain returns the reason in words.
func (g Gap) Explain() string {
	switch g {
	case TooLarge:
		return "larger than the limit for one file, checkpoint.max_file"
	case TooMany:
		return "too many files"
	case NoRoom:
		return "the checkpoint reached half of checkpoint.max_total"
	case NoTime:
		return "the time for a checkpoint ran out"
	case Unreadable:
		return "could not be read"
	case Unstored:
		return "the store could not be written"
	case Nested:
		return "a repository of its own"
	case Private:
		return "programs' own data"
	case BuildOutput:
		return "build output"
	}
	return string(g)
}

// File is one file of a checkpoint, or a whole folder that was left out.
type File struct {
	Path    string // relative to the root, with forward slashes; a folder's ends in one
	State   State
	Mode    fs.FileMode // permissions, or fs.ModeSymlink
	Size    int64
	ModTime int64  // in nanoseconds
	Hash    string // of its content or a link's target; empty if it is not held
	Gap     Gap
	Live    bool // a program had it open as a database, or wrote to it during the copy
	Merged  bool // it is as git left it in an unfinished merge, and so nobody's work
	Staged  Staged

	stamp uint64 // changes whenever the file does; 0 if that is not certain
}

// Staged is a version in the index that is neither committed nor on the disk.
type Staged struct {
	Mode fs.FileMode
	Size int64
	Hash string
	id   string // git's name for it
}

// standsAlone reports whether the entry is a file that is of use by itself.
func (f File) standsAlone() bool { return f.State != Deleted && f.State != Companion && !f.isFolder() }

func (f File) leftOut() bool { return f.Gap != "" }

func (f File) isFolder() bool { return strings.HasSuffix(f.Path, "/") }

// same compares two versions of a file, by content where both were read.
func (f File) same(g File) bool {
	switch {
	case f.State == Deleted || g.State == Deleted:
		return f.State == g.State
	case f.Hash != "" && g.Hash != "":
		return f.Hash == g.Hash && f.Mode == g.Mode
	}
	return f.Size == g.Size && f.ModTime == g.ModTime
}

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

// at returns the entries at or under a path.
func (c *Checkpoint) at(rel string) []File {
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

// covers reports whether the checkpoint would list rel if it were unsaved work.
func (c *Checkpoint) covers(rel string) bool {
	for dir := rel; dir != "."; {
		dir = path.Dir(dir)
		if _, ok := c.File(dir + "/"); ok {
			return false
		}
	}
	return c.Scope != Named
}

func (c *Checkpoint) sort() {
	slices.SortFunc(c.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

func (c *Checkpoint) abs(rel string) string { return filepath.Join(c.Root, filepath.FromSlash(rel)) }

// Limits bound the store.
type Limits struct {
	File  int64 // bytes in one file
	Total int64 // bytes in all
	Age   time.Duration
}
