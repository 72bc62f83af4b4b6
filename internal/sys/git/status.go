package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// State is how a file differs from HEAD in the index, or from the index in the
// working tree: one of git's status letters.
type State byte

// The states that callers tell apart.
const (
	Unchanged State = '.'
	Modified  State = 'M'
	Added     State = 'A'
	Deleted   State = 'D'
	Unmerged  State = 'U'
	Untracked State = '?'
	Ignored   State = '!'
)

// Entry is one path that is not as it was committed.
type Entry struct {
	// Path is relative to the root, with forward slashes. It ends in one for an
	// ignored folder or a nested repository, whose files are not listed.
	Path string
	// Both are Untracked, both Ignored or both Unmerged for such a path.
	Index, Worktree State
	Submodule       bool
	IndexMode       string // in octal; this and IndexID are set for tracked, merged paths
	IndexID         string // the staged object
}

// Status is the state of a working tree.
type Status struct {
	Head          string // the commit; empty before the first
	Branch        string // empty when HEAD is detached
	Upstream      string
	Ahead, Behind int
	Entries       []Entry
}

// Status reports on the whole working tree, or on what lies at and under paths.
// They are literal, and absolute or relative to the root.
func (r Repo) Status(ctx context.Context, paths ...string) (Status, error) {
	return r.status(ctx, []string{"--renames"}, ":(literal)", paths)
}

// Unsaved is a [Repo.Status] whose answers for parts of a tree add up to the
// answer for all of it: a rename is a deletion and an addition. It does not
// count commits.
func (r Repo) Unsaved(ctx context.Context, paths ...string) (Status, error) {
	magic := ":(literal)"
	if fspath.FoldsCase() {
		magic = ":(literal,icase)"
	}
	return r.status(ctx, []string{"--no-renames", "--no-ahead-behind"}, magic, paths)
}

func (r Repo) status(ctx context.Context, options []string, magic string, paths []string) (Status, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--branch", "--untracked-files=all", "--ignored=matching"}
	args = append(append(args, options...), "--")
	for _, p := range paths {
		args = append(args, magic+p)
	}
	out, err := r.In(r.Root).Output(ctx, args...)
	if err != nil {
		return Status{}, err
	}
	return parseStatus(string(out))
}

// parseStatus reads "Porcelain Format Version 2" of git-status(1).
func parseStatus(out string) (Status, error) {
	var s Status
	for out != "" {
		var line string
		line, out, _ = strings.Cut(out, "\x00")
		kind, rest, _ := strings.Cut(line, " ")
		width := 0 // fields, the last being the path
		switch kind {
		case "#":
			s.header(rest)
			continue
		case "?", "!":
			s.Entries = append(s.Entries, Entry{Path: rest, Index: State(kind[0]), Worktree: State(kind[0])})
			continue
		case "1":
			width = 8
		case "2":
			width = 9
		case "u":
			width = 10
		}
		f := strings.SplitN(rest, " ", width)
		if width == 0 || len(f) != width || len(f[0]) != 2 {
			return Status{}, fmt.Errorf("git status: cannot read %q", line)
		}
		e := Entry{Path: f[width-1], Index: Unmerged, Worktree: Unmerged, Submodule: strings.HasPrefix(f[1], "S")}
		if kind != "u" {
			e.Index = State(f[0][0])
			e.Worktree = State(f[0][1])
			e.IndexMode = f[3]
			e.IndexID = f[6]
		}
		if kind == "2" {
			_, out, _ = strings.Cut(out, "\x00") // the path before a rename
		}
		s.Entries = append(s.Entries, e)
	}
	return s, nil
}

func (s *Status) header(line string) {
	switch name, value, _ := strings.Cut(line, " "); {
	case name == "branch.oid" && value != "(initial)":
		s.Head = value
	case name == "branch.head" && value != "(detached)":
		s.Branch = value
	case name == "branch.upstream":
		s.Upstream = value
	case name == "branch.ab":
		_, _ = fmt.Sscanf(value, "+%d -%d", &s.Ahead, &s.Behind) // "+? -?" if git did not count
	}
}
