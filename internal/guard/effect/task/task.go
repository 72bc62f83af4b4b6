// Package task reads what a package script, a make target or a just recipe
// runs. It does no I/O: pass [Runner.Scripts] the text of one of [Runner.Files].
package task

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Runner is a kind of program that runs a project's tasks.
type Runner uint8

// The runners.
const (
	NPM Runner = iota // or pnpm, yarn or bun
	Deno
	Composer
	Make
	Just
)

// Files returns the names under which r looks for its tasks, in order.
func (r Runner) Files() []string {
	switch r {
	case Deno:
		return []string{"deno.json", "package.json"}
	case Composer:
		return []string{"composer.json"}
	case Make:
		return []string{"GNUmakefile", "makefile", "Makefile"}
	case Just:
		return []string{"justfile", "Justfile", ".justfile"}
	}
	return []string{"package.json"}
}

// Call is how a task is started.
type Call struct {
	Name      string
	Args      []string
	Variables []string // NAME=value, which override the file's
	// Include returns the text of the files that a Makefile includes by a name or a pattern.
	Include func(pattern string) string
}

// Scripts returns the shell scripts that a task runs, in order, each in a shell
// of its own. What cannot be worked out in them is a [shell.Hole].
func (r Runner) Scripts(file string, call Call) []string {
	switch r {
	case Make:
		return makeScripts(file, call)
	case Just:
		return justScripts(file, call)
	}
	name, args := call.Name, call.Args
	manifest, err := jsontree.Parse([]byte(file))
	if err != nil {
		return nil
	}
	if r == Composer {
		return composerScripts(manifest.Get("scripts", name))
	}
	if r == Deno && manifest.Get("tasks") != nil {
		task := manifest.Get("tasks", name)
		return []string{task.Text() + task.Get("command").Text() + quoted(args)}
	}
	scripts := manifest.Get("scripts")
	if scripts.Get(name) == nil {
		return nil
	}
	return []string{
		scripts.Get("pre" + name).Text(),
		scripts.Get(name).Text() + quoted(args),
		scripts.Get("post" + name).Text(),
	}
}

// composerScripts reads a script or a list of them, in which @ starts PHP or another script.
func composerScripts(script *jsontree.Node) (scripts []string) {
	for _, line := range append(script.Strings(), script.Text()) {
		rest, refers := strings.CutPrefix(line, "@")
		if refers && !strings.HasPrefix(rest, "php ") && !strings.HasPrefix(rest, "composer ") {
			rest = "composer run-script " + rest
		}
		scripts = append(scripts, rest)
	}
	return scripts
}

// quoted returns arguments as the end of a command line.
func quoted(args []string) string {
	var line strings.Builder
	for _, arg := range args {
		word, err := syntax.Quote(arg, syntax.LangBash)
		if err != nil || strings.Contains(arg, shell.Hole) {
			word = shell.Hole
		}
		line.WriteString(" " + word)
	}
	return line.String()
}
