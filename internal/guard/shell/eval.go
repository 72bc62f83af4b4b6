package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// evaluator walks a syntax tree. What differs between branches is in [state];
// what follows the nesting of the source is here.
type evaluator struct {
	host    Host
	in      *input
	out     *Buffer
	repeats *int  // see maxRepeats
	holes   Taint // of each Hole in the source being evaluated

	tested     bool // failure is being tested for, so set -e does not apply
	background bool

	exited, returned, broken, continued flow // states that jumped out

	calls  []*syntax.Stmt // the functions being evaluated
	locals []string       // the variables that the innermost declared local
	status Status         // of the last command substitution
}

// process evaluates body as a process of its own, whose changes end with it.
func (e *evaluator) process(s state, body func(state) flow) Status {
	outer := *e
	e.exited, e.returned, e.broken, e.continued = flow{}, flow{}, flow{}, flow{}
	s.env = s.env.withoutTraps()
	end := body(s)
	end = end.or(e.exited).or(e.returned)
	for _, s := range end.all() {
		traps, _ := s.env.get(trapsName)
		for _, trap := range traps.words {
			e.script(trap, s)
		}
	}
	*e = outer
	return end.status()
}

// capture evaluates statements in a subshell and returns their output.
func (e *evaluator) capture(stmts []*syntax.Stmt, s state) Result {
	var out Buffer
	defer restore(&e.out, &out)()
	status := e.process(s, func(s state) flow { return e.list(stmts, succeed(s)) })
	return Result{out.Stream(), status}
}

func (e *evaluator) list(stmts []*syntax.Stmt, f flow) flow {
	for _, stmt := range stmts {
		f = e.each(stmt, e.branches(f))
	}
	return f
}

func (e *evaluator) condition(stmts []*syntax.Stmt, from []state) flow {
	defer restore(&e.tested, true)()
	return e.list(stmts, flow{ok: from})
}

func (e *evaluator) each(stmt *syntax.Stmt, from []state) (f flow) {
	if cmd, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && !stmt.Background && (cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt) {
		return e.andOr(cmd, from)
	}
	for _, s := range from {
		f = f.or(e.stmt(stmt, s))
	}
	return f
}

func (e *evaluator) andOr(cmd *syntax.BinaryCmd, from []state) flow {
	if cmd.Op == syntax.AndStmt {
		left := e.condition([]*syntax.Stmt{cmd.X}, from)
		return e.each(cmd.Y, left.ok).or(flow{failed: left.failed})
	}
	otherwise := e.host.Fork()
	left := e.condition([]*syntax.Stmt{cmd.X}, from)
	defer otherwise()()
	return e.each(cmd.Y, left.failed).or(flow{ok: left.ok})
}

func (e *evaluator) stmt(stmt *syntax.Stmt, s state) flow {
	if !e.host.Enter() {
		return flow{}
	}
	defer e.host.Leave()
	if stmt.Background {
		defer restore(&e.background, true)()
		e.process(s, func(s state) flow { return e.redirected(stmt, s) })
		return succeed(s)
	}
	f := e.redirected(stmt, s)
	if stmt.Negated {
		return flow{f.failed, f.ok}
	}
	if _, simple := stmt.Cmd.(*syntax.CallExpr); simple && s.errexit && !e.tested && len(f.ok) > 0 {
		f.failed = nil
	}
	return f
}

func (e *evaluator) command(cmd syntax.Command, s state) flow {
	switch cmd := cmd.(type) {
	case nil:
		return succeed(s)
	case *syntax.CallExpr:
		return e.simple(cmd, s)
	case *syntax.DeclClause:
		return e.declare(cmd, s)
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return e.pipeline(cmd, s)
		}
		return e.andOr(cmd, []state{s})
	case *syntax.Block:
		return e.list(cmd.Stmts, succeed(s))
	case *syntax.Subshell:
		return e.process(s, func(s state) flow { return e.list(cmd.Stmts, succeed(s)) }).flow(s)
	case *syntax.IfClause:
		return e.ifClause(cmd, []state{s})
	case *syntax.CaseClause:
		return e.caseClause(cmd, s)
	case *syntax.ForClause:
		return e.forClause(cmd, s)
	case *syntax.WhileClause:
		return e.whileClause(cmd, s)
	case *syntax.TestClause:
		return e.testExpr(cmd.X, &s).flow(s)
	case *syntax.FuncDecl:
		if cmd.Name == nil { // zsh runs an anonymous function at once
			return e.stmt(cmd.Body, s)
		}
		s.env = s.env.set(cmd.Name.Value+"()", value{body: cmd.Body, exported: true})
		return succeed(s)
	}
	e.inner(cmd, &s)
	return either(s)
}

// inner evaluates the commands inside a node whose own meaning does not matter
// here, such as `time`, `coproc` or arithmetic.
func (e *evaluator) inner(node syntax.Node, s *state) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			e.capture(n.Stmts, *s)
		case *syntax.Stmt:
			if after := e.each(n, []state{*s}).all(); len(after) > 0 {
				*s = after[len(after)-1]
			}
		case *syntax.UnaryArithm:
			forget(n.X, s)
			return true
		case *syntax.BinaryArithm:
			if n.Op == syntax.Assgn || n.Op == syntax.AddAssgn || n.Op == syntax.SubAssgn {
				forget(n.X, s)
			}
			return true
		default:
			return true
		}
		return false
	})
}

