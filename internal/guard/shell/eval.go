package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// evaluator walks a syntax tree. What differs between branches is in [state];
// what follows the nesting of the source is here.
type evaluator struct {
	Control[state]
	frame
}

// frame is the part of an evaluator that a subshell cannot change for its parent.
type frame struct {
	in    *input
	out   *Buffer
	holes Taint // of each Hole in the source being evaluated

	zsh        bool
	tested     bool // failure is being tested for, so set -e does not apply
	background bool

	calls  []*syntax.Stmt // the functions being evaluated
	locals []string       // the variables that the innermost declared local
	status Status         // of the last command substitution
}

// process evaluates body as a process of its own, whose changes end with it.
func (e *evaluator) process(s state, body step) flow {
	defer restore(&e.frame, e.frame)()
	s.traps = nil
	end := e.Process([]state{s}, body)
	for _, s := range end.All() {
		for _, trap := range s.traps.words() {
			e.Process([]state{s}, func([]state) flow { return e.script(trap, s) })
		}
	}
	return end
}

// capture evaluates statements in a subshell and returns their output.
func (e *evaluator) capture(stmts []*syntax.Stmt, s state) Result {
	var out Buffer
	defer restore(&e.out, &out)()
	end := e.process(s, e.block(stmts))
	return Result{Out: out.Stream(), Status: end.Status()}
}

func (e *evaluator) list(stmts []*syntax.Stmt, from []state) flow {
	f := flow{OK: from}
	for _, stmt := range stmts {
		f = e.each(stmt, e.Next(f))
	}
	return f
}

// block returns the step that evaluates statements.
func (e *evaluator) block(stmts []*syntax.Stmt) step {
	return func(from []state) flow { return e.list(stmts, from) }
}

// condition is like block, for statements whose failure is expected.
func (e *evaluator) condition(stmts ...*syntax.Stmt) step {
	return func(from []state) flow {
		defer restore(&e.tested, true)()
		return e.list(stmts, from)
	}
}

// each evaluates a statement from each of the states.
func (e *evaluator) each(stmt *syntax.Stmt, from []state) (f flow) {
	cmd, ok := stmt.Cmd.(*syntax.BinaryCmd)
	if ok && !stmt.Background && !isPipe(cmd) {
		return e.andOr(cmd, from)
	}
	for _, s := range from {
		f = f.Or(e.stmt(stmt, s))
	}
	return f
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (e *evaluator) andOr(cmd *syntax.BinaryCmd, from []state) flow {
	right := func(from []state) flow { return e.each(cmd.Y, from) }
	if cmd.Op == syntax.AndStmt {
		return e.And(from, e.condition(cmd.X), right)
	}
	return e.Or(from, e.condition(cmd.X), right)
}

func (e *evaluator) stmt(stmt *syntax.Stmt, s state) flow {
	if !e.Host.Enter() {
		return flow{}
	}
	defer e.Host.Leave()
	if stmt.Background || stmt.Disown {
		defer restore(&e.background, true)()
		e.process(s, func(from []state) flow { return e.redirected(stmt, from[0]) })
		return succeed(s)
	}
	f := e.redirected(stmt, s)
	if stmt.Negated {
		return f.Not()
	}
	_, simple := stmt.Cmd.(*syntax.CallExpr)
	failureExits := simple && s.errexit && !e.tested
	if failureExits && len(f.OK) > 0 {
		f.Failed = nil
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
		if isPipe(cmd) {
			return e.pipeline(cmd, s)
		}
		return e.andOr(cmd, []state{s})
	case *syntax.Block:
		return e.list(cmd.Stmts, []state{s})
	case *syntax.Subshell:
		return Ended(e.process(s, e.block(cmd.Stmts)).Status(), s)
	case *syntax.IfClause:
		return e.ifClause(cmd, s)
	case *syntax.CaseClause:
		return e.caseClause(cmd, s)
	case *syntax.ForClause:
		return e.forClause(cmd, s)
	case *syntax.WhileClause:
		return e.whileClause(cmd, s)
	case *syntax.RepeatClause:
		return e.repeatClause(cmd, s)
	case *syntax.TryClause:
		return e.Finally([]state{s}, e.block(cmd.Try.Stmts), e.block(cmd.Always.Stmts))
	case *syntax.TestClause:
		status := e.testExpr(cmd.X, &s)
		return Ended(status, s)
	case *syntax.FuncDecl:
		return e.funcDecl(cmd, s)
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
			return false
		case *syntax.Stmt:
			after := e.each(n, []state{*s}).All()
			if len(after) > 0 {
				*s = after[len(after)-1]
			}
			return false
		case *syntax.UnaryArithm:
			forget(n.X, s)
		case *syntax.BinaryArithm:
			if n.Op == syntax.Assgn || n.Op == syntax.AddAssgn || n.Op == syntax.SubAssgn {
				forget(n.X, s)
			}
		}
		return true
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
	stages := []*syntax.Stmt{cmd.X}
	for {
		first := stages[len(stages)-1]
		pipe, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || len(first.Redirs) > 0 || first.Negated {
			break
		}
		stages = append(stages[:len(stages)-1], pipe.Y, pipe.X)
	}
	defer restore(&e.in, e.in)()
	for i := range slices.Backward(stages) {
		e.in = &input{Stream: e.capture(stages[i:i+1], s).Out}
	}
	// With pipefail, any stage decides the status.
	if e.zsh { // which runs the last stage itself, so `… | read name` sets the name
		after := e.condition(cmd.Y)([]state{s}).All()
		return flow{OK: after, Failed: after}
	}
	e.out.Add(e.capture([]*syntax.Stmt{cmd.Y}, s).Out)
	return either(s)
}
