package script

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// definition is a function of the program's own.
type definition struct {
	file           string
	parameters     [][]token
	body           []statement
	implicit       bool // its body is one expression, which it returns
	active, called bool
}

// frame is the call being read.
type frame struct {
	name     string
	use      status // of what it returns, as an exit code
	implicit bool   // as in its definition
	returned bool
	result   value
	late     bool // it runs only after an error or a timer
}

// definedBy returns the name of the function that a statement defines, or "".
func (c *code) definedBy(s statement) string {
	head := s.head
	if len(head) > 0 && head[0].is("async") {
		head = head[1:]
	}
	switch {
	case len(head) > 2 && head[0].among("def function"):
		return head[1].text
	case len(head) == 2 && c.braces && s.body != nil && !head[0].among("if for while switch catch case default"):
		return head[0].text
	case len(head) > 4 && head[0].among("const let var") && isLambda(head[3:]):
		return head[1].text
	}
	return ""
}

func isLambda(tokens []token) bool {
	if tokens[0].is("async") {
		tokens = tokens[1:]
	}
	arrow := slices.IndexFunc(tokens, func(t token) bool { return t.is("=>") })
	return len(tokens) > 0 && tokens[0].is("function") || arrow == 1 ||
		arrow > 1 && tokens[0].is("(") && tokens[1].is(":")
}

func (c *code) define(s statement) {
	if len(s.head) > 0 && s.head[0].is("class") {
		for _, method := range s.body {
			c.define(method)
		}
	}
	name := c.definedBy(s)
	if name == "" {
		return
	}
	d := &definition{file: c.file, body: s.body, parameters: parametersOf(s.head)}
	if len(s.head) > 4 && s.head[0].among("const let var") {
		d = c.lambda(s.head[3:])
	}
	d.parameters = slices.DeleteFunc(d.parameters, func(p []token) bool { return p[0].among("self cls") })
	c.functions[name] = d
}

func (c *code) lambda(tokens []token) *definition {
	implicit := !tokens[len(tokens)-1].is("{")
	return &definition{file: c.file, parameters: parametersOf(tokens), body: lambdaBody(tokens), implicit: implicit}
}

func lambdaBody(tokens []token) []statement {
	if last := tokens[len(tokens)-1]; last.is("{") {
		return bracedBlock(last.items)
	}
	arrow := slices.IndexFunc(tokens, func(t token) bool { return t.is("=>") })
	if arrow < 0 {
		return nil
	}
	return []statement{{head: tokens[arrow+1:]}}
}

// inline reads a call of one of the program's functions, and returns its result.
func (c *code) inline(name string, arguments [][]token, use status) value {
	d := c.functions[name]
	if d.active {
		return value{}
	}
	outer := *c
	c.functions = maps.Clone(outer.functions)
	values := make([]value, max(len(arguments), len(d.parameters)))
	for i, argument := range arguments {
		if i >= len(d.parameters) || !c.braces || len(argument) < 2 || !isLambda(argument) {
			values[i] = c.expression(argument)
			continue
		}
		handed := c.lambda(argument)
		c.functions[d.parameters[i][0].text] = handed
		defer func() {
			if !handed.called { // but passed on
				c.expression(argument)
			}
		}()
	}
	d.active, d.called = true, true
	c.file = d.file
	c.frame = frame{name: name, use: use, implicit: d.implicit}
	c.variables = maps.Clone(outer.variables)
	for i, p := range d.parameters {
		c.assign(p[:1], token{kind: operator, text: "="}, values[i])
	}
	body := c.nested(func() { c.block(d.body) })
	c.steps = append(c.steps, step{kind: scope, body: body})
	result := c.frame.result
	result.stdin = result.stdin || statement{body: d.body}.has(namesStdin)
	c.file, c.frame, c.variables, c.functions = outer.file, outer.frame, outer.variables, outer.functions
	d.active = false
	return result
}

// callback reads a function that is handed to the one named, which calls it with given.
func (c *code) callback(receiver string, given value, tokens []token) {
	outer := c.frame
	c.frame = frame{name: receiver, late: outer.late}
	condition := ""
	if strings.Contains(receiver, "catch") || strings.Contains(receiver, "error") ||
		strings.Contains(receiver, "Timeout") {
		condition = Rescue
		c.frame.late = true
	}
	c.branch(condition, func() {
		for _, parameter := range parametersOf(tokens) {
			c.assign(parameter[:1], token{kind: operator, text: "="}, given)
			given = value{}
		}
		c.block(lambdaBody(tokens))
	})
	c.frame = outer
}

// parametersOf returns those of a function, be they in parentheses or alone before an arrow.
func parametersOf(function []token) [][]token {
	for i, t := range function {
		switch {
		case t.is("("):
			return split(t.items, ",")
		case t.is("=>") && i > 0:
			return [][]token{function[i-1 : i]}
		}
	}
	return nil
}

func (c *code) returns(tokens []token) {
	switch {
	case c.frame.use == decides:
		c.exit(tokens[0], tokens[1:])
	case c.frame.name == "main" && len(tokens) == 1:
		c.exit(tokens[0], nil)
	case c.frame.use == lost && spell(tokens) == "return 2":
		c.steps = append(c.steps, exitStep(c.at(tokens[0]), 2, lost))
	case len(tokens) == 1 || len(tokens) == 2 && tokens[1].among("None null undefined"): // which callers test for
		c.steps = append(c.steps, step{kind: leave})
	default:
		v := c.expression(tokens[1:])
		if code, _ := strconv.Atoi(v.json); code > 0 { // which some caller may exit with
			c.steps = append(c.steps, step{kind: handOver})
		}
		if c.frame.returned {
			v = c.frame.result.or(v)
		}
		c.frame.result = v
		c.frame.returned = true
		c.steps = append(c.steps, step{kind: leave})
	}
}
