// Package doctor finds hooks that are silently off. It reads settings and
// scripts, and starts no program but snaphook's own handler.
package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/settings"
)

// Finding is one thing that is wrong. Its texts are whole sentences.
type Finding struct {
	settings.Origin
	Check       string `json:"check"` // a stable name for the kind
	Problem     string `json:"problem"`
	Consequence string `json:"consequence"`
	Fix         string `json:"fix"`

	fatal bool // the hook does nothing at all
}

func newFinding(at settings.Origin, check, problem, consequence, fix string) Finding {
	return Finding{at, check, sentence(problem), sentence(consequence), sentence(fix), strings.HasPrefix(consequence, never)}
}

// Report is the result of an examination.
type Report struct {
	Findings []Finding `json:"findings"`
	// Tips are about hooks that work, but could be better.
	Tips   []Finding `json:"tips"`
	Agents []Agent   `json:"agents"`
	Hooks  int       `json:"hooks"` // how many were examined
}

func (r *Report) find(at settings.Origin, check, problem, consequence, fix string) {
	r.Findings = append(r.Findings, newFinding(at, check, problem, consequence, fix))
}

func (r *Report) tip(at settings.Origin, check, problem, consequence, fix string) {
	r.Tips = append(r.Tips, newFinding(at, check, problem, consequence, fix))
}

// sentence ends a clause, and capitalises it if it begins with a word of ours
// rather than with a name, whose case matters.
func sentence(clause string) string {
	if first, _, _ := strings.Cut(clause, " "); clause != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz,") == "" && first != "snaphook" {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	if !strings.HasSuffix(clause, ".") && !strings.HasSuffix(clause, "?") {
		clause += "."
	}
	return clause
}

// Examine checks the hooks of a session, and snaphook's own setup in its folder.
func Examine(ctx context.Context, l *settings.Layers) *Report {
	e := &engine.Engine{Settings: l}
	steps, env := e.Survey(), client.Environ(l, nil)
	r := &Report{Hooks: len(steps)}
	own := startOwn(ctx, l)
	r.files(l)
	r.copies(steps)
	for _, s := range steps {
		p := newPatient(r, l, env, s.Handler)
		p.reach()
		p.conduct()
	}
	r.own(<-own)
	return r
}

// Dead says why a handler that the settings let run still never does its job,
// or returns "".
func Dead(l *settings.Layers, env []string, h settings.Handler) string {
	var r Report
	p := newPatient(&r, l, env, h)
	// Examine reports this once for each file, not for each of snaphook's entries.
	if program, ours := install.Program(h.Command, h.Args != nil); ours && filepath.IsAbs(program) {
		p.checkProgram([]string{program}, "", true)
	}
	p.reach()
	for _, f := range r.Findings {
		if f.fatal {
			return f.Problem
		}
	}
	return ""
}

// files reports what the client drops, switches off or does not read.
func (r *Report) files(l *settings.Layers) {
	for _, p := range l.Problems() {
		switch {
		case p.Loses == settings.WholeFile && p.Source == settings.Managed:
			r.find(p.Origin, "ignored-file", p.Message, "Claude Code refuses to start", p.Fix)
		case p.Loses == settings.WholeFile:
			r.find(p.Origin, "ignored-file", p.Message, "Claude Code ignores the whole file, with all its hooks and deny rules", p.Fix)
		default:
			r.find(p.Origin, "dropped-"+string(p.Loses), p.Message, "Claude Code ignores this "+string(p.Loses), p.Fix)
		}
	}

	type setting struct {
		key string
		at  settings.Origin
	}
	var order []setting
	victims := map[setting]int{}
	for _, f := range l.Files {
		if key, at := l.SwitchedOff(f); key != "" && len(f.Handlers) > 0 {
			s := setting{key, at}
			if victims[s] == 0 {
				order = append(order, s)
			}
			victims[s] += len(f.Handlers)
		} else if why := l.Off(f); f.Source == settings.Subagent && len(f.Handlers) > 0 && f.Ignored() == nil && why != "" && !l.Bare {
			r.tip(f.Handlers[0].Origin, "disabled", why, "until then its hooks do not run", "start claude here once, and accept the folder")
		}
	}
	for _, s := range order {
		fix := "remove the line"
		if s.at.Source == settings.Managed {
			fix = "ask your administrator to add the hooks to the managed settings"
		}
		r.find(s.at, "disabled", s.key+" is set", "it switches off "+term.Count(victims[s], "hook"), fix)
	}

	if f := l.Skipped; f != nil && len(f.Handlers)+len(f.Permissions.Deny) > 0 {
		line := 1
		if len(f.Handlers) > 0 {
			line = f.Handlers[0].Line
		}
		below, _ := filepath.Rel(l.Root, l.Dir) // Root holds Dir
		r.find(settings.Origin{Source: f.Source, Path: f.Path, Line: line}, "subfolder",
			"Claude Code reads this file only when it starts in the repository's root",
			"a session started in "+below+" has none of its hooks and deny rules", "start claude in "+l.Root)
	}
}

// copies reports a hook that is replaced by a weaker copy of itself.
func (r *Report) copies(steps []engine.Step) {
	later := map[string][]settings.Handler{}
	for _, s := range slices.Backward(steps) {
		if s.Off != "" {
			continue
		}
		id := client.Identity(s.Handler)
		if i := slices.IndexFunc(later[id], func(h settings.Handler) bool { return overlap(h, s.Handler) }); i >= 0 {
			if how := weaker(later[id][i], s.Handler); how != "" {
				r.find(later[id][i].Origin, "shortened", "this hook repeats the one at "+s.Origin.String()+", but "+how,
					"only this copy runs", "remove this copy, or give both the same options")
			}
		}
		later[id] = append(later[id], s.Handler)
	}
}

func weaker(h, than settings.Handler) string {
	switch {
	case h.Background() && !than.Background():
		return "in the background, where it cannot block"
	case than.FailClosed && !h.FailClosed:
		return `without "onFailure": "block"`
	case h.Limit() < than.Limit():
		return fmt.Sprintf("with a timeout of %v in place of %v", h.Limit(), than.Limit())
	}
	return ""
}
