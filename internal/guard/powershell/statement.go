package powershell

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// statements returns the step that evaluates a list, whose output goes to e.out.
func (e *evaluator) statements(list []*node) step {
	return func(from []state) flow {
		f := flow{OK: from}
		for _, n := range list {
			f = e.statement(n, e.Next(f))
		}
		return f
	}
}

// capture evaluates statements within an expression, and returns their output.
func (e *evaluator) capture(statements step) values {
	outer := e.out
	e.out = nil
	e.inline(statements)
	out := e.out
	e.out = outer
	return out
}

func (e *evaluator) statement(n *node, from []state) flow {
	if n.op != opChain && n.op != opKeyword {
		return e.each(from, func() { e.emit(e.eval(n)) })
	}
	if len(from) == 0 || !e.Host.Enter() {
		return flow{}
	}
	defer e.Host.Leave()
	if n.op == opChain {
		return e.chain(n.kids, from, e.statement)
	}
	return e.keyword(n, from)
}

func (e *evaluator) emit(vs values) { e.out = e.out.add(vs) }

func (e *evaluator) keyword(n *node, from []state) flow {
	switch n.text {
	case "return":
		return e.jump(shell.Return, n.kids, from)
	case "exit":
		return e.jump(shell.Exit, n.kids, from)
	case "throw":
		return e.jump(shell.Throw, n.kids, from)
	case "function", "filter":
		return e.each(from, func() { e.define(n.kids) })
	case "if":
		return e.ifStatement(n.kids, from)
	case "switch", "trap":
		return e.switchStatement(n.kids, from)
	case "try":
		return e.tryStatement(n.kids, from)
	case "foreach":
		return e.foreachStatement(n.kids, from)
	case "for", "while", "do":
		return e.whileStatement(n, from)
	case "begin", "process", "end":
		_, blocks := sortKids(n.kids)
		return e.blocks(blocks)(from)
	}
	return flow{OK: from}
}

// sortKids tells a statement's conditions and labels from its blocks.
func sortKids(kids []*node) (heads, blocks []*node) {
	for _, kid := range kids {
		if kid.op == opBlock {
			blocks = append(blocks, kid)
		} else {
			heads = append(heads, kid)
		}
	}
	return heads, blocks
}

// blocks returns the step that evaluates blocks one after the other.
func (e *evaluator) blocks(blocks []*node) step {
	var list []*node
	for _, block := range blocks {
		list = append(list, block.kids...)
	}
	return e.statements(list)
}

// test returns the step that succeeds where conditions hold.
func (e *evaluator) test(conditions ...*node) step {
	return func(from []state) flow {
		return e.each(from, func() {
			e.status = e.all(conditions).truth()
			e.parts = nil
		})
	}
}

// either returns a clause for each block, of which none may be taken.
func (e *evaluator) either(blocks []*node) (clauses []clause) {
	unknown := e.test(newNode(opString, "", newNode(opText, shell.Hole)))
	for _, block := range blocks {
		clauses = append(clauses, clause{Test: unknown, Body: e.statements(block.kids)})
	}
	return clauses
}

func (e *evaluator) jump(jump shell.Jump, operands []*node, from []state) flow {
	return e.each(from, func() {
		e.emit(e.all(operands))
		e.leave(jump)
	})
}

// define records a function, from its name, its parameters if it has any, and its body.
func (e *evaluator) define(kids []*node) {
	if len(kids) < 2 || len(kids[0].kids) == 0 {
		return
	}
	body := kids[len(kids)-1]
	if len(kids) > 2 { // function f($a) { } is function f { param($a) }
		parameters := newNode(opKeyword, "param", kids[1])
		body = newNode(opBlock, "", append([]*node{parameters}, body.kids...)...)
	}
	e.functions = e.functions.Set(variableName(kids[0].kids[0].text), body)
}

// ifStatement evaluates conditions and their blocks, and a last block that has none.
func (e *evaluator) ifStatement(kids []*node, from []state) flow {
	var clauses []clause
	for pair := range slices.Chunk(kids, 2) {
		next := clause{Body: e.statements(pair[len(pair)-1].kids)}
		if len(pair) == 2 {
			next.Test = e.test(pair[0])
		}
		clauses = append(clauses, next)
	}
	return e.If(from, clauses...)
}

