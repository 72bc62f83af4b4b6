package install

import (
	"fmt"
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
	first := map[agent.ProblemKind]agent.Problem{}
	note := func(kind agent.ProblemKind, h hook, event, flaw string) {
		if _, has := first[kind]; !has {
			entry := fmt.Sprintf("snaphook's %s entry for %s in %s ", f.scope, event, f.agent.Title)
			first[kind] = f.problem(kind, h.Line, entry+flaw)
		}
	}
	hooks := f.hooks()
	for _, h := range hooks {
		switch {
		case h.NeedsStdin && a.Pastes:
			note(agent.Blocking, h, h.Event, "has an old form, to which "+a.Title+" cannot pass the event")
		case h.NeedsStdin && f.scope == settings.Project && f.sharedWithPaster():
			note(agent.Outdated, h, h.Event, "has an old form, which fails in other agents that run this file")
		}
	}
	for _, r := range registrations(f.agent, f.target("", false)) {
		serving := slices.IndexFunc(hooks, func(h hook) bool { return h.serves(r) })
		narrower := slices.IndexFunc(hooks, func(h hook) bool { return h.Event == r.Name })
		switch {
		case serving >= 0 && hooks[serving].ShorterThan(f.agent.Format.Entry(r)):
			note(agent.Outdated, hooks[serving], r.Name, "has too short a timeout")
		case serving >= 0:
			continue
		case r.Guards():
			note(agent.Missing, hook{}, r.Name, "is missing, or leaves out some tools")
		case narrower >= 0:
			note(agent.Outdated, hooks[narrower], r.Name, "leaves out some tools")
		default:
			note(agent.Incomplete, hook{}, r.Name, "is missing")
		}
	}
	for _, kind := range []agent.ProblemKind{agent.Blocking, agent.Missing, agent.Incomplete, agent.Outdated} {
		if p, has := first[kind]; has {
			return []agent.Problem{p}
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
