package git

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// Unsaved is a [Repo.Status] whose answers for parts of a tree add up to the
// answer for all of it: a rename is a deletion and an addition. It does not
// count commits.
func (r Repo) Unsaved(ctx context.Context, paths ...string) (Status, error) {
	args := []string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--",
	}
	magic := ":(literal)"
	if fspath.FoldsCase() {
		magic = ":(literal,icase)"
	}
	for _, p := range paths {
		args = append(args, magic+p)
	}
	out, err := r.In(r.Root).Output(ctx, args...)
	if err != nil {
		return Status{}, err
	}
	return parseStatus(string(out))
}

// Watched reports whether git's own fsmonitor daemon is at work in this tree.
// It starts no git.
func (r Repo) Watched() bool {
	if _, err := os.Lstat(filepath.Join(r.GitDir, "fsmonitor--daemon")); err != nil {
		return false
	}
	if runtime.GOOS == "windows" { // its pipe is not in the folder
		return true
	}
	_, err := os.Lstat(filepath.Join(r.GitDir, "fsmonitor--daemon.ipc"))
	return err == nil
}

// Controls returns the files and the folders of refs whose change can alter
// what [Repo.Unsaved], [Repo.Hidden] or [Repo.Tips] answer, present or not.
func (r Repo) Controls() (files, folders []string) {
	for _, name := range [...]string{"index", "HEAD", "config.worktree", "reftable/tables.list"} {
		files = append(files, filepath.Join(r.GitDir, name))
	}
	for _, name := range [...]string{
		"config", "info/exclude", "info/attributes", "packed-refs",
		"refs/stash", "logs/refs/stash", "reftable/tables.list",
	} {
		files = append(files, filepath.Join(r.CommonDir, name))
	}
	return files, []string{filepath.Join(r.CommonDir, "refs", "heads"), filepath.Join(r.CommonDir, "refs", "remotes")}
}

// Hidden returns the files that git has been told not to look at, by
// --skip-worktree or --assume-unchanged, with the mode and id in the index.
func (r Repo) Hidden(ctx context.Context) ([]Entry, error) {
	out, err := r.In(r.Root).Output(ctx, "ls-files", "-z", "-v")
	var paths []string
	for line := range strings.SplitSeq(string(out), "\x00") {
		tag, path, _ := strings.Cut(line, " ")
		if tag != "S" && tag != "s" && tag != "h" {
			continue
		}
		// A sparse checkout hides the files that it leaves out.
		if _, err := os.Lstat(filepath.Join(r.Root, path)); err == nil {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 || err != nil {
		return nil, err
	}

	slices.Sort(paths)
	out, err = r.In(r.Root).Output(ctx, "ls-files", "-z", "--stage")
	var hidden []Entry
	for line := range strings.SplitSeq(string(out), "\x00") {
		meta, path, _ := strings.Cut(line, "\t")
		if _, found := slices.BinarySearch(paths, path); found {
			mode, rest, _ := strings.Cut(meta, " ")
			id, _, _ := strings.Cut(rest, " ")
			e := Entry{Path: path, Index: Unchanged, Worktree: Modified, IndexMode: mode, IndexID: id}
			hidden = append(hidden, e)
		}
	}
	return hidden, err
}

// Edited returns those of the hidden files whose text is not the index's.
func (r Repo) Edited(ctx context.Context, hidden []Entry) ([]Entry, error) {
	var present []Entry
	var paths []byte
	for _, e := range hidden {
		if info, err := os.Lstat(filepath.Join(r.Root, e.Path)); err == nil && info.Mode().IsRegular() {
			present = append(present, e)
			paths = append(paths, quotePath(e.Path)+"\n"...)
		}
	}
	if len(present) == 0 {
		return nil, nil
	}
	out, err := r.In(r.Root).Pipe(ctx, paths, "hash-object", "--stdin-paths")
	ids := strings.Fields(string(out))
	var edited []Entry
	for i, e := range present {
		if i >= len(ids) || ids[i] != e.IndexID {
			edited = append(edited, e)
		}
	}
	return edited, err
}

// quotePath writes a path as git reads it from a line.
func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(path) + `"`
}