// forget makes unknown a variable that arithmetic changes.
func forget(x syntax.ArithmExpr, s *state) {
	if w, ok := x.(*syntax.Word); ok && syntax.ValidName(w.Lit()) {
		s.env = s.env.assign(w.Lit(), Word{Text: Hole})
	}
}

func (e *evaluator) pipeline(cmd *syntax.BinaryCmd, s state) flow {
	// The tree leans left, and a long pipeline is not a deep one.
	stages := []*syntax.Stmt{cmd.Y, cmd.X}
	for {
		last := stages[len(stages)-1]
		pipe, ok := last.Cmd.(*syntax.BinaryCmd)
		if !ok || len(last.Redirs) > 0 || last.Negated {
			break
		}
		stages = append(stages[:len(stages)-1], pipe.Y, pipe.X)
	}
	defer restore(&e.in, e.in)()
	var result Result
	for i := range slices.Backward(stages) {
		result = e.capture(stages[i:i+1], s)
		e.in = &input{Stream: result.Out}
	}
	e.out.Add(result.Out)
	return either(s) // with pipefail, any stage decides
}

func (e *evaluator) ifClause(cmd *syntax.IfClause, from []state) (f flow) {
	for ; cmd != nil; cmd = cmd.Else {
		tested := e.condition(cmd.Cond, from) // an else has none, and so succeeds
		otherwise := e.host.Fork()
		f, from = f.or(e.list(cmd.Then, flow{ok: tested.ok})), tested.failed
		defer otherwise()()
	}
	return f.or(flow{ok: from})
}

func (e *evaluator) caseClause(cmd *syntax.CaseClause, s state) (f flow) {
	subject := e.word(cmd.Word, &s)
	var falling []state
	settled := false
	for _, item := range cmd.Items {
		matched := Failure
		for _, pattern := range item.Patterns {
			if !settled {
				matched = matched.or(match(e.pattern(pattern, &s), subject))
			}
		}
		otherwise := e.host.Fork()
		ran := e.list(item.Stmts, flow{ok: union(falling, matched.flow(s).ok)})
		settled = settled || matched == Success && item.Op != syntax.Resume
		if falling = nil; item.Op == syntax.Fallthrough {
			falling = ran.all()
		} else {
			defer otherwise()()
		}
		f = f.or(ran)
	}
	if !settled {
		f = f.or(succeed(s))
	}
	return f
}

// loop evaluates rounds of a loop for as long as next yields states to run the
// body in. next also returns the states that leave the loop.
func (e *evaluator) loop(body []*syntax.Stmt, s state, next func(round int, from []state) (enter, leave []state)) flow {
	defer restore(&e.broken, flow{})()
	defer restore(&e.continued, flow{})()
	var done []state
	for round, from := 0, []state{s}; len(from) > 0; round++ {
		enter, leave := next(round, from)
		done, e.continued = union(done, leave), flow{}
		from = e.list(body, flow{ok: enter}).all()
		from = union(from, e.continued.ok)
	}
	done = union(done, e.broken.ok)
	return flow{done, done}
}

func (e *evaluator) forClause(cmd *syntax.ForClause, s state) flow {
	name, items := "", Words(Hole)
	iter, ok := cmd.Loop.(*syntax.WordIter)
	switch {
	case !ok:
		e.inner(cmd.Loop, &s)
	case iter.Name == nil:
	case iter.InPos.IsValid() || len(iter.Items) > 0:
		name, items = iter.Name.Value, Condense(e.fields(iter.Items, &s))
	default:
		name, items = iter.Name.Value, s.env.list("@")
	}
	return e.loop(cmd.Do, s, func(round int, from []state) (enter, leave []state) {
		if round == len(items) {
			return nil, from
		}
		return flow{ok: from}.apply(func(s state) state {
			s.env = s.env.assign(name, items[round])
			return s
		}).ok, nil
	})
}

func (e *evaluator) whileClause(cmd *syntax.WhileClause, s state) flow {
	// Two rounds show what one round hands to the next. Only a loop that works
	// through known lines or arguments is followed to its end.
	idle := 0
	return e.loop(cmd.Do, s, func(round int, from []state) (enter, leave []state) {
		read := e.in.read
		tested := e.condition(cmd.Cond, from)
		if cmd.Until {
			tested = flow{tested.failed, tested.ok}
		}
		if e.in.read == read {
			idle++
		}
		if idle > max(2, len(s.env.list("@"))) || round > maxRounds {
			return nil, tested.all()
		}
		return tested.ok, tested.failed
	})
}

// function evaluates a call of a shell function.
func (e *evaluator) function(body *syntax.Stmt, args []Word, s state) flow {
	if i := slices.Index(e.calls, body); i >= 0 && slices.Contains(e.calls[i+1:], body) {
		if e.background {
			e.host.Unclear("a function keeps starting copies of itself")
		}
		return either(s)
	}
	defer restore(&e.calls, append(e.calls, body))()
	defer restore(&e.locals, []string{"@"})()
	outer := s.env
	s.env = s.env.set("@", value{words: args})
	f := e.returnable(func() flow { return e.stmt(body, s) })
	return f.apply(func(s state) state {
		s.env = s.env.revert(e.locals, outer)
		return s
	})
}

// returnable evaluates something that `return` can leave.
func (e *evaluator) returnable(body func() flow) flow {
	defer restore(&e.returned, flow{})()
	f := body()
	return f.or(e.returned)
}
