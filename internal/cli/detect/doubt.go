package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file has the reasons to doubt an entry. Each is a clause, or empty if
// there is no doubt. A doubted entry is left out unless it passes a trial.

const (
	notRun         = "the project's hooks, scripts and CI do not run it"
	unknownFiles   = "it is not known which files the project gives it"
	needsBuild     = "the project builds before it runs this"
	needsGenerated = "the project generates code before it runs this"
	needsServers   = "the tests may need servers or containers"
	needsBrowser   = "the tests may need a browser"
)

// doubtChecks adds the doubts that hold in every language.
func (p *project) doubtChecks(part *Part) {
	whole := cmp.Or(p.embedsUnbuilt(*part), p.bundlesUnbuilt(*part))
	if !plain.Listed(". src", part.Dir) && len(p.habits.at(part.Dir)) == 0 {
		whole = cmp.Or(p.unmentioned(part.Dir, strings.ToLower(part.Dir)), whole)
	}
	for i := range part.Checks {
		c := &part.Checks[i]
		if whole != "" {
			c.Fault = cmp.Or(c.Fault, whole)
			c.lesser = ""
		}
		if p.tolerated.at(part.Dir).run(c.program) {
			c.Fault = cmp.Or(c.Fault, "the project's CI lets it fail")
		}
		if part.Language == "Rust" && c.role == lint { // a macro may embed what was built
			c.Fault = cmp.Or(c.Fault, p.afterAssets(*part, *c))
		}
		p.doubtTests(*part, c)
		part.fallBack(i)
	}
}

// doubtTests adds the doubt that tests need more than the project's files, unless they are called unit tests.
func (p *project) doubtTests(part Part, c *Check) {
	if c.role == test && c.Fault == "" && !unitTests().MatchString(c.Command+" "+c.Dir) {
		c.Fault = cmp.Or(p.served(part.Dir, *c), p.driven(part, *c), p.afterAssets(part, *c), p.testless(part))
	}
}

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

// startsTests matches a command that may, such as another repository's workflow.
var startsTests = lazyRegexp(`(?i)test|spec\b|/workflows/|\b(tox|nox|rake|verify|gradlew|mvnw?|cover(age)?)\b`)

// served doubts the tests of a project that has servers, unless CI is seen to do without them.
func (p *project) served(dir string, c Check) string {
	steps := p.habits.around(dir).where(func(x habit) bool {
		return x.inCI && startsTests().MatchString(strings.Join(x.command, " "))
	})
	if own := steps.at(dir); dir != "." && len(own) > 0 {
		steps = own
	}
	composed := p.readAll(".", "*compose*.y*ml") + p.readAll(dir, "*compose*.y*ml")
	hasServers := namesServer().MatchString(composed) || p.has(path.Join(dir, "supabase"), "config.toml")
	switch {
	case p.habits.at(dir).where(habit.needsNoServer).run(c.program):
	case slices.ContainsFunc(steps.in(dir), habit.isServed), len(steps) == 0 && hasServers:
		return needsServers
	}
	return ""
}

// isSettings matches the name of a program that only configures a tool.
var isSettings = lazyRegexp(`^(\.|(setup|manage|noxfile|tasks)\.py$)|\.(config|conf|workspace)\.`)

// testless doubts a runner that fails when it finds no test, in a folder that has code but no test.
func (p *project) testless(part Part) string {
	if part.Language != "Node" && part.Language != "Python" {
		return ""
	}
	hasCode := false
	for _, file := range p.files {
		name := path.Base(file)
		if !under(part.Dir, file) || !glob.Match(part.Sources[0], name) || isSettings().MatchString(name) {
			continue
		}
		if testFile().MatchString(file) && !strings.Contains(p.read(".", file), "@playwright/test") {
			return ""
		}
		hasCode = true
	}
	if !hasCode {
		return ""
	}
	return "no tests were found for it"
}

