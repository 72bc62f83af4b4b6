package cli

import (
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

func checkpointsCommand() *cobra.Command {
	var asJSON, all bool
	var limit uint
	cmd := &cobra.Command{
		Use:   "checkpoints [ID] [PATH...]",
		Short: "List saved states of unsaved work, or compare one with now",
		Long: `Checkpoints lists what was saved in this working tree, newest first, each with
the prompt (>) or command ($) that followed. With an ID it shows how the files
have changed since; a file that may hold secrets is only named. With a PATH it
lists the versions of that file, and says why one was not saved.`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			h, err := openHistory(cmd.Context())
			if err != nil {
				return err
			}
			if len(args) == 1 && !isCheckpoint(args[0]) {
				return listVersions(cmd, h, args[0], asJSON)
			}
			if len(args) > 0 {
				return showCheckpoint(cmd, h, args, asJSON)
			}
			refs := h.Refs
			if all {
				if refs, err = h.store.All(); err != nil {
					return err
				}
			}
			return listCheckpoints(stdout(cmd), h, refs, int(min(limit, 1<<30)), all, asJSON)
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&all, "all", false, "list those of every folder, deleted ones too")
	cmd.Flags().UintVarP(&limit, "limit", "n", 20, "list this many; 0 for all")
	return cmd
}

// checkpointReport is a checkpoint in --json.
type checkpointReport struct {
	ID      string           `json:"id"`
	Time    time.Time        `json:"time"`
	Kind    checkpoint.Kind  `json:"kind"`
	Label   string           `json:"label"`
	Root    string           `json:"root"`
	Session string           `json:"session,omitempty"`
	Head    string           `json:"head,omitempty"`
	Branch  string           `json:"branch,omitempty"`
	Tips    []checkpoint.Tip `json:"tips,omitempty"`
	Files   int              `json:"files"`
	LeftOut []fileReport     `json:"left_out,omitempty"`
	Problem string           `json:"problem,omitempty"`
	Changes []fileReport     `json:"changes,omitzero"`
}

type fileReport struct {
	Path   string `json:"path"`
	Action string `json:"action,omitempty"` // what undo would do
	Reason string `json:"reason,omitempty"` // why it is left out, or has no diff
	Live   bool   `json:"live,omitzero"`
	Diff   string `json:"diff,omitempty"`
}

func reportCheckpoint(c *checkpoint.Checkpoint) checkpointReport {
	r := checkpointReport{
		ID: c.ID(), Time: c.Taken, Kind: c.Kind, Label: c.Label, Root: c.Root,
		Session: c.Session, Head: c.Head, Branch: c.Branch, Tips: c.Tips,
	}
	for _, f := range c.Files {
		if f.Hash != "" {
			r.Files++
		} else if f.Gap != "" && f.Gap != checkpoint.BuildOutput {
			r.LeftOut = append(r.LeftOut, fileReport{Path: f.Path, Reason: string(f.Gap)})
		}
	}
	return r
}

func listCheckpoints(p *term.Printer, h *history, refs []checkpoint.Ref, limit int, all, asJSON bool) error {
	total := len(refs)
	if limit > 0 {
		refs = refs[max(0, len(refs)-limit):]
	}
	var reports []checkpointReport
	var roots []string              // the latest first; just "" without all
	rows := map[string][][]string{} // by root
	for _, ref := range slices.Backward(refs) {
		report, row := checkpointRow(p, h, ref)
		root := ""
		if all {
			root = report.Root
		}
		reports = append(reports, report)
		roots = plain.AppendNew(roots, root)
		rows[root] = append(rows[root], row)
	}
	switch {
	case asJSON:
		return p.JSON(reports)
	case len(refs) == 0 && all:
		p.Println("There are no checkpoints. They are taken while an agent works.")
		return nil
	case len(refs) == 0:
		p.Wrap("", h.noCheckpoints())
		return nil
	}

	for _, root := range roots {
		if root != "" {
			p.Println(p.Paint(term.Bold, term.Escape(root)))
		}
		p.Table([]string{"ID", "WHEN", "FILES", "FOLLOWED BY"}, rows[root])
		p.Println()
	}
	if slices.ContainsFunc(reports, func(r checkpointReport) bool { return len(r.LeftOut) > 0 }) {
		p.Println("* Some files were left out.")
	}
	if more := total - len(refs); more > 0 {
		p.Printf("%d more; --limit 0 lists all.\n", more)
	}
	p.Println(`Compare one with "snaphook checkpoints ID"; restore it with "snaphook undo ID".`)
	return nil
}

func checkpointRow(p *term.Printer, h *history, ref checkpoint.Ref) (checkpointReport, []string) {
	c, err := h.Load(ref)
	if err != nil {
		return checkpointReport{ID: ref.ID(), Time: ref.Time, Kind: ref.Kind, Problem: err.Error()},
			[]string{ref.ID(), term.When(ref.Time), "?", p.Paint(term.Red, "(damaged)")}
	}
	c = h.redacted(c)
	r := reportCheckpoint(c)
	files := strconv.Itoa(r.Files)
	what := term.Clip(term.Escape(occasion(c)), max(20, p.Width-33))
	if len(r.LeftOut) > 0 {
		files += "*"
	}
	if c.Kind == checkpoint.Lost {
		what = p.Paint(term.Yellow, what)
	}
	return r, []string{p.Paint(term.Cyan, r.ID), term.When(c.Taken), files, what}
}
