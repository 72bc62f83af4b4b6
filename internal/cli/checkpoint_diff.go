package cli

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/secret/known"
	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

func showCheckpoint(cmd *cobra.Command, h *history, args []string, asJSON bool) error {
	ctx, p := cmd.Context(), stdout(cmd)
	from, err := h.byID(ctx, args[0])
	if err != nil {
		return err
	} else if from == nil {
		return noSuchCheckpoint(args[0])
	}
	paths, err := h.paths(args[1:])
	if err != nil {
		return err
	}
	h.config = config.Peek(h.Root) // the checkpoint may be of another project
	plan := h.Plan(ctx, from, paths, false)
	report := reportCheckpoint(h.redacted(from))
	report.Changes = []fileReport{}
	whole := plan
	if len(paths) > 0 {
		whole = h.Plan(ctx, from, nil, false)
	}
	redactor := h.redactorAt(ctx, whole)
	for _, step := range plan.Steps {
		diff, excuse := stepDiff(ctx, h, plan, step, redactor)
		report.Changes = append(report.Changes, fileReport{step.Path, action(step), excuse, step.Live, diff})
	}
	if asJSON {
		return p.JSON(report)
	}

	plan.LeftOut = slices.DeleteFunc(slices.Clone(from.Files), func(f checkpoint.File) bool { return f.Gap == "" })
	preview(p, h, plan)
	if len(plan.Steps) == 0 {
		p.Printf("\nIt holds %s, and has nothing to restore.\n", term.Count(report.Files, "file"))
	}
	for _, change := range report.Changes {
		if change.Diff != "" {
			p.Println()
			p.Diff(change.Diff)
		} else if change.Reason != "" {
			p.Println()
			p.Wrap("", term.Escape("No diff of "+change.Path+": "+change.Reason+"."))
		}
	}
	return nil
}

const largestDiffed = 1 << 20

// redactorAt returns a redactor that also knows the credentials which the plan for a
// whole checkpoint would bring back. One that has been replaced since may still work.
func (h *history) redactorAt(ctx context.Context, plan *checkpoint.Plan) *secret.Redactor {
	project := known.Project{Root: h.Root, Secret: h.config.Policy.Secret}
	for _, step := range plan.Steps {
		if step.Size <= largestDiffed && (filekind.Secret(step.Path) || glob.Any(project.Secret, step.Path)) {
			text, _ := plan.Content(ctx, step) // its own diff says why it cannot be read
			project.Former = append(project.Former, secret.File{Text: string(plain.Decode(text))})
		}
	}
	return project.Redactor()
}

// stepDiff returns how a file has changed since the checkpoint, or why that is not shown.
func stepDiff(
	ctx context.Context, h *history, plan *checkpoint.Plan, step checkpoint.Step, redactor *secret.Redactor,
) (diff, excuse string) {
	if h.isSecret(ctx, step.Path) {
		return "", "it may hold secrets"
	}
	now, err := plan.Current(step, largestDiffed)
	if err != nil || step.Size > largestDiffed {
		return "", "it is too large or cannot be read"
	}
	then, err := plan.Content(ctx, step)
	switch isBinary := func(b []byte) bool { return !utf8.Valid(b) || slices.Contains(b, 0) }; {
	case err != nil:
		return "", err.Error()
	case isBinary(then) || isBinary(now):
		return "", "it is not text"
	case string(then) == string(now) && step.Exists:
		return "", "only its mode differs"
	}
	oldName, newName := "saved/"+term.Escape(step.Path), "now/"+term.Escape(step.Path)
	if !step.Exists {
		newName = "/dev/null"
	}
	if step.Mode == fs.ModeSymlink {
		oldName += " (a link)"
	}
	// Masked before comparing, since a key's lines give it away only together.
	diff = udiff.Unified(oldName, newName, redactor.Mask(string(then)), redactor.Mask(string(now)))
	if diff == "" && len(then) > 0 {
		return "", "only a credential differs"
	}
	return diff, ""
}

// isSecret reports whether the guard would keep the file from an agent.
func (h *history) isSecret(ctx context.Context, rel string) bool {
	read := tool.Call{Kind: tool.Read, Name: "Read", Dir: h.Root, Paths: []string{filepath.Join(h.Root, rel)}}
	return filekind.Secret(rel) || builtin.Judge(ctx, h.config, read).Verdict != guard.Pass
}
