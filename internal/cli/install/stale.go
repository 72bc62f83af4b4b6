package install

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/settings"
)

func (f *file) problem(kind agent.ProblemKind, line int, message string) agent.Problem {
	fix := "run `" + f.installCommand() + "`"
	return agent.Problem{Kind: kind, File: f.path, Line: line, Message: message, Fix: fix}
}

func (f *file) missingPrograms() (problems []agent.Problem) {
	var seen []string
	for _, h := range f.hooks() {
		if slices.Contains(seen, h.Program) {
			continue
		}
		seen = append(seen, h.Program)
		if _, err := lookHandler(h.Program); err != nil {
			p := f.problem(agent.Missing, h.Line, h.Program+" is missing or cannot be run")
			p.Fix = "reinstall snaphook and " + p.Fix
			problems = append(problems, p)
		}
	}
	return problems
}

// staleEntries returns the worst way in which the entries fall short of those
// that install would write now, when the agent a runs them.
func (f *file) staleEntries(a *agent.Agent) []agent.Problem {
	if f.agent.Format.Script != nil {
		return f.staleScript()
	}
	hooks := f.hooks()
	var problems []agent.Problem
	for _, h := range hooks {
		switch {
		case h.NeedsStdin && a.Pastes:
			problems = append(problems, f.problem(agent.Blocking, h.Line,
				"an earlier snaphook wrote this entry, in a form to which "+a.Title+" cannot pass the event"))
		case h.NeedsStdin && f.scope == settings.Project && f.sharedWithPaster():
			problems = append(problems, f.problem(agent.Outdated, h.Line,
				"an earlier snaphook wrote this entry, in a form that fails in other agents which run this file"))
		}
	}
	for _, r := range registrations(f.agent, f.target("", false)) {
		i := slices.IndexFunc(hooks, func(h hook) bool { return h.serves(r) })
		subject := "snaphook's entry for " + r.Name
		switch {
		case i < 0 && r.Guards():
			problems = append(problems, f.problem(agent.Missing, 0, subject+" is missing or out of date"))
		case i < 0:
			problems = append(problems, f.problem(agent.Incomplete, 0, subject+" is missing or out of date"))
		case hooks[i].ShorterThan(f.agent.Format.Entry(r)):
			problems = append(problems, f.problem(agent.Outdated, hooks[i].Line, subject+" has too short a timeout"))
		}
	}
	for _, kind := range []agent.ProblemKind{agent.Blocking, agent.Missing, agent.Incomplete, agent.Outdated} {
		if i := slices.IndexFunc(problems, func(p agent.Problem) bool { return p.Kind == kind }); i >= 0 {
			return problems[i : i+1]
		}
	}
	return nil
}

// sharedWithPaster reports whether an agent that pastes the event around a
// command would run the file.
func (f *file) sharedWithPaster() bool {
	return slices.ContainsFunc(agent.All, func(a *agent.Agent) bool {
		return a.Pastes && slices.ContainsFunc(a.Guest, func(host agent.Host) bool { return host.Agent == f.agent })
	})
}

func (f *file) staleScript() []agent.Problem {
	setup, _ := f.scriptSetup()                                 // the file has been found to have one
	written := strings.ReplaceAll(string(f.data), "\r\n", "\n") // git may have changed the line ends
	if written == f.agent.Format.Script(f.target(setup.Handler, setup.Required)) {
		return nil
	}
	return []agent.Problem{f.problem(agent.Outdated, 0, "the plugin is not as this version of snaphook writes it")}
}

// serves reports whether the entry runs for all that a registration asks.
func (h hook) serves(r agent.Registration) bool {
	if h.Event != r.Name {
		return false
	}
	if h.Matcher == "" || h.Matcher == "*" || h.Matcher == r.Matcher {
		return true
	}
	matcher, err := regexp.Compile(h.Matcher)
	if err != nil || r.Matches == nil {
		return false
	}
	return !slices.ContainsFunc(r.Matches, func(name string) bool { return !matcher.MatchString(name) })
}

// lookHandler finds a registered program as its entry would.
func lookHandler(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil && program == launch.Handler {
		return exec.LookPath(filepath.Join(homeDir(), ".local", "bin", launch.Handler))
	}
	return path, err
}
