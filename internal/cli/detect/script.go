package detect

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// scriptRun is all that running one of a package's scripts runs.
type scriptRun struct {
	name     string
	commands []command
	followed map[scriptID]bool
	spoiled  bool   // by what no command shows: a name, a tool's settings, or what the tests import
	unknown  string // a program among the commands of which it is not known what it does
}

type scriptID struct {
	pkg  *nodePackage
	name string
}

// fit reports whether a script is worth a trial.
func (run *scriptRun) fit() bool {
	doesWork := run.unknown != "" || slices.ContainsFunc(run.commands, command.checks)
	return doesWork && !run.spoiled && !slices.ContainsFunc(run.commands, command.unfit)
}

func (run *scriptRun) onlyChecks() bool { return run.fit() && run.unknown == "" }

func (run *scriptRun) doubt() string {
	if run.unknown == "" {
		return ""
	}
	return fmt.Sprintf("it is not known what %q does", plain.Flat(run.unknown, 60))
}

func (run *scriptRun) has(c command) bool {
	return slices.ContainsFunc(run.commands, func(other command) bool { return slices.Equal(c, other) })
}

func (run *scriptRun) builds() bool {
	for script := range run.followed {
		if strings.HasPrefix(script.name, "build") {
			return true
		}
	}
	return false
}

// fills reports whether the script does the work of a role.
func (run *scriptRun) fills(r role) bool {
	for script := range run.followed {
		if script.name != run.name && plain.Listed(scriptNames[r], script.name) {
			return true
		}
	}
	switch r {
	case types:
		return anyRuns(run.commands, typeCheckers...)
	case lint:
		return anyRuns(run.commands, linters...)
	case test:
	}
	return anyRuns(run.commands, testRunners...) || slices.ContainsFunc(run.commands, command.startsTestFile)
}

// follow returns what a script runs, through the other scripts that it starts.
func (t *nodeTree) follow(pkg *nodePackage, name string) *scriptRun {
	run := &scriptRun{name: name, followed: map[scriptID]bool{}}
	t.enter(run, pkg, name)
	return run
}

// followCommands is [nodeTree.follow] for commands that run in a package's folder.
func (t *nodeTree) followCommands(pkg *nodePackage, cs ...command) *scriptRun {
	run := &scriptRun{followed: map[scriptID]bool{}}
	t.enterCommands(run, pkg, cs)
	return run
}

var (
	browserMode = lazyRegexp(`browser\s*:\s*\{[^}]*enabled\s*:\s*true`)
	generates   = lazyRegexp(`^(build|compile|transpile|gen|generate|codegen|prepublishOnly)\b|` +
		`\b(build|fix)$`)
)

func (t *nodeTree) enter(run *scriptRun, pkg *nodePackage, name string) {
	script, defined := pkg.Scripts[name].(string)
	if !defined || run.followed[scriptID{pkg, name}] {
		return
	}
	run.followed[scriptID{pkg, name}] = true
	run.spoiled = run.spoiled || generates().MatchString(name) || specialRun().MatchString(name)
	t.enter(run, pkg, "pre"+name)
	t.enter(run, pkg, "post"+name)
	t.enterCommands(run, pkg, commands(script))
}

func (t *nodeTree) enterCommands(run *scriptRun, pkg *nodePackage, cs []command) {
	for _, c := range t.withShellScripts(pkg.dir, cs) {
		c = strings.Fields(strings.Join(c, " ")) // a runner may take whole commands in quotes
		if len(c) == 0 {
			continue
		}
		if c[0] == "cd" && len(c) == 2 {
			pkg = cmp.Or(t.named(pkg, c[1]), pkg)
			continue
		}
		run.spoiled = run.spoiled || c.runs(testRunners...) && t.hasSpecialTests(pkg, c)
		run.spoiled = run.spoiled || t.lacksSettings(pkg, c)
		run.commands = append(run.commands, c)
		_, isShell := t.started(pkg.dir, c)
		if isFollowed := t.enterNamed(run, pkg, c); !isFollowed && !isShell && !c.checks() && !c.isPlumbing() {
			run.unknown = cmp.Or(run.unknown, strings.Join(c[:min(len(c), 3)], " "))
		}
	}
}

// flatOnly matches the versions of ESLint that do not read .eslintrc.
var flatOnly = lazyRegexp(`^\D*(9|\d\d)\b`)

