package cli

import (
	"errors"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/doctor"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// fixer is "doctor --fix".
type fixer struct {
	wanted, dryRun, yes bool
}

func (f *fixer) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.wanted, "fix", false, "fix simple mistakes, after showing a diff")
	cmd.Flags().BoolVarP(&f.dryRun, "dry-run", "n", false, "with --fix: only show the changes")
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "with --fix: do not ask on a terminal")
}

// all makes a report's repairs, and returns the report after them. It goes round
// twice, since the hooks of an event with a wrong name are read only once that is right.
func (f *fixer) all(cmd *cobra.Command, v view, l *settings.Layers, report *doctor.Report) (*doctor.Report, error) {
	for range 2 {
		changed, err := f.run(cmd, v, report.Repairs)
		if !changed || err != nil {
			return report, err
		}
		report = doctor.Examine(cmd.Context(), trustedLayers(l.Options))
		if len(report.Repairs.Values)+len(report.Repairs.RunBits) == 0 {
			break
		}
	}
	return report, nil
}

// run shows the repairs and makes them, and reports whether it changed anything.
func (f *fixer) run(cmd *cobra.Command, v view, repairs doctor.Repairs) (changed bool, err error) {
	var edits []*install.Edit
	var paths []string
	for _, s := range repairs.Values {
		paths = plain.AppendNew(paths, s.Path)
	}
	for _, path := range paths {
		edit, err := install.NewEdit(path, repairs.Values)
		if err != nil {
			return false, err
		}
		name := v.place(settings.Origin{Path: path})
		if diff := udiff.Unified(name, name, v.redactor.Mask(string(edit.Before)),
			v.redactor.Mask(string(edit.After))); diff != "" {
			v.Diff(diff)
			edits = append(edits, edit)
		}
	}
	for _, path := range repairs.RunBits {
		v.Println("chmod +x", v.place(settings.Origin{Path: path}))
	}
	count := len(edits) + len(repairs.RunBits)
	if count == 0 {
		v.Println("There is nothing that --fix can change.")
	}
	defer v.Println()
	if count == 0 || f.dryRun {
		return false, nil
	}
	if !f.yes && term.IsTerminal(cmd.InOrStdin()) {
		agreed, err := v.Confirm(cmd.InOrStdin(), "Make these changes?")
		if !agreed {
			return false, err
		}
	}
	var errs []error
	for _, edit := range edits {
		errs = append(errs, edit.Apply())
	}
	for _, path := range repairs.RunBits {
		errs = append(errs, doctor.SetRunBit(path))
	}
	if err := errors.Join(errs...); err != nil {
		return true, err
	}
	v.Printf("Changed %s.\n", term.Count(count, "file"))
	return true, nil
}
