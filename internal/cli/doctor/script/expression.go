package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// value is what is known of an expression. The zero value is unknown.
type value struct {
	text  string // of a string, with Holes
	json  string // of a number, a constant or an object, with Holes
	field input  // the part of the event that it is
	stdin bool   // it is the text of standard input
}

// or returns what is known of something that is one of two values.
func (v value) or(w value) value {
	return value{field: cmp.Or(v.field, w.field), stdin: v.stdin || w.stdin}
}

func (v value) asText() string { return cmp.Or(v.text, Hole) }

func (v value) asJSON() string {
	if v.json != "" {
		return v.json
	}
	return string(jsontree.Encode(v.asText()))
}

func (c *code) arguments(arguments [][]token) []value {
	values := make([]value, len(arguments))
	for i, argument := range arguments {
		values[i] = c.expression(argument)
	}
	return values
}

// expression reads operands and the operators between them.
func (c *code) expression(tokens []token) (result value) {
	if len(tokens) > 1 && c.braces && isLambda(tokens) {
		c.callback("", tokens)
		return value{}
	}
	joins := true // every operator so far is "+"
	for first := true; len(tokens) > 0; {
		t := tokens[0]
		if t.kind == operator && !t.among("( [ {") || t.among("await new raise or and not in is if else as") {
			joins = joins && t.among("+ await")
			tokens = tokens[1:]
			continue
		}
		var v value
		v, tokens = c.operand(tokens)
		switch {
		case first:
			result = v
		case joins && len(result.text)+len(v.text) < maxValue:
			result = value{text: result.asText() + v.asText()}
		default:
			result = result.or(value{stdin: v.stdin})
		}
		first = false
	}
	return result
}

// callback reads a function that is handed to the one named.
func (c *code) callback(receiver string, tokens []token) {
	condition := ""
	if strings.Contains(receiver, "catch") || strings.Contains(receiver, "error") ||
		strings.Contains(receiver, "Timeout") {
		condition = Rescue
	}
	outer := c.frame
	c.frame = frame{ofStdin: strings.Contains(receiver, "stdin") && strings.Contains(receiver, "data")}
	c.branch(condition, func() {
		for i, t := range tokens { // its parameters hide other variables
			if t.is("=>") || t.is("{") {
				for _, name := range slices.Concat(tokens[:i], tokens[max(i, 1)-1].items) {
					delete(c.variables, name.text)
				}
				break
			}
		}
		c.block(lambdaBody(tokens))
	})
	c.frame = outer
}

// operand reads a value with the calls and keys after it, and returns the tokens that follow.
func (c *code) operand(tokens []token) (value, []token) {
	start := tokens[0]
	v := c.primary(start)
	name := start.text // dotted, as far as it is read
	if start.kind == quoted {
		name = ""
	}
	tokens = tokens[1:]
	for len(tokens) > 0 {
		t := tokens[0]
		switch {
		case t.among(". ?.") && len(tokens) > 1 && tokens[1].kind == word:
			tokens = tokens[1:]
			called := len(tokens) > 1 && tokens[1].is("(")
			if !called {
				v = c.attribute(v, name, tokens[0])
			}
			name += "." + tokens[0].text
		case t.is("("):
			v = c.call(v, name, t)
		case t.is("[") && len(t.items) == 1:
			v = c.index(v, name, t.items[0])
		case t.is("["):
			v = value{stdin: c.expression(t.items).stdin}
		case !t.among("?. !"):
			return v, tokens
		}
		tokens = tokens[1:]
	}
	return v, nil
}

func (c *code) primary(t token) value {
	if _, err := strconv.Atoi(t.text); err == nil && t.kind == word {
		return value{json: t.text}
	}
	switch {
	case t.kind == quoted:
		c.opensStream(c.at(t), t.text, c.wiring)
		return value{text: t.text, stdin: t.text == "/dev/stdin"}
	case t.among("true True false False null"):
		return value{json: strings.ToLower(t.text)}
	case t.is("None"):
		return value{json: "null"}
	case t.is("("):
		return c.expression(t.items)
	case t.is("["):
		c.arguments(split(t.items, ","))
		return value{json: "[]"}
	case t.is("{"):
		return c.object(t)
	}
	return c.variables[t.text]
}

