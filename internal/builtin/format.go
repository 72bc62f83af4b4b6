package builtin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin/format"
	"github.com/snaphook/snaphook/internal/guard/effect/patch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

var formatHook = Hook{
	Name:    "format",
	Summary: "Runs the project's formatter on the file just edited",
	Events:  []agent.Kind{agent.BeforeTool, agent.AfterTool},
	After:   []tool.Kind{tool.Write, tool.Edit, tool.Patch},
	Limit:   formatLimit + 5*time.Second,
	Due:     func(j *Job) bool { return len(j.Config.Formatters) > 0 && j.isEdit() },
	Run:     runFormat,
}

const formatLimit = 20 * time.Second

// The session's files for each file that is being edited.
const (
	originalPrefix = "format-original " // its content before the edit
	rejectedPrefix = "format-rejected " // the hash of content that the formatter refused
)

func runFormat(ctx context.Context, j *Job) (reply agent.Reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, formatLimit)
	defer cancel()
	for _, path := range j.edited() {
		f, ok := format.For(j.Config, path)
		switch {
		case !ok:
		case j.Kind == agent.AfterTool:
			complaint, fault := formatFile(ctx, j, f)
			reply.Merge(complaint)
			err = errors.Join(err, fault)
		case j.Reply.Decision != agent.Block:
			err = errors.Join(err, keepOriginal(j, f))
		}
	}
	return reply, err
}

// keepOriginal notes what a file holds before an edit. While the agent mends a
// syntax error of its own, the original is still the one from before that error.
func keepOriginal(j *Job, f format.File) error {
	content, _ := f.Read() // a new file holds nothing
	if move, moves := j.movedFrom(f.Path); moves {
		content, _ = format.File{Path: move}.Read()
	}
	rejected, _ := j.State().Read(rejectedPrefix + f.Path)
	if string(rejected) == state.Name(string(content)) {
		return nil
	}
	return j.State().Write(originalPrefix+f.Path, content)
}

// original returns what a file held before the edit. Where no event came before
// the edit, it is worked out from the call, or else taken from the last commit.
func original(ctx context.Context, j *Job, f format.File) []byte {
	if j.State().Has(originalPrefix + f.Path) {
		content, _ := j.State().Read(originalPrefix + f.Path)
		return content
	}
	if j.Call.Replaced != "" && j.Call.Content != "" {
		content, _ := f.Read()
		return bytes.Replace(content, []byte(j.Call.Content), []byte(j.Call.Replaced), 1)
	}
	repo, ok := git.Find(filepath.Dir(f.Path))
	if !ok {
		return nil
	}
	name, _ := fspath.Rel(repo.Root, f.Path)
	content, _ := repo.Checkout(ctx, "HEAD", name)
	return content
}

// formatFile answers with what the formatter has against the file, for the model.
func formatFile(ctx context.Context, j *Job, f format.File) (agent.Reply, error) {
	before := original(ctx, j, f)
	err := f.Format(ctx, before)
	program := f.Args[0]
	if rejection, ok := errors.AsType[*format.RejectionError](err); ok {
		content, _ := f.Read()
		output := j.Redactor().Excerpt(rejection.Output, 2000)
		reason := fmt.Sprintf("The edit was saved, but %s cannot format %s:\n%s", program, f.Name, output)
		return agent.Reply{Decision: agent.Block, Reason: reason}, errors.Join(
			j.State().Write(originalPrefix+f.Path, before),
			j.State().Write(rejectedPrefix+f.Path, []byte(state.Name(string(content)))),
		)
	}
	for _, prefix := range []string{originalPrefix, rejectedPrefix} {
		_, _ = j.State().Remove(prefix + f.Path) // what stays goes with the session
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("%s took over %v, so the file was left as it was; check %s", program, formatLimit, f.Origin)
	case errors.Is(err, format.ErrUnformatted):
		j.Log(journal.Entry{Verdict: journal.Note, Message: "left as written: " + err.Error(), Paths: []string{f.Path}})
		err = nil
	case errors.Is(err, format.ErrMissing):
		j.Tell("missing "+program, fmt.Sprintf(
			"%s is not installed, so %s was not formatted. Install it, or change %s.", program, f.Name, f.Origin))
		err = nil
	case err != nil:
		err = fmt.Errorf("%w; check %s", err, f.Origin)
	}
	return agent.Reply{}, err
}

// movedFrom returns the file that a patch moves to a path with no links in it.
func (j *Job) movedFrom(path string) (string, bool) {
	if j.Call.Kind != tool.Patch {
		return "", false
	}
	place := func(name string) string {
		if !filepath.IsAbs(name) {
			name = filepath.Join(j.Call.Dir, name)
		}
		return fspath.Physical(name)
	}
	for _, change := range patch.Parse(j.Call.Command) {
		if change.MoveTo != "" && place(change.MoveTo) == path {
			return place(change.Path), true
		}
	}
	return "", false
}
