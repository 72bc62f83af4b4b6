package powershell

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// separators end an argument that has no quotes.
const separators = " \t\n;|&,(){}"

// takeClosed returns the text before a closer, which must come, and passes both.
func (p *parser) takeClosed(closer string) string {
	before := len(p.Rest)
	text := p.TakePast(closer)
	if len(text) == before {
		p.fail("a closing " + strings.TrimSpace(closer) + " is missing")
	}
	return text
}

// skip passes blanks and comments, but no line's end.
func (p *parser) skip() {
	for {
		p.Rest = strings.TrimLeft(p.Rest, " \t")
		switch {
		case p.At("`\n"):
			p.Take(2)
		case p.Accept("<#"):
			p.takeClosed("#>")
		case p.At("#"):
			p.TakeUntil("\n")
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	p.skip()
	for p.Accept("\n") {
		p.skip()
	}
}

// next passes blanks and then a prefix, and reports whether it came next.
func (p *parser) next(prefix string) bool {
	p.skip()
	return p.Accept(prefix)
}

// primary reads the simplest part of an expression.
func (p *parser) primary() *node {
	switch {
	case p.Accept("(") || p.Accept("$(") || p.Accept("@("):
		return newNode(opGroup, "", p.statements(")")...)
	case p.Accept("{"):
		return p.scriptBlock()
	case p.Accept("@{"):
		return p.table()
	case p.Accept("@'"):
		p.TakeUntil("\n")
		return newNode(opText, strings.TrimPrefix(p.takeClosed("\n'@"), "\n"))
	case p.Accept(`@"`):
		return p.hereString()
	case p.Accept("@"):
		return newNode(opSplat, strings.ToLower(p.Take(plain.NameLength(p.Rest))))
	case p.Accept("'"):
		return p.verbatim()
	case p.Accept(`"`):
		return p.expandable(`"`)
	case p.Accept("["):
		return p.typeName()
	case p.At("$"):
		return p.variable()
	}
	if n := plain.NameLength(p.Rest); n > 0 {
		return newNode(opText, p.Take(n))
	}
	return newNode(opText, shell.Hole)
}

// scriptBlock reads the rest of a { … }.
func (p *parser) scriptBlock() *node {
	start := p.Rest
	n := newNode(opBlock, "", p.statements("}")...)
	n.source = strings.TrimSuffix(start[:len(start)-len(p.Rest)], "}")
	return n
}

// hereString reads the rest of an @"…"@, in which variables are expanded.
func (p *parser) hereString() *node {
	p.TakeUntil("\n")
	body := parser{depth: p.depth}
	body.Rest = strings.TrimPrefix(p.takeClosed("\n\"@"), "\n")
	n := body.expandable("")
	if body.problem != "" {
		p.fail(body.problem)
	}
	return n
}

// verbatim reads the rest of a '…', in which two quotes stand for one.
func (p *parser) verbatim() *node {
	parts := []string{p.takeClosed("'")}
	for p.Accept("'") {
		parts = append(parts, p.takeClosed("'"))
	}
	return newNode(opText, strings.Join(parts, "'"))
}

func (p *parser) typeName() *node {
	start := p.Rest
	for depth := 1; depth > 0 && p.Rest != ""; {
		p.TakeUntil("[]")
		if p.Take(1) == "[" {
			depth++
		} else {
			depth--
		}
	}
	name := strings.ToLower(strings.TrimSuffix(start[:len(start)-len(p.Rest)], "]"))
	return newNode(opType, strings.TrimPrefix(name, "system."))
}

func (p *parser) table() *node {
	n := newNode(opTable, "")
	p.until("}", func() {
		key := p.primary()
		if p.next("=") {
			p.skipLines()
			n.kids = append(n.kids, key, p.statement())
		}
	})
	return n
}

func (p *parser) variable() *node {
	p.Take(1)
	n := plain.NameLength(p.Rest)
	switch {
	case p.Accept("{"):
		return newNode(opVariable, variableName(p.takeClosed("}")))
	case n == 0 && p.AtAny("?$^"):
		n = 1
	case n == 0:
		return newNode(opText, "$")
	case strings.HasPrefix(p.Rest[n:], ":") && plain.NameLength(p.Rest[n+1:]) > 0:
		n += 1 + plain.NameLength(p.Rest[n+1:])
	}
	return newNode(opVariable, variableName(p.Take(n)))
}

// variableName folds a name's case and drops its scope.
func variableName(name string) string {
	name = strings.ToLower(name)
	if scope, rest, ok := strings.Cut(name, ":"); ok && plain.Listed("global script local private using", scope) {
		return rest
	}
	return name
}

// expandable reads a string up to its quote, or to the end if it has none.
func (p *parser) expandable(quote string) *node {
	n := newNode(opString, "")
	for {
		switch {
		case p.Rest == "" && quote != "":
			p.fail(`a closing " is missing`)
			return n
		case quote != "" && p.Accept(`""`):
			n.kids = append(n.kids, newNode(opText, `"`))
		case p.Rest == "" || quote != "" && p.Accept(quote):
			return n
		default:
			n.kids = append(n.kids, p.part(quote))
		}
	}
}

// part reads an escape, a variable, a subexpression, or text up to one of stops.
func (p *parser) part(stops string) *node {
	switch {
	case p.Accept("`"):
		escaped := p.Take(1)
		if i := strings.Index("nrt0", escaped); i >= 0 && escaped != "" {
			escaped = "\n\r\t\x00"[i : i+1]
		}
		return newNode(opText, escaped)
	case p.At("$"):
		return p.primary()
	}
	return newNode(opText, p.TakeUntil("`$"+stops))
}

// argument reads one argument of a command. It returns nil if none comes next.
func (p *parser) argument() *node {
	n := newNode(opBare, "")
	switch {
	case p.AtAny(`"'({@`):
		return p.postfix(p.primary())
	case p.At("$"):
		first := p.postfix(p.primary())
		if p.Rest == "" || p.AtAny(separators+">") {
			return first
		}
		n.kids = append(n.kids, first)
	}
	for p.Rest != "" && !p.AtAny(separators) && !p.At("`\n") {
		if p.AtAny(`"'`) {
			n.kids = append(n.kids, p.primary())
		} else {
			n.kids = append(n.kids, p.part(separators+`"'`))
		}
	}
	if len(n.kids) == 0 {
		return nil
	}
	return n
}
