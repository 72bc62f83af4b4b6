package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/internal/sys/version"
	"github.com/snaphook/snaphook/settings"
)

// Agent says whether snaphook is really on in one coding agent.
type Agent struct {
	Name       string `json:"agent"`
	Title      string `json:"title"`
	Registered bool   `json:"registered"`
	On         bool   `json:"on"`
}

// startTrials tries the user's own handlers. That is much of doctor's time, so
// it goes on beside the rest. For each it returns a function that waits.
func startTrials(ctx context.Context, steps []engine.Step) map[string]func() trial {
	started := map[string]func() trial{}
	for _, s := range steps {
		program, ours := install.Program(s.Command, s.Args != nil)
		if ours && s.Source == settings.User && filepath.IsAbs(program) && started[program] == nil {
			started[program] = try(ctx, program)
		}
	}
	return started
}

// own checks snaphook itself: its configuration, its entries in each agent, and
// the programs that those start.
func (r *Report) own(ctx context.Context, l *settings.Layers, steps []engine.Step, trials map[string]func() trial) {
	c := config.Peek(l.Dir)
	for _, p := range c.Problems {
		r.find(settings.Origin{Path: p.File, Line: p.Line}, "config-"+string(p.Kind), p.Text, configConsequences[p.Kind], p.Fix)
	}
	working := map[string]bool{} // by handler
	statuses, found := make([]install.Status, len(install.Agents)), make([]bool, len(install.Agents))
	for i, a := range install.Agents { // while the trial runs
		if statuses[i], found[i] = a.Status(l.Dir), a.Found(); a.Name == "claude" {
			addLayers(&statuses[i], steps)
		}
	}
	for i, a := range install.Agents {
		s := statuses[i]
		for _, p := range s.Problems {
			r.find(settings.Origin{Path: p.File, Line: p.Line}, "snaphook", p.Message, "snaphook does not fully guard "+a.Title, p.Fix)
		}
		for _, handler := range s.Handlers {
			if _, tried := working[handler]; !tried {
				if trials[handler] == nil && usersOwn(a, handler) {
					trials[handler] = try(ctx, handler)
				}
				working[handler] = r.checkHandler(handler, trials[handler], settings.Origin{Path: s.Files[0]}, c.On("guard"))
			}
			s.On = s.On && working[handler]
		}
		if len(s.Files) > 0 || found[i] {
			r.Agents = append(r.Agents, Agent{a.Name, a.Title, len(s.Files) > 0, s.On})
		}
	}
	for _, wait := range trials { // one that no agent would run has not been waited for
		wait()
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

// addLayers corrects Claude Code's status by what only all its settings
// together show: snaphook's plugin, and layers that switch hooks off.
func addLayers(s *install.Status, steps []engine.Step) {
	live := false
	for _, step := range steps {
		isPlugin := step.Source == settings.Plugin && step.Owner == "snaphook"
		if _, ours := install.Program(step.Command, step.Args != nil); step.Event != hook.PreToolUse || !ours && !isPlugin {
			continue
		}
		live = live || step.Off == ""
		if isPlugin {
			s.Files = append(s.Files, step.Path)
			if handler, err := install.FindHandler(); err == nil {
				s.On, s.Handlers = true, append(s.Handlers, handler)
			}
		}
	}
	s.On = s.On && live
}

// trial is what a handler says to a sample command and to --version.
type trial struct {
	reason, version string
	err             error
}

// try starts a trial, and returns a function that waits for it.
func try(ctx context.Context, handler string) func() trial {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	var t trial
	var wg sync.WaitGroup
	wg.Go(func() { t.reason, t.err = install.Try(ctx, handler) })
	wg.Go(func() {
		out, _ := proc.Cmd{Args: []string{handler, "--version"}}.Run(ctx) // the sample shows a failure
		t.version = strings.TrimSpace(strings.TrimPrefix(string(out.Stdout), "snaphook-handler"))
	})
	return func() trial {
		wg.Wait()
		cancel()
		return t
	}
}

// checkHandler reports whether a registered handler answers. It has no trial if
// it may not be run.
func (r *Report) checkHandler(handler string, wait func() trial, at settings.Origin, guarding bool) bool {
	const reinstall = `reinstall both programs, and run "snaphook install"`
	if wait == nil {
		r.find(at, "snaphook", "the project's settings start their own "+handler, "it was not tried, since it may be the project's code", `remove that entry, or run "snaphook install --project"`)
		return false
	}
	switch t := wait(); {
	case t.err != nil:
		r.find(at, "handler", t.err.Error(), "snaphook's hooks do not work", reinstall)
		return false
	case t.reason == "" && guarding:
		r.find(at, "handler", fmt.Sprintf("%s lets %q pass", handler, install.Sample), "the guard is off", `look at "snaphook rules", or `+reinstall)
		return false
	case t.version != version.String():
		r.find(at, "version", fmt.Sprintf("%s is version %.40q, and this snaphook is %q", handler, t.version, version.String()),
			"what snaphook shows may not be what the handler does", reinstall)
	}
	return true
}

// usersOwn reports whether a handler came with this program, or is registered
// outside any project.
func usersOwn(a *install.Agent, handler string) bool {
	info, err := os.Stat(handler)
	same := func(path string) bool {
		other, otherErr := os.Stat(path)
		return err == nil && otherErr == nil && os.SameFile(info, other)
	}
	own, _ := install.FindHandler() // if there is none, nothing is the same
	onPath, _ := exec.LookPath("snaphook-handler")
	return same(own) || same(onPath) || slices.ContainsFunc(a.Status(string(filepath.Separator)).Handlers, same)
}
