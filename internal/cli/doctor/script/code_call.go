package script

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// call reads a call of the dotted name, whose owner, if it is a method, has the given value.
func (c *code) call(owner value, name string, parens token) value {
	arguments := split(parens.items, ",")
	method := name[strings.LastIndexByte(name, '.')+1:]
	keyed := len(arguments) > 0 && len(arguments[0]) == 1 && arguments[0][0].kind == quoted
	if name == "sys.stdin.read" && len(arguments) == 0 || name == "json.load" && spell(parens.items) == "sys.stdin" {
		c.drain(parens, name)
	}
	switch {
	case c.functions[method] != nil && (name == method || plain.HasPrefix(name, "self.", "this.") || method == "run"):
		return c.inline(method, arguments, used)
	case name == "input" && !c.braces:
		return value{stdin: true}
	case method == "json" && owner.stdin:
		return value{field: c.in.field()}
	case plain.Listed(c.exits, name):
		c.exit(parens, parens.items)
	case plain.Listed(c.prints, name):
		c.print(c.out, parens)
	case plain.Listed(c.warns, name):
		c.print(c.err, parens)
	case plain.Listed(c.dump, name) && len(arguments) > 0:
		return c.dumps(arguments, parens)
	case plain.Listed(c.parse, name):
		if c.expression(parens.items).stdin {
			return value{field: c.in.field()}
		}
	case plain.Listed(c.environment, name) && keyed:
		c.variable(arguments[0][0].text, parens)
	case plain.Listed(c.sleeps, name):
		c.steps = append(c.steps, pauseFor(spell(parens.items), time.Second, c.wiring)...)
	case method == "cwd" || method == "getcwd": // an argument with that default is a folder, and no part of the event
		c.Variables = slices.DeleteFunc(c.Variables, func(v Variable) bool {
			return v.Name == "1" && v.File == c.file && v.Line <= parens.line && parens.line <= v.Line+2
		})
	case name == "resolve":
		c.resolved = c.resolved.or(c.expression(parens.items))
	case name == "Promise":
		c.resolved = value{}
		c.foreign(owner, name, arguments)
		return c.resolved
	case plain.Listed(textTests, method) && len(arguments) == 1:
		c.testText(owner, method, c.expression(arguments[0]), parens)
	case method == "get" && keyed && !c.braces:
		c.arguments(arguments[1:])
		return c.member(owner, arguments[0][0].text, parens)
	default:
		return c.foreign(owner, name, arguments)
	}
	return value{}
}

// drain notes a call that reads standard input to its end.
func (c *code) drain(at token, name string) {
	if c.drained && c.in == ownInput {
		c.mistake(c.at(at), SecondRead, name)
	}
	c.drained = true
}

// handedOn returns what a method gives its callback: a promise's value, or a stream's text.
func handedOn(owner value, name string) value {
	switch {
	case strings.HasSuffix(name, ".then"):
		return owner
	case strings.HasSuffix(name, ".on"), strings.HasSuffix(name, ".once"):
		return value{stdin: owner.stdin}
	}
	return value{}
}

// foreign reads a call of a function that is not the program's own.
func (c *code) foreign(owner value, name string, arguments [][]token) value {
	result := value{stdin: owner.stdin || strings.Contains(strings.ToLower(name), "stdin")}
	for _, argument := range arguments {
		switch {
		case len(argument) > 1 && c.braces && isLambda(argument):
			c.callback(name+spell(arguments[0][:1]), handedOn(owner, name), argument)
		case len(argument) == 1 && argument[0].kind == word && c.functions[argument[0].text] != nil:
			c.branch("", func() { c.inline(argument[0].text, nil, used) })
		default:
			readsZero := argument[0].is("0") &&
				plain.HasPrefix(name[strings.LastIndexByte(name, '.')+1:], "readFile", "open")
			result.stdin = c.expression(argument).stdin || result.stdin || readsZero
		}
	}
	return result
}

func (c *code) dumps(arguments [][]token, parens token) value {
	text := c.expression(arguments[0]).json
	if len(arguments) > 1 && strings.HasSuffix(spell(arguments[1]), "sys.stdout") {
		c.steps = append(c.steps, step{kind: say, Place: c.at(parens), to: c.out, text: cmp.Or(text, Hole)})
	}
	return value{text: text}
}

func (c *code) print(to stream, parens token) {
	var texts []string
	for _, argument := range split(parens.items, ",") {
		switch keyword := len(argument) > 2 && argument[1].is("="); {
		case !keyword:
			texts = append(texts, c.expression(argument).asText())
		case argument[0].is("file") && strings.HasSuffix(spell(argument), "stderr"):
			to = c.err
		case argument[0].is("file") && !strings.HasSuffix(spell(argument), "stdout"):
			c.steps = append(c.steps, noiseOn(c.wiring)...)
			to = nowhere
		}
	}
	c.steps = append(c.steps, step{kind: say, Place: c.at(parens), to: to, text: strings.Join(texts, " ") + "\n"})
}
