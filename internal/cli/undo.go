package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

func undoCommand() *cobra.Command {
	var yes, staged bool
	cmd := &cobra.Command{
		Use:   "undo [ID] [PATH...]",
		Short: "Bring back unsaved work",
		Long: `Undo shows what it would restore, asks, and restores it. With no arguments it
brings back what the latest turn lost: files that vanished or were overwritten,
and unpushed branches and stashes. With a PATH it goes back to before the turn
that changed it; with an ID, to how files were at that checkpoint.

It saves what it replaces, deletes nothing, and moves no branch.`,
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
		return h.PlanLatest(ctx, h.unsettled(ctx, h.Root)), nil
	}
	from, err := h.byID(ctx, args[0])
	if err != nil {
		return nil, err
	}
	if from == nil {
		return h.plansForPaths(ctx, args, staged)
	}
	paths, err := h.paths(args[1:])
	if err != nil {
		return nil, err
	}
	plan := h.Plan(ctx, from, paths, staged)
	for i, rel := range paths {
		if !plan.Knows(rel) {
			return nil, fmt.Errorf(`checkpoint %s holds nothing of %s; `+
				`see what it holds with "snaphook checkpoints %[1]s"`, args[0], args[i+1])
		}
	}
	return []*checkpoint.Plan{plan}, nil
}

func (h *history) plansForPaths(ctx context.Context, args []string, staged bool) ([]*checkpoint.Plan, error) {
	type source struct {
		in    *checkpoint.History
		from  *checkpoint.Checkpoint
		paths []string
	}
	var sources []source
	unsettled := h.unsettled(ctx, h.Root)
	for _, arg := range args {
		in, rel, err := h.locate(ctx, arg)
		if err != nil {
			return nil, err
		}
		from := in.LastSaved(ctx, rel, staged, unsettled)
		if from == nil { // a write to a link changes the file that it leads to
			if in, rel, err = h.locate(ctx, fspath.Physical(absoluteIn(h.dir, arg))); err != nil {
				return nil, err
			}
			from = in.LastSaved(ctx, rel, staged, unsettled)
		}
		if from == nil && checkpoint.IsID(arg) {
			return nil, noSuchCheckpoint(arg)
		} else if from == nil {
			return nil, fmt.Errorf(`no checkpoint holds another version of %s; `+
				`"git log -- PATH" shows what was committed`, arg)
		}
		// One checkpoint may have been filled in further for one path than for another.
		i := slices.IndexFunc(sources, func(s source) bool {
			return s.from.ID() == from.ID() && len(s.from.Files) == len(from.Files)
		})
		if i < 0 {
			i = len(sources)
			sources = append(sources, source{in: in, from: from})
		}
		sources[i].paths = append(sources[i].paths, rel)
	}
	var plans []*checkpoint.Plan
	for _, s := range sources {
		plans = append(plans, s.in.Plan(ctx, s.from, s.paths, staged))
	}
	return plans, nil
}

func undo(cmd *cobra.Command, h *history, plans []*checkpoint.Plan, yes bool, label string) error {
	p := stdout(cmd)
	for _, plan := range plans {
		if !plan.Empty() {
			preview(p, h, plan)
			p.Println()
		}
	}
	restores := slices.ContainsFunc(plans, (*checkpoint.Plan).Restores)
	switch {
	case !restores && !complete(plans):
		p.Println("Nothing can be restored.")
		return errFailed
	case !restores && len(h.Refs) == 0 && len(plans) == 0:
		p.Wrap("", "Nothing to restore. "+h.noCheckpoints())
		return nil
	case !restores:
		p.Wrap("", `Nothing to restore. For an earlier version of a file, name it, `+
			`or choose an ID from "snaphook checkpoints".`)
		return nil
	}
	if !yes {
		agreed, err := p.Confirm(cmd.InOrStdin(), "Restore "+doable(plans)+"?")
		if err != nil {
			return err
		}
		if !agreed {
			p.Println("Nothing was changed.")
			return errFailed
		}
	}

	var back []string
	for _, plan := range plans {
		if !plan.Restores() {
			continue
		}
		backup, err := restore(cmd, plan, label)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(backup.Files, func(f checkpoint.File) bool { return f.Hash != "" }) {
			back = append(back, "snaphook undo "+backup.ID())
		}
	}
	p.Println(p.Paint(term.Green, "Restored "+doable(plans)+"."))
	if len(back) > 0 {
		p.Wrap("", "To get back what this replaced: "+strings.Join(back, " && "))
	}
	if !complete(plans) {
		return errFailed
	}
	return nil
}

// restore carries out a plan, and says where it went otherwise than the preview.
func restore(cmd *cobra.Command, plan *checkpoint.Plan, label string) (*checkpoint.Checkpoint, error) {
	p := stdout(cmd)
	steps := slices.Clone(plan.Steps)
	tips := slices.Clone(plan.Tips)
	progress := stderr(cmd).Progress("Restoring")
	backup, err := plan.Restore(cmd.Context(), label)
	progress.Done()
	if err != nil {
		return nil, fmt.Errorf("%w; free some space or fix the folder's permissions, and try again", err)
	}
	failed := func(name string, problem error) {
		p.Wrap("", p.Paint(term.Red, "Not restored: ")+term.Escape(name+": "+problem.Error()))
	}
	for i, step := range plan.Steps {
		if step.Problem != nil && steps[i].Problem == nil {
			failed(step.Path, step.Problem)
		} else if step.Aside != "" {
			p.Wrap("", term.Escape("The store could not take the old "+step.Path+", so that is now "+step.Aside+"."))
		}
	}
	for i, step := range plan.Tips {
		if step.Problem != nil && tips[i].Problem == nil {
			failed(step.String(), step.Problem)
		}
	}
	return backup, nil
}

func complete(plans []*checkpoint.Plan) bool {
	return !slices.ContainsFunc(plans, func(plan *checkpoint.Plan) bool { return !plan.Complete() })
}

// doable counts, in words, what the plans can restore.
func doable(plans []*checkpoint.Plan) string {
	var files, tips int
	for _, plan := range plans {
		f, t := plan.Doable()
		files += f
		tips += t
	}
	refs := "1 branch or stash"
	if tips > 1 {
		refs = strconv.Itoa(tips) + " branches or stashes"
	}
	switch {
	case tips == 0:
		return term.Count(files, "file")
	case files == 0:
		return refs
	}
	return term.Count(files, "file") + " and " + refs
}
