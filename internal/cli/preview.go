package cli

import (
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// occasion says what a checkpoint was taken for.
func occasion(c *checkpoint.Checkpoint) string {
	switch c.Kind {
	case checkpoint.Prompt, checkpoint.Resume:
		return "> " + c.Label
	case checkpoint.Call, checkpoint.Write, checkpoint.Undo:
		return "$ " + c.Label
	case checkpoint.Edit:
		return strings.TrimSuffix("(after a change) "+c.Label, " ")
	case checkpoint.Lost:
		return strings.TrimSuffix("(lost in the turn) "+c.Label, " ")
	}
	return "(end of the turn)"
}

// preview shows, by name only, what a plan would do and what it cannot.
func preview(p *term.Printer, h *history, plan *checkpoint.Plan) {
	from := h.redacted(plan.From)
	title := "Checkpoint " + from.ID() + ", " + term.When(from.Taken)
	if from.Kind == checkpoint.Lost {
		title = "Lost work, saved at " + term.When(from.Taken)
	}
	p.Println(p.Paint(term.Bold, title))
	if from.Kind != checkpoint.Lost {
		p.Println(term.Clip(term.Escape(occasion(from)), p.Width))
	} else if from.Label != "" {
		p.Println(term.Clip(term.Escape("Prompt: "+from.Label), p.Width))
	}
	if plan.Root != h.dir {
		p.Println("In", term.Escape(plan.Root))
	}
	if len(plan.Steps)+len(plan.Tips)+len(plan.Kept) > 0 {
		p.Println()
	}
	var staged []string
	for _, step := range plan.Steps {
		previewStep(p, step)
		if step.Staged.Hash != "" {
			staged = append(staged, step.Path)
		}
	}
	for _, step := range plan.Tips {
		previewTip(p, step)
	}
	for _, rel := range plan.Kept {
		previewLine(p, term.Dim, "keep", rel, "written again since; name it to restore it")
	}
	previewGaps(p, plan.LeftOut)

	var notes []string
	if len(staged) > 0 {
		notes = append(notes, "Another version was staged of "+term.Count(len(staged), "file")+
			", such as "+staged[0]+"; add --staged and a PATH for that.")
	}
	if plan.HeadGone {
		notes = append(notes, fmt.Sprintf("The commit that was checked out, %.12s, is not here.", from.Head))
	}
	for _, note := range notes {
		p.Println()
		p.Wrap("", term.Escape(note))
	}
}

func previewStep(p *term.Printer, step checkpoint.Step) {
	switch {
	case step.Problem != nil:
		previewLine(p, term.Red, action(step), step.Path, step.Problem.Error())
	case step.Live:
		const note = "copied while in use; close what uses it, and check it afterwards"
		previewLine(p, term.Yellow, action(step), step.Path, note)
	case step.Exists:
		previewLine(p, term.Yellow, action(step), step.Path, "")
	default:
		previewLine(p, term.Green, action(step), step.Path, "")
	}
}

func previewTip(p *term.Printer, step checkpoint.TipStep) {
	switch {
	case step.Problem != nil:
		previewLine(p, term.Red, "cannot", step.String(), step.Problem.Error())
	case step.As != step.Tip:
		previewLine(p, term.Green, "restore", step.String(), "as "+step.As.String())
	default:
		previewLine(p, term.Green, "restore", step.String(), "")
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
	var gaps []checkpoint.Gap
	names := map[checkpoint.Gap][]string{}
	for _, f := range files {
		if names[f.Gap] == nil {
			gaps = append(gaps, f.Gap)
		}
		names[f.Gap] = append(names[f.Gap], f.Path)
	}
	if len(gaps) > 0 {
		p.Println("\nNot saved:")
	}
	for _, gap := range gaps {
		p.Wrap("  ", term.Escape(plain.FirstFew(names[gap], 8))+" ("+gap.Explain()+")")
	}
}
