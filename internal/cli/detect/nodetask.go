package detect

import (
	"cmp"
	"slices"
	"strings"
)

// This file reads the tasks of Turborepo and Nx.

// taskCommand returns a command for a role's task in every package, if CI gives that task to one of the two.
func (t *nodeTree) taskCommand(pkg *nodePackage, r role) *scriptRun {
	for name := range strings.FieldsSeq(scriptNames[r]) {
		for _, step := range t.habits.at(pkg.dir).running("nx", "turbo") {
			c := command{"turbo", "run", name}
			if step.runs("nx") {
				c = command{"nx", "run-many", "-t", name} // what is affected depends on branches that may not be there
			}
			c = append(c, step.options("", "--exclude --filter --projects -p")...)
			line, isLiteral := c.line()
			if run := t.followCommands(pkg, c); isLiteral && step.namesTask(name) && run.fit() {
				run.name = line
				return run
			}
		}
	}
	return nil
}

func (c command) namesTask(name string) bool {
	return slices.ContainsFunc(c[1:], func(word string) bool { return namesScript(word, name) })
}

// buildsForTask reports whether a script gives Turborepo or Nx a task that depends on a build.
func (t *nodeTree) buildsForTask(pkg *nodePackage, run *scriptRun) bool {
	for runner, file := range map[string]string{"turbo": "turbo.json*", "nx": "nx.json"} {
		var settings map[string]any
		readJSON(t.readAll(pkg.dir, file), &settings)
		for _, key := range []string{"tasks", "pipeline", "targetDefaults"} {
			tasks, _ := settings[key].(map[string]any)
			for name, task := range tasks {
				name = name[strings.LastIndexByte(name, '#')+1:] // a package may lead
				isAsked := slices.ContainsFunc(run.commands, func(c command) bool { return c.runs(runner) && c.namesTask(name) })
				if isAsked && strings.Contains(strings.Join(leaves(lookUp(task, "dependsOn")), " "), "build") {
					return true
				}
			}
		}
	}
	return false
}

// nxPrograms are what Nx's executors and plugins start.
var nxPrograms = map[string]string{
	"jest:jest": "jest", "vite:test": "vitest", "vitest:test": "vitest", "eslint:lint": "eslint", "linter:eslint": "eslint",
	"jest/plugin": "jest", "vite/plugin": "vitest", "vitest": "vitest", "eslint/plugin": "eslint", "js/typescript": "tsc",
	"vitest-angular:test": "vitest",
}

// nxCommands returns what the targets that an Nx command names run, beside the scripts of packages.
func (t *nodeTree) nxCommands(pkg *nodePackage, c command) (all []command) {
	program := func(executor string) command {
		_, name, _ := strings.Cut(executor, "/")
		return command{cmp.Or(nxPrograms[name], executor)}
	}
	var settings struct {
		Plugins  []any          `json:"plugins"`
		Defaults map[string]any `json:"targetDefaults"`
	}
	readJSON(t.read(pkg.dir, "nx.json"), &settings)
	for _, plugin := range settings.Plugins {
		if name, _ := lookUp(plugin, "plugin").(string); slices.ContainsFunc(leaves(lookUp(plugin, "options")), c.namesTask) {
			all = append(all, program(name))
		}
	}
	for _, dir := range t.folders("project.json") {
		var manifest struct {
			Targets map[string]any `json:"targets"`
		}
		readJSON(t.read(dir, "project.json"), &manifest)
		for name, target := range manifest.Targets {
			if !under(pkg.dir, dir) || !c.namesTask(name) {
				continue
			}
			options := lookUp(target, "options")
			scripts := leaves([]any{lookUp(target, "command"), lookUp(options, "command"), lookUp(options, "commands")})
			all = append(all, commands(strings.Join(scripts, "\n"))...)
			executors := texts(lookUp(target, "executor"), lookUp(settings.Defaults, name, "executor"))
			if len(scripts) == 0 && len(executors) > 0 {
				all = append(all, program(executors[0]))
			}
			if lookUp(options, "fix") == true {
				all = append(all, command{"--fix"})
			}
		}
	}
	return all
}
