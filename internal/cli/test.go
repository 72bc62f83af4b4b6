package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/hooktest"
	"github.com/snaphook/snaphook/internal/cli/term"
)

func testCommand() *cobra.Command {
	var (
		r      rig
		junit  string
		jobs   int
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "test [FILE]",
		Short: "Check that hooks give the outcomes that a file expects",
		Long: `Test fires each event in FILE (by default ` + hooktest.DefaultFile + `) and
compares the outcome with what the file expects. It exits 1 if any differs.

  [[test]]
  bash     = "git push --force"
  decision = "deny"
  reason   = "force push"

An event takes the keys that "snaphook fire" has as flags. It can expect
decision, reason, model_sees, user_sees, halt, ran, updated_input and
updated_output. With files, git or copy, a test runs in a throw-away project:

  files      = { "notes.txt" = "draft" }
  git.branch = "main"`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file := append(args, hooktest.DefaultFile)[0]
			if err := r.open(); err != nil {
				return err
			}
			defer r.close()
			cases, err := hooktest.Load(file, r.layers.Dir)
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == file {
				return fmt.Errorf(`%w; "snaphook test --help" shows what to write there`, err)
			} else if err != nil {
				return err
			}

			ctx, stop := interruptible(cmd)
			defer stop()
			var done atomic.Int32
			progress := stderr(cmd).Progress("Running " + term.Count(len(cases), "test"))
			v := newView(stdout(cmd), r.layers)
			results := hooktest.Runner{
				Settings: r.layers,
				Fire:     r.fire,
				Redactor: v.redactor,
				Jobs:     max(jobs, 1),
				Done:     func() { progress.Set(fmt.Sprintf("Ran %d of %d tests", done.Add(1), len(cases))) },
			}.Run(ctx, cases)
			progress.Done()
			if ctx.Err() != nil {
				return ctx.Err()
			}

			failed := 0
			for _, result := range results {
				failed += min(1, len(result.Failures))
			}
			if asJSON {
				err = stdout(cmd).JSON(struct {
					Passed int               `json:"passed"`
					Failed int               `json:"failed"`
					Tests  []hooktest.Result `json:"tests"`
				}{len(results) - failed, failed, results})
			} else {
				r.showTests(v, file, results, failed)
			}
			if junit != "" && err == nil {
				err = writeJUnit(junit, file, results)
			}
			if err == nil && failed > 0 {
				return errFailed
			}
			return err
		},
	}
	cmd.Flags().StringVar(&junit, "junit", "", "also write JUnit XML to this `file`")
	cmd.Flags().IntVarP(&jobs, "jobs", "j", max(4, runtime.GOMAXPROCS(0)), "run this `number` of tests at once")
	r.register(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func writeJUnit(path, file string, results []hooktest.Result) error {
	data, err := hooktest.JUnit(file, results)
	if err == nil {
		err = os.WriteFile(path, data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("%w; give --junit a file that can be written", err)
	}
	return nil
}

func (r *rig) showTests(v view, file string, results []hooktest.Result, failed int) {
	for _, result := range results {
		name := term.Clip(term.Escape(result.Name), v.Width-6)
		if result.Failures == nil {
			v.Println(v.Paint(term.Green, "ok   "), name)
			continue
		}
		v.Println(v.Paint(term.Red, "FAIL "), name)
		v.Println("     ", v.Paint(term.Dim, fmt.Sprintf("%s:%d", term.Escape(file), result.Line)))
		for _, failure := range result.Failures {
			v.Wrap("      ", v.say(failure))
		}
	}
	v.Println()
	v.problems(r.layers)
	if r.layers.Untrusted {
		v.Wrap("", untrustedHint)
	}
	v.Printf("%d passed, %d failed.\n", len(results)-failed, failed)
}
