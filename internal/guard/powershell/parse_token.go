package powershell

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// separators end an argument that has no quotes.
const separators = " \t\n;|&,(){}"

func (p *parser) at(prefix string) bool { return strings.HasPrefix(p.rest, prefix) }

func (p *parser) atAny(bytes string) bool {
	return p.rest != "" && strings.IndexByte(bytes, p.rest[0]) >= 0
}

// accept passes a prefix, and reports whether it came next.
func (p *parser) accept(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) take(n int) (text string) {
	text = p.rest[:min(n, len(p.rest))]
	p.rest = p.rest[len(text):]
	return text
}

// takeUntil stops before any of the bytes, or at the end.
func (p *parser) takeUntil(bytes string) string {
	if i := strings.IndexAny(p.rest, bytes); i >= 0 {
		return p.take(i)
	}
	return p.take(len(p.rest))
}

// takePast returns the text before a closer, and passes both.
func (p *parser) takePast(closer string) string {
	text, rest, ok := strings.Cut(p.rest, closer)
	p.rest = rest
	if !ok {
		p.fail("a closing " + strings.TrimSpace(closer) + " is missing")
	}
	return text
}

// skip passes blanks and comments, but no line's end.
func (p *parser) skip() {
	for {
		p.rest = strings.TrimLeft(p.rest, " \t")
		switch {
		case p.at("`\n"):
			p.take(2)
		case p.accept("<#"):
			p.takePast("#>")
		case p.at("#"):
			p.takeUntil("\n")
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	p.skip()
	for p.accept("\n") {
		p.skip()
	}
}

// next passes blanks and then a prefix, and reports whether it came next.
func (p *parser) next(prefix string) bool {
	p.skip()
	return p.accept(prefix)
}

func nameLength(text string) int {
	for i := range len(text) {
		c := text[i]
		digit := '0' <= c && c <= '9'
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !digit && !letter && c != '_' {
			return i
		}
	}
	return len(text)
}

// primary reads the simplest part of an expression.
func (p *parser) primary() *node {
	switch {
	case p.accept("(") || p.accept("$(") || p.accept("@("):
		return newNode(opGroup, "", p.statements(")")...)
	case p.accept("{"):
		return newNode(opBlock, "", p.statements("}")...)
	case p.accept("@{"):
		return p.table()
	case p.accept("@'"):
		p.takeUntil("\n")
		return newNode(opText, strings.TrimPrefix(p.takePast("\n'@"), "\n"))
	case p.accept(`@"`):
		return p.hereString()
	case p.accept("@"):
		return newNode(opSplat, strings.ToLower(p.take(nameLength(p.rest))))
	case p.accept("'"):
		return p.verbatim()
	case p.accept(`"`):
		return p.expandable(`"`)
	case p.accept("["):
		return p.typeName()
	case p.at("$"):
		return p.variable()
	}
	if n := nameLength(p.rest); n > 0 {
		return newNode(opText, p.take(n))
	}
	return newNode(opText, shell.Hole)
}

// hereString reads the rest of an @"…"@, in which variables are expanded.
func (p *parser) hereString() *node {
	p.takeUntil("\n")
	body := parser{rest: strings.TrimPrefix(p.takePast("\n\"@"), "\n"), depth: p.depth}
	n := body.expandable("")
	if body.problem != "" {
		p.fail(body.problem)
	}
	return n
}

// verbatim reads the rest of a '…', in which two quotes stand for one.
func (p *parser) verbatim() *node {
	parts := []string{p.takePast("'")}
	for p.accept("'") {
		parts = append(parts, p.takePast("'"))
	}
	return newNode(opText, strings.Join(parts, "'"))
}

func (p *parser) typeName() *node {
	start := p.rest
	for depth := 1; depth > 0 && p.rest != ""; {
		p.takeUntil("[]")
		if p.take(1) == "[" {
			depth++
		} else {
			depth--
		}
	}
	name := strings.ToLower(strings.TrimSuffix(start[:len(start)-len(p.rest)], "]"))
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
	p.take(1)
	n := nameLength(p.rest)
	switch {
	case p.accept("{"):
		return newNode(opVariable, variableName(p.takePast("}")))
	case n == 0 && p.atAny("?$^"):
		n = 1
	case n == 0:
		return newNode(opText, "$")
	case strings.HasPrefix(p.rest[n:], ":") && nameLength(p.rest[n+1:]) > 0:
		n += 1 + nameLength(p.rest[n+1:])
	}
	return newNode(opVariable, variableName(p.take(n)))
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
		case p.rest == "" && quote != "":
			p.fail(`a closing " is missing`)
			return n
		case quote != "" && p.accept(`""`):
			n.kids = append(n.kids, newNode(opText, `"`))
		case p.rest == "" || quote != "" && p.accept(quote):
			return n
		default:
			n.kids = append(n.kids, p.part(quote))
		}
	}
}

// part reads an escape, a variable, a subexpression, or text up to one of stops.
func (p *parser) part(stops string) *node {
	switch {
	case p.accept("`"):
		escaped := p.take(1)
		if i := strings.Index("nrt0", escaped); i >= 0 && escaped != "" {
			escaped = "\n\r\t\x00"[i : i+1]
		}
		return newNode(opText, escaped)
	case p.at("$"):
		return p.primary()
	}
	return newNode(opText, p.takeUntil("`$"+stops))
}

// argument reads one argument of a command. It returns nil if none comes next.
func (p *parser) argument() *node {
	n := newNode(opBare, "")
	switch {
	case p.atAny(`"'({@`):
		return p.postfix(p.primary())
	case p.at("$"):
		first := p.postfix(p.primary())
		if p.rest == "" || p.atAny(separators+">") {
			return first
		}
		n.kids = append(n.kids, first)
	}
	for p.rest != "" && !p.atAny(separators) && !p.at("`\n") {
		if p.atAny(`"'`) {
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
