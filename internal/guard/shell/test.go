package shell

import (
	"cmp"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// test decides the arguments of `test` or `[` where it can.
func (e *evaluator) test(args []Word, s state) Status {
	switch {
	case len(args) > 1 && args[0].Text == "!":
		return e.test(args[1:], s).Not()
	case len(args) == 1:
		return e.unary("-n", args[0], s)
	case len(args) == 2:
		return e.unary(args[0].Text, args[1], s)
	case len(args) == 3:
		return binary(args[0], args[1].Text, QuoteGlob(args[2].Text))
	}
	return Either
}

// testExpr decides [[ … ]] where it can.
func (e *evaluator) testExpr(x syntax.TestExpr, s *state) Status {
	switch x := x.(type) {
	case *syntax.Word:
		return e.unary("-n", e.word(x, s), *s)
	case *syntax.ParenTest:
		return e.testExpr(x.X, s)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			return e.testExpr(x.X, s).Not()
		}
		if operand, ok := x.X.(*syntax.Word); ok {
			return e.unary(x.Op.String(), e.word(operand, s), *s)
		}
	case *syntax.BinaryTest:
		left, leftIsWord := x.X.(*syntax.Word)
		right, rightIsWord := x.Y.(*syntax.Word)
		switch {
		case x.Op == syntax.OrTest:
			return e.testExpr(x.X, s).Or(e.testExpr(x.Y, s))
		case x.Op == syntax.AndTest:
			return e.testExpr(x.X, s).And(e.testExpr(x.Y, s))
		case leftIsWord && rightIsWord:
			return binary(e.word(left, s), x.Op.String(), e.pattern(right, s))
		}
	}
	return Either
}

func (e *evaluator) unary(op string, operand Word, s state) Status {
	if !operand.Known() {
		return Either
	}
	switch op {
	case "-n", "-z":
		return StatusOf((operand.Text == "") == (op == "-z"))
	case "-e", "-f", "-d", "-r", "-w", "-x", "-s":
		switch found := e.Host.Stat(s.dir, operand.Text); {
		case found == Unsure:
			return Either
		case found == Missing || operand.Text == "":
			return Failure
		case op == "-e" || op == "-f" || op == "-d":
			return StatusOf(op == "-e" || (op == "-d") == (found == Folder))
		}
	}
	return Either
}

func binary(left Word, op, glob string) Status {
	switch op {
	case "=", "==":
		return match(glob, left)
	case "!=":
		return match(glob, left).Not()
	}
	a, errA := strconv.Atoi(left.Text)
	b, errB := strconv.Atoi(glob)
	if errA != nil || errB != nil {
		return Either
	}
	switch order := cmp.Compare(a, b); op {
	case "-eq", "-ne":
		return StatusOf((order == 0) == (op == "-eq"))
	case "-lt", "-ge":
		return StatusOf((order < 0) == (op == "-lt"))
	case "-gt", "-le":
		return StatusOf((order > 0) == (op == "-gt"))
	}
	return Either
}
