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
	for _, step := range plan.Steps {
		diff, excuse := stepDiff(ctx, h, plan, step)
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

// stepDiff returns how a file has changed since the checkpoint, or why that is not shown.
func stepDiff(ctx context.Context, h *history, plan *checkpoint.Plan, step checkpoint.Step) (diff, excuse string) {
	const limit = 1 << 20
	if h.isSecret(ctx, step.Path) {
		return "", "it may hold secrets"
	}
	now, err := plan.Current(step, limit)
	if err != nil || step.Size > limit {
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
	redactor := h.config.Redactor()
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
