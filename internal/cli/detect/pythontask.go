package detect

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// pythonTasks returns the scripts of tox, nox and the task runners that keep theirs in pyproject.toml.
func (p *project) pythonTasks(dir string) []string {
	var pkg pythonPackage
	p.readTOML(dir, "pyproject.toml", &pkg.pyproject)
	tox := pkg.setting("tox")
	if p.has(dir, "tox.toml") {
		p.readTOML(dir, "tox.toml", &tox)
	}
	scripts := leaves([]any{
		pkg.setting("poe", "tasks"), pkg.setting("pdm", "scripts"), pkg.setting("taskipy", "tasks"),
	})
	for _, env := range members(pkg.setting("hatch", "envs")) {
		scripts = append(scripts, leaves(lookUp(env, "scripts"))...)
	}
	for _, env := range append(members(lookUp(tox, "env")), lookUp(tox, "env_run_base")) {
		lists, _ := lookUp(env, "commands").([]any)
		for _, words := range lists {
			scripts = append(scripts, "'"+strings.Join(texts(words), "' '")+"'")
		}
	}
	ini := p.readAll(dir, "tox.ini") + "\n" + strings.Join(texts(lookUp(tox, "legacy_tox_ini")), "")
	for _, m := range toxCommands().FindAllStringSubmatch(ini, -1) {
		scripts = append(scripts, m[1])
	}
	for i, script := range scripts {
		scripts[i] = strings.ReplaceAll(substitution().ReplaceAllString(script, "$1"), "py.test", "pytest")
	}
	for _, m := range noxRun().FindAllStringSubmatch(p.readAll(dir, "noxfile.py"), -1) {
		scripts = append(scripts, noxCommand(m[1]))
	}
	return scripts
}

var (
	toxCommands = lazyRegexp(`(?m)^commands\s*=(.*(?:\n[ \t].*)*)`)
	// substitution matches what tox and Hatch fill in. Its group is the default for the user's arguments.
	substitution = lazyRegexp(`\{(?:pos)?args:?([^{}]*)\}|\{tox_?(?:inidir|root)\}/?`)
	noxRun       = lazyRegexp(`\.run\(([^()]*)`)
)

// noxCommand spells the arguments of session.run for a shell.
func noxCommand(arguments string) string {
	var words []string
	for argument := range strings.SplitSeq(arguments, ",") {
		argument = strings.TrimSpace(argument)
		switch {
		case plain.HasPrefix(argument, `"`, "'"):
			words = append(words, argument)
		case argument != "" && !strings.Contains(argument, "="):
			words = append(words, "$"+strings.Join(wordsOf(argument), "_"))
		}
	}
	return strings.Join(words, " ")
}
