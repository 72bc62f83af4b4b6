package install

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/settings"
)

// group is the hooks of an event that share a matcher.
type group struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []agent.Entry `json:"hooks"`
}

// defaultAgent is the one that needs no --agent.
var defaultAgent = agent.All[0]

// target describes the file to its agent's format.
func (f *file) target(handler string, required bool) agent.Target {
	t := agent.Target{Scope: f.scope, Handler: handler, Required: required, GOOS: runtime.GOOS}

	// Copies with one command line could not tell that they are two, and some
	// agents also run Claude Code's files.
	t.Label = strings.TrimPrefix(f.agent.Name+"-"+string(f.scope), defaultAgent.Name+"-")
	if t.Label == string(settings.User) {
		t.Label = ""
	}

	switch {
	case t.Shared():
		t.Remedy = "install snaphook, with snaphook-handler on your PATH"
	case f.scope == settings.Managed:
		t.Remedy = "ask your administrator to reinstall snaphook"
	default:
		t.Remedy = "reinstall snaphook and run `" + f.installCommand() + "`, " +
			"or remove its hooks from " + Abbreviate(f.path)
	}
	return t
}

// installCommand returns the command that writes the file.
func (f *file) installCommand() string {
	command := "snaphook install"
	switch f.scope {
	case settings.Plugin:
		return f.agent.Name + " plugin update snaphook"
	case settings.Project, settings.Local, settings.Managed:
		command += " --" + string(f.scope)
	}
	if f.agent != defaultAgent {
		command += " --agent " + f.agent.Name
	}
	return command
}

// clientVersion asks the agent on the PATH, if its entries depend on the answer.
func clientVersion(a *agent.Agent) (v agent.Version) {
	if a.Format.Version == nil {
		return v
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	out, _ := proc.Cmd{Args: a.Format.Version}.Run(ctx) // no answer is no version
	if _, err := fmt.Sscanf(string(out.Stdout), "%d.%d.%d", &v[0], &v[1], &v[2]); err != nil {
		return agent.Version{}
	}
	return v
}

// registrations derives what to register from the built-in hooks.
func registrations(a *agent.Agent, t agent.Target) []agent.Registration {
	var all []agent.Registration
	for _, need := range builtin.Needs() {
		all = append(all, a.Register(t, need)...)
	}
	return all
}

// element returns what goes into the event's array.
func (f *file) element(r agent.Registration) any {
	e := f.agent.Format.Entry(r)
	if f.agent.Format.Grouped {
		return group{r.Matcher, []agent.Entry{e}}
	}
	e.Matcher = r.Matcher
	return e
}

// register makes snaphook's entries those wanted. One that is there already
// keeps its place, by which Codex knows what was approved.
func (f *file) register(wanted []agent.Registration) {
	stale := f.hooks()
	for _, r := range wanted {
		path := []string{"hooks", r.Name}
		i := slices.IndexFunc(stale, func(h hook) bool { return h.Event == r.Name && h.alone })
		if i < 0 {
			f.add(path, f.element(r))
			continue
		}
		items, _ := contents(lookup(&f.root, path...))
		f.replace(items[stale[i].Group], f.element(r))
		stale = slices.Delete(stale, i, i+1)
	}
	for _, h := range slices.Backward(stale) {
		path := []string{"hooks", h.Event}
		array := lookup(&f.root, path...)
		items, _ := contents(array)
		group := lookup(items[h.Group].value, "hooks")
		if entries, _ := contents(group); f.agent.Format.Grouped && len(entries) > 1 {
			remove(group, h.Index)
			continue
		}
		remove(array, h.Group)
		f.prune(path)
	}
}

// shiftsOthers reports whether someone else's hook comes after one of snaphook's.
func (f *file) shiftsOthers() bool {
	return slices.ContainsFunc(f.hooks(), func(h hook) bool {
		groups, _ := contents(lookup(&f.root, "hooks", h.Event))
		return h.Group < len(groups)-1
	})
}

var denyPath = []string{"permissions", "deny"}

// deny adds the agent's rules that the file lacks, and returns added with them.
func (f *file) deny(added []string) []string {
	rules, _ := contents(lookup(&f.root, denyPath...))
	for _, rule := range f.agent.Format.DenyRules {
		if !slices.ContainsFunc(rules, func(it item) bool { return text(it.value) == rule }) {
			f.add(denyPath, rule)
			added = append(added, rule)
		}
	}
	slices.Sort(added)
	return slices.Compact(added)
}

// undeny removes the rules that deny added.
func (f *file) undeny(added []string) {
	for _, rule := range added {
		array := lookup(&f.root, denyPath...)
		rules, _ := contents(array)
		if i := slices.IndexFunc(rules, func(it item) bool { return text(it.value) == rule }); i >= 0 {
			remove(array, i)
			f.prune(denyPath)
		}
	}
}
