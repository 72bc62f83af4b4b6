package powershell

import "github.com/snaphook/snaphook/internal/guard/shell"

// branch is where evaluation stands within one statement. Statements are evaluated
// from every state that may reach them, and a command or an expression from one.
type branch struct {
	state
	status  shell.Status // of the last command
	stopped bool         // a jump has left the statement

	// A block within an expression may end in several states, which the expression
	// goes on from as one. If it changes nothing more, they part again.
	merged state
	parts  []state
}

// each evaluates a command or an expression from each of the states.
func (p *process) each(from []state, run func()) (f flow) {
	for _, s := range from {
		p.branch = branch{state: s}
		run()
		switch {
		case p.stopped:
			continue
		case len(p.parts) > 1 && p.merged == p.state:
			f = f.Or(flow{OK: p.parts, Failed: p.parts})
		default:
			f = f.Or(shell.Ended(p.status, p.state))
		}
	}
	return f
}

// inline evaluates statements in the middle of a command or an expression.
func (p *process) inline(statements step) {
	if p.stopped {
		return
	}
	before := p.state
	f := statements([]state{before})
	ends := f.All()
	if len(ends) == 0 {
		p.branch = branch{state: before, stopped: true}
		return
	}
	merged := ends[0]
	for _, s := range ends[1:] {
		merged = merged.Merge(s)
	}
	p.branch = branch{state: merged, status: f.Status(), merged: merged, parts: ends}
}

// leave ends the current branch with a jump.
func (p *process) leave(jump shell.Jump) {
	if !p.stopped {
		p.Jump(jump, shell.Ended(shell.Either, p.state))
	}
	p.stopped = true
}

// chain evaluates pipelines that && and || join, each by the given function.
func (p *process) chain(pipelines []*node, from []state, eval func(*node, []state) flow) flow {
	last := pipelines[len(pipelines)-1]
	if len(pipelines) == 1 {
		return eval(last, from)
	}
	if !p.Host.Enter() { // each operator is a level, since all before it are its left side
		return flow{}
	}
	defer p.Host.Leave()
	left := func(from []state) flow { return p.chain(pipelines[:len(pipelines)-1], from, eval) }
	right := func(from []state) flow { return eval(last, from) }
	if last.text == "&&" {
		return p.And(from, left, right)
	}
	return p.Or(from, left, right)
}

// perhaps is the step that may succeed or fail, and changes nothing.
func perhaps(from []state) flow { return flow{OK: from, Failed: from} }
