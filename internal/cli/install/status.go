package install

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// Status says whether an agent would really run snaphook in one folder.
type Status struct {
	Agent      *agent.Agent
	Registered bool // it reads a file in which snaphook is registered
	On         bool // it would run the guard from at least one, and the guard answers
	Problems   []agent.Problem
	here       bool // it is on this machine
}

// Examine starts to find the status of each agent that is on this machine or has
// snaphook's entries, for a session in the folder of the layers. It tries each
// guard as its agent would start it, but runs none of a project's code.
// Unless guarding is true, the user has switched the guard off on purpose.
func Examine(ctx context.Context, l *settings.Layers, guarding bool) *Examination {
	x := &Examination{layers: l, project: projectRoot(l.Dir), guarding: guarding}
	for _, a := range agent.All {
		s := &Status{Agent: a, here: found(a)}
		x.statuses = append(x.statuses, s)
		if files := x.files(a, s.here); files != nil {
			x.HasEntries = true
			x.trials.Go(func() { x.judge(ctx, s, files) })
			runtime.Gosched() // the trial takes longest, so it gets this thread while another wakes
		}
	}
	return x
}

// Examination is under way until [Examination.Wait] returns.
type Examination struct {
	HasEntries bool // some agent reads a file that names snaphook

	layers   *settings.Layers
	project  string
	guarding bool
	statuses []*Status
	trials   sync.WaitGroup
}

// Wait returns the statuses.
func (x *Examination) Wait() []*Status {
	x.trials.Wait()
	return slices.DeleteFunc(x.statuses, func(s *Status) bool { return !s.here && !s.Registered })
}

// Registered returns the agent's own files that hold snaphook's entries.
func Registered(a *agent.Agent, dir string) []string {
	var paths []string
	for _, f := range registeredFiles(a, dir, projectRoot(dir), everyScope) {
		paths = append(paths, f.path)
	}
	return paths
}

var everyScope = []settings.Source{settings.Managed, settings.User, settings.Project, settings.Local}

// registered is a file with snaphook's entries.
type registered struct {
	*file
	ignored error // why the agent ignores the file
}

func registeredFiles(a *agent.Agent, dir, project string, scopes []settings.Source) []registered {
	var files []registered
	for _, scope := range scopes {
		if !fspath.Exists(filepath.Join(a.Folder(scope, project), a.HooksFile(scope))) { // as most do not
			continue
		}
		f, err := open(a, scope, dir)
		if f == nil || !f.mentionsHandler() {
			continue
		}
		if err == nil {
			f.examined = f.hooks()
		}
		if err != nil || f.examined != nil {
			files = append(files, registered{f, err})
		}
	}
	return files
}

// judge fills in a status from the files that its agent reads.
func (x *Examination) judge(ctx context.Context, s *Status, files []registered) {
	a := s.Agent
	var dormant []agent.Problem // these matter only if no other file is in force
	for _, f := range files {
		own := f.agent == a.Owner()
		faults, obstacles := x.problems(ctx, a, f)
		works := len(obstacles) == 0 && !slices.ContainsFunc(faults, disables)
		switch {
		case !s.here && slices.ContainsFunc(obstacles, isSkipped):
			continue // a teammate's agent, which this user has no reason to approve
		case own:
			dormant = plain.AppendNew(dormant, obstacles...)
		default:
			// What else is wrong with another agent's file is reported for that agent.
			faults = slices.DeleteFunc(faults, func(p agent.Problem) bool { return p.Kind != agent.Blocking })
		}
		s.Problems = append(s.Problems, faults...)
		s.Registered = s.Registered || own || works || len(faults) > 0
		s.On = s.On || works
	}
	if !s.On {
		s.Problems = append(s.Problems, dormant...)
	}
	// Every file's entries run, so one that blocks everything spoils the rest.
	s.On = s.On && !slices.ContainsFunc(s.Problems, func(p agent.Problem) bool { return p.Kind == agent.Blocking })
}

func disables(p agent.Problem) bool { return p.Kind.Disables() }

func isSkipped(p agent.Problem) bool { return p.Kind == agent.Skipped }

// files returns the files with snaphook's entries that an agent reads. Other
// agents' files count only if it is on this machine.
func (x *Examination) files(a *agent.Agent, here bool) []registered {
	files := registeredFiles(a, x.layers.Dir, x.project, everyScope)
	if a.Format.Plugins != nil {
		for _, path := range a.Format.Plugins(x.layers) {
			f := &file{agent: a, scope: settings.Plugin}
			if f.read(path) == nil && f.hooks() != nil {
				files = append(files, registered{file: f})
			}
		}
	}
	for _, host := range a.Guest {
		if here {
			files = append(files, registeredFiles(host.Agent, x.layers.Dir, x.project, host.Scopes)...)
		}
	}
	return files
}

// problems returns what is wrong with a file's entries, and the agent's own
// reasons not to run them.
func (x *Examination) problems(ctx context.Context, a *agent.Agent, f registered) (faults, obstacles []agent.Problem) {
	if f.ignored != nil {
		p := agent.Problem{File: f.path, Fix: "correct the file"}
		p.Message = a.Title + " ignores the file, and so snaphook: " + f.ignored.Error()
		if f.agent.Format.Check != nil {
			p.Kind = agent.AllSkipped
		}
		return []agent.Problem{p}, nil
	}
	obstacles = f.installation(a, x.layers).Obstacles()
	faults = f.missingPrograms()
	if len(faults) > 0 {
		return faults, obstacles
	}
	faults = f.staleEntries(a)
	if len(obstacles) == 0 && !slices.ContainsFunc(faults, disables) {
		faults = append(faults, x.try(ctx, a, f.file)...)
	}
	return faults, obstacles
}

// installation describes the file to an agent that reads it.
func (f *file) installation(a *agent.Agent, l *settings.Layers) agent.Installation {
	in := agent.Installation{
		Agent:   a,
		Owner:   f.agent,
		Scope:   f.scope,
		Path:    f.path,
		Dir:     l.Dir,
		Project: projectRoot(l.Dir),
		Layers:  l,
		Reader:  reader{},
	}
	for _, h := range f.hooks() {
		in.Entries = append(in.Entries, h.Placed)
	}
	return in
}
