package powershell

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// levels lists the binary operators, loosest first.
var levels = [...]string{"-and -or -xor ? : ??", comparisons, "+ - * / % -f ..", ","}

// comparisons stands for every -word that is on no other level.
const comparisons = ""

func onLevel(operator string, level int) bool {
	if levels[level] == comparisons {
		return len(operator) > 2 && !plain.Listed(levels[0], operator)
	}
	return plain.Listed(levels[level], operator)
}

func (p *parser) expression(level int) *node {
	if level == len(levels) {
		return p.unary()
	}
	left := p.expression(level + 1)
	for chained := 0; ; chained++ {
		p.skip()
		operator := p.operator()
		if !onLevel(operator, level) {
			return left
		}
		p.Take(len(operator))
		p.skipLines()
		right := p.expression(level + 1)
		switch {
		case operator == "," && chained > 0:
			left.kids = append(left.kids, right)
		case operator == ",":
			left = newNode(opList, "", left, right)
		default:
			left = newNode(opOperator, operator, left, right)
		}
	}
}

// operator returns the operator that comes next, if one does.
func (p *parser) operator() string {
	dashed := p.At("-") && len(p.Rest) > 1
	switch {
	case dashed && (p.atParameter() || p.Rest[1] >= 'a'):
		return strings.ToLower(p.Rest[:1+plain.NameLength(p.Rest[1:])])
	case p.At("..") || p.At("??"):
		return p.Rest[:2]
	case p.AtAny("+-*/%,?:") && !strings.HasPrefix(p.Rest[1:], "=") && p.redirection() == "":
		return p.Rest[:1]
	}
	return ""
}

func (p *parser) unary() *node {
	defer p.nest()()
	if p.next("!") {
		return newNode(opOperator, "-not", p.unary())
	}
	if operator := p.operator(); operator != "" {
		p.Take(len(operator))
		return newNode(opOperator, operator, p.unary())
	}
	n := p.primary()
	if n.op == opType {
		p.skip()
		if p.AtAny(`$"'(@[`) { // a cast
			n.kids = append(n.kids, p.unary())
			return n
		}
	}
	return p.postfix(n)
}

// postfix reads the members, calls and indexes that follow n.
func (p *parser) postfix(n *node) *node {
	for {
		switch {
		case p.Accept("["):
			n = newNode(opIndex, "", n, newNode(opGroup, "", p.statements("]")...))
		case p.Accept("::"):
			n = p.member(n)
		case p.At(".") && plain.NameLength(p.Rest[1:]) > 0:
			p.Take(1)
			n = p.member(n)
		case p.Accept("++") || p.Accept("--"):
			return newNode(opAssign, "+=", n, newNode(opText, shell.Hole))
		default:
			return n
		}
	}
}

// member reads a property's name, or a method's name and arguments.
func (p *parser) member(of *node) *node {
	name := strings.ToLower(p.Take(plain.NameLength(p.Rest)))
	if p.At("{") {
		return newNode(opMethod, name, of, p.primary())
	}
	if !p.Accept("(") {
		return newNode(opMember, name, of)
	}
	call := newNode(opMethod, name, of)
	p.until(")", func() {
		arg := p.expression(0)
		if arg.op == opList {
			call.kids = append(call.kids, arg.kids...)
		} else {
			call.kids = append(call.kids, arg)
		}
	})
	return call
}
