package detect

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// learnCommitHooks reads those of Husky, pre-commit, lefthook and lint-staged.
func (p *project) learnCommitHooks(dir string) {
	hook := habit{dir: dir, evidence: hooked}
	p.learn(hook, p.readAll(path.Join(dir, ".husky"), "pre-*"))
	for _, name := range p.matching(dir, ".pre-commit-config.y*ml", "lefthook.y*ml", ".lefthook.y*ml") {
		p.learnHooks(hook, readYAML(p.read(dir, name)))
	}
	var manifest map[string]any
	readJSON(p.read(dir, "package.json"), &manifest)
	p.learnByGlob(hook, manifest["lint-staged"])
	for _, name := range p.matching(dir, ".lintstagedrc*", "lint-staged.config.*") {
		if text := p.read(dir, name); strings.Contains(text, "export") {
			p.learnFromJavaScript(hook, text)
		} else {
			p.learnByGlob(hook, readYAML(text))
		}
	}
}

func (p *project) learnByGlob(hook habit, value any) {
	byGlob, _ := value.(map[string]any)
	for _, hook.filter = range slices.Sorted(maps.Keys(byGlob)) {
		p.learn(hook, strings.Join(texts(byGlob[hook.filter]), "\n"))
	}
}

// learnFromJavaScript reads lint-staged's settings by their strings, among which a glob leads its commands.
func (p *project) learnFromJavaScript(hook habit, text string) {
	for _, literal := range stringLiteral().FindAllString(text, -1) {
		literal = literal[1 : len(literal)-1]
		if strings.Contains(literal, "*") && !strings.Contains(literal, " ") {
			hook.filter = literal
		} else {
			script, _, _ := strings.Cut(literal, "${") // the files
			p.learn(hook, script)
		}
	}
}

var stringLiteral = lazyRegexp(`"[^"\n]*"|'[^'\n]*'|` + "`[^`]*`")

// learnHooks reads each hook, at any depth, of pre-commit's or lefthook's file.
func (p *project) learnHooks(hook habit, value any) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			p.learnHooks(hook, item)
		}
	}
	v, _ := value.(map[string]any)
	if slices.Equal(texts(v["stages"]), []string{"manual"}) {
		return
	}
	hook.partial = hook.partial || p.sparesPython(v)
	for _, key := range slices.Sorted(maps.Keys(v)) {
		p.learnHooks(hook, v[key])
	}

	hook.hookID, _ = v["id"].(string)
	filter := texts(v["glob"], v["files"])
	for _, kind := range texts(v["types"], v["types_or"]) {
		filter = append(filter, "*."+kind)
	}
	hook.filter = strings.Join(filter, " ")
	hook.dir = moved(hook.dir, strings.Join(texts(v["root"]), ""))
	program := cmp.Or(strings.Join(texts(v["run"], v["entry"]), " "), preCommitProgram(hook.hookID))
	if program != "" {
		args, _ := command(texts(v["args"])).line() // none, if they hold a variable
		p.learn(hook, program+" "+args)
	}
}

// sparesPython reports whether the patterns in a table of pre-commit's keep any Python file from its hooks.
func (p *project) sparesPython(table map[string]any) bool {
	for key, wanted := range map[string]bool{"files": true, "exclude": false} {
		expr, ok := table[key].(string)
		if !ok {
			continue
		}
		pattern, err := regexp.Compile(strings.Join(strings.Fields(strings.TrimPrefix(expr, "(?x)")), ""))
		isSpared := func(file string) bool { return path.Ext(file) == ".py" && pattern.MatchString(file) != wanted }
		if err != nil || slices.ContainsFunc(p.files, isSpared) {
			return true
		}
	}
	return false
}

// preCommitProgram returns what a hook's id stands for: "ruff format" for ruff-format.
func preCommitProgram(id string) string {
	if id == "ruff" {
		return "ruff check"
	}
	if program, rest, _ := strings.Cut(id, "-"); plain.Listed("ruff biome black cargo go", program) {
		return program + " " + rest
	}
	return id
}
