package cli

import (
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// occasion says what a checkpoint was taken for.
func occasion(c *checkpoint.Checkpoint) string {
	switch c.Kind {
	case checkpoint.Prompt, checkpoint.Resume:
		return "> " + c.Label
	case checkpoint.Call, checkpoint.Undo:
		return "$ " + c.Label
	case checkpoint.Edit:
		return "(after an edit of " + c.Label + ")"
	case checkpoint.Lost:
		return strings.TrimSuffix("(lost in the turn) "+c.Label, " ")
	}
	return "(end of the turn)"
}

// preview shows, by name only, what a plan would do and what it cannot.
func preview(p *term.Printer, h *history, plan *checkpoint.Plan) {
	from := plan.From
	title := "Checkpoint " + from.ID() + ", " + term.When(from.Time)
	if from.Kind == checkpoint.Lost {
		title = "Lost work, as last saved by " + term.When(from.Time)
	}
	p.Println(p.Paint(term.Bold, title))
	if from.Kind != checkpoint.Lost {
		p.Println(term.Clip(term.Escape(occasion(from)), p.Width))
	} else if from.Label != "" {
		p.Println(term.Clip(term.Escape("In the turn of: "+from.Label), p.Width))
	}
	if plan.Root != h.dir {
		p.Println("In", term.Escape(plan.Root))
	}
	if len(plan.Steps)+len(plan.Kept) > 0 {
		p.Println()
	}
	var staged []string
	for _, step := range plan.Steps {
		verb, style, note := action(step), term.Green, ""
		switch {
		case step.Problem != nil:
			style, note = term.Red, step.Problem.Error()
		case step.Live:
			style, note = term.Yellow, "copied while in use; close what uses it, and check it afterwards"
		case step.Exists:
			style = term.Yellow
		}
		if step.Staged.Hash != "" {
			staged = append(staged, step.Path)
		}
		previewLine(p, style, verb, step.Path, note)
	}
	for _, rel := range plan.Kept {
		previewLine(p, term.Dim, "keep", rel, "written again since; name it to restore it")
	}
	previewGaps(p, plan.LeftOut)

	var notes []string
	if len(staged) > 0 {
		notes = append(notes, "Another version was staged of "+term.Count(len(staged), "file")+", such as "+staged[0]+"; add --staged and a PATH for that.")
	}
	if plan.HeadGone {
		notes = append(notes, fmt.Sprintf("The commit that was checked out, %.12s, is not here.", from.Head))
	}
	if plan.HeadGone || plan.NewClone {
		notes = append(notes, "A checkpoint holds files only: unpushed commits and stashes are not held.")
	}
	for _, note := range notes {
		p.Println()
		p.Wrap("", term.Escape(note))
	}
	if len(plan.Tips) > 0 {
		p.Println("\nDropped since, and still in git for now:")
	}
	for _, tip := range plan.Tips {
		if branch, ok := strings.CutPrefix(tip.Ref, "refs/heads/"); ok {
			p.Printf("  git branch %s %.12s\n", shellWord(branch), tip.Commit)
		} else if tip.Ref == git.StashRef {
			p.Printf("  git stash apply %.12s\n", tip.Commit)
		} else {
			p.Printf("  git update-ref %s %.12s\n", shellWord(tip.Ref), tip.Commit)
		}
	}
}

func action(step checkpoint.Step) string {
	switch {
	case step.Problem != nil:
		return "cannot"
	case step.Exists:
		return "replace"
	}
	return "restore"
}

func previewLine(p *term.Printer, style term.Style, verb, rel, note string) {
	p.Printf("  %s %s\n", p.Paint(style, fmt.Sprintf("%-8s", verb)), term.Escape(rel))
	if note != "" {
		p.Wrap(strings.Repeat(" ", 13), term.Escape(note))
	}
}

// previewGaps names a few of what was left out for each reason.
func previewGaps(p *term.Printer, files []checkpoint.File) {
	const most = 8
	var gaps []checkpoint.Gap
	names := map[checkpoint.Gap][]string{}
	for _, f := range files {
		if names[f.Gap] == nil {
			gaps = append(gaps, f.Gap)
		}
		names[f.Gap] = append(names[f.Gap], term.Escape(f.Path))
	}
	if len(gaps) > 0 {
		p.Println("\nNot held:")
	}
	for _, gap := range gaps {
		list := strings.Join(names[gap][:min(most, len(names[gap]))], ", ")
		if more := len(names[gap]) - most; more > 0 {
			list += fmt.Sprintf(" and %d more", more)
		}
		p.Wrap("  ", list+" ("+gap.Explain()+")")
	}
}
