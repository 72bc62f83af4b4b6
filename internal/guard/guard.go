// Package guard judges a tool call by what it would do: the call is parsed
// into calls of programs, those into effects, and rules look at the effects.
//
// Effects are applied in order to a picture of the disk, so that each sees what
// the earlier ones did. Git is asked only once a rule is about to fire.
package guard

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

// Guard judges calls for one project.
type Guard struct {
	Policy  Policy
	Home    string
	Project string   // the project's root
	State   string   // snaphook's own state folder
	Config  []string // snaphook's configuration files, present or not

	// Owns reports whether the session alone made or changed the file at an
	// absolute path. It is asked only when a rule would fire. Nil owns nothing.
	Owns func(path string) bool
}

// judgement is the work on one tool call. It is the [shell.Host].
type judgement struct {
	*Guard
	ctx     context.Context //nolint:containedctx // it lives for one call of Judge
	result  Result
	disk    disk    // as the effects so far leave it
	actual  disk    // as it is
	places  *places // worked out when the first path comes up
	repos   map[string]*repo
	credits []credit

	calls    []shell.Call            // being evaluated, the outermost first
	remote   bool                    // those run on another machine
	sweeping bool                    // those work through whatever files a search found
	readers  map[shell.Origin]string // by the name of each secret, the command that read it

	depth, steps int
	halted       string // the limit that ended the evaluation
}

// Judge decides on a call. It changes nothing. A call that it cannot judge,
// as when ctx ends first, is an [Ask] that names the cause.
func (g *Guard) Judge(ctx context.Context, call tool.Call) Result {
	j := &judgement{Guard: g, ctx: ctx, steps: maxSteps}
	j.teamTool(call.Name)
	start := shell.Call{Dir: filepath.ToSlash(call.Dir)}
	if call.Kind == tool.Shell || call.Kind == tool.PowerShell {
		start.Env = g.environment()
	}
	if out := j.apply(start, effect.OfTool(call)); out.Secret {
		j.leak(out.Taint)
	}
	if j.halted != "" {
		j.Unclear(j.halted)
	}

	r := j.result
	r.Writes = r.Writes || r.Destroys || r.Opaque
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(b.Verdict, a.Verdict) })
	if len(r.Findings) > 0 {
		r.Verdict = r.Findings[0].Verdict
	}
	return r
}

// environment returns the variables whose values are known. No other variable
// is read, since the agent's shell need not have the same.
func (g *Guard) environment() shell.Env {
	var env shell.Env
	home, temp := filepath.ToSlash(cmp.Or(g.Home, remoteHome)), filepath.ToSlash(os.TempDir())
	for _, v := range [...][2]string{
		{"HOME", home}, {"USERPROFILE", home}, {"USER", filepath.Base(home)},
		{"TMPDIR", temp}, {"TMP", temp}, {"TEMP", temp},
		{"CLAUDE_PROJECT_DIR", filepath.ToSlash(g.Project)},
	} {
		env = env.Set(v[0], shell.Word{Text: v[1]})
	}
	return env
}
