package detect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file finds the checks of a Node package.

// scriptNames are the names that a script has in each role, the likeliest first.
var scriptNames = [...]string{
	types: "typecheck type-check check-types check:types types:check check:type test:types test:typescript " +
		"lint:types lint:ts lint:tsc ts:check check:ts tsc:check typecheck:all",
	lint: "lint:check lint check:lint lint:ci ci:lint lint:all lint:js lint:eslint test:lint eslint",
	test: "test:unit test test:run test:ci ci:test test:node unit",
}

// addChecks gives a package the checks that the workspace around it does not make for it.
func (t *nodeTree) addChecks(part *Part, pkg *nodePackage, outer Part) {
	for _, r := range []role{test, lint, types} { // a test script often runs the others
		if part.covers(r) || outer.has(r) || outer.covers(r) {
			continue
		}
		run, launcher := t.scriptFor(pkg, r), part.Manager+" run "
		if task := t.taskCommand(pkg, r); task != nil && (run == nil || !run.onlyChecks() && task.onlyChecks()) {
			run, launcher = task, launch(part.Manager, "")
		}
		if run != nil {
			check := part.check(r, launcher+run.name, t.afterBuild(pkg, run), run.doubt())
			check.program = part.Manager + " " + run.name
			check.run = run
			if r == types || run.fills(types) {
				check.Fault = cmp.Or(check.Fault, t.typeDoubt(pkg))
			}
			t.doubtTests(*part, check) // before it is taken to cover the other roles
		} else if command, doubt := t.withoutScript(pkg, r); command != "" {
			part.check(r, launch(part.Manager, command), doubt)
		}
	}
	slices.Reverse(part.Checks)
}

// covers reports whether a script that is not in doubt does the work of a role.
func (p *Part) covers(r role) bool {
	return slices.ContainsFunc(p.Checks, func(c Check) bool { return c.run != nil && c.Fault == "" && c.run.fills(r) })
}

// launch returns a command as a package manager starts it.
func launch(manager, command string) string {
	for _, m := range managers {
		if m.name == manager && !plain.HasPrefix(command, "node ", "bun ") {
			return m.exec + command
		}
	}
	return command
}

// scriptFor returns the first of a package's scripts for a role that only checks, or else one that may, or nil.
func (t *nodeTree) scriptFor(pkg *nodePackage, r role) (unknown *scriptRun) {
	for name := range strings.FieldsSeq(scriptNames[r]) {
		if run := t.follow(pkg, name); run.onlyChecks() {
			return run
		} else if run.fit() {
			unknown = cmp.Or(unknown, run)
		}
	}
	// A script with a vaguer name counts for what it runs, if CI runs it or it is called a check.
	names := slices.SortedFunc(maps.Keys(pkg.Scripts), func(a, b string) int {
		return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) // the shorter is the more general
	})
	inCI := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return len(t.runsInCI(pkg, name)) == 0
	})
	checks := slices.DeleteFunc(names, func(name string) bool { return !checkName().MatchString(name) })
	for _, name := range append(inCI, checks...) {
		run := t.follow(pkg, name)
		if !run.fit() || !run.fills(r) || strings.ContainsFunc(name, needsQuoting) || strings.Contains(name, " ") {
			continue
		}
		if r == test && !t.isUnitSuite(pkg, name) || r != test && run.fills(test) {
			continue
		}
		if run.onlyChecks() {
			return run
		}
		if r == types { // its program may not work without the other steps
			unknown = cmp.Or(unknown, run)
		}
	}
	return unknown
}

// runsInCI returns the steps that start a package's script by its name.
func (t *nodeTree) runsInCI(pkg *nodePackage, name string) habits {
	return t.habits.at(pkg.dir).where(func(x habit) bool {
		return x.inCI && slices.Contains(x.command[1:], name) && x.runs(scriptRunners...)
	})
}

// isUnitSuite tells a package's everyday tests from those for speed, releases and the like.
func (t *nodeTree) isUnitSuite(pkg *nodePackage, name string) bool {
	if slices.Contains(testRunners, strings.TrimPrefix(name, "test:")) {
		return true
	}
	return len(pkg.members) == 0 && t.follow(pkg, "test").followed[scriptID{pkg, name}]
}

var checkName = lazyRegexp(`^(check|types|(check|lint|test)[:-][\w:-]+)$`)

