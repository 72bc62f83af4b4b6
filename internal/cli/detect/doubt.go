package detect

import (
	"cmp"
	"slices"
	"strings"
)

// This file has the reasons to doubt a guess. Each is a clause, or empty if
// there is no doubt. A doubted entry is left out unless it passes a trial.

// unmentioned doubts a tool of which a project's hooks, scripts and CI never speak, by any of some names.
func (p *project) unmentioned(dir string, names ...string) string {
	mentions := func(x habit) bool {
		text := strings.ToLower(strings.Join(x.command, " "))
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) })
	}
	if !p.automated() || slices.ContainsFunc(p.habits.around(dir), mentions) {
		return ""
	}
	return notRun
}

const (
	notRun       = "the project's hooks, scripts and CI do not run it"
	unknownFiles = "it is not known which files the project gives it"
)

var testStep = lazyRegexp(`(?i)^(run )?(the |all |unit |api )?(tests?|specs?)$`)

// guessTests gives a folder in which no tests were found the step that CI calls so, for a trial to judge.
func guessTests(p *project, parts []Part) {
	for i, part := range parts {
		hasTests := func(other Part) bool {
			return other.has(test) && (under(other.Dir, part.Dir) || under(part.Dir, other.Dir))
		}
		for _, step := range p.habits.at(part.Dir) {
			line, isLiteral := step.line()
			isKnown := step.runs("npm", "pnpm", "yarn", "bun") // and has been found unfit
			isPlain := isLiteral && !isKnown && !step.unfit() && !specialRun().MatchString(line) && len(part.Sources) > 0
			if isPlain && testStep().MatchString(step.title) && !slices.ContainsFunc(parts, hasTests) {
				parts[i].check(test, line, "CI runs it, but it is not known what it does")
			}
		}
	}
}

// doubtIdleFolders doubts the checks in a folder that has no scripts, and of which the project's never speak.
func doubtIdleFolders(p *project, parts []Part) {
	for _, part := range parts {
		if part.Dir == "." || len(p.habits.at(part.Dir)) > 0 {
			continue
		}
		doubt := p.unmentioned(part.Dir, strings.ToLower(part.Dir))
		for i, c := range part.Checks {
			part.Checks[i].Fault = cmp.Or(c.Fault, doubt)
			if doubt != "" {
				part.Checks[i].lesser = ""
			}
		}
	}
}

// startsTests matches a command that may, such as another repository's workflow.
var startsTests = lazyRegexp(`(?i)test|spec\b|/workflows/|\b(tox|nox|rake|verify|gradlew|cover(age)?)\b`)

// doubtServedTests doubts the tests of a project that starts servers for them,
// but for those that are called unit tests, or that CI also runs without.
func doubtServedTests(p *project, parts []Part) {
	for _, part := range parts {
		h := p.habits.in(part.Dir)
		isServed := slices.ContainsFunc(h, func(x habit) bool {
			return x.served && startsTests().MatchString(strings.Join(x.command, " "))
		})
		manifests := p.readAll(part.Dir, "go.mod", "package.json", "*.toml") + p.readUnder(part.Dir, "pom.xml", "*.gradle*")
		startsOwn := strings.Contains(manifests, "testcontainers")
		for j, c := range part.Checks {
			standsAlone := h.at(part.Dir).where(habit.needsNoServer).run(c.program)
			if c.role == test && !unitTests().MatchString(c.Command) && (startsOwn || isServed && !standsAlone) {
				part.Checks[j].Fault = "the tests may need servers or containers"
			}
		}
	}
}
