package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/task"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

// taskPrograms run what a project's own files define.
var taskPrograms = []program{
	{
		names: "npm", verb: "run|run-script", values: nodePMValues + " -w", does: packageScript,
		example: "npm --prefix api run db:reset",
	},
	{names: "pnpm yarn", verb: "run", rest: 1, values: nodePMValues, does: nodeBinary, example: "yarn run db:reset"},
	{
		names: "turbo lerna", verb: "run", values: "-F --filter --scope --concurrency", does: workspaceScripts,
		example: "turbo run db:reset --filter api",
	},
	{names: "deno", verb: "task", rest: 1, values: "--cwd", does: denoTask, example: "deno task db:reset"},
	{
		names: "composer", verb: "run|run-script", values: "-d --working-dir", does: composerScript,
		example: "composer run wipe",
	},
	{names: "pnpm yarn composer", verb: "config", does: configure, example: "yarn config get npmAuthToken"},
	{names: "composer", values: "-d --working-dir", does: composerScript, example: "composer db:wipe"},
	{
		names: "make gmake", values: "-C -f -I -o -W --directory --file --makefile",
		unless: "-n -q -t --dry-run --just-print --question --touch", does: makeTargets, example: "make -C api db-drop",
	},
	{
		names: "just", rest: 1, values: "-f -d --justfile --working-directory",
		unless: "-n -l -s --dry-run --list --show --dump --summary", does: justRecipe, example: "just db-reset",
	},
}

// runTask adds the task that the first operand names, with the others as its arguments.
func (u *use) runTask(e Effect) {
	e.Kind = Task
	e.What = u.operand(0).Text
	e.Words = u.from(1)
	u.add(Effect{Kind: Opaque}, e)
}

func packageScript(u *use) {
	e := Effect{Runner: task.NPM, Dir: u.text("-C --prefix --dir --cwd")}
	workspaces := u.all("-w -F --workspace --filter")
	if len(u.verb) > 1 && u.verb[0].Text == "workspace" {
		workspaces = u.verb[1:]
	}
	if len(workspaces) > 0 || u.has("-r --recursive --workspaces") {
		e.Select = &Selection{Include: shell.Texts(workspaces)}
	}
	u.runTask(e)
}

// workspaceScripts reads a tool that runs a script in each workspace that has it.
func workspaceScripts(u *use) {
	u.add(Effect{Kind: Opaque})
	workspaces := &Selection{Include: shell.Texts(u.all("-F --filter --scope"))}
	for _, name := range u.operands {
		u.add(Effect{Kind: Task, Runner: task.NPM, What: name.Text, Select: workspaces})
	}
}

// bunRun reads a name that is a script's or a file's.
func bunRun(u *use) {
	packageScript(u)
	node(u)
}

func denoTask(u *use) { u.runTask(Effect{Runner: task.Deno, Dir: u.text("--cwd")}) }

func composerScript(u *use) {
	u.runTask(Effect{Runner: task.Composer, Dir: u.text("-d --working-dir")})
}

func justRecipe(u *use) {
	file, _ := u.value("-f --justfile")
	name := max(slices.IndexFunc(u.operands, namesTask), 0)
	variables := u.operands[:name]
	u.operands = u.operands[name:]
	u.runTask(Effect{Runner: task.Just, Path: file, Env: variables})
}

// namesTask tells a target or a recipe from NAME=value.
func namesTask(w shell.Word) bool { return !strings.Contains(w.Text, "=") }

func makeTargets(u *use) {
	u.add(Effect{Kind: Opaque})
	variables := slices.DeleteFunc(slices.Clone(u.operands), namesTask)
	dir := u.text("-C --directory")
	file, _ := u.value("-f --file --makefile")
	for _, w := range u.operands {
		if namesTask(w) {
			u.add(Effect{Kind: Task, Runner: task.Make, Dir: dir, Path: file, What: w.Text, Env: variables})
		}
	}
}

func configure(u *use) {
	u.operands = slices.Concat(u.verb, u.operands)
	mayRun(u)
}
