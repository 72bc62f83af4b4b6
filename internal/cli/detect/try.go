package detect

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/builtin/format"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/state/trust"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/gate"
)

// TrialLimit is as long as anyone will wait for one check at the end of each turn.
const TrialLimit = 2 * time.Minute

const (
	sampleSize = 20 // files for each formatter

	// Most projects have a file that slipped past their formatter, and the hook leaves such a one alone.
	filesPerStray = 10
)

// Try runs the plan's formatters and checks, and notes the fault of each that
// fails, in place of any doubt. It puts back the files that they change. It calls trying before each.
func (plan *Plan) Try(ctx context.Context, trying func(command string)) error {
	committed := committedFiles(ctx, plan.Root)
	for i := range plan.Parts {
		part := &plan.Parts[i]
		for j := range part.Formatters {
			f := &part.Formatters[j]
			trying(f.Command)
			f.Fault = plan.tryFormatter(ctx, f, committed)
		}
		for j := 0; j < len(part.Checks); j++ { //nolint:intrange // a failure may add one
			c := &part.Checks[j]
			trying(c.Command)
			var err error
			if c.Fault, err = plan.tryCheck(ctx, c.Dir, c.Command); err != nil {
				return err
			}
			part.fallBack(j)
		}
	}
	return ctx.Err()
}

// committedFiles returns those that are as they were committed, or all if there is no commit.
func committedFiles(ctx context.Context, root string) []string {
	files := listFiles(ctx, root)
	repo, ok := git.At(root)
	if !ok {
		return files
	}
	status, _ := repo.Status(ctx) // then all count
	unsaved := map[string]bool{}
	for _, e := range status.Entries {
		unsaved[e.Path] = status.Head != ""
	}
	return slices.DeleteFunc(files, func(file string) bool { return unsaved[file] })
}

// formatterOf returns the last formatter that matches a file, or nil.
func (plan *Plan) formatterOf(file string) (last *Formatter) {
	for _, part := range plan.Parts {
		for i, f := range part.Formatters {
			if glob.Match(f.Glob, file) {
				last = &part.Formatters[i]
			}
		}
	}
	return last
}

// tryFormatter runs a formatter as the hook would, on files from all over the project.
func (plan *Plan) tryFormatter(ctx context.Context, f *Formatter, committed []string) (fault string) {
	files := slices.DeleteFunc(slices.Clone(committed), func(file string) bool {
		return plan.formatterOf(file) != f || isTestData(file)
	})
	formatter := config.Formatter{Glob: "*", Args: strings.Fields(f.Command), Trusted: true}
	c := &config.Config{Root: plan.Root, Formatters: []config.Formatter{formatter}}
	c.Grant.Repo = trust.Repo(plan.Root)
	ctx, cancel := context.WithTimeout(ctx, TrialLimit)
	defer cancel()
	tried := min(len(files), sampleSize)
	strays := 0
	for i := range tried {
		name := files[i*len(files)/tried]
		file, ok := format.For(c, filepath.Join(plan.Root, name))
		if !ok {
			continue
		}
		err := file.Check(ctx)
		rejection, rejected := errors.AsType[*format.RejectionError](err)
		switch {
		case errors.Is(err, format.ErrUnformatted):
			fault = fmt.Sprintf("it would change %q, which is committed", name)
			strays++
		case rejected:
			fault = fmt.Sprintf("it fails on %q: %s", name, plan.quote(rejection.Output))
			strays++
		case errors.Is(err, context.DeadlineExceeded):
			return fmt.Sprintf("it took over %v", TrialLimit)
		case err != nil:
			return plain.Flat(err.Error(), 200)
		}
		if strays > tried/filesPerStray {
			return fault
		}
	}
	return ""
}

// isTestData reports whether a file may be out of style on purpose.
func isTestData(file string) bool {
	return glob.Any([]string{"testdata", "*fixtures*", "*snapshots*"}, file)
}

func (plan *Plan) tryCheck(ctx context.Context, dir, command string) (fault string, _ error) {
	before := lookAt(ctx, plan.Root)
	check := gate.Check{Gate: config.Gate{Run: command, Timeout: TrialLimit}, Root: fspath.Physical(plan.Root), Folder: dir}
	result := check.Do(ctx, config.Peek(plan.Root).Redactor(), nil)
	changed, aside, err := before.restore(context.WithoutCancel(ctx))
	if len(changed) > 0 {
		plan.SetAside = append(plan.SetAside, aside)
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("%s changed files, which could not be put back: %w", command, err)
	case len(changed) > 0:
		return fmt.Sprintf("it writes files, such as %q", changed[0]), nil
	case result.Unstarted:
		return "it cannot start: " + plan.quote(result.Problem), nil
	case result.Took >= TrialLimit:
		return fmt.Sprintf("it took over %v", TrialLimit), nil
	case result.Failed():
		return "it fails: " + plan.quote(result.Cause()), nil
	}
	_ = check.RememberPass(ctx) // without it, the gate only cannot say that a failure is new
	return "", nil
}

// quote makes the first line of a program's output fit for a file that will be committed.
func (plan *Plan) quote(output string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(config.Peek(plan.Root).Redactor().Mask(output)), "\n")
	return strings.TrimRight(plain.Flat(strings.ReplaceAll(line, plan.Root, "."), 100), ".")
}
