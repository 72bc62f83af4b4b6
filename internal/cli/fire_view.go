package cli

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/hooktest"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/settings"
)

func reportJSON(l *settings.Layers, r *engine.Report) any {
	type timed struct {
		engine.Step
		engine.Result
		engine.Output
		Code         *int    `json:"exit_code,omitzero"` // only of a command that started
		Milliseconds float64 `json:"ms,omitzero"`
	}
	hooks := make([]timed, len(r.Results))
	for i, result := range r.Results {
		hooks[i] = timed{result.Step, result, result.Output, nil, float64(result.Elapsed.Microseconds()) / 1000}
		if result.Step.Type == settings.Command && result.Elapsed > 0 {
			hooks[i].Code = &result.Output.Code
		}
	}
	return struct {
		Event hook.Name `json:"event"`
		engine.Outcome
		Hooks     []timed            `json:"hooks"`
		Problems  []settings.Problem `json:"problems,omitempty"`
		Untrusted bool               `json:"untrusted,omitzero"`
	}{r.Plan.Event.Name, r.Outcome, hooks, l.Problems(), l.Untrusted}
}

func (v view) report(l *settings.Layers, r *engine.Report) {
	v.Println(v.Paint(term.Bold, term.Clip(term.Escape(v.say(hooktest.Title(r.Plan.Event))), v.Width)))
	for _, result := range r.Results {
		v.Println()
		v.result(result)
	}
	rules, known := r.Plan.Event.Name.Rules()
	if !known {
		v.Println()
		advice := settings.SuggestEvent(string(rules.Event))
		v.Wrap("  ", v.say("snaphook knows no such event. If it is misspelt, "+advice+"."))
	} else if len(r.Results) == 0 {
		v.Println("\n  No hook is set for this event.")
	}
	v.Println()
	v.problems(l)

	meaning := "the hooks leave it to the client"
	style := term.Plain
	switch r.Decision {
	case hook.Allow:
		meaning = "it goes ahead with no permission prompt"
		style = term.Green
	case hook.Ask:
		meaning = "the user is asked; claude -p refuses"
		style = term.Yellow
	case hook.Defer:
		meaning = "claude -p ends, to be resumed at this call"
		style = term.Yellow
	case hook.Deny, hook.Block:
		meaning = rules.Blocking
		style = term.Red
	}
	if r.Incomplete {
		meaning = "so far, but a hook that could change it was not run"
	}
	v.Wrap("Outcome: ", v.Paint(style, string(r.Decision))+" ("+meaning+")")
	if r.Halt {
		v.field("Then", "the turn ends")
	}
	if !strings.Contains(strings.Join(slices.Concat(r.Model, r.User), "\n"), r.Reason) {
		v.field("Reason", r.Reason)
	}
	v.field("New input", string(r.UpdatedInput))
	v.field("New output", string(r.UpdatedOutput))
	v.field("Model sees", r.Model...)
	v.field("And later", r.Later...)
	v.field("User sees", r.User...)
	for _, key := range slices.Sorted(maps.Keys(r.Extra)) {
		v.field("Sets", key+" to "+string(r.Extra[key]))
	}
	v.field("Note", r.Notes...)
	for _, other := range r.Races {
		detail := cmp.Or(string(other.UpdatedInput), string(other.UpdatedOutput), other.Reason)
		v.field("Race", "if the hooks end in another order: "+string(other.Decision)+"\n"+v.oneLine(detail))
	}
	if l.Untrusted {
		v.field("Untrusted", untrustedHint)
	}
}

func (v view) result(r engine.Result) {
	if r.Status == engine.Skipped {
		v.heading("  ", r.Step.Handler, term.Dim)
		v.field("  skipped", r.Step.Skip)
		return
	}
	v.heading("  ", r.Step.Handler, term.Cyan)
	if r.Status == engine.NotRun {
		v.field("  not run", r.Error)
		return
	}
	ended := r.Elapsed.Round(100 * time.Microsecond).String()
	if r.Step.Type == settings.Command && r.Elapsed > 0 && r.Output.Code >= 0 {
		ended += fmt.Sprintf(", exit %d", r.Output.Code)
	}
	if r.Detached {
		ended += ", in the background"
	}
	v.field("  ran", ended)
	if reflect.ValueOf(r.Answer).IsZero() {
		v.field("  stdout", r.Output.Stdout)
	} else { // the outcome spells it out
		v.field("  stdout", v.oneLine(r.Output.Stdout))
	}
	v.field("  stderr", r.Output.Stderr)
	v.field("  exports", r.Output.Exports)
	v.field("  failed", r.Error)
	for _, remark := range r.Remarks {
		if remark.Text != r.Error {
			v.field("  note", remark.Text)
		}
	}
	v.field("  note", r.Output.Note)
	counts := "no opinion"
	if r.Decision != hook.None {
		counts = v.oneLine(strings.TrimSuffix(string(r.Decision)+": "+r.Reason, ": "))
	}
	if r.Context != "" {
		counts += "\n" + v.oneLine("context: "+r.Context)
	}
	v.field("  counts as", counts)
}

const labelWidth = 13

// oneLine cuts text to fit beside a label.
func (v view) oneLine(text string) string {
	return term.Clip(strings.Join(strings.Fields(v.redactor.Excerpt(text, 4*v.Width)), " "),
		min(v.Width, 100)-labelWidth-2)
}

// field prints each text under a label, cut to a few lines. --json has it whole.
func (v view) field(label string, texts ...string) {
	const maxLines, maxBytes = 12, 1500
	for _, text := range texts {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		lines := strings.SplitN(v.say(v.redactor.Excerpt(text, maxBytes)), "\n", maxLines+1)
		if len(lines) > maxLines {
			lines[maxLines] = "…"
		}
		v.Wrap("  "+v.Paint(term.Dim, fmt.Sprintf("%-*s", labelWidth, label)), strings.Join(lines, "\n"))
	}
}