// afterAssets doubts a check that CI runs only after it has built a front end, or one of a workspace's programs.
// Node's own are judged by what they read.
func (p *project) afterAssets(part Part, c Check) string {
	steps := p.habits.at(part.Dir).where(func(x habit) bool { return x.inCI }).running(c.program)
	isFirst := func(x habit) bool { return !x.built }
	hasAssets := p.holds(".", "package.json", "Cargo.toml")
	if part.Language == "Node" || len(steps) == 0 || slices.ContainsFunc(steps, isFirst) || !hasAssets {
		return ""
	}
	return needsBuild
}

// A library by which tests start a container or a browser, or expect a prepared database.
// CI may have these at hand, and so not show them.
var (
	containerDriver = lazyRegexp(`(?i)testcontainers|dockertest|Aspire\.Hosting\.Testing|pytest[_-]docker|` +
		`Testing\\DatabaseTransactions`)
	browserDriver = lazyRegexp(`(?i)puppeteer|selenium|cuprite|chromedp|\bpanther\b|` +
		`[ "'.]playwright(-core|-go)?["'.;]`)
	// cargoOutput matches the path of a program that cargo test may not have built.
	cargoOutput = lazyRegexp(`target/(debug|release)/|(join|push)\("(debug|release)"\)`)
	// liveTest matches one in a folder that a project keeps apart, but that a runner finds unasked.
	liveTest      = lazyRegexp(`(^|/)(e2e|integration|examples?)/(.*/)?(test_[^/]*|[^/]*_test)\.\w+$`)
	startsProgram = lazyRegexp(`"os/exec"|/icmd"`)
	// keptApart matches the text of a test that its runner skips unless asked.
	keptApart = lazyRegexp(`//go:build \w|@playwright/test|SystemTestCase|class \w+IT\b`)
	testFile  = lazyRegexp(`(?i)(\b|_)(tests?|specs?)(\b|_)|conftest`)
	importing = lazyRegexp(`(?m)^\s*(import|from|using|use|require|driven_by|Capybara|(\w+ )?"|const .*require\().*`)
)

// driven doubts a check if one of the tests that it reaches imports such a library, or starts such a program.
func (p *project) driven(part Part, c Check) string {
	words := strings.Fields(c.Command)
	folders := slices.DeleteFunc(words[1:], func(word string) bool { return !p.isPath(c.Dir, word) })
	// Node's runners have settings, which keep suites with such names apart.
	skipsSpecial := part.Language == "Node" || part.Language == "Make" && p.has(c.Dir, "package.json") ||
		slices.ContainsFunc(strings.Fields(c.Command), leavingOut().MatchString)
	reached := func(file string) bool {
		isNamed := len(folders) == 0 || slices.ContainsFunc(folders, func(folder string) bool {
			return under(path.Join(c.Dir, strings.TrimSuffix(folder, "...")), file)
		})
		return isNamed && glob.Any(part.Sources, path.Base(file)) && (!skipsSpecial || !specialRun().MatchString(file))
	}
	isGuess := !slices.ContainsFunc(p.habits.at(c.Dir).running(c.program), func(x habit) bool {
		return part.Language != "Go" || x.hasAny("./...")
	})
	for _, file := range p.files {
		if !under(c.Dir, file) || !testFile().MatchString(file) || isTestData(file) || !reached(file) {
			continue
		}
		text := p.read(".", file)
		imports := strings.Join(importing().FindAllString(text[:min(len(text), 4<<10)], -1), "\n")
		isLive := isGuess && plain.Listed("Go Python", part.Language) && liveTest().MatchString(file) ||
			path.Ext(file) == ".go" && liveTest().MatchString(file) && startsProgram().MatchString(imports)
		switch {
		case containerDriver().MatchString(imports) && !keptApart().MatchString(text):
			return needsServers
		case browserDriver().MatchString(imports) && !keptApart().MatchString(text):
			return needsBrowser
		case isLive && !keptApart().MatchString(text):
			return needsServers
		case path.Ext(file) == ".rs" && cargoOutput().MatchString(text):
			return needsBuild
		}
	}
	return ""
}
