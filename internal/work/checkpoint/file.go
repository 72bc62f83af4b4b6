package checkpoint

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// File is one file of a checkpoint, or a whole folder that was left out.
type File struct {
	Path    string // relative to the root, with forward slashes; a folder's ends in one
	State   State
	Kind    filekind.Kind
	Mode    fs.FileMode // permissions, or fs.ModeSymlink
	Size    int64
	ModTime int64  // in nanoseconds
	Hash    string // of its content or a link's target; empty if it is not held
	Gap     Gap
	Live    bool // a program had it open as a database, or wrote to it during the copy
	Merged  bool // it is as git left it in an unfinished merge, and so nobody's work
	Staged  Staged

	// In a loss: what agents put in its place, which undo may replace, and the
	// version from which the session's own edits led to this one. In an undo's
	// checkpoint, Instead is what the undo wrote.
	Instead Hashes
	Base    string

	stamp fsinfo.Stamp
}

// Hashes is a set of hashes, as text, which keeps a [File] comparable.
type Hashes string

// Has reports whether a hash is in the set.
func (h Hashes) Has(hash string) bool { return plain.Listed(string(h), hash) }

// With returns the set with a hash added, unless that is empty.
func (h Hashes) With(hash string) Hashes {
	if hash == "" || h.Has(hash) {
		return h
	}
	return Hashes(strings.TrimSpace(string(h) + " " + hash))
}

// Staged is a version in the index that is neither committed nor on the disk.
type Staged struct {
	Mode fs.FileMode
	Size int64
	Hash string
	id   string // git's name for it
}

// State is what git made of a file.
type State string

// The states.
const (
	Tracked   State = "tracked"   // modified or staged
	Untracked State = "untracked" // as is every file outside git
	Ignored   State = "ignored"
	Deleted   State = "deleted"   // or, for a file that a call names, not there yet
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
	TooSlow     Gap = "too-slow"
	Unreadable  Gap = "unreadable"
	Unstored    Gap = "unstored"
	Nested      Gap = "nested"
	Private     Gap = "private"
	Personal    Gap = "personal"
	InCloud     Gap = "in-cloud"
	BuildOutput Gap = "build-output"
	Pruned      Gap = "pruned" // it was held; never stored
)

// Explain returns the reason in words.
func (g Gap) Explain() string {
	return cmp.Or(map[Gap]string{
		TooLarge:    "larger than the limit for one file, checkpoint.max_file",
		TooMany:     "too many files",
		NoRoom:      "no room within checkpoint.max_total, or on the disk",
		NoTime:      "the time for a checkpoint ran out",
		TooSlow:     "copying it takes too long",
		Unreadable:  "could not be read",
		Unstored:    "the store could not be written",
		Nested:      "a repository with checkpoints of its own",
		Private:     "programs' own data",
		Personal:    "in a home folder, Documents, hidden folders and the like are left out",
		InCloud:     "not downloaded to this disk",
		BuildOutput: "generated",
		Pruned:      "removed to make room",
	}[g], string(g))
}

// Exposes reports whether what has this gap could be lost for good.
func (g Gap) Exposes() bool {
	switch g {
	case "", Nested, Private, InCloud, BuildOutput:
		return false
	}
	return true
}

// StandsAlone reports whether the entry is a file that is of use by itself.
func (f File) StandsAlone() bool { return f.State != Deleted && f.State != Companion && !f.IsFolder() }

// IsFolder reports whether the entry is a folder that was left out.
func (f File) IsFolder() bool { return strings.HasSuffix(f.Path, "/") }

func (f File) leftOut() bool { return f.Gap != "" }

// Same compares two versions of a file, by content where both were read.
func (f File) Same(g File) bool {
	switch {
	case f.State == Deleted || g.State == Deleted:
		return f.State == g.State
	case f.Hash != "" && g.Hash != "":
		return f.Hash == g.Hash && f.Mode == g.Mode
	}
	return f.Size == g.Size && f.ModTime == g.ModTime
}

// Describe returns the mode, size and time of the file at abs, if one is there.
func Describe(abs string) (File, bool) {
	var f File
	info, err := os.Lstat(abs)
	if err != nil || !f.describe(info) {
		return File{}, false
	}
	return f, true
}

// describe reports false for what a checkpoint cannot hold: a folder, a pipe.
func (f *File) describe(info fs.FileInfo) bool {
	f.Mode = info.Mode().Perm()
	f.Size = info.Size()
	f.ModTime = info.ModTime().UnixNano()
	if info.Mode().Type() == fs.ModeSymlink {
		f.Mode = fs.ModeSymlink
		return true
	}
	return info.Mode().IsRegular()
}

// openContent opens what a checkpoint holds of a file: for a link, its target.
func openContent(abs string, mode fs.FileMode) (io.ReadCloser, error) {
	if mode == fs.ModeSymlink {
		target, err := os.Readlink(abs)
		return io.NopCloser(strings.NewReader(target)), err
	}
	return os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK|fsinfo.NoFollow, 0)
}