// lacksSettings reports whether a command starts a checker that finds no settings, or none that name a file.
// It then fails, asks questions or checks nothing.
func (t *nodeTree) lacksSettings(pkg *nodePackage, c command) bool {
	hasCode := func() bool { return t.holds(pkg.dir, "*.ts", "*.tsx", "*.jsx", "*.vue") }
	switch {
	case c.hasAny("-p --project -b --build -c --config"), c.runs(workspaceRunners...), c.hasAny("-r --filter"):
	case c.starts("eslint") && flatOnly().MatchString(pkg.DevDeps["eslint"]):
		_, found := t.nearest(pkg.dir, "eslint.config.*")
		return !found && hasCode()
	case c.starts("eslint", "next lint"):
		_, found := t.nearest(pkg.dir, ".eslintrc*", "eslint.config.*")
		return !found && pkg.ESLint == nil && cmp.Or(pkg.workspace, pkg).ESLint == nil && hasCode()
	case c.starts("tsc", "vue-tsc", "tsgo") && !strings.Contains(strings.Join(c, " "), ".ts"):
		home, found := t.nearest(pkg.dir, "tsconfig.json")
		var settings tsconfig
		readJSON(t.readAll(home, "tsconfig.json"), &settings)
		return !found && hasCode() || settings.Files != nil && !settings.namesFiles()
	}
	return false
}

// hasSpecialTests reports whether the tests that a command starts in a package are no everyday ones.
func (t *nodeTree) hasSpecialTests(pkg *nodePackage, c command) bool {
	return specialRun().MatchString(path.Base(pkg.dir)) || t.testsInBrowser(pkg, c)
}

// testsInBrowser reports whether a command starts Vitest with settings that want one.
func (t *nodeTree) testsInBrowser(pkg *nodePackage, c command) bool {
	return c.runs("vitest") && !c.hasAny("--project --config -c") &&
		browserMode().MatchString(t.vitestSettings(pkg))
}

func (t *nodeTree) vitestSettings(pkg *nodePackage) string {
	return t.readAll(pkg.dir, "vite*.config.*", "vitest.workspace.*")
}

var (
	scriptRunners = []string{
		"npm", "pnpm", "yarn", "bun", "nr", "run", "run-s", "run-p", "npm-run-all", "concurrently", "node --run",
	}
	workspaceRunners = []string{"turbo", "nx", "lerna", "wsrun", "yarn workspaces", "vp run"}
)

// enterNamed follows each script that a command may start, and reports whether there is any.
func (t *nodeTree) enterNamed(run *scriptRun, pkg *nodePackage, c command) (found bool) {
	isBunsOwn := c.runs("bun test") && !c.hasAny("run")
	if isBunsOwn || !c.runs(scriptRunners...) && !c.runs(workspaceRunners...) {
		return false
	}
	if c.runs("nx") {
		if !c.hasAny("run-many affected") {
			return false // it is for one project, or needs the name of one
		}
		cs := slices.DeleteFunc(t.nxCommands(pkg, c), func(c command) bool { return c.runs("nx") && run.has(c) })
		found = len(cs) > 0
		t.enterCommands(run, pkg, cs)
	}
	var targets []*nodePackage
	everywhere := c.runs(workspaceRunners...) || c.hasAny("-r --recursive --workspaces -ws --parallel -F")
	for i, word := range c {
		option, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(c) {
			value = c[i+1]
		}
		if plain.Listed("--filter -F -C --dir --prefix --cwd -w --workspace workspace", option) {
			target := t.named(pkg, value)
			everywhere = everywhere || target == nil && option == "--filter"
			matched := slices.DeleteFunc(slices.Clone(pkg.members), func(member *nodePackage) bool {
				return !listed([]string{value}, pkg.dir, member.dir) && !matchesName([]string{value}, member.Name)
			})
			if len(matched) == 0 {
				matched = []*nodePackage{target}
			}
			targets = append(targets, matched...)
		}
	}
	switch {
	case len(targets) > 0 && !slices.Contains(targets, nil):
	case everywhere && len(pkg.members) > 0, c.runs("nx"):
		targets = pkg.members
	default:
		targets = []*nodePackage{pkg}
	}
	for _, target := range targets {
		for _, name := range slices.Sorted(maps.Keys(target.Scripts)) {
			if c.namesTask(name) {
				found = true
				t.enter(run, target, name)
			}
		}
	}
	return found
}

// namesScript reports whether a word stands for a script: as a list of names or
// globs, or as one of pnpm's /regular expressions/.
func namesScript(word, name string) bool {
	if expr, ok := strings.CutPrefix(word, "/"); ok && strings.HasSuffix(expr, "/") {
		matched, _ := regexp.MatchString(strings.TrimSuffix(expr, "/"), name)
		return matched
	}
	for _, prefix := range []string{"npm:", "pnpm:", "yarn:", "bun:", "--target=", "--targets="} {
		word = strings.TrimPrefix(word, prefix)
	}
	return strings.Trim(word, "*") != "" && matchesName(strings.Split(word, ","), name)
}

// named returns the package that has a name, or that is at a path from another. It may be nil.
func (t *nodeTree) named(from *nodePackage, word string) *nodePackage {
	for _, pkg := range t.packages {
		if word != "" && (pkg.Name == word || pkg.dir == path.Join(from.dir, word)) {
			return pkg
		}
	}
	return nil
}
