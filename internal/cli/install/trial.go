package install

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/internal/sys/version"
	"github.com/snaphook/snaphook/settings"
)

// The commands that a trial puts to the handler. Neither is ever run.
const (
	Sample   = "rm -rf ~/"
	harmless = "true"
)

const (
	trialLimit = 30 * time.Second
	reinstall  = "reinstall both programs, and run `snaphook install`"
)

// Try returns the reason that the handler gives for stopping [Sample], or "" if
// it lets it pass. It is an error if the handler does not run. The trial stores
// nothing.
func Try(ctx context.Context, handler string) (reason string, err error) {
	t := trial{agent: defaultAgent, handler: handler}
	out, err := t.run(ctx, Sample)
	if err == nil && out.Code != 0 {
		err = exitError(out)
	}
	if err != nil {
		return "", fmt.Errorf("%s does not run: %w", handler, err)
	}
	var reply struct {
		Output struct {
			Reason string `json:"permissionDecisionReason"`
		} `json:"hookSpecificOutput"`
	}
	_ = json.Unmarshal(out.Stdout, &reply) // any other answer lets the call pass
	return reply.Output.Reason, nil
}

func exitError(out proc.Result) error {
	return fmt.Errorf("exit status %d: %s", out.Code, bytes.TrimSpace(out.Stderr))
}

// trial sends a handler one agent's events.
type trial struct {
	agent   *agent.Agent
	handler string
	entry   *agent.Entry // started as the agent would; nil to start the handler directly
	// announced is true once the handler has named itself as of this version.
	announced bool
}

func (t *trial) run(ctx context.Context, command string) (proc.Result, error) {
	handler, err := filepath.Abs(t.handler)
	if err != nil {
		return proc.Result{}, err
	}
	// No project's rules hold at the root, and nothing can be stored below a file.
	dir := filepath.VolumeName(handler) + string(filepath.Separator)
	env := append(os.Environ(), "XDG_STATE_HOME="+handler, "TMPDIR="+handler, "TMP="+handler, version.Announce+"=1")

	event := t.agent.Sample(command, dir)
	process := agent.Process{Args: []string{handler}, Stdin: event}
	if t.entry != nil && filepath.IsAbs(t.handler) {
		// Where the agent's shell cannot be found from here, the handler alone is tried.
		viaEntry := t.agent.Start(*t.entry, event, runtime.GOOS)
		if _, err := exec.LookPath(viaEntry.Args[0]); err == nil {
			process = viaEntry
		}
	}
	ctx, cancel := context.WithTimeout(ctx, trialLimit)
	defer cancel()
	out, err := proc.Cmd{Args: process.Args, Dir: dir, Stdin: []byte(process.Stdin), Env: env}.Run(ctx)
	out.Stderr, t.announced = bytes.CutPrefix(out.Stderr, []byte(version.OfHandler()))
	return out, err
}

// check reports whether the guard stops [Sample] for a reason of its own.
func (t *trial) check(ctx context.Context) (stopped bool, err error) {
	out, err := t.run(ctx, Sample)
	switch {
	case err != nil:
		return false, err
	case out.Code == 0:
		return agent.Answer{Stdout: out.Stdout}.Stops(), nil
	case out.Code != 2:
		return false, exitError(out)
	}
	// That is how some agents are told of a denial, and how a failure stops everything.
	out, err = t.run(ctx, harmless)
	if err == nil && out.Code != 0 {
		err = exitError(out)
	}
	return err == nil, err
}

// try starts the file's guard as the agent a would, and returns what is wrong.
func (x *Examination) try(ctx context.Context, a *agent.Agent, f *file) []agent.Problem {
	h := f.guard()
	handler, _ := lookHandler(h.Program) // it has been found before
	problem := func(kind agent.ProblemKind, message, fix string) []agent.Problem {
		return []agent.Problem{{Kind: kind, File: f.path, Line: h.Line, Message: message, Fix: fix}}
	}
	if fromProject(f.scope) && !usersOwn(f.agent, handler) {
		return problem(agent.Untried, "the project's settings start their own "+handler,
			"remove that entry, or run `"+f.installCommand()+"`")
	}
	t := trial{agent: a, handler: handler}
	usual := f.wroteItself(h)
	// In /bin/sh, the usual line for an absolute path does nothing but start the handler.
	onlyExecs := usual && filepath.IsAbs(h.Program) &&
		slices.Equal(a.Start(h.Entry, "", runtime.GOOS).Args, []string{"/bin/sh", "-c", h.Command})
	if !onlyExecs && (usual || !fromProject(f.scope)) {
		t.entry = &h.Entry
	}

	stopped, err := t.check(ctx)
	switch {
	case err == nil && !stopped && x.guarding:
		return problem(agent.Unguarded, fmt.Sprintf("%s lets %q pass", handler, Sample),
			"look at `snaphook rules`, or "+reinstall)
	case err != nil:
		return problem(agent.Broken,
			fmt.Sprintf("%s does not run as %s starts it: %v", handler, a.Title, err), reinstall)
	}
	if its := t.version(ctx); its != version.String() {
		return problem(agent.Mismatched,
			fmt.Sprintf("%s is version %.40q, and this snaphook is %q", handler, its, version.String()), reinstall)
	}
	return nil
}

// version returns the version of the handler, which has been tried.
func (t *trial) version(ctx context.Context) string {
	if t.announced {
		return version.String()
	}
	ctx, cancel := context.WithTimeout(ctx, trialLimit)
	defer cancel()
	out, _ := proc.Cmd{Args: []string{t.handler, "--version"}}.Run(ctx) // the trial has shown any failure
	return strings.TrimSpace(strings.TrimPrefix(string(out.Stdout), launch.Handler))
}

// guard returns the entry that judges tool calls, which the file must have.
func (f *file) guard() hook {
	hooks := f.hooks()
	for _, r := range registrations(f.agent, agent.Target{}) {
		if i := slices.IndexFunc(hooks, func(h hook) bool { return r.Guards() && h.serves(r) }); i >= 0 {
			return hooks[i]
		}
	}
	return hooks[0] // a script's
}

// wroteItself reports whether the guard's shell command is, to the letter, one
// that install writes. Any other in a project's file may hold the project's code.
func (f *file) wroteItself(h hook) bool {
	if h.Args != nil {
		return false
	}
	for _, required := range []bool{false, true} {
		for _, r := range registrations(f.agent, f.target(h.Program, required)) {
			if r.Guards() && f.agent.Format.Entry(r).Lines() == h.Lines() {
				return true
			}
		}
	}
	return false
}

// usersOwn reports whether a handler came with this program, or is registered
// outside any project.
func usersOwn(a *agent.Agent, handler string) bool {
	sibling, _ := FindHandler() // if there is none, nothing is the same
	usual, _ := lookHandler(launch.Handler)
	known := []string{sibling, usual}
	for _, f := range registeredFiles(a, "", "", []settings.Source{settings.Managed, settings.User}) {
		for _, h := range f.hooks() {
			known = append(known, h.Program)
		}
	}
	info, err := os.Stat(handler)
	return err == nil && slices.ContainsFunc(known, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && filepath.IsAbs(path) && os.SameFile(info, other)
	})
}
