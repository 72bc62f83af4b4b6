package task

import (
	"maps"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// maxExpansions bounds the references that are followed in one file, which may
// refer to each other in circles or double at each step.
const maxExpansions = 1000

// maxExpanded bounds the text that they bring in, in bytes.
const maxExpanded = 1 << 20

// makefile is the plain part of a Makefile: variables, rules and includes. Both
// sides of a conditional are read, and a variable that they disagree on is unknown.
type makefile struct {
	vars       map[string]string
	given      map[string]bool // on the command line, which overrides the file
	recipes    recipes
	include    func(pattern string) string
	expansions int
	expanded   int
}

func makeScripts(file string, call Call) (scripts []string) {
	m := makefile{
		vars:    map[string]string{"MAKE": "make", "RM": "rm -f", "CURDIR": "."},
		given:   map[string]bool{},
		recipes: recipes{},
		include: call.Include,
	}
	for _, variable := range call.Variables {
		name, value, _ := strings.Cut(variable, "=")
		m.vars[name] = value
		m.given[name] = true
	}
	m.read(file)
	m.applyPattern(call.Name)
	for _, name := range m.recipes.inOrder(call.Name) {
		m.vars["@"] = name
		var lines []string
		for _, line := range m.recipes[name].lines {
			lines = append(lines, strings.TrimLeft(m.expand(line), "@-+ \t"))
		}
		if m.recipes[".ONESHELL"] != nil {
			lines = []string{strings.Join(lines, "\n")}
		}
		scripts = append(scripts, lines...)
	}
	return scripts
}

// applyPattern gives a target that has no commands those of the pattern rule with the shortest stem.
func (m *makefile) applyPattern(target string) {
	own := m.recipes.named(target)
	if own.lines != nil {
		return
	}
	for _, pattern := range slices.Sorted(maps.Keys(m.recipes)) {
		prefix, suffix, isPattern := strings.Cut(pattern, "%")
		rest, starts := strings.CutPrefix(target, prefix)
		stem, ends := strings.CutSuffix(rest, suffix)
		if isPattern && starts && ends && (own.lines == nil || len(stem) < len(m.vars["*"])) {
			own.lines = m.recipes[pattern].lines
			m.vars["*"] = stem
		}
	}
}

func (m *makefile) read(file string) {
	var current []*recipe
	conditionals := 0
	inDefine := false
	for line := range logicalLines(file) {
		if command, ok := strings.CutPrefix(line, "\t"); ok && current != nil {
			for _, r := range current {
				r.lines = append(r.lines, command)
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		first, rest, _ := strings.Cut(line, " ")
		switch {
		case first == "define" || inDefine:
			inDefine = first != "endef"
			current = nil
		case first == "ifeq" || first == "ifneq" || first == "ifdef" || first == "ifndef":
			conditionals++
		case first == "endif":
			conditionals--
		case first == "include" || first == "-include":
			m.readIncluded(rest)
			current = nil
		case line != "" && first != "else":
			current = m.statement(line, conditionals > 0)
		}
	}
}

// readIncluded reads the files that an include line names, within the bounds on expansions.
func (m *makefile) readIncluded(names string) {
	if patterns, ok := strings.CutPrefix(names, "$(wildcard "); ok {
		names = strings.TrimSuffix(patterns, ")")
	}
	for pattern := range strings.FieldsSeq(m.expand(names)) {
		m.expansions++
		if m.expansions < maxExpansions && m.expanded < maxExpanded {
			text := m.include(pattern)
			m.expanded += len(text)
			m.read(text)
		}
	}
}

// statement reads an assignment, or the head of a rule, whose recipes it returns.
func (m *makefile) statement(line string, conditional bool) (heads []*recipe) {
	left, value, assigns := strings.Cut(line, "=")
	name := strings.TrimRight(left, ":?+! \t")
	if assigns && !strings.Contains(name, ":") {
		operator := strings.TrimSpace(left[len(name):])
		name = strings.TrimPrefix(strings.TrimPrefix(name, "export "), "override ")
		m.assign(name, operator, strings.TrimSpace(value), conditional)
		return nil
	}
	targets, rest, isRule := strings.Cut(line, ":")
	if !isRule {
		return nil
	}
	needs, command, _ := strings.Cut(strings.TrimPrefix(rest, ":"), ";")
	for target := range strings.FieldsSeq(m.expand(targets)) {
		r := m.recipes.named(target)
		r.needs = append(r.needs, strings.Fields(m.expand(needs))...)
		if command != "" {
			r.lines = append(r.lines, command)
		}
		heads = append(heads, r)
	}
	return heads
}

// assign applies an assignment, whose operator is what stands before the =.
func (m *makefile) assign(name, operator, value string, conditional bool) {
	old, set := m.vars[name]
	switch {
	case m.given[name] || operator == "?" && set:
		return
	case operator == "+":
		value = old + " " + value
	case operator == "!" || conditional && set && old != value:
		value = shell.Hole
	case strings.HasPrefix(operator, ":"):
		value = strings.ReplaceAll(m.expand(value), "$", "$$")
	}
	m.vars[name] = value
}

// expand replaces $(NAME), ${NAME} and $X. A function's result is unknown.
func (m *makefile) expand(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found || after == "" {
			return out.String()
		}
		var name string
		name, text = cutReference(after)
		value, set := m.vars[name]
		m.expansions++
		m.expanded += len(value)
		switch {
		case name == "$":
			out.WriteString("$")
		case set && m.expansions < maxExpansions && m.expanded < maxExpanded:
			out.WriteString(m.expand(value))
		default:
			out.WriteString(shell.Hole)
		}
	}
}

// cutReference splits the name of a variable from the text that follows a $.
func cutReference(text string) (name, rest string) {
	if text[0] != '(' && text[0] != '{' {
		return text[:1], text[1:]
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth == 0 {
			return text[1:i], text[i+1:]
		}
	}
	return text, ""
}
