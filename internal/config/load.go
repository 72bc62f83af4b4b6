package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/snaphook/snaphook/internal/git"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/trust"
)

// maxFile holds a thousand rules.
const maxFile = 128 << 10

// Load merges the layers that apply in dir, which is absolute, and keeps a
// copy of each file that parses. What goes wrong is in [Config.Problems].
func Load(dir string) *Config { return load(managedFile(), dir, true) }

// Peek is [Load], but writes nothing.
func Peek(dir string) *Config { return load(managedFile(), dir, false) }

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

func load(managedFile, dir string, keep bool) *Config {
	root, own, others := locate(dir)
	m := &merge{Config: &Config{Root: root, Checkpoint: defaultLimits, Grant: trust.Grant{Subject: trust.Config}}, keep: keep}
	m.add(managed, managedFile)
	if file := userFile(); file != "" {
		m.add(user, file)
	}
	for _, file := range others {
		m.add(enclosing, file)
	}
	m.add(project, own)
	if file := filepath.Join(root, FileName); file != own {
		m.Files = append(m.Files, file)
	}

	if len(m.held) == 0 {
		return m.Config
	}
	m.Grant.Repo = trust.Repo(root)
	if !m.Grant.Approved() {
		first := max(0, slices.IndexFunc(m.held, func(c change) bool { return c.File == own }))
		m.Problems = append(m.Problems, Problem{
			Untrusted, m.held[first].Place,
			"this project is not trusted with " + describe(m.Grant.Items) + ", so only what it tightens applies",
			"Run `snaphook trust` to review and approve.",
		})
		return m.Config
	}
	for _, c := range m.held {
		m.commit(c)
	}
	return m.Config
}

// describe counts items by their effect: "2 commands and 1 note".
func describe(items []trust.Item) string {
	var parts []string
	for _, kind := range [][2]string{{trust.Runs, "command"}, {trust.Loosens, "loosening"}, {trust.Notes, "note"}} {
		n := 0
		for _, item := range items {
			if item.Effect == kind[0] {
				n++
			}
		}
		if n == 1 {
			parts = append(parts, "1 "+kind[1])
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", n, kind[1]))
		}
	}
	return strings.Replace(strings.Join(parts, " and "), " and", ",", max(0, len(parts)-2))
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
	if start := os.Getenv("CLAUDE_PROJECT_DIR"); filepath.IsAbs(start) && !within(start, root) && !within(root, start) {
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
		if !exists(own) && exists(main) {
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
		if !exists(file) {
			continue
		}
		// Anyone may have left a file in a shared folder such as /tmp.
		if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky == 0 {
			files = append(files, file)
		}
	}
	return files
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// open returns the document in a file, or its last good copy. It reports
// whether the file is there at all.
func (m *merge) open(file string) (doc *node, present bool) {
	var f *fault
	data, err := state.ReadSmall(file, maxFile)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, false
	case errors.Is(err, fs.ErrPermission) && !exists(file):
		return nil, false // behind a closed folder, as when HOME is another user's
	case err != nil:
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		f = &fault{0, "cannot be read: " + err.Error(), "Replace or remove it."}
	default:
		doc, f = parse(data)
	}
	if f == nil && !m.keep {
		return doc, true
	}

	sum := sha256.Sum256([]byte(file))
	path, pathErr := state.Path("config", hex.EncodeToString(sum[:16])+".toml")
	good, err := state.ReadSmall(path, maxFile)
	if f == nil {
		if pathErr == nil && (err != nil || !bytes.Equal(good, data)) {
			keepCopy(path, data)
		}
		return doc, true
	}
	problem := Problem{Unreadable, Place{file, f.line}, f.text + ", so its rules are unknown", f.fix}
	if doc, f2 := parse(good); err == nil && f2 == nil {
		problem.Kind, problem.Text = Stale, f.text+", so its last good copy applies"
		m.Problems = append(m.Problems, problem)
		return doc, true
	}
	m.Problems = append(m.Problems, problem)
	return nil, true
}

// keepCopy may fail unnoticed: without a copy, a broken file makes the guard ask.
func keepCopy(path string, data []byte) {
	_ = state.WriteFile(path, data)
	_ = state.Prune(filepath.Dir(path), state.Limits{Count: 500})
}
