package guard

import (
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// unjudged cannot be switched off.
var unjudged = Rule{ID: "unjudged", Advice: "Split it into smaller, plainer commands."}

// maxSteps bounds the work on one command. A step is a statement, a call, or
// two of its arguments.
const (
	maxSteps    = 100_000
	argsPerStep = 2
)

// evaluator follows a tool call through all the code that it runs, and hands
// each other effect to the machine that it happens on. It is the [shell.Host].
type evaluator struct {
	c      *check
	depth  int
	steps  int
	halted string   // the limit that ended the evaluation
	tasks  []string // the package scripts and make targets being followed
}

const outOfTime = "time ran out"

// Enter applies the limits to one more step of evaluation.
func (ev *evaluator) Enter() bool {
	ev.steps++
	if ev.halted == "" {
		ev.halted = ev.exceeded()
	}
	if ev.halted != "" {
		return false
	}
	ev.depth++
	return true
}

// Leave ends what Enter began.
func (ev *evaluator) Leave() { ev.depth-- }

// exceeded names the limit that has been passed, if one has.
func (ev *evaluator) exceeded() string {
	switch {
	case ev.depth >= shell.MaxDepth:
		return fmt.Sprintf("it is nested more than %d deep", shell.MaxDepth)
	case ev.steps > maxSteps || ev.c.world.Overgrown():
		return fmt.Sprintf("it takes more than %d steps", maxSteps)
	case ev.c.ctx.Err() != nil:
		return outOfTime
	}
	return ""
}

// Unclear records that a part of the call cannot be judged. No policy excuses that.
func (ev *evaluator) Unclear(cause string) {
	ev.c.noteOpaque()
	problem := "could not be judged: " + world.Readable(cause)
	ev.c.findings.Add(Finding{Rule: unjudged.ID, Verdict: Ask, Problem: problem, Advice: unjudged.Advice})
}

// Branches evaluates alternatives, none of which can count on another's effects.
func (ev *evaluator) Branches(alternatives ...func()) { ev.c.world.Branches(alternatives...) }

// Stat says what a name leads to.
func (ev *evaluator) Stat(dir, name string) shell.FileType { return ev.c.machine.Stat(dir, name) }

// Glob returns the names that match a pattern.
func (ev *evaluator) Glob(dir, pattern string) []string { return ev.c.machine.Glob(dir, pattern) }

// Read returns a file's content, for a redirection.
func (ev *evaluator) Read(dir string, name shell.Word) shell.Stream { return read(ev.c, dir, name) }

// Write judges a redirection.
func (ev *evaluator) Write(dir string, name shell.Word, data shell.Stream, add bool) {
	e := effect.Effect{Kind: effect.Replace, Path: name}
	if add {
		e.Kind = effect.Append
	} else if name.Text == shell.Hole && name.From.Kind == shell.FromGitList {
		ev.c.atStake = true
	}
	p := process{Call: shell.Call{Dir: dir}}
	p.print(data)
	ev.c.machine.apply(ev.c, &p, &e)
}

// Run judges one call of a program.
func (ev *evaluator) Run(call shell.Call) shell.Result {
	if len(call.Args) == 0 {
		return shell.Result{}
	}
	ev.steps += len(call.Args) / argsPerStep
	if !ev.Enter() {
		return shell.Result{}
	}
	defer ev.Leave()

	c := ev.c
	if program := call.Args[0]; strings.HasPrefix(program.Text, shell.Hole) && unread(program.Taint) {
		c.machine.runUnread(c, program.Taint)
		return shell.Result{}
	}
	c.calls = append(c.calls, call)
	defer func() { c.calls = c.calls[:len(c.calls)-1] }()
	c.machine.start(c, call)
	c.result.Detaches = c.result.Detaches || call.Background

	effects := effect.Of(call)
	result := shell.Result{Out: ev.apply(call, effects)}
	if len(effects) == 1 && (effects[0].Kind == effect.Temp || surelyShows(c, call, &effects[0])) {
		result.Status = shell.Success
	}
	return result
}

// Builtin applies the team's rules, since no other rule is about the likes of cd.
func (ev *evaluator) Builtin(call shell.Call) {
	c := ev.c
	if len(c.Policy.Rules) > 0 {
		c.calls = append(c.calls, call)
		c.machine.start(c, call)
		c.calls = c.calls[:len(c.calls)-1]
	}
}

// process is one call while its effects are applied.
type process struct {
	shell.Call
	out       shell.Buffer
	outputSet bool // some effect accounts for the output, which is otherwise unknown
}

func (p *process) print(s shell.Stream) {
	p.out.Add(s)
	p.outputSet = true
}

func (p *process) println(text string) { p.print(shell.Word{Text: text + "\n"}.Stream()) }

// mute drops the output so far.
func (p *process) mute() {
	p.out = shell.Buffer{}
	p.outputSet = true
}

// forgetOutput replaces the output so far with one that is unknown.
func (p *process) forgetOutput() {
	p.out = shell.Buffer{}
	p.outputSet = false
}

// apply judges a call's effects and returns its output.
func (ev *evaluator) apply(call shell.Call, effects []effect.Effect) shell.Stream {
	const effectsPerLookAtClock = 1024
	p := process{Call: call}
	for i := range effects {
		if (i+1)%effectsPerLookAtClock == 0 && ev.c.ctx.Err() != nil {
			ev.halted = outOfTime
			break
		}
		e := &effects[i]
		p.Dir = call.Dir
		if e.Dir != "" && e.Dir != "." && !e.Is(effect.Remote) {
			p.Dir = shell.Abs(call.Dir, e.Dir)
		}
		ev.dispatch(&p, e)
	}
	if !p.outputSet { // whatever it makes of a download is still a download
		return shell.Unknown(shell.Taint{Downloaded: call.Stdin.Downloaded})
	}
	return p.out.Stream()
}

func (ev *evaluator) dispatch(p *process, e *effect.Effect) {
	ev.c.machine.workIn(ev.c, p.Dir, e.Kind)
	switch e.Kind {
	case effect.Exec:
		p.print(ev.exec(p.Call, e))
	case effect.Script:
		if e.Is(effect.Nested) {
			ev.scriptInSubmodules(p, e)
		} else {
			ev.script(p, e)
		}
	case effect.Task:
		ev.task(p, e)
	case effect.Each:
		ev.xargs(p, e)
	case effect.List:
		ev.search(p, e.Find)
	case effect.Print:
		p.print(e.Path.Stream())
	case effect.Show:
		p.print(show(ev.c, p.Call, e))
	case effect.Mute:
		p.mute()
	default:
		ev.c.machine.apply(ev.c, p, e)
	}
}

// exec judges the command that a wrapper runs.
func (ev *evaluator) exec(call shell.Call, e *effect.Effect) shell.Stream {
	call.Args = e.Words
	if c := ev.c; e.Is(effect.Remote) {
		c.noteOpaque() // a container may have the project mounted
		there := otherMachine{host: c.machine}
		there.Remote, call = world.NewRemote(e, call)
		c.machine = there
		defer func() { c.machine = there.host }()
	}
	for _, w := range e.Env {
		_, call.Env = call.Env.Define(w)
	}
	return ev.Run(call).Out
}
