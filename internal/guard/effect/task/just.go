package task

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// justfile is the plain part of a justfile: literal variables and recipes.
type justfile struct {
	vars       map[string]string
	recipes    recipes
	parameters map[string][]string // of each recipe: "env", or "env='dev'"
}

func justScripts(file string, call Call) (scripts []string) {
	j := justfile{vars: map[string]string{}, recipes: recipes{}, parameters: map[string][]string{}}
	j.read(file)
	for _, variable := range call.Variables {
		name, value, _ := strings.Cut(variable, "=")
		j.vars[name] = value
	}
	for i, parameter := range j.parameters[call.Name] {
		name, fallback, _ := strings.Cut(strings.TrimLeft(parameter, "$+*"), "=")
		j.vars[name] = literal(fallback)
		if i < len(call.Args) {
			j.vars[name] = call.Args[i]
		}
	}
	for _, name := range j.recipes.inOrder(call.Name) {
		lines := j.recipes[name].lines
		if len(lines) > 0 && strings.HasPrefix(lines[0], "#!") { // one script, in that language
			if strings.HasSuffix(lines[0], "sh") {
				scripts = append(scripts, j.expand(strings.Join(lines, "\n")))
			}
			continue
		}
		for _, line := range lines {
			scripts = append(scripts, j.expand(strings.TrimLeft(line, "@-")))
		}
	}
	return scripts
}

func (j *justfile) read(file string) {
	current := &recipe{}
	for line := range logicalLines(file) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if line[0] == ' ' || line[0] == '\t' {
			current.lines = append(current.lines, strings.TrimSpace(line))
			continue
		}
		current = &recipe{} // nobody's, until a recipe starts
		head, rest, _ := strings.Cut(strings.TrimPrefix(line, "@"), ":")
		words := strings.Fields(head)
		if len(words) == 0 || line[0] == '#' || line[0] == '[' {
			continue
		}
		if value, assigns := strings.CutPrefix(rest, "="); assigns {
			j.vars[words[len(words)-1]] = literal(value)
			continue
		}
		needs, _, _ := strings.Cut(rest, "#")
		current = j.recipes.named(words[0])
		current.needs = strings.FieldsFunc(needs, func(r rune) bool { return strings.ContainsRune(" \t()&", r) })
		j.parameters[words[0]] = words[1:]
	}
}

// literal returns the text of a quoted string. Any other expression is unknown.
func literal(expression string) string {
	expression = strings.TrimSpace(expression)
	for _, quote := range [...]string{`"`, "'"} {
		if parts := strings.Split(expression, quote); len(parts) == 3 && parts[0]+parts[2] == "" {
			return parts[1]
		}
	}
	return shell.Hole
}

// expand replaces each {{ name }}.
func (j *justfile) expand(text string) string {
	var out strings.Builder
	for out.Len() < maxExpanded {
		before, after, found := strings.Cut(text, "{{")
		out.WriteString(before)
		if !found {
			break
		}
		var name string
		name, text, _ = strings.Cut(after, "}}")
		value, set := j.vars[strings.TrimSpace(name)]
		if !set {
			value = shell.Hole
		}
		out.WriteString(value)
	}
	return out.String()
}
