package script

import (
	"maps"
	"strconv"
)

func (c *code) assign(target []token, op token, v value) {
	first := target[0]
	whole := len(target) == 1 || target[1].is(":") // which a type follows
	switch {
	case spell(target) == "process.exitCode":
		code, err := strconv.Atoi(v.json)
		c.doubts.success = c.doubts.success || err != nil || c.status != decides
		if !c.doubts.success {
			c.steps = append(c.steps, step{kind: setCode, Place: c.at(first), code: code})
		}
	case first.is("{"):
		c.destructure(first, v)
	case whole && op.is("="):
		c.variables[first.text] = v
	case len(target) > 2 && target[1].is(","):
		for _, name := range split(target, ",") {
			c.variables[name[0].text] = value{}
		}
	default:
		c.variables[first.text] = c.variables[first.text].or(value{stdin: v.stdin})
		if key := target[len(target)-1]; c.variables[first.text].field != "" {
			c.added = append(c.added, keyOf(key))
		}
	}
}

// keyOf returns the key in `["key"]`, or else the token's text.
func keyOf(t token) string {
	if isKey(t) {
		return t.items[0].text
	}
	return t.text
}

// shadow hides the variables whose names are given to others, until restore is called.
func (c *code) shadow(names ...[]token) (restore func()) {
	hidden := map[string]value{}
	for _, name := range names {
		if v, ok := c.variables[name[0].text]; ok {
			hidden[name[0].text] = v
			delete(c.variables, name[0].text)
		}
	}
	return func() { maps.Copy(c.variables, hidden) }
}

// destructure reads a pattern such as { tool_name, tool_input: input = {} }.
func (c *code) destructure(pattern token, from value) {
	for _, part := range split(pattern.items, ",") {
		if part[0].kind != word {
			continue
		}
		member := c.member(from, part[0].text, part[0])
		switch {
		case len(part) < 3 || !part[1].is(":"):
			c.variables[part[0].text] = member
		case part[2].is("{"):
			c.destructure(part[2], member)
		default:
			c.variables[part[2].text] = member
		}
	}
}