// withoutScript returns a command that fills a role for which a package has no fit script, or "".
func (t *nodeTree) withoutScript(pkg *nodePackage, r role) (command, doubt string) {
	switch r {
	case types:
		command = t.typeCheck(pkg)
		return command, cmp.Or(t.unscripted(pkg, command), t.typeDoubt(pkg))
	case lint:
		for _, use := range t.habits.at(pkg.dir) {
			if step := checkingStep(use.command, linters); step != "" && use.evidence == scripted && !t.lacksSettings(pkg, use.command) {
				return step, ""
			}
		}
	case test:
		script, _ := pkg.Scripts["test"].(string)
		steps := commands(script)
		own := len(steps)
		for _, use := range t.habits.at(pkg.dir) {
			if use.inCI {
				steps = append(steps, use.command)
			}
		}
		if t.readsUnbuilt(pkg) || pkg.Scripts["pretest"] != nil {
			doubt = needsBuild
		}
		for i, c := range steps {
			step := checkingStep(c, testRunners)
			if i < own { // what the script runs first may prepare for the tests
				before := t.followCommands(pkg, steps[:i]...)
				doubt = cmp.Or(doubt, before.doubt())
				if before.spoiled {
					doubt = cmp.Or(doubt, needsBuild)
				}
			}
			switch project := plainProject().FindStringSubmatch(t.vitestSettings(pkg)); {
			case step == "", specialRun().MatchString(path.Base(pkg.dir)):
			case !t.testsInBrowser(pkg, c):
				return step, doubt
			case project != nil:
				return step + " --project " + project[1], doubt
			}
		}
	}
	return "", ""
}

// plainProject matches the name of a project of Vitest's that needs no browser.
var plainProject = lazyRegexp(`\bname:\s*['"](unit|node|server)['"]`)

// checkingStep returns a step of a script that starts one of the programs, told not to fix, or "".
func checkingStep(c command, programs []string) string {
	c = slices.DeleteFunc(slices.Clone(c), func(word string) bool {
		return plain.Listed("npx nyc c8 --fix --write --apply --apply-unsafe --unsafe --staged", word)
	})
	line, _ := c.line()
	starts := func(program string) bool { return strings.HasPrefix(line+" ", program+" ") }
	if !slices.ContainsFunc(programs, starts) || c.unfit() || specialRun().MatchString(line) {
		return ""
	}
	return line
}

type tsconfig struct {
	Files      *[]string `json:"files"`
	Include    []string  `json:"include"`
	References []any     `json:"references"`
}

func (s tsconfig) namesFiles() bool { return len(s.Include) > 0 || s.Files != nil && len(*s.Files) > 0 }

var emitsNothing = lazyRegexp(`"noEmit"\s*:\s*true|@vue/tsconfig`)

// typeCheck returns a command that checks the types of a package which has no script for that.
func (t *nodeTree) typeCheck(pkg *nodePackage) string {
	var settings tsconfig
	if !pkg.depends("typescript") || !t.has(pkg.dir, "tsconfig.json") || !t.writtenInTypeScript(pkg) {
		return ""
	}
	// In a workspace, settings that no script uses are there for editors.
	inWorkspace := pkg.workspace != nil || len(pkg.members) > 0
	if inWorkspace && !anyRuns(commands(strings.Join(leaves(pkg.Scripts), "\n")), typeCheckers...) {
		return ""
	}
	readJSON(t.read(pkg.dir, "tsconfig.json"), &settings)
	program := "tsc"
	switch {
	case pkg.depends("svelte-check"):
		return "svelte-check"
	case pkg.depends("vue-tsc"):
		program = "vue-tsc"
	case t.holds(pkg.dir, "*.vue", "*.svelte", "*.astro"): // tsc cannot follow an import of those
		return ""
	}
	namesFiles := settings.namesFiles()
	switch {
	case len(settings.References) > 0 && !namesFiles && emitsNothing().MatchString(t.readAll(pkg.dir, "tsconfig*.json")):
		// It only leads to the settings that name files.
		return program + " -b"
	case len(settings.References) > 0: // they would have to be built first
		return ""
	case !namesFiles && (settings.Files != nil || len(pkg.members) > 0): // it is only a base for others
		return ""
	}
	return program + " --noEmit"
}

// writtenInTypeScript is false for a package that only declares types for its JavaScript.
func (t *nodeTree) writtenInTypeScript(pkg *nodePackage) bool {
	return slices.ContainsFunc(t.files, func(file string) bool {
		isSource := matchesName([]string{"*.ts", "*.tsx", "*.mts", "*.vue", "*.svelte"}, path.Base(file))
		return isSource && under(pkg.dir, file) && !strings.Contains(file, ".d.") && sideFolder(path.Dir(file)) == ""
	})
}
