package powershell

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

func (p *parser) command() *node {
	n := newNode(opCommand, "")
	if p.At("&") && !p.At("&&") || p.At(". ") {
		n.text = p.Take(1)
	}
	return p.arguments(n)
}

// arguments adds to a command all that follows, up to its end.
func (p *parser) arguments(command *node) *node {
	for {
		p.skip()
		before := len(p.Rest)
		switch {
		case p.redirection() != "":
			command.kids = append(command.kids, p.redirect())
		case p.At("--% "): // the rest of the line goes as it is
			for _, word := range splitWords(p.TakeUntil("\n|"))[1:] {
				command.kids = append(command.kids, newNode(opText, word))
			}
		case p.At("-") && len(command.kids) > 0 && p.atParameter():
			command.kids = append(command.kids, p.parameter())
		default:
			command.kids = append(command.kids, p.argumentList()...)
		}
		if len(p.Rest) == before {
			return command
		}
	}
}

// atParameter tells -Force and -Path:x from a native program's -o=x or -chdir.
func (p *parser) atParameter() bool {
	n := 1 + plain.NameLength(p.Rest[1:])
	return n > 1 && p.Rest[1] > '9' && p.endsAt(n, ":"+separators)
}

func (p *parser) parameter() *node {
	p.Take(1)
	n := newNode(opParameter, p.Take(plain.NameLength(p.Rest)))
	if p.Accept(":") {
		p.skip()
		n.kids = p.appendArgument(nil)
	}
	return n
}

// redirection returns the operator that comes next, if one does.
func (p *parser) redirection() string {
	n := 0
	if p.AtAny("123456*") {
		n++
	}
	for _, operator := range [...]string{">&1", ">&2", ">>", ">"} {
		if strings.HasPrefix(p.Rest[n:], operator) {
			return p.Rest[:n+len(operator)]
		}
	}
	return ""
}

func (p *parser) redirect() *node {
	n := newNode(opRedirect, p.Take(len(p.redirection())))
	if !strings.Contains(n.text, "&") {
		p.skip()
		n.kids = p.appendArgument(nil)
	}
	return n
}

func (p *parser) appendArgument(list []*node) []*node {
	arg := p.argument()
	if arg == nil {
		return list
	}
	return append(list, arg)
}

// argumentList reads one argument, which commas make a list, or none.
func (p *parser) argumentList() []*node {
	items := p.appendArgument(nil)
	for len(items) > 0 && p.next(",") {
		p.skipLines()
		items = p.appendArgument(items)
	}
	if len(items) > 1 {
		return []*node{newNode(opList, "", items...)}
	}
	return items
}
