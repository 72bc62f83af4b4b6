package detect

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// evidence is how sure it is that a project uses a tool. The greater is the surer.
type evidence uint8

const (
	unused     evidence = iota
	installed           // it is a dependency
	configured          // it has settings
	scripted            // a script or CI runs it
	hooked              // it runs on each commit
)

// A habit is a command that the project itself runs.
type habit struct {
	command
	dir      string // the folder for which it speaks
	evidence evidence
	filter   string // names the files that it gets, beside its arguments
}

type habits []habit

// habitFiles are those whose lines may be commands.
var habitFiles = []string{
	"Makefile", "GNUmakefile", "[Jj]ustfile", "Taskfile.y*ml", "tox.ini", "noxfile.py", "Rakefile", "mise.toml",
}

var ciFiles = []string{".gitlab-ci.yml", ".travis.yml", "azure-pipelines.yml", "*appveyor.yml"}

func readHabits(p *project) habits {
	var h habits
	for _, dir := range p.packages("*") {
		h.addLines(dir, scripted, p.readAll(dir, habitFiles...))
		h.addLines(dir, scripted, p.readAll(dir, ciFiles...))
		scripts := p.readAll(path.Join(dir, "scripts"), "*lint*", "*format*", "*fmt*", "check*", "test*")
		h.addLines(dir, scripted, scripts)
		h.addLines(dir, scripted, pythonTasks(p, dir))
		h.addManifest(dir, p.read(dir, "package.json"))
		h.addManifest(dir, p.read(dir, "composer.json"))
		h.addLines(dir, hooked, p.readAll(path.Join(dir, ".husky"), "pre-*"))
		for _, name := range p.matching(dir, ".pre-commit-config.y*ml", "lefthook.y*ml", ".lefthook.y*ml") {
			h.addHooks(dir, readYAML(p.read(dir, name)))
		}
		for _, name := range p.matching(dir, ".lintstagedrc*", "lint-staged.config.*") {
			h.addLintStaged(dir, p.read(dir, name))
		}
	}
	for _, dir := range []string{".github/workflows", ".circleci"} {
		for _, step := range stepStart.Split(p.readAll(dir, "*.y*ml"), -1) {
			if !strings.Contains(step, "continue-on-error: true") { // the project does not hold itself to that one
				h.addLines(".", scripted, step)
			}
		}
	}
	return h
}

// stepStart matches the dash before an item of a YAML list.
var stepStart = regexp.MustCompile(`(?m)^ *- `)

// automated reports whether a project has CI or commit hooks. Such a one would
// run a tool that it uses, so that being installed says nothing.
func (p *project) automated() bool {
	isHook := func(x habit) bool { return x.evidence == hooked }
	hasCI := p.has(".github/workflows", "*") || p.has(".circleci", "*") || p.has(".", ciFiles...)
	return hasCI || slices.ContainsFunc(p.habits, isHook)
}

// readYAML reads JSON too. It returns nil for what is neither.
func readYAML(text string) map[string]any {
	var doc map[string]any
	if yaml.Unmarshal([]byte(text), &doc) != nil {
		return nil
	}
	return doc
}

func (h *habits) add(dir string, e evidence, filter, script string) {
	for _, c := range commands(script) {
		// To install a tool, or to name a step after it, is not to run it.
		if !c.hasAny("install add name: description:") && len(c[0]) < 100 {
			*h = append(*h, habit{command: c, dir: dir, evidence: e, filter: filter})
		}
	}
}

func (h *habits) addLines(dir string, e evidence, text string) { h.add(dir, e, "", text) }

func (h *habits) addManifest(dir, text string) {
	var manifest struct {
		Scripts    map[string]any `json:"scripts"`
		LintStaged map[string]any `json:"lint-staged"`
	}
	readJSON(text, &manifest)
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		h.addLines(dir, scripted, strings.Join(texts(manifest.Scripts[name]), "\n"))
	}
	h.addByGlob(dir, manifest.LintStaged)
}

func (h *habits) addByGlob(dir string, byGlob map[string]any) {
	for _, pattern := range slices.Sorted(maps.Keys(byGlob)) {
		h.add(dir, hooked, pattern, strings.Join(texts(byGlob[pattern]), "\n"))
	}
}

// addLintStaged reads a file that may be JavaScript, in which a glob leads its commands.
func (h *habits) addLintStaged(dir, text string) {
	if doc := readYAML(text); doc != nil && !strings.Contains(text, "export") {
		h.addByGlob(dir, doc)
		return
	}
	pattern := ""
	for line := range strings.Lines(text) {
		if key, rest, found := strings.Cut(line, ":"); found && strings.Contains(key, "*") {
			pattern = key
			line = rest
		}
		h.add(dir, hooked, pattern, line)
	}
}

