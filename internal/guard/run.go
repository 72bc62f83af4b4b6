package guard

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

// maxSteps bounds the work on one command. A step is a statement, a call, two
// of its arguments or a file that it copies.
const (
	maxSteps    = 100_000
	argsPerStep = 2
)

// Enter applies the limits to one more step of evaluation.
func (j *judgement) Enter() bool {
	switch j.steps--; {
	case j.halted != "":
	case j.depth >= shell.MaxDepth:
		j.halted = fmt.Sprintf("it is nested more than %d deep", shell.MaxDepth)
	case j.steps < 0:
		j.halted = fmt.Sprintf("it takes more than %d steps", maxSteps)
	case j.ctx.Err() != nil:
		j.halted = "time ran out"
	default:
		j.depth++
	}
	return j.halted == ""
}

// Leave ends what Enter began.
func (j *judgement) Leave() { j.depth-- }

// Run judges one call of a program.
func (j *judgement) Run(call shell.Call) shell.Result {
	if j.steps -= len(call.Args) / argsPerStep; len(call.Args) == 0 || !j.Enter() {
		return shell.Result{}
	}
	defer j.Leave()
	if first := call.Args[0]; strings.HasPrefix(first.Text, shell.Hole) && j.foreign(first.Taint) {
		return shell.Result{}
	}
	j.calls = append(j.calls, call)
	defer func() { j.calls = j.calls[:len(j.calls)-1] }()
	j.teamCommand(call)
	effects := effect.Of(call)
	result := shell.Result{Out: j.apply(call, effects)}
	if len(effects) == 1 && effects[0].Kind == effect.Temp {
		result.Status = shell.Success
	}
	return result
}

// activity is one call while its effects are applied.
type activity struct {
	shell.Call
	out    shell.Buffer
	spoken bool // some effect accounts for the output
}

func (a *activity) print(s shell.Stream) {
	a.out.Add(s)
	a.spoken = true
}

func (a *activity) println(text string) { a.print(shell.Word{Text: text + "\n"}.Stream()) }

// apply judges a call's effects and returns its output.
func (j *judgement) apply(call shell.Call, effects []effect.Effect) shell.Stream {
	a := activity{Call: call}
	for i := range effects {
		e := &effects[i]
		if a.Dir = call.Dir; e.Dir != "" && e.Dir != "." && !e.Is(effect.Remote) {
			a.Dir = shell.Abs(call.Dir, e.Dir)
		}
		if i%1024 == 1023 && j.ctx.Err() != nil {
			j.halted = "time ran out"
			break
		}
		j.one(&a, e)
	}
	if !a.spoken { // whatever it makes of a download is still a download
		return shell.Unknown(shell.Taint{Downloaded: call.Stdin.Downloaded})
	}
	return a.out.Stream()
}

// hazards are the effects that a rule stops whatever the disk holds.
var hazards = [...]*Rule{
	effect.ForcePush:  &forcePush,
	effect.DropData:   &dropData,
	effect.ResetData:  &resetData,
	effect.DropVolume: &dropVolume,
	effect.DropCloud:  &dropCloud,
	effect.Unpublish:  &unpublish,
	effect.DropCron:   &dropCron,
	effect.Govern:     &govern,
	effect.Undo:       &undo,
}

func (j *judgement) one(a *activity, e *effect.Effect) {
	j.workIn(a.Dir, e.Kind)
	switch e.Kind {
	case effect.Exec:
		a.print(j.exec(a.Call, e))
	case effect.Script:
		if e.Is(effect.Nested) {
			j.foreach(a, e)
		} else {
			j.script(a, e)
		}
	case effect.Each:
		j.xargs(a, e)
	case effect.Print:
		a.print(e.Path.Stream())
	case effect.Show:
		a.print(j.show(a.Call, e))
	case effect.Mute:
		a.out, a.spoken = shell.Buffer{}, true
	case effect.Replace, effect.Append, effect.Edit, effect.Format:
		j.write(a.Dir, e, a.out.Stream())
	case effect.Delete:
		j.delete(a.Dir, e.Path, e.Flags)
	case effect.Chmod:
		j.chmod(a.Dir, e)
	case effect.List:
		j.list(a, e.Find)
	case effect.DropData, effect.ResetData:
		if e.To.Text == "" || j.remote || !j.scratch(a.Dir, e.To) {
			j.hazard(e)
		}
	default:
		if !j.remote {
			j.local(a, e)
		}
	}
}

// local applies the effects that count only on this machine.
func (j *judgement) local(a *activity, e *effect.Effect) {
	switch e.Kind {
	case effect.Opaque:
		j.result.Opaque = true
	case effect.Fetch:
		j.note("download", "from the network")
		a.print(shell.Unknown(shell.Taint{Downloaded: true}))
	case effect.Reveal:
		a.print(shell.Unknown(j.secretly(shell.Origin{Kind: shell.FromVault, Name: e.What})))
	case effect.DumpEnv:
		a.print(a.Env.Dump())
	case effect.Send:
		j.send(a.out.Stream().Taint)
		a.out, a.spoken = shell.Buffer{}, false
	case effect.Resolve:
		if name := shell.Abs(a.Dir, e.Path.Text); known(name) {
			a.println(j.real(name))
		}
	case effect.Temp:
		name := e.Path.Text + strconv.Itoa(j.steps)
		j.make(a.Dir, shell.Word{Text: name}, e.Is(effect.Recursive))
		a.println(name)
	case effect.Mkdir:
		j.make(a.Dir, e.Path, true)
	case effect.Copy, effect.Move, effect.Link:
		j.transfer(a.Dir, e)
	case effect.Unpatch:
		if paths := effect.Patched(j.show(a.Call, e).Read(shell.Quick).Text); len(paths) > 0 {
			j.git(a, &effect.Effect{Kind: effect.Discard, Words: paths})
		}
	case effect.Mirror:
		j.mirror(a.Dir, e)
	default:
		if hazards[e.Kind] != nil {
			j.hazard(e)
		} else {
			j.git(a, e)
		}
	}
}

func (j *judgement) hazard(e *effect.Effect) {
	if j.result.Opaque = true; e.What != "" {
		j.note("destroy", e.What)
	}
	j.report(hazards[e.Kind], offence{subject: e.What})
}

// exec judges the command that a wrapper runs.
func (j *judgement) exec(call shell.Call, e *effect.Effect) shell.Stream {
	call.Args = e.Words
	for _, w := range e.Env {
		_, call.Env = call.Env.Define(w)
	}
	if !e.Is(effect.Remote) {
		return j.Run(call).Out
	}
	defer func(was bool) { j.remote = was }(j.remote)
	j.remote, j.result.Opaque = true, true // a container may have the project mounted
	call.Env = shell.Env{}.Set("HOME", shell.Word{Text: remoteHome})
	call.Dir = path.Clean(shell.Abs("/somewhere/else", strings.Replace(e.Dir, "~", remoteHome, 1)))
	return j.Run(call).Out
}
