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
	// altered is true if it may have been changed since it was that field.
	altered bool
	// choices holds the texts of a list, each ended by a zero byte.
	choices     string
	environment bool // it is the process's variables
}

// or returns what is known of something that is one of two values.
func (v value) or(w value) value {
	return value{field: cmp.Or(v.field, w.field), stdin: v.stdin || w.stdin, altered: v.altered || w.altered}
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
		c.callback("", value{}, tokens)
		return value{}
	}
	if len(tokens) > 2 && c.braces && tokens[1].among("= +=") {
		c.assign(tokens[:1], tokens[1], c.expression(tokens[2:]))
		return value{}
	}
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.among("for lambda") }); i >= 0 && i+1 < len(tokens) {
		defer c.shadow(tokens[i+1:])()
	}
	var left value
	var relation token // between it and the next operand
	joins := true      // every operator so far is "+"
	for first := true; len(tokens) > 0; {
		t := tokens[0]
		if t.kind == operator && !t.among("( [ {") || t.among("await new raise or and not in is if else as typeof") {
			joins = joins && t.among("+ await")
			relation = t
			tokens = tokens[1:]
			continue
		}
		var v value
		fields := len(c.Fields)
		v, tokens = c.operand(tokens)
		if relation.among("or || ??") && result.field == "" && v.field != "" && len(c.Fields) > fields {
			c.Fields = c.Fields[:len(c.Fields)-1] // it only stands in for something else
		}
		if relation.is("typeof") {
			v = value{}
		}
		c.relate(left, relation, v)
		left = v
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
	case t.is("["), t.is("(") && !c.braces && len(split(t.items, ",")) > 1:
		return list(c.arguments(split(t.items, ",")))
	case t.is("("):
		return c.expression(t.items)
	case t.is("{"):
		return c.object(t)
	}
	return c.variables[t.text]
}

func list(items []value) value {
	v := value{json: "[]"}
	for _, item := range items {
		v.choices += item.asText() + "\x00"
		if len(v.choices) > maxValue {
			return value{json: "[]"}
		}
	}
	return v
}

func (c *code) object(t token) value {
	var members []string
	known := true
	wrapsStdin := false // as the options of a readline interface do
	for _, part := range split(t.items, ",") {
		named := part[0].kind == quoted || part[0].kind == word && c.braces
		switch {
		case named && len(part) > 2 && part[1].is(":"):
			v := c.expression(part[2:])
			members = append(members, value{text: part[0].text}.asJSON()+":"+v.asJSON())
			wrapsStdin = wrapsStdin || part[0].is("input") && v.stdin
		case named && len(part) == 1:
			members = append(members, value{text: part[0].text}.asJSON()+":"+c.variables[part[0].text].asJSON())
		case c.braces && len(part) > 2 && part[len(part)-2].is("(") && part[len(part)-1].is("{"): // a method
			c.callback("", value{}, part)
			known = false
		default: // a spread, or a key that is worked out
			c.expression(part)
			known = false
		}
	}
	text := "{" + strings.Join(members, ",") + "}"
	if !known || len(text) > maxValue {
		return value{}
	}
	return value{json: text, stdin: wrapsStdin}
}

// attribute reads "owner.key", where name is how the owner was written.
func (c *code) attribute(owner value, name string, key token) value {
	switch {
	case key.text == "stdin":
		return value{stdin: true}
	case plain.Listed(c.environment, name):
		c.variable(key.text, key)
		return value{}
	case plain.Listed(c.environment, name+"."+key.text):
		return value{environment: true}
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
		c.variable(key.text, key)
	case key.kind == quoted:
		return c.member(owner, key.text, key)
	}
	return value{}
}

func (c *code) variable(name string, at token) {
	if c.world != nil && c.world.Getenv(name) == "" {
		c.Variables = append(c.Variables, Variable{Place: c.at(at), Name: name})
	}
}

// member returns a key of a value, and notes the read if that is a part of the event.
func (c *code) member(owner value, key string, at token) value {
	if owner.environment {
		c.variable(key, at)
		return value{}
	}
	from := owner.field
	if key == "tool_input" || key == "tool_response" { // of whatever: nothing else has these
		from = wholeEvent
	}
	if from == "" || strings.Count(string(from), ".") > 1 || slices.Contains(c.added, key) {
		return value{}
	}
	path := strings.TrimSuffix(string(from), ".") + "." + key
	c.noteField(c.at(at), path)
	return value{field: input(path)}
}
