package install

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/tailscale/hujson"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/settings"
)

// Status says whether an agent would really run snaphook in one folder.
type Status struct {
	On       bool     // it would run snaphook's hooks from at least one file
	Files    []string // where snaphook is registered
	Handlers []string // the programs that those start, if they exist
	Problems []Problem
}

// Problem is a reason why an agent would not run snaphook.
type Problem struct {
	File         string
	Line         int
	Message, Fix string
}

// Status reads the agent's files as seen from dir, and starts no program. For
// Claude Code it leaves out what package settings knows: plugins, files that
// the client ignores, and one layer switching off another.
func (a *Agent) Status(dir string) Status {
	var s Status
	var dormant []Problem // these matter only if no other file is in force
	for _, scope := range []settings.Source{settings.Managed, settings.User, settings.Project, settings.Local} {
		f, err := a.open(scope, dir)
		if f == nil || !f.mentionsHandler() {
			continue
		}
		if err != nil {
			if s.Files = append(s.Files, f.path); a != &claude {
				s.Problems = append(s.Problems, Problem{File: f.path, Message: a.Title + " ignores the file, and so snaphook: " + err.Error(), Fix: "correct the file"})
			}
			continue
		}
		hooks := f.hooks()
		if len(hooks) == 0 {
			continue
		}
		handlers, faults := f.faults(hooks)
		reasons := f.reasons(dir)
		s.On = s.On || len(faults)+len(reasons) == 0
		s.Files, s.Handlers = append(s.Files, f.path), appendNew(s.Handlers, handlers...)
		s.Problems, dormant = append(s.Problems, faults...), appendNew(dormant, reasons...)
	}
	if !s.On {
		s.Problems = append(s.Problems, dormant...)
	}
	return s
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, v := range more {
		if !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}

func (f *file) reasons(dir string) []Problem {
	if f.agent.inspect == nil {
		return nil
	}
	return f.agent.inspect(f, dir)
}

// faults returns the handlers that the file's entries start, and what is wrong
// with those entries.
func (f *file) faults(hooks []hook) (handlers []string, problems []Problem) {
	again := "run `snaphook install" + f.agent.flags(f.scope) + "`"
	var programs []string
	for _, h := range hooks {
		if slices.Contains(programs, h.program) {
			continue
		}
		programs = append(programs, h.program)
		if path, err := lookHandler(h.program); err == nil {
			handlers = append(handlers, path)
		} else {
			problems = append(problems, Problem{f.path, f.line(h.value.StartOffset), h.program + " is missing or cannot be run", "reinstall snaphook and " + again})
		}
	}
	for _, r := range f.agent.registrations(Options{Scope: f.scope}) {
		if !slices.ContainsFunc(hooks, func(h hook) bool { return h.event == r.Event && (h.matcher == r.Matcher || h.matcher == "") }) {
			return handlers, append(problems, Problem{File: f.path, Message: "snaphook's entry for " + r.Event + " is missing or out of date", Fix: again})
		}
	}
	return handlers, problems
}

// notes returns what is left for the user to do once the edited file is saved.
func (f *file) notes(o Options) []string {
	var notes []string
	for _, p := range f.reasons(o.Dir) {
		notes = append(notes, fmt.Sprintf("%s: %s.", p.Message, p.Fix))
	}
	if f.agent == &claude {
		layers := settings.Load(settings.Options{Dir: o.Dir})
		if why := layers.Off(&settings.File{Source: f.scope, Path: f.path}); why != "" {
			notes = append(notes, "Claude Code will not run these hooks until you mend this: "+why+".")
		}
	}
	switch _, lookErr := lookHandler(handlerName); {
	case o.Scope == settings.Project && lookErr != nil:
		notes = append(notes, fmt.Sprintf("A project's entries look for %s on the PATH: add %s to yours.", handlerName, filepath.Dir(o.Handler)))
	case o.Scope == settings.Project && f.agent == &cursor:
		notes = append(notes, "Cursor runs a project's hooks once you trust the workspace.")
	case o.Scope == settings.Local && wouldCommit(f.path):
		notes = append(notes, "This file holds a path of your machine: add "+f.agent.files[o.Scope]+" to .gitignore.")
	case o.Scope == settings.Managed && Abbreviate(o.Handler) != o.Handler:
		notes = append(notes, "The handler is in a home folder, where its owner can replace it and others may not reach it: install snaphook for all users, then run this again.")
	}
	return notes
}

// wouldCommit reports whether path is in a repository that does not ignore it.
func wouldCommit(path string) bool {
	repo, ok := git.Find(filepath.Dir(path))
	if !ok {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_, err := repo.Output(ctx, "check-ignore", "--", path)
	return err != nil
}

// lookHandler finds a registered program as its entry would.
func lookHandler(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil && program == handlerName {
		return exec.LookPath(filepath.Join(homeDir(), ".local", "bin", handlerName))
	}
	return path, err
}

// readJSON returns what an agent's file holds, or nil if it cannot be read.
func readJSON(path string) *hujson.Value {
	data, err := state.ReadFile(path)
	if err != nil {
		return nil
	}
	d, err := parseDocument(data)
	if err != nil {
		return nil
	}
	return &d.root
}

// within reports whether path is folder or lies in it, once links are followed.
func within(dir, path string) bool {
	return filepath.IsAbs(dir) && fspath.Holds(target(dir), target(path))
}
