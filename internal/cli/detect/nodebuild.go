package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file doubts the checks of a Node package that need a build first.

// unscripted doubts a type check unless the package itself runs its program, with the settings that it finds unasked.
func (t *nodeTree) unscripted(pkg *nodePackage, command string) string {
	program, _, _ := strings.Cut(command, " ")
	if t.needsUnbuilt(pkg) {
		return "the packages that it needs may have to be built first"
	}
	isAlike := func(x habit) bool {
		args, _ := x.after(program)
		namesSettings := slices.ContainsFunc(args, func(arg string) bool {
			return path.Ext(arg) == ".json" && path.Clean(arg) != "tsconfig.json"
		})
		return !namesSettings && !args.hasAny("-v")
	}
	if !t.automated() || slices.ContainsFunc(t.habits.at(pkg.dir).running(program), isAlike) {
		return ""
	}
	return notRun
}

// typeDoubt returns what speaks against any type check of a package.
func (t *nodeTree) typeDoubt(pkg *nodePackage) string {
	generatesOnInstall := slices.ContainsFunc(t.packages, func(other *nodePackage) bool {
		return strings.Contains(strings.Join(texts(other.Scripts["postinstall"], other.Scripts["prepare"]), " "), "generate")
	})
	switch {
	case t.has(pkg.dir, "*.tsbuildinfo"):
		return "it rewrites a .tsbuildinfo file that git does not ignore"
	case t.holds(pkg.dir, "*.prisma") && !generatesOnInstall && !t.exists(pkg.dir, "node_modules/.prisma"):
		return needsGenerated
	}
	return ""
}

// afterBuild doubts a script that reads what has not been built.
func (t *nodeTree) afterBuild(pkg *nodePackage, run *scriptRun) string {
	namesOutput := func(c command) bool { return strings.Contains(strings.Join(c, " "), "dist/") }
	switch {
	case t.buildsForTask(pkg, run):
		return needsBuild
	case run.fills(lint) && !run.fills(test) && !run.fills(types): // a linter reads the sources
		return ""
	case !run.fills(lint) && slices.ContainsFunc(run.commands, namesOutput) && !t.exists(pkg.dir, "dist"):
		return needsBuild
	}
	steps := t.runsInCI(pkg, run.name)
	if len(steps) > 0 && !slices.ContainsFunc(steps, func(x habit) bool { return !x.generated }) {
		return needsGenerated
	}
	built, inCI := t.buildsFirst(pkg, run)
	// A type checker follows a package's exports, unless its settings lead it to the sources.
	settings := t.readAll(pkg.dir, "tsconfig*.json") + t.readAll(cmp.Or(pkg.workspace, pkg).dir, "tsconfig*.json")
	if !inCI && t.needsUnbuilt(pkg) && (run.fills(test) || !leadsToSources().MatchString(settings)) {
		return needsBuild
	}
	for script := range run.followed {
		if built && t.readsUnbuilt(script.pkg) {
			return needsBuild
		}
	}
	return ""
}

var leadsToSources = lazyRegexp(`"(paths|customConditions|references)"`)

// readsUnbuilt reports whether a package's checks may import files that are not there.
// They need not, as the settings of a tool can lead it to the sources.
func (t *nodeTree) readsUnbuilt(pkg *nodePackage) bool {
	return t.needsUnbuilt(pkg) || slices.ContainsFunc(pkg.members, t.needsUnbuilt) || t.testsImportUnbuilt(pkg)
}

// buildsFirst reports whether a script comes after a build: in the test script of
// its package or workspace, or each time that CI comes to it, if CI does.
func (t *nodeTree) buildsFirst(pkg *nodePackage, run *scriptRun) (built, inCI bool) {
	for _, owner := range []*nodePackage{pkg, cmp.Or(pkg.workspace, pkg)} {
		whole := t.follow(owner, "test")
		built = built || whole.followed[scriptID{pkg, run.name}] && whole.builds()
		for _, step := range t.habits.at(owner.dir).where(func(x habit) bool { return x.inCI }) {
			whole := t.followCommands(owner, step.command)
			if !whole.followed[scriptID{pkg, run.name}] {
				continue
			}
			if !step.built && !whole.builds() {
				return false, true
			}
			built, inCI = true, true
		}
	}
	return built, inCI
}

// unbuilt reports whether a package leads only to files that are not there.
func (t *nodeTree) unbuilt(pkg *nodePackage) bool {
	entries := slices.DeleteFunc(leaves([]any{pkg.Main, pkg.Exports}), func(name string) bool {
		return name == "" || path.Ext(name) == ".json"
	})
	isThere := func(name string) bool { return t.exists(pkg.dir, name) || t.exists(pkg.dir, name+".js") }
	return len(entries) > 0 && !slices.ContainsFunc(entries, isThere)
}

// needsUnbuilt reports whether a package depends on an unbuilt member of its workspace.
func (t *nodeTree) needsUnbuilt(pkg *nodePackage) bool {
	return pkg.workspace != nil && slices.ContainsFunc(pkg.workspace.members, func(other *nodePackage) bool {
		return pkg.Dependencies[other.Name]+pkg.DevDeps[other.Name]+pkg.Peers[other.Name] != "" && t.unbuilt(other)
	})
}

var importAbove = lazyRegexp(`(?:from |require\(|import\()['"](\.\.(?:/[^'"]*)?)['"]`)

// testsImportUnbuilt reports whether a test imports its package, or an output folder, and that is not there.
func (t *nodeTree) testsImportUnbuilt(pkg *nodePackage) bool {
	for _, dir := range t.folders("*.[jt]s", "*.[mc][jt]s") {
		if !under(pkg.dir, dir) || !strings.Contains(dir, "test") && !strings.Contains(dir, "spec") {
			continue
		}
		for _, m := range importAbove().FindAllStringSubmatch(t.readAll(dir, "*.[jt]s", "*.[mc][jt]s"), -1) {
			target := path.Join(dir, m[1])
			top, _, _ := strings.Cut(strings.TrimPrefix(target, pkg.dir+"/"), "/")
			if target == pkg.dir && t.unbuilt(pkg) || plain.Listed("dist lib build out", top) && !t.exists(pkg.dir, top) {
				return true
			}
		}
	}
	return false
}