func (e *evaluator) switchStatement(kids []*node, from []state) flow {
	heads, blocks := sortKids(kids)
	return e.Until(shell.Break, e.test(heads...)(from).All(), func(from []state) flow {
		return e.If(from, e.either(blocks)...)
	})
}

func (e *evaluator) tryStatement(kids []*node, from []state) flow {
	_, blocks := sortKids(kids)
	if len(blocks) == 0 {
		return flow{OK: from}
	}
	body := e.statements(blocks[0].kids)
	catches := blocks[1:]
	var finally []*node
	if last := len(catches) - 1; last >= 0 && catches[last].text == "finally" {
		finally = catches[last:]
		catches = catches[:last]
	}
	guarded := body
	if len(catches) > 0 {
		clauses := e.either(catches)
		clauses[len(clauses)-1].Test = nil
		handler := func(from []state) flow { return e.If(from, clauses...) }
		guarded = func(from []state) flow { return e.Try(from, body, handler) }
	}
	return e.Finally(from, guarded, e.blocks(finally))
}

// foreachStatement evaluates a variable, what it ranges over, and a block.
func (e *evaluator) foreachStatement(kids []*node, from []state) (f flow) {
	if len(kids) != 3 {
		return e.switchStatement(kids, from)
	}
	for _, s := range from {
		var items values
		start := e.each([]state{s}, func() { items = e.eval(kids[1]) })
		f = f.Or(e.loop(kids[0].text, items, e.statements(kids[2].kids))(start.All()))
	}
	return f
}

// loop returns the step that evaluates a body with a variable set to each item.
func (e *evaluator) loop(variable string, over values, body step) step {
	items := over.condensed()
	next := func(round int, from []state) flow {
		if round == len(items) {
			return flow{Failed: from}
		}
		return flow{OK: from}.Apply(func(s state) state {
			s.vars = s.vars.Set(variable, items[round:round+1:round+1])
			return s
		})
	}
	return func(from []state) flow { return e.Loop(from, next, body) }
}

// whileStatement evaluates while, for and do. Only the first has its condition decided.
func (e *evaluator) whileStatement(n *node, from []state) flow {
	heads, blocks := sortKids(n.kids)
	next := func(round int, from []state) flow {
		if n.text == "do" && round == 0 {
			return flow{OK: from}
		}
		tested := e.test(heads...)(from)
		switch {
		case round == shell.BlindRounds:
			return flow{Failed: tested.All()}
		case n.text != "while":
			return perhaps(tested.All())
		}
		return tested
	}
	return e.Loop(from, next, e.blocks(blocks))
}

// invoke runs a function or a script block with its parameters bound.
func (e *evaluator) invoke(block *node, args []argument) values {
	outer := e.state
	names := e.declare(block)
	bound, _ := bind(args, strings.Join(names, " "), "", len(names))
	if bound.has("whatif") {
		e.state = outer
		return nil
	}
	for name, v := range bound {
		e.vars = e.vars.Set(name, v)
	}
	e.vars = e.vars.Set("args", bound[leftOver])
	return e.capture(func(from []state) flow {
		f := e.Until(shell.Return, from, e.statements(block.kids))
		return f.Apply(func(s state) state { return s.revert(outer, append(names, "args")...) })
	})
}

// declare gives a block's parameters their defaults, and returns their names.
func (e *evaluator) declare(block *node) (names []string) {
	for _, statement := range block.kids[:min(len(block.kids), 3)] { // attributes may come first
		if statement.op != opKeyword || statement.text != "param" {
			continue
		}
		for _, parameter := range statement.kids[0].kids {
			names = append(names, parameter.text)
			initial := e.all(parameter.kids)
			e.vars = e.vars.Set(parameter.text, initial)
		}
	}
	return names
}

// script runs a script's text, which exit ends without ending its caller.
func (e *evaluator) script(src shell.Word, args []argument) values {
	block := e.compile(src)
	return e.capture(func(from []state) flow {
		return e.Process(from, func(from []state) flow {
			return e.each(from, func() { e.emit(e.invoke(block, args)) })
		})
	})
}
