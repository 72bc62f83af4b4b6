package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

func (e *evaluator) ifClause(cmd *syntax.IfClause, s state) flow {
	var clauses []clause
	for ; cmd != nil; cmd = cmd.Else {
		// An else has no condition, and so succeeds.
		clauses = append(clauses, clause{Test: e.condition(cmd.Cond...), Body: e.block(cmd.Then)})
	}
	return e.If([]state{s}, clauses...)
}

func (e *evaluator) caseClause(cmd *syntax.CaseClause, s state) flow {
	subject := e.word(cmd.Word, &s)
	clauses := make([]clause, len(cmd.Items))
	for i, item := range cmd.Items {
		clauses[i].Test = func(from []state) flow {
			matched := Failure
			for _, pattern := range item.Patterns {
				matched = matched.Or(match(e.pattern(pattern, &s), subject))
			}
			tested := Ended(matched, s)
			if item.Op == syntax.Resume { // ;;& tries the later patterns too
				tested.Failed = from
			}
			return tested
		}
		clauses[i].Body = func(from []state) flow { return e.caseBody(cmd.Items[i:], from) }
	}
	return e.If([]state{s}, clauses...)
}

// caseBody evaluates the first item, and those that it falls through to.
func (e *evaluator) caseBody(items []*syntax.CaseItem, from []state) flow {
	f := flow{OK: from}
	for _, item := range items {
		f = e.list(item.Stmts, f.All())
		if item.Op != syntax.Fallthrough || len(f.All()) == 0 {
			break
		}
	}
	return f
}

func (e *evaluator) forClause(cmd *syntax.ForClause, s state) flow {
	names, items := e.forHead(cmd.Loop, &s)
	next := func(round int, from []state) flow {
		if len(items) == 0 || round >= maxRounds {
			return flow{Failed: from}
		}
		taken := items[:min(len(names), len(items))]
		items = items[len(taken):]
		return flow{OK: from}.Apply(func(s state) state {
			for i, item := range taken {
				s.env = s.env.assign(names[i], item)
			}
			return s
		})
	}
	return e.Loop([]state{s}, next, e.block(cmd.Do))
}

// forHead returns a loop's variables, of which zsh allows several, and its items.
func (e *evaluator) forHead(loop syntax.Loop, s *state) (names []string, items []Word) {
	iter, ok := loop.(*syntax.WordIter)
	if !ok { // for ((…))
		e.inner(loop, s)
		return []string{""}, Words(Hole)
	}
	names = literals(iter.Name, iter.Names)
	if iter.InPos.IsValid() || iter.Lparen.IsValid() {
		return names, Condense(e.fields(iter.Items, s))
	}
	return names, Condense(s.env.list("@"))
}

// literals returns the names in a node that has either one or, in zsh, any number.
func literals(one *syntax.Lit, many []*syntax.Lit) (names []string) {
	if one != nil {
		return []string{one.Value}
	}
	for _, lit := range many {
		names = append(names, lit.Value)
	}
	return names
}

// BlindRounds is how often a loop is evaluated when its end cannot be known. Two
// rounds show what one round hands to the next.
const BlindRounds = 2

func (e *evaluator) whileClause(cmd *syntax.WhileClause, s state) flow {
	// Only a loop that works through known lines or arguments is followed to its end.
	idle := 0
	next := func(round int, from []state) flow {
		read := e.in.read
		tested := e.condition(cmd.Cond...)(from)
		if cmd.Until {
			tested = tested.Not()
		}
		if e.in.read == read {
			idle++
		}
		if idle > max(BlindRounds, len(s.env.list("@"))) || round > maxRounds {
			return flow{Failed: tested.All()}
		}
		return tested
	}
	return e.Loop([]state{s}, next, e.block(cmd.Do))
}

func (e *evaluator) repeatClause(cmd *syntax.RepeatClause, s state) flow {
	e.word(cmd.Count, &s)
	next := func(round int, from []state) flow {
		if round == BlindRounds {
			return flow{Failed: from}
		}
		return flow{OK: from}
	}
	return e.Loop([]state{s}, next, e.block(cmd.Do))
}

func (e *evaluator) funcDecl(cmd *syntax.FuncDecl, s state) flow {
	names := literals(cmd.Name, cmd.Names)
	if len(names) == 0 { // zsh runs an anonymous function at once
		args := e.fields(cmd.Args, &s)
		return e.function(cmd.Body, args, s)
	}
	for _, name := range names {
		s.env.commands = s.env.commands.Set(name, definition{body: cmd.Body})
	}
	return succeed(s)
}

// function evaluates a call of a shell function.
func (e *evaluator) function(body *syntax.Stmt, args []Word, s state) flow {
	first := slices.Index(e.calls, body)
	if first >= 0 && slices.Contains(e.calls[first+1:], body) {
		if e.background {
			e.Host.Unclear("a function keeps starting copies of itself")
		}
		return either(s)
	}
	defer restore(&e.calls, append(e.calls, body))()
	defer restore(&e.locals, []string{"@"})()
	outer := s.env
	s.env = s.env.set("@", variable{words: args})
	f := e.Until(Return, []state{s}, func([]state) flow { return e.stmt(body, s) })
	return f.Apply(func(s state) state {
		s.env = s.env.revert(e.locals, outer)
		return s
	})
}
