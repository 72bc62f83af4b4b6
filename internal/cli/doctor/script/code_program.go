package script

import (
	"slices"
	"strings"
)

// noteEarlyExit looks for a program that starts to wait for something, and exits at once.
func (c *code) noteEarlyExit(program []statement) {
	awaits := func(tokens []token, i int) bool { return tokens[i].is("await") }
	waiting := false
	for _, s := range program {
		switch text := spell(s.head); {
		case s.body != nil || len(s.head) < 2:
			continue
		case waiting && strings.HasPrefix(text, "process.exit("):
			c.mistake(c.at(s.head[0]), EarlyExit, "process.exit")
		case strings.HasPrefix(text, `process.stdin.on("end"`):
			waiting = true
		case c.functions[s.head[0].text] != nil && s.head[1].is("("):
			waiting = waiting || statement{body: c.functions[s.head[0].text].body}.has(awaits)
		}
	}
}

// noteIdle looks for a program that has functions, and runs nothing.
func (c *code) noteIdle(program []statement, start Place) {
	defines := func(tokens []token, i int) bool { return tokens[i].among("def function =>") }
	if !c.Partial && !slices.ContainsFunc(program, c.acts) && (statement{body: program}).has(defines) {
		c.mistake(start, OnlyDefines, "")
	}
}

// acts reports whether a statement at the top of a program does more than define or import.
func (c *code) acts(s statement) bool {
	text := spell(s.head)
	calls := func(tokens []token, i int) bool {
		return i > 0 && tokens[i].is("(") && !tokens[i-1].among("require compile = Set")
	}
	switch {
	case text == "" || c.definedBy(s) != "" || s.head[0].kind == quoted || s.head[0].among("class import from {"):
		return false
	case strings.HasPrefix(text, "if __name__=="):
		return strings.Contains(text, `"__main__"`)
	}
	return !strings.HasPrefix(text, "module.exports") && (s.body != nil || !strings.Contains(text, "=") || s.has(calls))
}
