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
	opBlock              // statements in { }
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
	op   op
	text string
	kids []*node
}

func newNode(op op, text string, kids ...*node) *node { return &node{op, text, kids} }

// parser reads PowerShell, in which what a token is depends on whether a
// command's argument or an expression is due. It passes over what it does not know.
type parser struct {
	rest    string
	depth   int
	problem string
}

// typographic lists the dashes and quotes that PowerShell takes for plain ones.
var typographic = [...]string{"–", "-", "—", "-", "“", `"`, "”", `"`, "‘", "'", "’", "'", "\u00a0", " ", "\ufeff", "", "\r", ""}

// parse returns a script as a block, and why it is incomplete, if it is.
func parse(src string) (*node, string) {
	for i := 0; i < len(typographic); i += 2 {
		src = strings.ReplaceAll(src, typographic[i], typographic[i+1])
	}
	p := parser{rest: src}
	return newNode(opBlock, "", p.statements("")...), p.problem
}

func (p *parser) fail(problem string) {
	if p.rest = ""; p.problem == "" {
		p.problem = problem
	}
}

// nest goes one level deeper, and returns the way back.
func (p *parser) nest() func() {
	if p.depth++; p.depth > shell.MaxDepth {
		p.fail(fmt.Sprintf("it is nested more than %d deep", shell.MaxDepth))
	}
	return func() { p.depth-- }
}

// until calls item for each item up to the closer, and passes that.
func (p *parser) until(closer string, item func()) {
	defer p.nest()()
	for {
		for p.skipLines(); p.accept(";"); {
			p.skipLines()
		}
		if closer != "" && p.accept(closer) {
			return
		} else if p.rest == "" {
			break
		}
		before := len(p.rest)
		if item(); len(p.rest) == before {
			p.take(1)
		}
	}
	if closer != "" {
		p.fail("a closing " + closer + " is missing")
	}
}

func (p *parser) statements(closer string) (list []*node) {
	p.until(closer, func() { list = append(list, p.statement()) })
	return list
}

func (p *parser) statement() *node {
	defer p.nest()()
	if keyword := p.keyword("if foreach for while do switch try trap begin process end function filter param class enum return throw exit"); keyword != "" {
		return p.compound(keyword)
	}
	chain := newNode(opChain, "", p.pipeline())
	for p.skip(); p.at("&&") || p.at("||"); p.skip() {
		operator := p.take(2)
		p.skipLines()
		next := p.pipeline()
		next.text, chain.kids = operator, append(chain.kids, next)
	}
	return chain
}

// keyword passes and returns the next word if it is one of the list.
func (p *parser) keyword(list string) string {
	n := nameLength(p.rest)
	word := strings.ToLower(p.rest[:n])
	if !plain.Listed(list, word) || n < len(p.rest) && !strings.ContainsAny(p.rest[n:n+1], " \t\n({;}") {
		return ""
	}
	p.take(n)
	return word
}

// compound reads a statement that starts with a keyword.
func (p *parser) compound(keyword string) *node {
	n := newNode(opKeyword, keyword)
	switch p.skip(); keyword {
	case "return", "throw", "exit":
		n.kids = append(n.kids, p.pipeline())
		return n
	case "param":
		n.kids = append(n.kids, p.parameters())
		return n
	case "foreach":
		if p.accept("(") {
			p.skipLines()
			variable := p.primary()
			p.skipLines()
			p.keyword("in")
			n.kids = append(n.kids, variable, newNode(opGroup, "", p.statements(")")...))
		}
	}
	for {
		if p.skipLines(); !p.accept("{") {
			if p.at("(") && keyword == "function" {
				n.kids = append(n.kids, p.parameters())
			} else if p.at("(") {
				n.kids = append(n.kids, p.primary())
			} else if head := p.argument(); head != nil {
				n.kids = append(n.kids, head)
			} else if !p.accept(",") {
				return n
			}
			continue
		}
		block := newNode(opBlock, "")
		if keyword == "switch" || keyword == "class" || keyword == "enum" { // labels, each with a block
			p.until("}", func() {
				if label := p.argument(); label != nil && label.op == opBlock && keyword == "switch" {
					block.kids = append(block.kids, label.kids...)
				}
			})
		} else {
			block.kids = p.statements("}")
		}
		n.kids = append(n.kids, block)
		rest := p.rest
		if p.skipLines(); p.keyword("elseif else catch finally") == "" {
			p.rest = rest
			if p.skip(); keyword == "do" && p.keyword("while until") != "" {
				p.skip()
				n.kids = append(n.kids, p.primary())
			}
			return n
		}
	}
}

// parameters reads a list of variables, each with its default as a kid.
func (p *parser) parameters() *node {
	list := newNode(opList, "")
	if p.skipLines(); p.accept("(") {
		p.until(")", func() {
			if n := p.primary(); n.op == opVariable {
				initial := newNode(opText, shell.Hole)
				if p.skip(); p.accept("=") {
					initial = p.unary()
				}
				list.kids = append(list.kids, newNode(opVariable, n.text, initial))
			}
		})
	}
	return list
}

func (p *parser) pipeline() *node {
	n := newNode(opPipeline, "")
	for {
		if p.skip(); len(n.kids) > 0 || !p.atExpression() {
			n.kids = append(n.kids, p.command())
		} else if n.kids = append(n.kids, p.assignment()); p.redirection() != "" {
			n.kids = append(n.kids, p.arguments(newNode(opCommand, "", newNode(opText, "Write-Output"))))
		}
		rest := p.rest
		if p.skipLines(); p.at("||") || !p.accept("|") {
			p.rest = rest
			return n
		}
		p.skipLines()
	}
}