// addHooks reads each hook, at any depth, of pre-commit's or lefthook's file.
func (h *habits) addHooks(dir string, value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			h.addHooks(dir, item)
		}
	case map[string]any:
		program := texts(v["run"], v["entry"])
		if id, ok := v["id"].(string); ok && len(program) == 0 {
			program = []string{preCommitProgram(id)}
		}
		filter := texts(v["glob"], v["files"])
		for _, kind := range texts(v["types"], v["types_or"]) {
			filter = append(filter, "*."+kind)
		}
		if len(program) > 0 {
			h.add(dir, hooked, strings.Join(filter, " "), strings.Join(append(program, texts(v["args"])...), " "))
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			h.addHooks(dir, v[key])
		}
	}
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

// texts returns the strings among values, and in their lists.
func texts(values ...any) (all []string) {
	for _, value := range values {
		switch v := value.(type) {
		case string:
			all = append(all, v)
		case []any:
			all = append(all, texts(v...)...)
		}
	}
	return all
}

// in returns the habits that hold in a folder.
func (h habits) in(dir string) habits {
	return slices.DeleteFunc(slices.Clone(h), func(x habit) bool { return !under(x.dir, dir) })
}

// running returns the habits that run one of the programs, the surest first.
func (h habits) running(programs ...string) habits {
	found := slices.DeleteFunc(slices.Clone(h), func(x habit) bool { return !x.runs(programs...) })
	slices.SortStableFunc(found, func(a, b habit) int { return int(b.evidence) - int(a.evidence) })
	return found
}

func (h habits) run(programs ...string) bool { return len(h.running(programs...)) > 0 }

var (
	fileType = regexp.MustCompile(`(?:\*|\\)\.[{(@]*([\w,|?]+)|\w\.(md|json|ya?ml)$`)
	// proseTypes are the kinds of file that hold no program, as globs and as pre-commit name them.
	proseTypes = "md mdx markdown json jsonc json5 yml yaml ya?ml toml css scss less html txt rst graphql svg"
)

// fileTypes returns the extensions to which a habit limits a program: none if it gets every file.
func (x habit) fileTypes(program string) []string {
	args, _ := x.after(program)
	words := strings.Fields(x.filter)
	for i, arg := range args {
		isValue := i > 0 && plain.Listed("--config --ignore-path --log-level --cache-location --plugin", args[i-1])
		isPlaceholder := arg[0] == '{' && !strings.Contains(arg, "*")
		if !isValue && !isPlaceholder && !plain.HasPrefix(arg, "-", "!") {
			words = append(words, arg)
		}
	}
	var extensions []string
	for _, word := range words {
		m := fileType.FindStringSubmatch(word)
		if m == nil && x.filter == "" {
			return nil // a folder
		}
		if m != nil {
			extensions = append(extensions, strings.Split(strings.ReplaceAll(m[1]+m[2], "|", ","), ",")...)
		}
	}
	return extensions
}

// touchesCode reports whether a habit gives a program any source files.
func (x habit) touchesCode(program string) bool {
	extensions := x.fileTypes(program)
	isCode := func(extension string) bool { return !plain.Listed(proseTypes, extension) }
	return len(extensions) == 0 || slices.ContainsFunc(extensions, isCode)
}

// A formatterChoice is a formatter that a language's projects may use.
type formatterChoice struct {
	program  string
	uses     []string // the commands by which it formats, if not just its name
	command  string
	flags    string // the options that set its style
	valued   string // and those that take a value
	presence evidence
}

// chooseFormatter returns the command of the formatter for which there is most
// evidence, with the style that the project gives it. Of equals the first wins.
// A tool that the project runs, but never to format code, is not its formatter.
func (h habits) chooseFormatter(choices []formatterChoice) (chosen formatterChoice, use habit) {
	best := unused
	for _, choice := range choices {
		formatting := h.running(choice.program)
		if choice.uses != nil {
			formatting = formatting.running(choice.uses...)
		}
		formatting = slices.DeleteFunc(formatting, func(x habit) bool { return !x.touchesCode(choice.program) })
		found := habit{evidence: choice.presence}
		switch {
		case choice.presence == unused:
		case len(formatting) > 0:
			found = formatting[0]
		case h.run(choice.program):
			found.evidence = unused
		}
		if found.evidence > best {
			best = found.evidence
			chosen = choice
			use = found
		}
	}
	if args, ok := use.after(cmp.Or(chosen.program, "none")); ok {
		style := args.options(chosen.flags, chosen.valued)
		chosen.command = strings.Join(slices.Insert(style, 0, chosen.command), " ")
	}
	return chosen, use
}

// presence returns the evidence of a tool's being there, from what is known of it.
func presence(isInstalled, isConfigured bool) evidence {
	switch {
	case isInstalled && isConfigured:
		return configured
	case isInstalled:
		return installed
	}
	return unused
}
