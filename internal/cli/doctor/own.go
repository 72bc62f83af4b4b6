package doctor

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/gate"
	"github.com/snaphook/snaphook/settings"
)

// Agent says whether snaphook is really on in one coding agent.
type Agent struct {
	Name       string `json:"agent"`
	Title      string `json:"title"`
	Registered bool   `json:"registered"`
	On         bool   `json:"on"`
}

func isOwn(h settings.Handler) bool {
	_, own := install.Program(h.Command, h.Args != nil)
	return own
}

// own reports on snaphook itself.
func (r *Report) own(ctx context.Context, c *config.Config, agents *install.Examination) {
	var gitErr error
	if agents.HasEntries { // while the handler is being tried
		gitErr = git.Check(ctx)
	}
	if dir, err := state.Path(); err == nil && (agents.HasEntries || fspath.Exists(dir)) {
		r.stateFolder(dir)
	}
	r.config(c)
	r.gates(c)
	statuses := agents.Wait()
	if gitErr != nil && slices.ContainsFunc(statuses, func(s *install.Status) bool { return s.Registered }) {
		r.find(settings.Origin{Path: "git"}, "git", gitErr.Error(),
			"snaphook cannot tell what is unsaved in a repository", "install a current git")
	}
	told := map[string]bool{}
	for _, s := range statuses {
		r.Agents = append(r.Agents, Agent{s.Agent.Name, s.Agent.Title, s.Registered, s.On})
		for _, p := range s.Problems {
			// Agents share files and handlers, and so their problems.
			key := p.Message + p.Fix
			if !told[key] {
				r.ownProblem(s.Agent, p)
			}
			told[key] = true
		}
	}
}

// stateFolder reports a state folder that takes no more, as on a full disk.
func (r *Report) stateFolder(dir string) {
	draft, err := state.Create(dir)
	if err == nil {
		defer draft.Discard()
		_, err = draft.Write(make([]byte, 16<<10))
	}
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		r.find(settings.Origin{Path: dir}, "state", "the state folder cannot be written to: "+onDisk.Err.Error(),
			"unsaved work gets no copy, and its loss no notice", "free some space there, or fix the folder's permissions")
	}
}

func (r *Report) config(c *config.Config) {
	for _, p := range c.Problems {
		at := settings.Origin{Path: p.File, Line: p.Line}
		consequence := configConsequences[p.Kind]
		if p.Dropped != "" {
			consequence = "that whole " + p.Dropped + " is ignored"
		}
		r.find(at, "config-"+string(p.Kind), p.Text, consequence, p.Fix)
	}
}

// gates reports the checks that could not start.
func (r *Report) gates(c *config.Config) {
	for _, g := range c.Gates {
		if why := gate.CannotStart(c.Root, g); why != "" && c.On("gate") {
			at := settings.Origin{Path: g.Place.File, Line: g.Place.Line}
			r.find(at, "gate", "the check `"+g.Run+"` cannot start: "+why,
				"the agent's work goes unchecked", "install it where the agent's PATH leads, or change the [[gate]]")
		}
	}
}

func (r *Report) ownProblem(a *agent.Agent, p agent.Problem) {
	at := settings.Origin{Path: p.File, Line: p.Line}
	switch p.Kind {
	case agent.AllSkipped:
		return // it is reported with the other hooks that it stops
	case agent.Outdated:
		r.warn(at, "outdated", p.Message, "snaphook still guards "+a.Title+" here", p.Fix)
	case agent.Blocking:
		r.find(at, "snaphook", p.Message, "it may block every prompt and call in "+a.Title, p.Fix)
	case agent.Broken:
		r.find(at, "handler", p.Message, "snaphook's hooks do not work", p.Fix)
	case agent.Unguarded:
		r.find(at, "handler", p.Message, "the guard is off", p.Fix)
	case agent.Untried:
		r.find(at, "snaphook", p.Message, "it was not tried, since it may be the project's code", p.Fix)
	case agent.Mismatched:
		r.find(at, "version", p.Message, "what snaphook shows may not be what the handler does", p.Fix)
	default:
		r.find(at, "snaphook", p.Message, "snaphook does not fully guard "+a.Title, p.Fix)
	}
}

var configConsequences = map[config.ProblemKind]string{
	config.UnknownKey: "it is ignored",
	config.BadValue:   "it is ignored",
	config.Stale:      "edits since the file last parsed do not apply",
	config.Unreadable: "the guard asks about every call",
	config.Untrusted:  "until then that part of the file does not apply",
	config.Refused:    "it is ignored",
}
