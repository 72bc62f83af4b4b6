package cli

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/checkpoint"
	"github.com/snaphook/snaphook/internal/filekind"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/term"
	"github.com/snaphook/snaphook/internal/tool"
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
			p.Printf("  git branch %s %.12s\n", term.Escape(shellWord(branch)), tip.Commit)
		} else if tip.Ref == "refs/stash" {
			p.Printf("  git stash apply %.12s\n", tip.Commit)
		} else {
			p.Printf("  git update-ref %s %.12s\n", term.Escape(shellWord(tip.Ref)), tip.Commit)
		}
	}
}

// shellWord quotes a ref's name, which may hold $ and ; but no space.
func shellWord(name string) string {
	if !strings.ContainsAny(name, "$`;&|<>(){}!#'\"") {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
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
	if diff = udiff.Unified(oldName, newName, secret.Mask(string(then)), secret.Mask(string(now))); diff == "" && len(then) > 0 {
		return "", "only a credential differs"
	}
	return diff, ""
}

// isSecret reports whether the guard would keep the file from an agent.
func (h *history) isSecret(ctx context.Context, rel string) bool {
	read := tool.Call{Kind: tool.Read, Name: "Read", Dir: h.Root, Paths: []string{filepath.Join(h.Root, rel)}}
	return filekind.Secret(rel) || builtin.Judge(ctx, h.config, read).Verdict != guard.Pass
}
