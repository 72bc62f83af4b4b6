package hooktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/settings"
)

// Fixture is a project made for one test. A test that names none of it runs in the real one.
type Fixture struct {
	Files files `toml:"files"`
	Git   *struct {
		Branch    string `toml:"branch"`
		Committed files  `toml:"committed"`
		Staged    files  `toml:"staged"`
	} `toml:"git"`
	// Copy names files and folders of the real project, beyond the hooks' own.
	Copy []string `toml:"copy"`
}

// files holds the text of each path.
type files map[string]string

func (f files) paths() []string { return slices.Sorted(maps.Keys(f)) }

func (f Fixture) isWanted() bool { return f.Files != nil || f.Git != nil || f.Copy != nil }

func (f Fixture) validate(dir string) error {
	paths := slices.Concat(f.Copy, f.Files.paths())
	if f.Git != nil {
		paths = slices.Concat(paths, f.Git.Committed.paths(), f.Git.Staged.paths())
	}
	for _, path := range paths {
		first, _, _ := strings.Cut(filepath.ToSlash(filepath.Clean(path)), "/")
		if !filepath.IsLocal(path) || strings.EqualFold(first, ".git") || strings.HasPrefix(path, "~") {
			return fmt.Errorf("a fixture cannot have %q; give a path within the project, and outside .git", path)
		}
	}
	for _, path := range f.Copy {
		if _, err := os.Stat(filepath.Join(dir, path)); err != nil {
			return fmt.Errorf("%w; copy takes paths from the project's folder", err)
		}
	}
	return nil
}

// create builds the fixture in an empty folder, with copies of the project's hooks.
func (f Fixture) create(ctx context.Context, dir string, project *settings.Layers) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	c := copier{from: project.Dir, to: root}
	for _, path := range slices.Concat(hookFiles(project), f.Copy) {
		if err := c.copy(path); err != nil {
			return err
		}
	}
	if f.Git != nil {
		if err := f.createRepository(ctx, root, c.copied); err != nil {
			return err
		}
	}
	return f.Files.write(root)
}

// createRepository commits the copies too, so that git shows only the test's own changes.
func (f Fixture) createRepository(ctx context.Context, root *os.Root, copied []string) error {
	repo := git.Scratch(root.Name())
	for _, step := range []func() error{
		func() error { return repo.Init(ctx, cmp.Or(f.Git.Branch, "main")) },
		func() error { return f.Git.Committed.write(root) },
		func() error { return repo.Stage(ctx, append(copied, f.Git.Committed.paths()...)) },
		func() error { return repo.Commit(ctx) },
		func() error { return f.Git.Staged.write(root) },
		func() error { return repo.Stage(ctx, f.Git.Staged.paths()) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (f files) write(root *os.Root) error {
	for path, text := range f {
		mode := fs.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := write(root, path, []byte(text), mode); err != nil {
			return err
		}
	}
	return nil
}

func write(root *os.Root, path string, data []byte, mode fs.FileMode) error {
	if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return root.WriteFile(path, data, mode)
}

// carryOut creates the file in a fixture that an event says has been written, unless the test gave it.
func carryOut(e *hook.Event, dir string) error {
	path := e.Input("file_path")
	rel, inside := fspath.Rel(dir, path)
	if e.Name != hook.PostToolUse || e.Tool != "Write" || !inside || fspath.Exists(path) {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return files{rel: e.Input("content")}.write(root)
}

// hookFiles returns the project's agent settings, and every file that a hook's command names.
func hookFiles(l *settings.Layers) []string {
	paths := []string{".claude", ".mcp.json", ".snaphook.toml"}
	separates := func(r rune) bool { return strings.ContainsRune(" \t\n;&|()<>=", r) }
	unquoted := strings.NewReplacer(`"`, "", "'", "", "${CLAUDE_PROJECT_DIR}", ".", "$CLAUDE_PROJECT_DIR", ".")
	for _, h := range l.Hooks() {
		for _, word := range strings.FieldsFunc(unquoted.Replace(h.String()), separates) {
			if filepath.IsLocal(word) && isProgram(filepath.Join(l.Dir, word)) {
				paths = append(paths, word)
			}
		}
	}
	return paths
}

// isProgram tells a hook's script from the data that it looks at, which is for the test to give.
func isProgram(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	scripts := []string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".ps1"}
	return info.Mode()&0o111 != 0 || slices.Contains(scripts, filepath.Ext(path))
}

const maxCopy = 256 << 20

// copier copies parts of a project. Links become files, so that no hook can write through one.
type copier struct {
	from   string
	to     *os.Root
	size   int
	copied []string // the paths that were asked for, and held a file
}

func (c *copier) copy(path string) error {
	source := fspath.Physical(filepath.Join(c.from, path))
	before := c.size
	err := filepath.WalkDir(source, func(file string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, _ := fspath.Rel(source, file)
		rel = filepath.Join(path, rel)
		if d.Name() == ".git" || filepath.ToSlash(rel) == ".claude/worktrees" {
			return skip(d)
		}
		return c.copyFile(file, rel)
	})
	if c.size > before {
		c.copied = append(c.copied, path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func skip(d fs.DirEntry) error {
	if d.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func (c *copier) copyFile(file, rel string) error {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	c.size += int(info.Size()) + 1
	if c.size > maxCopy {
		return fmt.Errorf("with %s, the copies pass %d MB", rel, maxCopy>>20)
	}
	data, err := state.ReadFile(file)
	if err != nil {
		return err
	}
	return write(c.to, rel, data, info.Mode().Perm()|0o600)
}

// relocate returns the settings of the same session, had it started in dir.
func relocate(l *settings.Layers, dir string) *settings.Layers {
	moved := &settings.Layers{Options: l.Options, Root: dir, Files: l.Files, Plugins: l.Plugins, Untrusted: l.Untrusted}
	moved.Dir = dir
	return moved
}
