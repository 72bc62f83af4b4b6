package detect

import (
	"cmp"
	"path"
	"regexp"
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
	if !p.automated() || slices.ContainsFunc(p.habits.in(dir), mentions) {
		return ""
	}
	return notRun
}

const (
	notRun       = "the project's hooks, scripts and CI do not run it"
	unknownFiles = "it is not known which files the project gives it"
)

// narrowed doubts a program that a project never runs without one of some options, which choose what it checks.
func (h habits) narrowed(program, options string) string {
	uses := h.running(program)
	for _, use := range uses {
		args, _ := use.after(program)
		var names command
		for _, arg := range args {
			name, _, _ := strings.Cut(arg, "=")
			names = append(names, name)
		}
		if !names.hasAny(options) && use.isCall(program) {
			return ""
		}
	}
	if !slices.ContainsFunc(uses, func(x habit) bool { return x.isCall(program) }) {
		return ""
	}
	return "the project runs it only with options that choose what it checks"
}

// isCall is false for a line that only lists a program, as among dependencies.
func (x habit) isCall(program string) bool {
	args, _ := x.after(program)
	return len(args) > 0 || x.evidence == hooked || x.hasAny("run: run exec -m") || strings.Contains(program, " ")
}

// doubtIdleFolders doubts the checks in a folder that has no scripts, and of which the project's never speak.
func doubtIdleFolders(p *project, parts []Part) {
	for _, part := range parts {
		hasScripts := slices.ContainsFunc(p.habits, func(x habit) bool { return x.dir == part.Dir })
		if part.Dir == "." || hasScripts {
			continue
		}
		doubt := p.unmentioned(part.Dir, strings.ToLower(part.Dir))
		for i, c := range part.Checks {
			part.Checks[i].Fault = cmp.Or(c.Fault, doubt)
		}
	}
}

var startsServers = regexp.MustCompile(`(?m)^\s+services:\s*$|^[^#\n]*docker[ -]compose\b.* up\b`)

// doubtServedTests doubts the tests of a project that starts servers for them, but for those called unit tests.
func doubtServedTests(p *project, parts []Part) {
	inCI := startsServers.MatchString(p.readAll(".github/workflows", "*.y*ml"))
	for _, part := range parts {
		manifests := p.readAll(part.Dir, "pom.xml", "build.gradle*", "go.mod", "package.json", "*.toml")
		if !inCI && !strings.Contains(manifests, "testcontainers") {
			continue
		}
		for i, c := range part.Checks {
			if c.role == test && !unitTests.MatchString(c.Command) {
				part.Checks[i].Fault = "the tests may need servers or containers"
			}
		}
	}
}

var unitTests = regexp.MustCompile(`\bunit\b`)

var (
	// A library for .NET Framework builds anywhere, but its tests run only on Windows.
	forFramework = regexp.MustCompile(`<TargetFrameworks?\b[^<]*[>;]\s*net[2-4]`)
	forOneSystem = regexp.MustCompile(`<TargetFrameworkVersion>|<TargetFrameworks?\b[^<]*-(windows|android|ios|mac)`)
)

// boundToSystem doubts a .NET solution of which a part needs a certain system or workload.
func (p *project) boundToSystem(dir string) string {
	for _, file := range p.files {
		if !under(dir, file) || !matchesName([]string{"*.csproj", "*.fsproj", "*.props"}, path.Base(file)) {
			continue
		}
		text := p.read(".", file)
		reachesTests := strings.Contains(strings.ToLower(file), "test") || path.Ext(file) == ".props"
		if forOneSystem.MatchString(text) || reachesTests && forFramework.MatchString(text) {
			return "some of its targets do not build or run on every system"
		}
	}
	return ""
}

// needsFeatures doubts a check of a crate that has no feature by default, and is never checked without naming some.
func (m cargoManifest) needsFeatures(uses habits) string {
	isBare := func(x habit) bool {
		return !strings.Contains(strings.ToLower(strings.Join(x.command, " ")), "features")
	}
	hasDefaults := len(m.Features) == 0 || len(m.Features["default"]) > 0
	if hasDefaults || len(uses) == 0 || slices.ContainsFunc(uses, isBare) {
		return ""
	}
	return "the project runs it only with features that are off by default"
}

// unscripted doubts a command unless the package itself runs its program, with the settings that it finds unasked.
func (t *nodeTree) unscripted(pkg *nodePackage, command string) string {
	isNeeded := func(other *nodePackage) bool { return pkg.depends(other.Name) }
	if pkg.workspace != nil && slices.ContainsFunc(pkg.workspace.members, isNeeded) {
		return "the packages that it needs may have to be built first"
	}
	program, _, _ := strings.Cut(command, " ")
	isAlike := func(x habit) bool {
		args, _ := x.after(program)
		namesSettings := slices.ContainsFunc(args, func(arg string) bool {
			return path.Ext(arg) == ".json" && path.Clean(arg) != "tsconfig.json"
		})
		return x.dir == pkg.dir && !namesSettings && !args.hasAny("--version -v")
	}
	if !t.automated() || slices.ContainsFunc(t.habits.running(program), isAlike) {
		return ""
	}
	return notRun
}

// afterBuild doubts a script that a package's test script starts along with a build.
func (t *nodeTree) afterBuild(pkg *nodePackage, run *scriptRun) string {
	const doubt = "the project builds before it runs this"
	if t.turboBuilds(pkg, run) {
		return doubt
	}
	if run.fills(lint) && !run.fills(test) { // a linter reads the sources
		return ""
	}
	whole := t.follow(pkg, "test")
	for script := range whole.followed {
		if strings.HasPrefix(script.name, "build") && whole.followed[scriptID{pkg, run.name}] {
			return doubt
		}
	}
	return ""
}

// turboBuilds reports whether a script gives Turborepo a task that depends on a build.
func (t *nodeTree) turboBuilds(pkg *nodePackage, run *scriptRun) bool {
	var settings struct {
		Tasks map[string]struct {
			DependsOn []string `json:"dependsOn"`
		} `json:"tasks"`
	}
	readJSON(t.readAll(pkg.dir, "turbo.json*"), &settings)
	for name, task := range settings.Tasks {
		name = name[strings.LastIndexByte(name, '#')+1:] // a package may lead
		isAsked := slices.ContainsFunc(run.commands, func(c command) bool { return c.runs("turbo " + name) })
		if isAsked && strings.Contains(strings.Join(task.DependsOn, " "), "build") {
			return true
		}
	}
	return false
}
