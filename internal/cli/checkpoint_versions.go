package cli

import (
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// isCheckpoint reports whether an argument is an ID rather than a path.
func isCheckpoint(arg string) bool {
	_, err := os.Lstat(arg)
	return checkpoint.IsID(arg) && err != nil
}

// versionReport is a version of a file in --json.
type versionReport struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Label   string    `json:"label"`
	Size    int64     `json:"size"`
	Current bool      `json:"current,omitzero"`
	Reason  string    `json:"reason,omitempty"` // why it is not held
}

func listVersions(cmd *cobra.Command, h *history, arg string, asJSON bool) error {
	p := stdout(cmd)
	in, rel, err := h.locate(cmd.Context(), arg)
	if err != nil {
		return err
	}
	reports := []versionReport{}
	var rows [][]string
	var gaps []checkpoint.File
	for _, v := range in.Versions(cmd.Context(), rel) {
		c := h.redacted(v.In)
		reports = append(reports, versionReport{c.ID(), c.Taken, c.Label, v.Size, v.Current, string(v.Gap)})
		size := term.Bytes(v.Size)
		if v.Gap != "" {
			size = "not saved"
		}
		if gap := (checkpoint.File{Path: v.Path, Gap: v.Gap}); v.Gap != "" && !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
		what := occasion(c)
		if v.Current {
			what = "(as it is now) " + what
		}
		what = term.Clip(term.Escape(what), max(20, p.Width-37))
		rows = append(rows, []string{p.Paint(term.Cyan, c.ID()), term.When(c.Taken), size, what})
	}
	if asJSON {
		return p.JSON(reports)
	}
	if len(rows) == 0 {
		p.Wrap("", "No checkpoint lists "+term.Escape(arg)+". They leave out what is as it was committed, and what is "+
			`proven to be generated. "git log -- PATH" shows what was committed.`)
		return nil
	}
	p.Table([]string{"ID", "WHEN", "SIZE", "FOLLOWED BY"}, rows)
	previewGaps(p, gaps)
	p.Println()
	p.Wrap("", `Compare one with "snaphook checkpoints ID PATH"; restore it with "snaphook undo ID PATH".`)
	return nil
}