func (p *parser) atExpression() bool {
	digits := len(p.rest) - len(strings.TrimLeft(p.rest, "0123456789"))
	return p.atAny(`$"'(@[{-!,+`) || digits > 0 && (nameLength(p.rest) == digits || p.unitAt(digits))
}

// unitAt tells the number 5MB from the program 7z.
func (p *parser) unitAt(i int) bool { return i+1 < len(p.rest) && p.rest[i+1]|0x20 == 'b' }

func (p *parser) assignment() *node {
	left := p.expression(0)
	if p.skip(); p.at("=") || p.at("+=") {
		operator := p.take(strings.IndexByte(p.rest, '=') + 1)
		p.skipLines()
		return newNode(opAssign, operator, left, p.statement())
	}
	return left
}

func (p *parser) command() *node {
	n := newNode(opCommand, "")
	if p.at("&") && !p.at("&&") || p.at(". ") {
		n.text = p.take(1)
	}
	return p.arguments(n)
}

func (p *parser) arguments(command *node) *node {
	for {
		var arg *node
		switch p.skip(); {
		case p.redirection() != "":
			if arg = newNode(opRedirect, p.take(len(p.redirection()))); !strings.Contains(arg.text, "&") {
				p.skip()
				arg.kids = p.appendArgument(nil)
			}
		case p.accept("--% "): // the rest of the line goes as it is
			for _, word := range splitWords(p.takeUntil("\n|")) {
				command.kids = append(command.kids, newNode(opText, word))
			}
			continue
		case p.at("-") && len(command.kids) > 0 && p.atParameter():
			if arg = newNode(opParameter, p.take(1 + nameLength(p.rest[1:]))[1:]); p.accept(":") {
				p.skip()
				arg.kids = p.appendArgument(nil)
			}
		default:
			if arg = p.argumentList(); arg == nil {
				return command
			}
		}
		command.kids = append(command.kids, arg)
	}
}

// atParameter tells -Force and -Path:x from a native program's -o=x or -chdir.
func (p *parser) atParameter() bool {
	n := 1 + nameLength(p.rest[1:])
	return n > 1 && p.rest[1] > '9' && (n == len(p.rest) || strings.ContainsAny(p.rest[n:n+1], ":"+separators))
}

// redirection returns the operator that comes next, if one does.
func (p *parser) redirection() string {
	p.skip()
	n := 0
	if p.atAny("123456*") {
		n++
	}
	for _, operator := range [...]string{">&1", ">&2", ">>", ">"} {
		if strings.HasPrefix(p.rest[n:], operator) {
			return p.rest[:n+len(operator)]
		}
	}
	return ""
}

func (p *parser) appendArgument(list []*node) []*node {
	if arg := p.argument(); arg != nil {
		return append(list, arg)
	}
	return list
}

func (p *parser) argumentList() *node {
	items := p.appendArgument(nil)
	for p.skip(); len(items) > 0 && p.accept(","); p.skip() {
		p.skipLines()
		items = p.appendArgument(items)
	}
	if len(items) > 1 {
		return newNode(opList, "", items...)
	} else if len(items) == 0 {
		return nil
	}
	return items[0]
}

// levels lists the binary operators, loosest first. Any other -word compares.
var levels = [...]string{"-and -or -xor ? : ??", "", "+ - * / % -f ..", ","}

func (p *parser) expression(level int) *node {
	if level == len(levels) {
		return p.unary()
	}
	left := p.expression(level + 1)
	for chained := 0; ; chained++ {
		p.skip()
		operator := p.operator()
		compares := len(operator) > 2 && !plain.Listed(levels[0], operator)
		if level == 1 && !compares || level != 1 && !plain.Listed(levels[level], operator) {
			return left
		}
		p.take(len(operator))
		p.skipLines()
		switch right := p.expression(level + 1); {
		case operator == "," && chained > 0:
			left.kids = append(left.kids, right)
		case operator == ",":
			left = newNode(opList, "", left, right)
		default:
			left = newNode(opOperator, operator, left, right)
		}
	}
}

func (p *parser) operator() string {
	switch {
	case p.at("-") && p.atParameter() || len(p.rest) > 1 && p.rest[0] == '-' && p.rest[1] >= 'a':
		return strings.ToLower(p.rest[:1+nameLength(p.rest[1:])])
	case p.at("..") || p.at("??"):
		return p.rest[:2]
	case p.atAny("+-*/%,?:") && !strings.HasPrefix(p.rest[1:], "=") && p.redirection() == "":
		return p.rest[:1]
	}
	return ""
}

func (p *parser) unary() *node {
	defer p.nest()()
	p.skip()
	if p.accept("!") {
		return newNode(opOperator, "-not", p.unary())
	} else if operator := p.operator(); operator != "" {
		p.take(len(operator))
		return newNode(opOperator, operator, p.unary())
	}
	n := p.primary()
	if n.op == opType {
		if p.skip(); p.atAny(`$"'(@[`) {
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
		case p.accept("["):
			n = newNode(opIndex, "", n, newNode(opGroup, "", p.statements("]")...))
		case p.at(".") && nameLength(p.rest[1:]) > 0 && p.accept("."), p.accept("::"):
			n = newNode(opMember, strings.ToLower(p.take(nameLength(p.rest))), n)
			if p.accept("(") {
				n.op = opMethod
				p.until(")", func() {
					arg := p.expression(0)
					if arg.op != opList {
						arg = newNode(opList, "", arg)
					}
					n.kids = append(n.kids, arg.kids...)
				})
			} else if p.at("{") {
				n.op, n.kids = opMethod, append(n.kids, p.primary())
			}
		case p.accept("++") || p.accept("--"):
			return newNode(opAssign, "+=", n, newNode(opText, shell.Hole))
		default:
			return n
		}
	}
}
