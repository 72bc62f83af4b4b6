package detect

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// evidence is how sure it is that a project uses a tool. The greater is the surer.
type evidence uint8

const (
	unused     evidence = iota
	installed           // it is a dependency
	configured          // it has settings
	mentioned           // a program of the project's names it
	scripted            // a script or CI runs it
	hooked              // it runs on each commit
)

// A habit is a command that the project itself runs.
type habit struct {
	command
	dir      string // where it runs
	evidence evidence

	// Of a commit hook:
	filter  string // names the files that it gets, beside its arguments
	partial bool   // it does not get every Python file
	hookID  string // by which pre-commit knows it

	// Of a step in CI:
	inCI      bool
	served    bool // its job has started a server
	built     bool // its job has built the project
	generated bool // its job has generated code
}

type habits []habit

func (p *project) readHabits() {
	for _, dir := range p.packages("*") {
		script := habit{dir: dir, evidence: scripted}
		for _, line := range slices.Concat(p.recipeLines(dir), p.manifestScripts(dir), p.pythonTasks(dir)) {
			p.learn(script, line)
		}
		p.learn(script, p.readAll(path.Join(dir, "scripts"), "*lint*", "*format*", "*fmt*", "check*", "test*"))
		p.learnMentions(dir, p.readAll(dir, "Rakefile", "magefile.go", "tasks.py", "build.cake"))
		for _, name := range p.matching(dir, "Taskfile.y*ml") {
			p.learnSteps(job{habit: script}, readYAML(p.read(dir, name)))
		}
		p.learnCommitHooks(dir)
	}
	for _, file := range p.ciFiles() {
		p.learnSteps(job{habit: habit{dir: ".", evidence: scripted, inCI: true}}, readYAML(p.read(".", file)))
	}
}

// learn adds a habit like h for each command of a script, and of the scripts that it starts.
func (p *project) learn(h habit, script string) {
	var stack []string
	for _, h.command = range p.withShellScripts(h.dir, commands(script)) {
		switch program := h.command[0]; {
		case program == "popd" && len(stack) > 0:
			h.dir, stack = stack[len(stack)-1], stack[:len(stack)-1]
		case program == "pushd":
			stack = append(stack, h.dir)
			fallthrough
		case program == "cd":
			h.dir = moved(h.dir, h.command[len(h.command)-1])
		case filepath.IsLocal(h.dir) && !h.hasAny("install add require remove which --version"): // to get a tool is not to run it
			p.habits = append(p.habits, h)
			h.built = h.built || startsBuild().MatchString(strings.Join(h.command, " "))
			if text, isShell := p.started(h.dir, h.command); !isShell {
				p.learnMentions(h.dir, text)
			}
		}
	}
}

// moved returns where cd leads from dir. A variable is taken to name dir, as it does at the top of a script.
func moved(dir, target string) string {
	if strings.Contains(target, "$") {
		return dir
	}
	if plain.HasPrefix(target, "/", "~") {
		return ".."
	}
	return path.Join(dir, target)
}

// learnMentions adds the words of a program in a language that is not read.
func (p *project) learnMentions(dir, text string) {
	if words := strings.Fields(text); len(words) > 0 {
		p.habits = append(p.habits, habit{command: words, dir: dir, evidence: mentioned})
	}
}

// recipeLines returns what make and just run. Each line has a shell of its own, unless a recipe starts with #!.
func (p *project) recipeLines(dir string) []string {
	m := readMakefile(p.readAll(dir, makefiles...))
	var lines []string
	for _, target := range slices.Sorted(maps.Keys(m.recipes)) {
		lines = slices.AppendSeq(lines, strings.Lines(m.expand(m.recipes[target])))
	}
	for _, recipe := range justRecipe().FindAllString(p.readAll(dir, "[Jj]ustfile", ".justfile"), -1) {
		if strings.HasPrefix(strings.TrimSpace(recipe), "#!") {
			lines = append(lines, recipe)
			continue
		}
		for line := range strings.Lines(strings.ReplaceAll(recipe, "\\\n", " ")) {
			lines = append(lines, strings.TrimLeft(line, "\t @-"))
		}
	}
	return lines
}

var justRecipe = lazyRegexp(`(?m)(^[ \t].*\n*)+`)

// manifestScripts returns those of npm, Composer and mise.
func (p *project) manifestScripts(dir string) []string {
	var mise map[string]any
	p.readTOML(dir, "mise.toml", &mise)
	scripts := leaves(mise["tasks"])
	for _, name := range p.matching(dir, "package.json", "composer.json") {
		var manifest map[string]any
		readJSON(p.read(dir, name), &manifest)
		scripts = append(scripts, leaves(manifest["scripts"])...)
	}
	return scripts
}

// automated reports whether a project has CI or commit hooks. Such a one would
// run a tool that it uses, so that being installed says nothing.
func (p *project) automated() bool {
	isHook := func(x habit) bool { return x.evidence == hooked }
	return len(p.ciFiles()) > 0 || slices.ContainsFunc(p.habits, isHook)
}

func (h habits) where(keep func(habit) bool) habits {
	return slices.DeleteFunc(slices.Clone(h), func(x habit) bool { return !keep(x) })
}

// in returns the habits that hold in a folder: its own, and those from above.
func (h habits) in(dir string) habits {
	return h.where(func(x habit) bool { return under(x.dir, dir) })
}

// around returns the habits of a folder, of those above it and of those in it.
func (h habits) around(dir string) habits {
	return h.where(func(x habit) bool { return under(x.dir, dir) || under(dir, x.dir) })
}

// at returns the habits that run in just that folder.
func (h habits) at(dir string) habits {
	return h.where(func(x habit) bool { return x.dir == dir })
}

// running returns the habits that run one of the programs, the surest first.
func (h habits) running(programs ...string) habits {
	found := h.where(func(x habit) bool { return x.evidence >= scripted && x.runs(programs...) })
	slices.SortStableFunc(found, func(a, b habit) int { return int(b.evidence) - int(a.evidence) })
	return found
}

func (h habits) run(programs ...string) bool { return len(h.running(programs...)) > 0 }
