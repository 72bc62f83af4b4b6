package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

func managedFile() string {
	if runtime.GOOS == "windows" {
		return `C:\ProgramData\snaphook\config.toml` // not %ProgramData%, which anyone can set
	}
	return "/etc/snaphook/config.toml"
}

func userFile() string {
	base := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(home, ".config")
	}
	return filepath.Join(base, "snaphook", "config.toml")
}

// locate finds the project that holds dir and its file, present or not. The
// others are the files of the projects that a cd to dir would otherwise shed:
// those that enclose it, and the one in which the agent was started.
func locate(dir string) (root, own string, others []string) {
	repo, inGit := git.Find(dir)
	root = repo.Root
	if !inGit {
		root = filepath.Clean(dir)
		if others = filesFrom(root); len(others) > 0 {
			root, others = filepath.Dir(others[0]), others[1:]
		}
	} else if above := filepath.Dir(root); above != root {
		others = filesFrom(above)
	}
	own = filepath.Join(root, FileName)
	start := os.Getenv("CLAUDE_PROJECT_DIR")
	if filepath.IsAbs(start) && !fspath.Holds(root, start) && !fspath.Holds(start, root) {
		for _, file := range filesFrom(filepath.Clean(start)) {
			if !slices.Contains(others, file) {
				others = append(others, file)
			}
		}
	}
	if repo.GitDir != repo.CommonDir && filepath.Base(repo.CommonDir) == ".git" {
		// The main worktree's file is another version of this one, and stands
		// in for it where it is not committed.
		main := filepath.Join(filepath.Dir(repo.CommonDir), FileName)
		others = slices.DeleteFunc(others, func(file string) bool { return file == main })
		if !fspath.Exists(own) && fspath.Exists(main) {
			own = main
		}
	}
	slices.Reverse(others)
	return root, own, others
}

// filesFrom lists the project files in dir and above it, nearest first.
func filesFrom(dir string) (files []string) {
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		file := filepath.Join(dir, FileName)
		if !fspath.Exists(file) {
			continue
		}
		// Anyone may have left a file in a shared folder such as /tmp.
		if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky == 0 {
			files = append(files, file)
		}
	}
	return files
}
