package git

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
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

// Edited returns those of some files that are not as in the index.
func (r Repo) Edited(ctx context.Context, files []Entry) ([]Entry, error) {
	var present, deleted []Entry
	for _, e := range files {
		info, err := os.Lstat(filepath.Join(r.Root, e.Path))
		switch {
		case e.Submodule:
		case err != nil:
			e.Worktree = Deleted
			deleted = append(deleted, e)
		case info.Mode().IsRegular():
			present = append(present, e)
		}
	}
	edited, err := r.differing(ctx, present)
	// Unlike git status, hash-object converts the line ends of a file that was committed with CRLF.
	if err == nil && slices.ContainsFunc(edited, r.mayHaveCRLF) {
		edited, err = r.differing(ctx, edited, "--no-filters")
	}
	return append(deleted, edited...), err
}

// differing returns those of some files whose hash is not that in the index, or is not known.
func (r Repo) differing(ctx context.Context, files []Entry, options ...string) ([]Entry, error) {
	if len(files) == 0 {
		return nil, nil
	}
	var paths []string
	for _, e := range files {
		paths = append(paths, quotePath(e.Path))
	}
	out, err := r.In(r.Root).Pipe(ctx, asLines(paths), append([]string{"hash-object", "--stdin-paths"}, options...)...)
	ids := strings.Fields(string(out))
	var differing []Entry
	for i, e := range files {
		if i >= len(ids) || ids[i] != e.IndexID {
			differing = append(differing, e)
		}
	}
	return differing, err
}

func (r Repo) mayHaveCRLF(e Entry) bool {
	text, err := readSmall(filepath.Join(r.Root, e.Path))
	return err != nil || strings.Contains(text, "\r\n")
}

// quotePath writes a path as git reads it from a line.
func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(path) + `"`
}
