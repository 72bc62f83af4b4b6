package git

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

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

// Hidden returns what git status does not look at: the files that --skip-worktree
// or --assume-unchanged hides, with the mode and id in the index, and submodules.
func (r Repo) Hidden(ctx context.Context) ([]Entry, error) {
	out, err := r.In(r.Root).Output(ctx, "ls-files", "-z", "-v", "--stage")
	var hidden []Entry
	for line := range strings.SplitSeq(string(out), "\x00") {
		tag, rest, _ := strings.Cut(line, " ")
		mode, rest, _ := strings.Cut(rest, " ")
		skipped := tag == "S" || tag == "s"
		submodule := mode == "160000"
		if tag != "h" && !skipped && !submodule {
			continue
		}
		id, rest, _ := strings.Cut(rest, " ")
		_, path, _ := strings.Cut(rest, "\t")
		// A sparse checkout skips the files that it leaves out.
		if _, err := os.Lstat(filepath.Join(r.Root, path)); err == nil || !skipped {
			hidden = append(hidden, Entry{
				Path: path, Index: Unchanged, Worktree: Modified, Submodule: submodule, IndexMode: mode, IndexID: id,
			})
		}
	}
	return hidden, err
}

// Edited returns those of the hidden files that are not as in the index.
func (r Repo) Edited(ctx context.Context, hidden []Entry) ([]Entry, error) {
	var present, edited []Entry
	var paths []byte
	for _, e := range hidden {
		info, err := os.Lstat(filepath.Join(r.Root, e.Path))
		switch {
		case e.Submodule:
		case err != nil:
			e.Worktree = Deleted
			edited = append(edited, e)
		case info.Mode().IsRegular():
			present = append(present, e)
			paths = append(paths, quotePath(e.Path)+"\n"...)
		}
	}
	if len(present) == 0 {
		return edited, nil
	}
	out, err := r.In(r.Root).Pipe(ctx, paths, "hash-object", "--stdin-paths")
	ids := strings.Fields(string(out))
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
