package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/snaphook/snaphook/internal/sys/proc"
)

const maxOutput = 128 << 20

type setting struct{ key, value string }

// overrides switch off each way in which reading a repository runs a program
// or writes to it, filters aside.
var overrides = []setting{
	{"core.fsmonitor", ""}, // before git 2.36, "false" is a program's name
	{"core.hooksPath", os.DevNull},
	{"safe.bareRepository", "explicit"},
	{"log.showSignature", "false"},
	{"format.pretty", "medium"}, // %G? would check signatures
	{"diff.autoRefreshIndex", "false"},
	{"diff.ignoreSubmodules", "dirty"},
	{"diff.submodule", "short"},
	{"status.submoduleSummary", "false"},
	{"submodule.recurse", "false"},
	{"color.ui", "false"},
}

// ExitError is a git that ran and failed.
type ExitError struct {
	Command string // "status"
	Code    int
	Stderr  string
}

func (e *ExitError) Error() string {
	line, _, _ := strings.Cut(strings.TrimSpace(e.Stderr), "\n")
	return "git " + e.Command + ": " + cmp.Or(line, "exit status "+strconv.Itoa(e.Code))
}

// Output runs a git command that only reads, args[0] being its name, and
// returns its standard output. A status other than 0 is an [*ExitError].
//
// The index is never refreshed, so "diff --name-only" also names files that
// were merely touched; [Repo.Status] does not.
func (r Repo) Output(ctx context.Context, args ...string) ([]byte, error) {
	return r.Pipe(ctx, nil, args...)
}

// Pipe is [Repo.Output] with a standard input.
func (r Repo) Pipe(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	filters, err := r.blankFilters(ctx)
	if err != nil {
		return nil, err
	}
	if args[0] == "status" && r.Watched() {
		filters = append(filters, setting{"core.fsmonitor", "true"}) // git's own daemon, not a program that is named
	}
	return r.run(ctx, filters, stdin, slices.Concat(args[:1], safeOptions(args[0]), args[1:]))
}

// paths runs a git command that lists paths with -z.
func (r Repo) paths(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Output(ctx, args...)
	return splitNUL(out), err
}

func splitNUL(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

func asLines(lines []string) []byte { return []byte(strings.Join(lines, "\n") + "\n") }

// safeOptions overrule what no setting can: each driver's and submodule's own.
func safeOptions(command string) []string {
	switch command {
	case "status":
		return []string{"--ignore-submodules=dirty"}
	case "diff", "diff-files", "diff-index", "diff-tree", "log", "show":
		return []string{"--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	case "blame", "grep":
		return []string{"--no-textconv"}
	}
	return nil
}

// ErrHangs is the error in a working tree whose git has had to be ended.
var ErrHangs = errors.New("git takes too long")

// hung holds the roots of those trees, so that of the hooks which handle one
// event only the first waits. A git that had less than fairTime may not be slow.
var hung sync.Map

const fairTime = 500 * time.Millisecond

func (r Repo) run(ctx context.Context, extra []setting, stdin []byte, args []string) ([]byte, error) {
	if _, known := hung.Load(r.Root); known {
		return nil, ErrHangs
	}
	start := time.Now()
	res, err := proc.Cmd{
		Args:  commandLine(slices.Concat(overrides, extra), args),
		Dir:   cmp.Or(r.dir, r.Root),
		Env:   r.environ(),
		Stdin: stdin,
		Limit: maxOutput,
	}.Run(ctx)
	switch {
	case err != nil && ctx.Err() != nil && time.Since(start) >= fairTime:
		hung.Store(r.Root, true)
		return nil, ErrHangs
	case err != nil:
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	case res.Code == usageError && errors.Is(Check(ctx), ErrTooOld):
		return nil, ErrTooOld
	case res.Code != 0:
		return res.Stdout, &ExitError{args[0], res.Code, string(res.Stderr)}
	case res.Truncated || res.Lingered:
		return nil, fmt.Errorf("git %s: its output could not be read to the end", args[0])
	}
	return res.Stdout, nil
}

// commandLine passes settings with -c, which every git obeys. Before 2.31 those in
// GIT_CONFIG_COUNT are silently ignored.
func commandLine(settings []setting, args []string) []string {
	line := []string{"git", "--no-pager", "--no-optional-locks"}
	for _, s := range settings {
		line = append(line, "-c", s.key+"="+s.value)
	}
	return append(line, args...)
}

// environ pins git to this repository. Of the caller's GIT_ variables only
// those remain that say where the user's own configuration is.
func (r Repo) environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		switch name = strings.ToUpper(name); name {
		case "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM":
			return false
		}
		return strings.HasPrefix(name, "GIT_")
	})
	return append(env, "GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+r.Root, "LC_ALL=C",
		// A partial clone fetches what it lacks, through programs that it names.
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
}

// blankFilters returns settings that empty each filter which the repository
// defines. The user's own, such as Git LFS, keep working.
func (r Repo) blankFilters(ctx context.Context) ([]setting, error) {
	if !mayFilter(filepath.Join(r.CommonDir, "config")) && !mayFilter(filepath.Join(r.GitDir, "config.worktree")) {
		return nil, nil
	}
	out, err := r.run(ctx, nil, nil, []string{"config", "--list", "--name-only", "--show-scope", "-z"})
	if err != nil {
		return nil, err
	}
	var blanks []setting
	fields := strings.Split(string(out), "\x00")
	for ; len(fields) >= 2; fields = fields[2:] {
		scope, key := fields[0], fields[1]
		if strings.HasPrefix(key, "lfs.extension.") { // programs that Git LFS would run
			key = "filter.lfs.clean"
		}
		if scope == "system" || scope == "global" || !strings.HasPrefix(key, "filter.") {
			continue
		}
		name := key[:strings.LastIndexByte(key, '.')]
		if strings.Contains(name, "=") { // -c would take it for the start of the value
			return nil, fmt.Errorf("the repository's %q cannot be switched off, as its name has an =; rename it", name)
		}
		blanks = append(blanks, setting{name + ".clean", ""}, setting{name + ".smudge", ""},
			setting{name + ".process", ""}, setting{name + ".required", "false"})
	}
	return blanks, nil
}

// mayFilter spares most repositories a second git: a section's name cannot be
// escaped or split, so a file without these words defines no filter.
func mayFilter(config string) bool {
	text, err := readSmall(config)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	text = strings.ToLower(text)
	return strings.Contains(text, "[filter") || strings.Contains(text, "[include") || strings.Contains(text, "[lfs")
}
