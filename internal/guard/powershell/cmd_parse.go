package powershell

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// batchParser reads cmd.exe's lines into the nodes that PowerShell's statements
// have. A command keeps its source as its text, since %NAME% may change its words.
type batchParser struct {
	parser
	groups int // how many parentheses are open
}

// parseBatch returns a script's lines, and why they are incomplete, if they are.
func parseBatch(src string) ([]*node, string) {
	src = strings.ReplaceAll(src, "\r", "")
	p := batchParser{}
	p.Rest = strings.ReplaceAll(src, "^\n", "")
	return p.lines(), p.problem
}

func (p *batchParser) skipBlanks() { p.Rest = strings.TrimLeft(p.Rest, " \t@") }

// lines reads up to the end, or past the parenthesis that closes a group.
func (p *batchParser) lines() (list []*node) {
	for {
		p.Rest = strings.TrimLeft(p.Rest, " \t@\n")
		switch {
		case p.Rest == "":
			return list
		case p.groups > 0 && p.At(")"):
			p.Take(1)
			return list
		case p.At("::") || p.atWord("rem"):
			p.TakeUntil("\n")
		case p.At(":"):
			p.TakeUntil("\n")
			list = append(list, newNode(opKeyword, "label"))
		default:
			list = append(list, p.sequence())
		}
	}
}

// atWord reports whether a keyword comes next, whatever its case.
func (p *batchParser) atWord(word string) bool {
	p.skipBlanks()
	n := plain.NameLength(p.Rest)
	return p.endsAt(n, " \t\n(") && strings.EqualFold(p.Rest[:n], word)
}

func (p *batchParser) acceptWord(word string) bool {
	found := p.atWord(word)
	if found {
		p.Take(len(word))
	}
	return found
}

// sequence reads the commands that & joins.
func (p *batchParser) sequence() *node {
	n := newNode(opGroup, "", p.chain())
	for p.Accept("&") {
		n.kids = append(n.kids, p.chain())
	}
	return n
}

func (p *batchParser) chain() *node {
	n := newNode(opChain, "", p.pipeline())
	for p.At("&&") || p.At("||") {
		operator := p.Take(2)
		next := p.pipeline()
		next.text = operator
		n.kids = append(n.kids, next)
	}
	return n
}

func (p *batchParser) pipeline() *node {
	n := newNode(opPipeline, "", p.command())
	for !p.At("||") && p.Accept("|") {
		n.kids = append(n.kids, p.command())
	}
	return n
}

func (p *batchParser) command() *node {
	defer p.nest()()
	switch {
	case p.atWord("if"):
		return p.conditional()
	case p.atWord("for"):
		return p.loop()
	case p.At("("):
		n := p.group()
		return newNode(opRedirect, p.source(), n)
	}
	return newNode(opCommand, p.source())
}

func (p *batchParser) group() *node {
	p.Take(1)
	p.groups++
	n := newNode(opGroup, "", p.lines()...)
	p.groups--
	return n
}

// source reads up to an operator or the end of the line.
func (p *batchParser) source() string {
	if p.groups > 0 {
		return p.unquotedUntil("&|\n)")
	}
	return p.unquotedUntil("&|\n")
}

// unquotedUntil stops before any of the bytes that is neither quoted nor escaped.
func (p *batchParser) unquotedUntil(bytes string) string {
	quoted := false
	for i := 0; i < len(p.Rest); i++ {
		switch c := p.Rest[i]; {
		case c == '\n':
			return p.Take(i)
		case c == '"':
			quoted = !quoted
		case quoted:
			continue
		case c == '^' || strings.HasPrefix(p.Rest[i:], ">&"):
			i++
		case strings.IndexByte(bytes, c) >= 0:
			return p.Take(i)
		}
	}
	return p.Take(len(p.Rest))
}

func (p *batchParser) word() string {
	p.skipBlanks()
	return p.unquotedUntil(" \t&|")
}

// conditional reads "if [/i] [not] test command [else command]".
func (p *batchParser) conditional() *node {
	p.acceptWord("if")
	test := []string{p.word()}
	for plain.Listed("/i not", strings.ToLower(test[len(test)-1])) {
		test = append(test, p.word())
	}
	first := strings.ToLower(test[len(test)-1])
	switch {
	case plain.Listed("exist defined errorlevel", first) || strings.HasSuffix(first, "=="):
		test = append(test, p.word())
	case !strings.Contains(first, "=="):
		operator := p.word()
		test = append(test, operator)
		if operator == "==" || !strings.HasPrefix(operator, "==") {
			test = append(test, p.word())
		}
	}
	n := newNode(opKeyword, "if", newNode(opText, strings.Join(test, " ")), p.body())
	if p.acceptWord("else") {
		n.kids = append(n.kids, p.body())
	}
	return n
}

// body reads a group or, without parentheses, the rest of the line.
func (p *batchParser) body() *node {
	p.skipBlanks()
	if !p.At("(") {
		return p.sequence()
	}
	defer p.skipBlanks()
	return p.group()
}

// loop reads "for [/d] [/r [root]] %x in (set) do command".
func (p *batchParser) loop() *node {
	p.acceptWord("for")
	var head []string
	for !p.acceptWord("in") {
		word := p.word()
		if word == "" {
			return newNode(opCommand, "")
		}
		head = append(head, word)
	}
	p.skipBlanks()
	p.Accept("(")
	set := p.unquotedUntil(")")
	p.Accept(")")
	p.acceptWord("do")
	return newNode(opKeyword, "for", newNode(opText, strings.Join(head, " ")), newNode(opText, set), p.body())
}