func (c *code) object(t token) value {
	var members []string
	known := true
	for _, part := range split(t.items, ",") {
		named := part[0].kind == quoted || part[0].kind == word && c.braces
		switch {
		case named && len(part) > 2 && part[1].is(":"):
			members = append(members, value{text: part[0].text}.asJSON()+":"+c.expression(part[2:]).asJSON())
		case named && len(part) == 1:
			members = append(members, value{text: part[0].text}.asJSON()+":"+c.variables[part[0].text].asJSON())
		default: // a spread, or a key that is worked out
			c.expression(part)
			known = false
		}
	}
	text := "{" + strings.Join(members, ",") + "}"
	if !known || len(text) > maxValue {
		return value{}
	}
	return value{json: text}
}

// attribute reads "owner.key", where name is how the owner was written.
func (c *code) attribute(owner value, name string, key token) value {
	switch {
	case key.text == "stdin":
		return value{stdin: true}
	case plain.Listed(c.environment, name):
		c.variable(key.text, key, false)
		return value{}
	case c.braces && key.text != "length":
		return c.member(owner, key.text, key)
	}
	return value{stdin: owner.stdin}
}

// index reads "owner[key]".
func (c *code) index(owner value, name string, key token) value {
	switch {
	case plain.Listed(c.argv, name) && key.is(c.firstOperand) && !c.hasArgs:
		c.Variables = append(c.Variables, Variable{c.at(key), "1", true})
	case key.kind == quoted && plain.Listed(c.environment, name):
		c.variable(key.text, key, false)
	case key.kind == quoted:
		return c.member(owner, key.text, key)
	}
	return value{}
}

func (c *code) variable(name string, at token, optional bool) {
	if c.world != nil && c.world.Getenv(name) == "" {
		c.Variables = append(c.Variables, Variable{c.at(at), name, optional})
	}
}

// member returns a key of a value, and notes the read if that is a part of the event.
func (c *code) member(owner value, key string, at token) value {
	from := owner.field
	if key == "tool_input" || key == "tool_response" { // of whatever: nothing else has these
		from = wholeEvent
	}
	if from == "" || strings.Count(string(from), ".") > 1 {
		return value{}
	}
	path := strings.TrimSuffix(string(from), ".") + "." + key
	c.noteField(c.at(at), path)
	return value{field: input(path)}
}

// call reads a call of the dotted name, whose owner, if it is a method, has the given value.
func (c *code) call(owner value, name string, parens token) value {
	arguments := split(parens.items, ",")
	method := name[strings.LastIndexByte(name, '.')+1:]
	keyed := len(arguments) > 0 && len(arguments[0]) == 1 && arguments[0][0].kind == quoted
	switch {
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
		c.variable(arguments[0][0].text, parens, false)
	case method == "get" && keyed && !c.braces:
		c.arguments(arguments[1:])
		return c.member(owner, arguments[0][0].text, parens)
	case c.functions[method] != nil && (name == method || plain.HasPrefix(name, "self.", "this.") || method == "run"):
		return c.inline(method, arguments, false)
	default:
		return c.foreign(owner, name, arguments)
	}
	return value{}
}

// foreign reads a call of a function that is not the program's own.
func (c *code) foreign(owner value, name string, arguments [][]token) value {
	result := value{stdin: owner.stdin || strings.Contains(strings.ToLower(name), "stdin")}
	for _, argument := range arguments {
		switch {
		case len(argument) > 1 && c.braces && isLambda(argument):
			c.callback(name+spell(arguments[0][:1]), argument)
		case len(argument) == 1 && argument[0].kind == word && c.functions[argument[0].text] != nil:
			c.branch("", func() { c.inline(argument[0].text, nil, false) })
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
