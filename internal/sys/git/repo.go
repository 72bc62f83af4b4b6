// Package git is the only package that starts git, and does so in a way that
// runs no program which a repository names. Start with [Find]. Nothing here changes
// a user's repository but [Repo.Unpack] and [Repo.Recreate], which undo calls.
package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// Repo is one working tree of a repository. Its paths are absolute.
type Repo struct {
	Root      string // the top of the working tree
	GitDir    string // holds this working tree's HEAD and index
	CommonDir string // holds what linked worktrees share; otherwise GitDir

	dir string // where git runs, if not in Root
}

// Find returns the working tree that holds dir, which must be absolute and
// need not exist. It starts no git. A bare repository is not found.
func Find(dir string) (Repo, bool) {
	for dir = filepath.Clean(dir); ; dir = filepath.Dir(dir) {
		if r, ok := At(dir); ok {
			return r, true
		}
		if dir == filepath.Dir(dir) {
			return Repo{}, false
		}
	}
}

// At returns the working tree whose top is root.
func At(root string) (Repo, bool) {
	r := Repo{Root: root, GitDir: filepath.Join(root, ".git")}
	info, err := os.Stat(r.GitDir)
	if err != nil {
		return Repo{}, false
	}
	if !info.IsDir() {
		target, ok := strings.CutPrefix(readLine(r.GitDir), "gitdir: ")
		if !ok {
			return Repo{}, false
		}
		r.GitDir = resolve(root, target)
	}
	if _, err := os.Lstat(filepath.Join(r.GitDir, "HEAD")); err != nil {
		return Repo{}, false
	}
	r.CommonDir = r.GitDir
	if common := readLine(filepath.Join(r.GitDir, "commondir")); common != "" {
		r.CommonDir = resolve(r.GitDir, common)
	}
	return r, true
}

// In returns the repository with dir as git's working directory, from which
// relative pathspecs count. A repository nested there is never entered.
func (r Repo) In(dir string) Repo {
	r.dir = dir
	return r
}

// Branch returns the name of the branch that is checked out, or "" if none is.
// It starts git only where refs are kept in a reftable.
func (r Repo) Branch() string {
	name, ok := strings.CutPrefix(readLine(filepath.Join(r.GitDir, "HEAD")), "ref: refs/heads/")
	if !ok {
		return ""
	}
	if name == ".invalid" {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		out, _ := r.Output(ctx, "branch", "--show-current") // no output, no branch
		return strings.TrimSpace(string(out))
	}
	return name
}

// Paused returns the operation that waits for the user, such as "merge", and
// when it stopped. It starts no git.
func (r Repo) Paused() (operation string, since time.Time) {
	for _, sign := range [][2]string{
		{"rebase-apply/applying", "git am"},
		{"rebase-merge", "rebase"},
		{"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"},
		{"BISECT_LOG", "bisect"},
	} {
		if info, err := os.Lstat(filepath.Join(r.GitDir, sign[0])); err == nil {
			return sign[1], info.ModTime()
		}
	}
	return "", time.Time{}
}

// Unfinished returns when an operation that writes files stopped for the user, or the zero time.
func (r Repo) Unfinished() time.Time {
	if operation, since := r.Paused(); operation != "bisect" {
		return since
	}
	return time.Time{}
}

// RemoteURL returns the first remote address in the repository's configuration,
// as it is written there. It starts no git.
func (r Repo) RemoteURL() string {
	config, _ := readSmall(filepath.Join(r.CommonDir, "config"))
	_, remotes, _ := strings.Cut(config, `[remote "`)
	_, url, _ := strings.Cut(remotes, "url = ")
	url, _, _ = strings.Cut(url, "\n")
	return strings.TrimSpace(url)
}

// Submodules returns the paths of the submodules that are checked out. It starts no git.
func (r Repo) Submodules() []string {
	var paths []string
	text, _ := readSmall(filepath.Join(r.Root, ".gitmodules")) // most have none
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		value = strings.Trim(value, " \t\r\n\"")
		inside := fs.ValidPath(value) && value != "." && filepath.IsLocal(value)
		if strings.TrimSpace(key) != "path" || !inside {
			continue
		}
		if _, ok := At(filepath.Join(r.Root, value)); ok {
			paths = append(paths, value)
		}
	}
	return paths
}

// resolve follows a pointer that git wrote in dir. Its ".." steps count from
// where dir really is.
func resolve(dir, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(fspath.Physical(dir), target)
}

// readLine returns one of git's one-line files, or "" if it cannot be read.
func readLine(path string) string {
	text, _ := readSmall(path)
	return strings.TrimRight(text, "\r\n")
}

// readSmall reads a file that a stranger may have made huge or a named pipe.
func readSmall(path string) (string, error) {
	data, err := state.ReadSmall(path, 1<<20)
	return string(data), err
}
