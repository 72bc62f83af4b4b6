// Package gate decides which of a project's checks a set of changed files calls
// for, runs them, and keeps track of what a session has left unchecked.
package gate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// Check is a gate that is due, in one folder.
type Check struct {
	config.Gate
	Root    string
	Folder  string   // where its command runs, relative to Root
	Cause   string   // the first changed file that it is due for
	Missing []string // those of Also that have not changed
}

// Due returns the checks that changes to these files, relative to root, call for.
func Due(root string, gates []config.Gate, changed []string) []Check {
	var checks []Check
	for _, g := range gates {
		causes := changed
		if len(g.Changed) > 0 {
			causes = slices.DeleteFunc(slices.Clone(changed), func(rel string) bool { return !glob.Any(g.Changed, rel) })
		}
		if len(causes) == 0 {
			continue
		}
		if len(g.Also) > 0 {
			missing := slices.DeleteFunc(slices.Clone(g.Also), func(pattern string) bool {
				return slices.ContainsFunc(changed, func(rel string) bool { return glob.Match(pattern, rel) })
			})
			checks = append(checks, Check{Gate: g, Root: root, Folder: ".", Cause: causes[0], Missing: missing})
			continue
		}
		folders := []string{path.Clean(filepath.ToSlash(g.Dir))}
		if g.Each != "" {
			folders = packages(root, g.Each, causes)
		}
		for _, folder := range folders {
			if !slices.ContainsFunc(checks, func(c Check) bool { return c.Run == g.Run && c.Folder == folder }) {
				checks = append(checks, Check{Gate: g, Root: root, Folder: folder, Cause: causes[0]})
			}
		}
	}
	return checks
}

// packages returns for each file the nearest folder above it that holds marker.
func packages(root, marker string, files []string) []string {
	var folders []string
	seen := map[string]bool{}
	for _, rel := range files {
		for dir := path.Dir(rel); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			if _, err := os.Stat(filepath.Join(root, dir, marker)); err == nil {
				folders = append(folders, dir)
				break
			}
		}
	}
	slices.Sort(folders)
	return folders
}

// Name returns the check in a few words: "go test ./... (in api)".
func (c Check) Name() string {
	switch {
	case c.Run == "":
		return "also change " + strings.Join(c.Also, ", ")
	case c.Folder == ".":
		return c.Run
	}
	return c.Run + " (in " + c.Folder + ")"
}

// Result is the outcome of one check.
type Result struct {
	Check
	Problem string // why it failed: "exit status 1"; empty if it passed
	Output  string // the end of what its command printed
	Took    time.Duration
}

// Do runs the check. If echo is set, it gets the command's output as it comes.
func (c Check) Do(ctx context.Context, echo io.Writer) Result {
	r := Result{Check: c}
	if c.Run == "" {
		if len(c.Missing) > 0 {
			r.Problem = fmt.Sprintf("%q changed, but %s did not", c.Cause, strings.Join(c.Missing, " and "))
		}
		return r
	}
	dir := filepath.Join(c.Root, c.Folder)
	if _, err := os.Stat(dir); err != nil { // Start would blame the shell
		r.Problem = "there is no folder " + c.Folder
		return r
	}
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	start := time.Now()
	res, err := proc.Cmd{
		Line: c.Run, Dir: dir, Env: append(os.Environ(), "NO_COLOR=1", "PWD="+dir),
		Combined: true, Tail: true, Limit: 256 << 10, Echo: echo,
	}.Run(ctx)
	r.Output, r.Took = usefulEnd(string(res.Stdout)), time.Since(start)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		r.Problem = "timed out after " + min(c.Timeout, r.Took.Round(time.Millisecond)).String()
	case err != nil:
		r.Problem = err.Error()
	case res.Code < 0:
		r.Problem = "killed by a signal"
	case res.Code > 0:
		r.Problem = fmt.Sprint("exit status ", res.Code)
	}
	return r
}

// counted returns the changed files that a check could care about.
func counted(ctx context.Context, store *checkpoint.Store, old, now *checkpoint.Checkpoint) ([]string, error) {
	isOutput := checkpoint.Output(ctx, now.Root)
	counts := func(f checkpoint.File) bool {
		return f.State != checkpoint.Ignored && f.State != checkpoint.Companion && !isOutput(f)
	}
	files, err := store.Changes(ctx, old, now)
	var changed []string
	for _, f := range files {
		if was, _ := old.File(f.Path); counts(f) && counts(was) {
			changed = append(changed, f.Path)
		}
	}
	return changed, err
}
