// Package doctor finds hooks that are silently off. It starts no program but
// snaphook's own handler.
//
// [Examine] asks three things of each hook. Can events reach it, and can it start
// (match.go, if.go, command.go, program.go)? Does it read what it is sent (input.go,
// field.go, comparison.go)? Does the client act on its answers (answer.go, key.go)?
// The answers come from its text (ending.go) and from transcripts (runs.go,
// evidence.go), and both go through the engine's own reading.
package doctor

import (
	"context"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/internal/cli/doctor/history"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/settings"
)

// Report is the result of an examination.
type Report struct {
	// Findings are what is broken now, and Warnings what may break.
	Findings []Finding `json:"findings"`
	Warnings []Finding `json:"warnings"`
	// Tips are about hooks that a built-in one can replace.
	Tips    []Finding        `json:"tips"`
	Agents  []Agent          `json:"agents"`
	Hooks   int              `json:"hooks"` // how many were examined
	History *history.History `json:"history"`
	Repairs Repairs          `json:"-"`
	// Redactor is the project's, with which the findings have been masked.
	Redactor *secret.Redactor `json:"-"`
}

func (r *Report) add(at settings.Origin, f *Finding) {
	f.Origin = at
	switch f.level {
	case tip:
		r.Tips = append(r.Tips, *f)
	case warning:
		r.Warnings = append(r.Warnings, *f)
	default:
		r.Findings = append(r.Findings, *f)
	}
}

func (r *Report) find(at settings.Origin, check, problem, consequence, fix string) {
	r.add(at, newFinding(fault, check, problem, consequence, fix))
}

func (r *Report) warn(at settings.Origin, check, problem, consequence, fix string) {
	r.add(at, newFinding(warning, check, problem, consequence, fix))
}

// Examine checks the hooks of a session, and snaphook's own setup in its folder.
func Examine(ctx context.Context, l *settings.Layers) *Report {
	c := config.Peek(l.Dir)
	agents := install.Examine(ctx, l, c.On("guard")) // first, since it starts programs
	steps := (&engine.Engine{Settings: l}).Survey()
	r := &Report{Hooks: len(steps), History: history.Load(l.UserDir, l.Dir), Redactor: NewRedactor(c, l)}
	r.files(l)
	r.copies(steps)
	handlers := newHandlers(l, steps)
	inParallel(handlers, func(h *handler) { h.checkReach(h) })
	r.unread(l, handlers)
	shareScripts(handlers)
	shareRuns(handlers, r.History.Runs)
	inParallel(handlers, func(h *handler) {
		h.checkRuns(r.History.Calls, r.Redactor)
		h.checkEffect()
		h.checkInput()
		if r.History.Transcripts > 0 {
			h.checkCompiled()
		}
		h.suggestBuiltin()
	})
	checkCalls(handlers, r.History.Calls)
	for _, h := range handlers {
		for _, f := range h.findings {
			r.add(h.Origin, f)
		}
		r.addRepairs(h)
	}
	r.own(ctx, c, agents)
	r.mask()
	return r
}

// inParallel checks a share of the handlers on each processor. A few are done before a thread has started.
func inParallel(handlers []*handler, check func(*handler)) {
	const fewest = 16
	checkAll := func(share []*handler) {
		for _, h := range share {
			check(h)
		}
	}
	size := max(fewest, 1+len(handlers)/runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for ; len(handlers) > size; handlers = handlers[size:] {
		share := handlers[:size]
		wg.Go(func() { checkAll(share) })
	}
	checkAll(handlers)
	wg.Wait()
}

// NewRedactor returns the project's redactor, which also knows the variables that the settings give to hooks.
func NewRedactor(c *config.Config, l *settings.Layers) *secret.Redactor {
	var variables []string
	for _, file := range l.Files {
		for name, value := range file.Env {
			variables = append(variables, name+"="+value)
		}
	}
	return c.Redactor(variables...)
}

// mask hides the credentials in what findings quote of settings and scripts.
func (r *Report) mask() {
	for _, list := range [][]Finding{r.Findings, r.Warnings, r.Tips} {
		for i := range list {
			for _, text := range []*string{&list[i].Problem, &list[i].Fix, &list[i].Config} {
				*text = r.Redactor.Mask(*text)
			}
		}
	}
}

// Entry is a hook as "snaphook list" shows it.
type Entry struct {
	engine.Step
	Record *Record `json:"history,omitempty"`
}

// List returns every hook of a session with its record. Skip is also set for
// one that the settings let run, but that can never do its job.
func List(l *settings.Layers, redactor *secret.Redactor) []Entry {
	steps := (&engine.Engine{Settings: l}).Survey()
	handlers := newHandlers(l, steps)
	past := history.Load(l.UserDir, l.Dir)
	for _, h := range handlers {
		// Examine reports this once for each file, not for each of snaphook's entries.
		if program, own := install.Program(h.Command, h.Args != nil); own && filepath.IsAbs(program) {
			h.checkProgram(script.Launch{Words: []string{program}})
		}
		if past.Runs == nil {
			h.checkReach(commandOnly{h})
		} else {
			h.checkReach(h) // for the files whose change ends a record
		}
	}
	shareRuns(handlers, past.Runs)
	entries := make([]Entry, len(steps))
	for i, h := range handlers {
		h.checkRuns(past.Calls, redactor)
		entries[i] = Entry{steps[i], h.record}
		if f := h.deadFor(); f != nil && steps[i].Skip == "" {
			entries[i].Skip = f.Problem
		}
	}
	return entries
}
