package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

func undoCommand() *cobra.Command {
	var yes, staged bool
	cmd := &cobra.Command{
		Use:   "undo [ID] [PATH...]",
		Short: "Bring back unsaved work",
		Long: `Undo shows what it would restore, asks, and restores it. By itself it brings
back only the files that vanished or went back to their committed state, in the
latest turn that lost any. With an ID it returns files to how they were at that
checkpoint; with a PATH, to the last saved version that differs.

It saves what it replaces, and deletes nothing.`,
		Example: `  snaphook undo
  snaphook undo src/app.go
  snaphook undo 3f9a1c2b docs/`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if staged && len(args) == 0 {
				return usageError(cmd, errors.New("--staged needs an ID or a PATH"))
			}
			here, err := openHistory(cmd.Context())
			if err != nil {
				return err
			}
			progress := stderr(cmd).Progress("Comparing with what is saved")
			plans, err := here.plans(cmd.Context(), args, staged)
			progress.Done()
			if err != nil {
				return err
			}
			return undo(cmd, here, plans, yes, strings.Join(append([]string{"snaphook undo"}, args...), " "))
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "restore without asking")
	cmd.Flags().BoolVar(&staged, "staged", false, "restore the versions that were staged, into the files")
	return cmd
}

// plans returns one plan for each checkpoint that the arguments call for.
func (h *history) plans(ctx context.Context, args []string, staged bool) ([]*checkpoint.Plan, error) {
	if len(args) == 0 {
		if from := h.LatestLoss(ctx); from != nil {
			return []*checkpoint.Plan{h.Plan(ctx, from, nil, false)}, nil
		}
		return nil, nil
	}
	from, err := h.byID(ctx, args[0])
	if err != nil {
		return nil, err
	}
	if from != nil {
		paths, err := h.paths(args[1:])
		if err != nil {
			return nil, err
		}
		plan := h.Plan(ctx, from, paths, staged)
		for i, rel := range paths {
			if !plan.Knows(rel) {
				return nil, fmt.Errorf(`checkpoint %s holds nothing of %s; see what it holds with "snaphook checkpoints %[1]s"`, args[0], args[i+1])
			}
		}
		return []*checkpoint.Plan{plan}, nil
	}

	paths, err := h.paths(args)
	if err != nil {
		return nil, err
	}
	var sources []*checkpoint.Checkpoint
	wanted := map[string][]string{}
	saved := h.LastSaved(ctx, paths, staged)
	for i, rel := range paths {
		from := saved[rel]
		if from == nil && checkpoint.IsID(args[i]) {
			return nil, noSuchCheckpoint(args[i])
		} else if from == nil {
			return nil, fmt.Errorf(`no checkpoint holds another version of %s; "git log -- PATH" shows what was committed`, args[i])
		}
		if wanted[from.ID()] == nil {
			sources = append(sources, from)
		}
		wanted[from.ID()] = append(wanted[from.ID()], rel)
	}
	var plans []*checkpoint.Plan
	for _, from := range sources {
		plans = append(plans, h.Plan(ctx, from, wanted[from.ID()], staged))
	}
	return plans, nil
}

func doable(step checkpoint.Step) bool { return step.Problem == nil }

func undo(cmd *cobra.Command, h *history, plans []*checkpoint.Plan, yes bool, label string) error {
	p := stdout(cmd)
	count, incomplete := 0, false
	for _, plan := range plans {
		if plan.Empty() && !plan.FallsShort {
			continue
		}
		preview(p, h, plan)
		p.Println()
		for _, step := range plan.Steps {
			if doable(step) {
				count++
			}
			incomplete = incomplete || !doable(step)
		}
		incomplete = incomplete || plan.FallsShort
	}
	switch {
	case count == 0 && incomplete:
		p.Println("Nothing can be restored.")
		return errFailed
	case count == 0 && len(h.Refs) == 0 && len(plans) == 0:
		p.Wrap("", "Nothing to restore. "+h.noCheckpoints())
		return nil
	case count == 0:
		p.Wrap("", `Nothing to restore. For an earlier version of a file, name it, or choose an ID from "snaphook checkpoints".`)
		return nil
	case !yes:
		if ok, err := p.Confirm(cmd.InOrStdin(), "Restore "+term.Count(count, "file")+"?"); err != nil {
			return err
		} else if !ok {
			p.Println("Nothing was changed.")
			return errFailed
		}
	}

	var back []string
	for _, plan := range plans {
		if !slices.ContainsFunc(plan.Steps, doable) {
			continue
		}
		before := slices.Clone(plan.Steps)
		progress := stderr(cmd).Progress("Restoring")
		backup, err := plan.Restore(cmd.Context(), label)
		progress.Done()
		if err != nil {
			return fmt.Errorf("%w; free some space or fix the folder's permissions, and try again", err)
		}
		for i, step := range plan.Steps {
			if doable(before[i]) && !doable(step) {
				count, incomplete = count-1, true
				p.Wrap("", p.Paint(term.Red, "Not restored: ")+term.Escape(step.Path+": "+step.Problem.Error()))
			}
		}
		if len(backup.Files) > 0 {
			back = append(back, "snaphook undo "+backup.ID())
		}
	}
	p.Println(p.Paint(term.Green, "Restored "+term.Count(count, "file")+"."))
	if len(back) > 0 {
		p.Wrap("", "To get back what this replaced: "+strings.Join(back, " && "))
	}
	if incomplete {
		return errFailed
	}
	return nil
}
