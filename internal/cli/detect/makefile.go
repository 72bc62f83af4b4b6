package detect

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

var makefiles = []string{"Makefile", "makefile", "GNUmakefile"}

// makefile is as much of a Makefile as tells what a target runs.
type makefile struct {
	variables map[string]string
	needs     map[string][]string // by target
	recipes   map[string]string
}

var (
	makeVariable   = lazyRegexp(`^(?:export +)?([\w.-]+)\s*[:?+]?=\s*(.*)`)
	makeRule       = lazyRegexp(`^([^\s:=#][^:=#]*)::?([^=;#]*)(?:;(.*)|#.*)?$`)
	makeReference  = lazyRegexp(`\$[({](?:([\w.-]+)[)}]|call +([\w.-]+),)`)
	makeDefinition = lazyRegexp(`(?ms)^define +([\w.-]+)[^\n]*\n(.*?)^endef`)
)

func readMakefile(text string) *makefile {
	m := &makefile{
		variables: map[string]string{"MAKE": "make"},
		needs:     map[string][]string{},
		recipes:   map[string]string{},
	}
	text = strings.ReplaceAll(text, "\\\n", " ")
	for _, definition := range makeDefinition().FindAllStringSubmatch(text, -1) {
		m.variables[definition[1]] = definition[2]
	}
	var targets []string
	for line := range strings.SplitSeq(makeDefinition().ReplaceAllString(text, ""), "\n") {
		if strings.HasPrefix(line, "\t") {
			for _, target := range targets {
				m.recipes[target] += strings.TrimLeft(line, "\t @-+") + "\n"
			}
		} else if v := makeVariable().FindStringSubmatch(line); v != nil {
			m.variables[v[1]] += v[2] + " "
		} else if rule := makeRule().FindStringSubmatch(line); rule != nil {
			targets = strings.Fields(m.expand(rule[1]))
			for _, target := range targets {
				m.needs[target] = append(m.needs[target], strings.Fields(m.expand(rule[2]))...)
				m.recipes[target] += rule[3] + "\n"
			}
		}
	}
	return m
}

// expand puts in the variables, as deep as people nest them and no longer than people write.
func (m *makefile) expand(text string) string {
	const depth = 3
	room := 16 << 10
	for range depth {
		text = makeReference().ReplaceAllStringFunc(text, func(reference string) string {
			name, isCall := strings.CutPrefix(reference[2:len(reference)-1], "call ")
			value, known := m.variables[strings.TrimSpace(name)]
			if !known && !isCall { // to a shell, round brackets would make it a command
				return "${" + name + "}"
			}
			if !known || len(value) > room {
				return reference
			}
			room -= len(value)
			if isCall { // its arguments and their bracket are still to come
				return strings.TrimSpace(value) + " $(: "
			}
			return strings.TrimSpace(value)
		})
	}
	return strings.ReplaceAll(text, "$$", "$")
}

// follow returns what making a target runs, and notes each target that it makes.
func (m *makefile) follow(target string, made map[string]bool) (all []command) {
	if made[target] {
		return nil
	}
	made[target] = true
	for _, need := range m.needs[target] {
		all = append(all, m.follow(need, made)...)
	}
	for _, c := range commands(m.expand(m.recipes[target])) {
		goals, _ := c.after("make")
		if c.hasAny("-C -f") || !slices.ContainsFunc(goals, func(goal string) bool { return m.recipes[goal] != "" }) {
			all = append(all, c)
			continue
		}
		for _, goal := range goals {
			all = append(all, m.follow(goal, made)...)
		}
	}
	return all
}

var makeTargets = [...]string{
	types: "typecheck type-check mypy",
	lint:  "lint",
	test:  "unit test-unit unit-test unit-tests test tests check",
}

// testPrograms tell a check target that runs the tests from one that only lints.
var testPrograms = append(programs("test,pytest,unittest,gotestsum,ginkgo,nextest,rspec,phpunit,pest"), testRunners...)

// withMakefile lets the root's Makefile stand for the checks of the root's
// languages, as it knows the flags that they need.
func withMakefile(p *project, node *nodeTree, parts []Part) []Part {
	text := p.readAll(".", makefiles...)
	m := readMakefile(text)
	program := "make "
	whole := Part{Language: "Make", Dir: "."}
	for _, part := range parts {
		if part.Dir == "." {
			whole.Sources = append(whole.Sources, part.Sources...)
		}
		isManaged := part.Language == "Python" && part.Dir == "." && part.Manager != ""
		// Recipes that never name the manager expect its environment to be active.
		if isManaged && (!strings.Contains(strings.ToLower(text), part.Manager) || p.habits.run(part.Manager+" make")) {
			program = part.Manager + " run make "
		}
	}
	made := map[string]bool{}
	var filled []role
	var run []command
	root := cmp.Or(node.named(&nodePackage{dir: "."}, "."), &nodePackage{dir: "."})
	for _, r := range []role{test, lint, types} { // the test target often makes the others
		for target := range strings.FieldsSeq(makeTargets[r]) {
			if made[target] {
				filled = append(filled, r)
				break
			}
			making := map[string]bool{}
			recipe := node.followCommands(root, m.follow(target, making)...)
			isSpecial := slices.ContainsFunc(slices.Collect(maps.Keys(making)), specialRun().MatchString)
			hasOwn := slices.ContainsFunc(parts, func(part Part) bool { return part.Dir == "." && part.has(r) })
			onlyLints := target == "check" && !anyRuns(recipe.commands, testPrograms...) && recipe.unknown == ""
			if isSpecial || onlyLints || !recipe.fit() || recipe.unknown != "" && hasOwn {
				continue
			}
			check := whole.check(r, program+target, recipe.doubt())
			check.program = "make " + target
			p.doubtTests(whole, check) // before it is taken to cover the other roles
			if r == test {
				check.Fault = cmp.Or(check.Fault, p.innerDoubt(parts, recipe.commands))
			}
			if recipe.onlyChecks() {
				filled = append(filled, r)
			}
			if check.Fault == "" {
				run = append(run, recipe.commands...)
				maps.Copy(made, making)
			}
			break
		}
	}
	slices.Reverse(whole.Checks)
	for i := range parts {
		if part := &parts[i]; part.Dir == "." {
			part.Checks = slices.DeleteFunc(part.Checks, func(c Check) bool {
				return slices.Contains(filled, c.role) || anyRuns(run, c.program)
			})
		}
	}
	if len(whole.Sources) > 0 {
		whole.Sources = append(whole.Sources, "Makefile")
	}
	return append(parts, whole)
}

// innerDoubt returns the doubt of any tests in a folder below the root that some commands may run.
func (p *project) innerDoubt(parts []Part, cs []command) string {
	for _, part := range parts {
		for _, c := range part.Checks {
			if part.Dir == "." || c.role != test || !anyRuns(cs, c.program) {
				continue
			}
			if p.doubtTests(part, &c); c.Fault != "" {
				return c.Fault
			}
		}
	}
	return ""
}
