package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/settings"
)

// view prints text that comes from settings and hooks.
type view struct {
	*term.Printer
	paths    *strings.Replacer
	redactor *secret.Redactor
}

func newView(p *term.Printer, l *settings.Layers) view {
	return newViewWith(p, l, doctor.NewRedactor(config.Peek(l.Dir), l))
}

func newViewWith(p *term.Printer, l *settings.Layers, redactor *secret.Redactor) view {
	const slash = string(filepath.Separator)
	var pairs []string
	for _, pair := range [][2]string{{l.Dir, ""}, {l.Home, "~" + slash}} {
		if len(pair[0]) > 1 && (pair[0] != l.Home || pair[1] != "") {
			pairs = append(pairs, " "+pair[0]+slash, " "+pair[1], "("+pair[0]+slash, "("+pair[1])
		}
	}
	return view{p, strings.NewReplacer(pairs...), redactor}
}

// say makes a message fit to print: short paths, no credentials, no control codes.
func (v view) say(text string) string {
	return term.EscapeLines(v.redactor.Redact(v.paths.Replace(" " + text)[1:]))
}

// maskedJSON prints a value with the credentials in its strings hidden.
func (v view) maskedJSON(value any) error {
	mask := json.MarshalToFunc(func(enc *jsontext.Encoder, text string) error {
		return enc.WriteToken(jsontext.String(v.redactor.Mask(text)))
	})
	data, err := json.Marshal(value, jsontree.Lenient(), json.Deterministic(true), json.WithMarshalers(mask))
	if err != nil {
		return err
	}
	return v.JSON(jsontext.Value(data))
}

func (v view) place(o settings.Origin) string {
	return term.Escape(v.paths.Replace(" " + o.String())[1:])
}

// heading prints where a hook is set, how it is limited, and what it runs.
func (v view) heading(indent string, h settings.Handler, style term.Style) {
	var traits []string
	for _, t := range []struct {
		given bool
		text  string
	}{
		{h.Owner != "", string(h.Source) + " " + h.Owner},
		{h.Matcher != "", "on " + term.Clip(h.Matcher, 32)},
		{h.If != "", "if " + h.If},
		{h.Type != settings.Command, string(h.Type)},
		{h.Timeout > 0, "timeout " + h.Limit().String()},
		{h.Background(), "async"},
		{h.FailClosed, "fails closed"},
		{h.Once && h.Source == settings.Skill, "once"},
	} {
		if t.given {
			traits = append(traits, t.text)
		}
	}
	what := h.String()
	if program, ours := install.Program(h.Command, h.Args != nil); ours {
		what = program
	}
	v.Println(indent + v.Paint(style, term.Clip(term.Escape(v.redactor.Excerpt(what, 4*v.Width)), v.Width-len(indent))))
	v.Wrap(indent+"  ", v.Paint(term.Dim,
		strings.TrimSpace(v.place(h.Origin)+"  "+term.Escape(strings.Join(traits, ", ")))))
}

// problems prints what the client drops from the settings files.
func (v view) problems(l *settings.Layers) {
	for _, p := range l.Problems() {
		v.Wrap(v.Paint(term.Yellow, "Dropped: "),
			v.say(fmt.Sprintf("%s: %s, so the client ignores the %s.", p.Origin, p.Message, p.Loses)))
	}
	if l.Skipped != nil && len(l.Skipped.Handlers) > 0 {
		v.Wrap(v.Paint(term.Yellow, "Not read: "),
			v.say(l.Skipped.Path+", since a session started here does not load it."))
	}
}

// record prints what transcripts show of a hook.
func (v view) record(r *doctor.Record) {
	if r == nil {
		return
	}
	text := term.Count(r.Runs, "recorded run")
	if r.Failures > 0 {
		text += fmt.Sprintf(", %d failed", r.Failures)
	}
	if r.MedianMs > 0 {
		text += fmt.Sprintf(", usually %v", time.Duration(r.MedianMs)*time.Millisecond)
	}
	v.Wrap("    ", v.Paint(term.Dim, text+", last at "+term.When(r.Last)))
	for _, problem := range r.Problems {
		v.Wrap("    "+v.Paint(term.Yellow, "Seen: "), v.say(problem))
	}
}

func (v view) list(l *settings.Layers, steps []doctor.Entry) {
	off := 0
	for rules := range hook.Events() {
		titled := false
		for _, s := range steps {
			if s.Event != rules.Event {
				continue
			}
			if !titled {
				v.Println(v.Paint(term.Bold, string(s.Event)))
				titled = true
			}
			v.heading("  ", s.Handler, term.Plain)
			if s.Skip != "" {
				v.Wrap("    "+v.Paint(term.Red, "Off: "), v.say(s.Skip))
				off++
			}
			v.record(s.Record)
		}
		if titled {
			v.Println()
		}
	}
	v.problems(l)
	switch {
	case len(steps) == 0:
		v.Println(`No hooks. "snaphook install" adds the everyday ones.`)
	case off > 0 || len(l.Problems()) > 0:
		v.Printf("%s, %d off. \"snaphook doctor\" says what to fix.\n", term.Count(len(steps), "hook"), off)
	default:
		v.Printf("%s.\n", term.Count(len(steps), "hook"))
	}
}
