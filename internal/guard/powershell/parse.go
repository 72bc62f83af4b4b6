package powershell

import (
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// op is what a node is.
type op uint8

const (
	opText     op = iota // a literal
	opBare               // an argument without quotes: its parts
	opString             // the parts of a "string"
	opVariable           // $text
	opSplat              // @text
	opType               // [text], and the operand that it casts, if any
	opList               // a, b
	opGroup              // statements in ( ), $( ) or @( )
	opBlock              // statements in { }; text is the keyword before it, if any
	opTable              // @{ }: keys and values in turn
	opMember             // the first kid's property text
	opMethod             // the first kid's method text, and the arguments
	opIndex              // a[b]
	opOperator           // the operator text and its one or two operands
	opAssign             // a = b, or a += b

	opParameter // -text, and the value after a colon, if any
	opRedirect  // text, which is such as 2>>, and the file
	opCommand   // the name and the arguments; text is the call operator, if any
	opPipeline  // its commands, of which the first may be an expression
	opChain     // pipelines; the text of each but the first is && or ||
	opKeyword   // the statement text: its conditions and blocks in order
)

type node struct {
	op     op
	text   string
	kids   []*node
	source string // of a script block, without its braces
}

func newNode(op op, text string, kids ...*node) *node { return &node{op: op, text: text, kids: kids} }

// parser reads PowerShell, in which what a token is depends on whether a
// command's argument or an expression is due. It passes over what it does not know.
type parser struct {
	plain.Cursor
	depth   int
	problem string
}

// typographic lists the dashes and quotes that PowerShell takes for plain ones.
var typographic = [...]struct{ typed, read string }{
	{"–", "-"}, {"—", "-"}, {"“", `"`}, {"”", `"`}, {"‘", "'"}, {"’", "'"}, {"\u00a0", " "}, {"\r", ""},
}

// parse returns a script as a block, and why it is incomplete, if it is.
func parse(src string) (*node, string) {
	for _, c := range typographic {
		src = strings.ReplaceAll(src, c.typed, c.read)
	}
	p := parser{Cursor: plain.Cursor{Rest: src}}
	return newNode(opBlock, "", p.statements("")...), p.problem
}

func (p *parser) fail(problem string) {
	p.Rest = ""
	if p.problem == "" {
		p.problem = problem
	}
}

// nest goes one level deeper, and returns the way back.
func (p *parser) nest() func() {
	p.depth++
	if p.depth > shell.MaxDepth {
		p.fail(fmt.Sprintf("it is nested more than %d deep", shell.MaxDepth))
	}
	return func() { p.depth-- }
}

// until calls item for each item up to the closer, and passes that.
func (p *parser) until(closer string, item func()) {
	defer p.nest()()
	for {
		p.skipLines()
		switch {
		case p.At(";"):
			p.Take(1)
		case closer != "" && p.At(closer):
			p.Take(len(closer))
			return
		case p.Rest == "":
			if closer != "" {
				p.fail("a closing " + closer + " is missing")
			}
			return
		default:
			before := len(p.Rest)
			item()
			if len(p.Rest) == before {
				p.Take(1)
			}
		}
	}
}

func (p *parser) statements(closer string) (list []*node) {
	p.until(closer, func() { list = append(list, p.statement()) })
	return list
}

const keywords = "if foreach for while do switch try trap begin process end " +
	"function filter param class enum return throw exit"

func (p *parser) statement() *node {
	defer p.nest()()
	keyword := p.keyword(keywords)
	if keyword != "" {
		return p.compound(keyword)
	}
	chain := newNode(opChain, "", p.pipeline())
	for {
		p.skip()
		if !p.At("&&") && !p.At("||") {
			return chain
		}
		operator := p.Take(2)
		p.skipLines()
		next := p.pipeline()
		next.text = operator
		chain.kids = append(chain.kids, next)
	}
}

// keyword passes and returns the next word if it is one of the list.
func (p *parser) keyword(list string) string {
	n := plain.NameLength(p.Rest)
	word := strings.ToLower(p.Rest[:n])
	if !plain.Listed(list, word) || !p.endsAt(n, " \t\n({;}") {
		return ""
	}
	p.Take(n)
	return word
}

// endsAt reports whether, n bytes ahead, the text ends or has one of the bytes.
func (p *parser) endsAt(n int, bytes string) bool {
	return n == len(p.Rest) || strings.ContainsAny(p.Rest[n:n+1], bytes)
}

// laterKeyword is like keyword, but looks past the ends of lines.
func (p *parser) laterKeyword(list string) string {
	rest := p.Rest
	p.skipLines()
	word := p.keyword(list)
	if word == "" {
		p.Rest = rest
	}
	return word
}

// compound reads a statement that starts with a keyword.
func (p *parser) compound(keyword string) *node {
	n := newNode(opKeyword, keyword)
	p.skip()
	switch {
	case plain.Listed("return throw exit", keyword):
		return newNode(opKeyword, keyword, p.pipeline())
	case keyword == "param":
		return newNode(opKeyword, keyword, p.parameters())
	case keyword == "foreach" && p.At("("):
		n.kids = p.foreachHead()
	}
	for part := keyword; part != ""; part = p.laterKeyword("elseif else catch finally") {
		n.kids = append(n.kids, p.heads(keyword)...)
		if !p.Accept("{") {
			return n
		}
		n.kids = append(n.kids, p.blocks(part)...)
	}
	if keyword == "do" && p.laterKeyword("while until") != "" {
		p.skip()
		n.kids = append(n.kids, p.primary())
	}
	return n
}

// foreachHead reads ($variable in statements).
func (p *parser) foreachHead() []*node {
	p.Take(1)
	p.skipLines()
	variable := p.primary()
	p.laterKeyword("in")
	return []*node{variable, newNode(opGroup, "", p.statements(")")...)}
}

// heads reads the names, conditions and types that stand before a block.
func (p *parser) heads(keyword string) (heads []*node) {
	for {
		p.skipLines()
		before := len(p.Rest)
		switch {
		case p.At("{"):
			return heads
		case p.At(","):
			p.Take(1)
		case p.At("(") && keyword == "function":
			heads = append(heads, p.parameters())
		case p.At("("):
			heads = append(heads, p.primary())
		default:
			heads = p.appendArgument(heads)
		}
		if len(p.Rest) == before {
			return heads
		}
	}
}

// blocks reads what a keyword's braces hold: one block, or one for each label of a switch.
func (p *parser) blocks(keyword string) (blocks []*node) {
	if !plain.Listed("switch class enum", keyword) {
		return []*node{newNode(opBlock, keyword, p.statements("}")...)}
	}
	p.until("}", func() {
		label := p.argument()
		if label != nil && label.op == opBlock && keyword == "switch" {
			blocks = append(blocks, label)
		}
	})
	return blocks
}

// parameters reads a list of variables, each with its default as a kid.
func (p *parser) parameters() *node {
	list := newNode(opList, "")
	p.skipLines()
	if !p.Accept("(") {
		return list
	}
	p.until(")", func() {
		variable := p.primary()
		if variable.op != opVariable {
			return
		}
		initial := newNode(opText, shell.Hole)
		if p.next("=") {
			initial = p.unary()
		}
		list.kids = append(list.kids, newNode(opVariable, variable.text, initial))
	})
	return list
}

func (p *parser) pipeline() *node {
	n := newNode(opPipeline, "", p.firstStage()...)
	for {
		rest := p.Rest
		p.skipLines()
		if p.At("||") || !p.At("|") {
			p.Rest = rest
			return n
		}
		p.Take(1)
		p.skipLines()
		n.kids = append(n.kids, p.command())
	}
}

// firstStage reads a command, or an expression and the command that its redirection implies.
func (p *parser) firstStage() []*node {
	p.skip()
	if !p.atExpression() {
		return []*node{p.command()}
	}
	expression := p.assignment()
	if p.redirection() == "" {
		return []*node{expression}
	}
	return []*node{expression, p.arguments(newNode(opCommand, "", newNode(opText, "Write-Output")))}
}

func (p *parser) atExpression() bool {
	if p.AtAny(`$"'(@[{-!,+`) {
		return true
	}
	digits := len(p.Rest) - len(strings.TrimLeft(p.Rest, "0123456789"))
	return digits > 0 && (plain.NameLength(p.Rest) == digits || p.unitAt(digits))
}

// unitAt tells the number 5MB from the program 7z.
func (p *parser) unitAt(i int) bool { return i+1 < len(p.Rest) && p.Rest[i+1]|0x20 == 'b' }

func (p *parser) assignment() *node {
	left := p.expression(0)
	p.skip()
	if !p.At("=") && !p.At("+=") {
		return left
	}
	operator := p.Take(strings.IndexByte(p.Rest, '=') + 1)
	p.skipLines()
	return newNode(opAssign, operator, left, p.statement())
}
