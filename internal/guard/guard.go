// Package guard judges a tool call by what it would do. Call [Guard.Judge].
//
// The evaluator parses the call into calls of programs, and those into effects.
// Each effect goes to the rules of its topic: delete.go, write.go, git.go and
// so on. A rule is declared in the file that decides it, takes its facts from
// package world, and hands its finding to package report.
package guard

import (
	"cmp"
	"context"
	"iter"
	"os"
	"path/filepath"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/secret"
)

// Guard judges calls for one project.
type Guard struct {
	Policy  Policy
	Home    string
	Project string   // the project's root
	State   string   // snaphook's own state folder
	Config  []string // snaphook's configuration files, present or not

	// Settings yields a folder and a pattern for each file that decides which hooks an
	// agent runs, and that a path may be. Where the folder is "", it holds in every folder.
	Settings func(name string) iter.Seq2[string, string]
	// Variables yields the names of the variables that move such folders.
	Variables iter.Seq[string]

	// Redactor knows the credentials that must not be committed. It may be nil.
	Redactor *secret.Redactor

	// Scratch recognises the paths in an agent's own temporary folders. It may be nil.
	Scratch func(path string) bool

	// Owner says whose the unsaved text at an absolute path is. It is asked only
	// when a rule would fire. If it is nil, all of it is [Foreign].
	Owner func(path string) Ownership

	// Unheld returns what lies at or under some absolute paths that is neither
	// generated nor in git, and that no checkpoint could hold. It is asked about
	// [Result.Destroyed]. If it is nil, nobody counts on a copy.
	Unheld func(ctx context.Context, paths []string) []string
}

// Ownership says who wrote the unsaved text in a file.
type Ownership uint8

// The owners.
const (
	Foreign     Ownership = iota // not the session alone
	EarlierTurn                  // the session alone
	ThisTurn                     // the session alone, since the user's last prompt
)

// Judge decides on a call. It changes nothing. A call that it cannot judge,
// as when ctx ends first, is an [Ask] that names the cause.
func (g *Guard) Judge(ctx context.Context, call tool.Call) Result {
	call = call.Map(shell.WithoutHoles)
	c := g.read(ctx, call)
	if c.findings.Verdict() == Pass && call.Dialect == tool.BashOrZsh && shell.ZshMayDiffer(call.Command) {
		call.Dialect = tool.Zsh
		if other := g.read(ctx, call); other.findings.Verdict() != Pass {
			c = other
		}
	}
	judgeUnheld(c)
	return c.finish()
}

// read applies the rules to a call in one dialect.
func (g *Guard) read(ctx context.Context, call tool.Call) *check {
	c := g.check(ctx, call, shell.Quick)
	// Most listings, as in $(git ls-files), only feed a reader, so they are
	// skimmed. Nobody should be asked, or lose work, for want of a closer look.
	if c.skimmed && (c.atStake || c.findings.Verdict() == Ask) {
		return g.check(ctx, call, shell.Thorough)
	}
	return c
}

// check applies the rules to a call, with at least some effort for each listing.
func (g *Guard) check(ctx context.Context, call tool.Call, effort shell.Effort) *check {
	user := world.User{Home: g.Home, Project: g.Project, Scratch: g.Scratch}
	c := &check{Guard: g, ctx: ctx, world: world.NewLocal(ctx, user), thorough: effort == shell.Thorough}
	c.machine = thisMachine{c.world}
	judgeTeamTool(c, call)

	start := shell.Call{Dir: filepath.ToSlash(call.Dir)}
	if call.Kind == tool.Shell || call.Kind == tool.PowerShell {
		c.inherited = g.environment()
		start.Env = c.inherited
	}
	ev := &evaluator{c: c}
	out := ev.apply(start, effect.OfTool(call))
	judgeOutput(c, out.Taint)
	judgeStowed(c)
	if ev.halted != "" {
		ev.Unclear(ev.halted)
	}
	return c
}

// environment returns the variables whose values are known. No other variable
// is read, since the agent's shell need not have the same.
func (g *Guard) environment() shell.Env {
	home := filepath.ToSlash(cmp.Or(g.Home, world.UnknownHome))
	temp := filepath.ToSlash(os.TempDir())
	var env shell.Env
	for _, v := range [...]struct{ name, value string }{
		{"HOME", home},
		{"USERPROFILE", home},
		{"USER", filepath.Base(home)},
		{"TMPDIR", temp},
		{"TMP", temp},
		{"TEMP", temp},
		{"CLAUDE_PROJECT_DIR", filepath.ToSlash(g.Project)},
	} {
		env = env.Set(v.name, shell.Word{Text: v.value})
	}
	// These the shell has from the agent, whose own folders they place.
	inherit := func(name string) bool {
		if value := os.Getenv(name); value != "" {
			env = env.Set(name, shell.Word{Text: filepath.ToSlash(value)})
		}
		return true
	}
	inherit("XDG_STATE_HOME")
	inherit("XDG_CONFIG_HOME")
	if g.Variables != nil {
		g.Variables(inherit)
	}
	return env
}
