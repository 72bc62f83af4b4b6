package detect

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// pyproject is a pyproject.toml.
type pyproject struct {
	Project struct {
		Dependencies []any            `toml:"dependencies"`
		Extras       map[string][]any `toml:"optional-dependencies"`
	} `toml:"project"`
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   map[string]any   `toml:"tool"`
}

// pythonPackage is a folder with Python's manifests.
type pythonPackage struct {
	*project
	pyproject
	dir          string
	manager      string
	requirements string // the text of the manifests that are not pyproject.toml
}

var pythonManagers = []struct{ name, lock string }{
	{"uv", "uv.lock"}, {"poetry", "poetry.lock"}, {"pdm", "pdm.lock"}, {"pipenv", "Pipfile"},
}

func readPython(p *project, dir string) *pythonPackage {
	pkg := &pythonPackage{project: p, dir: dir}
	p.readTOML(dir, "pyproject.toml", &pkg.pyproject)
	pkg.requirements = p.readAll(dir, "setup.py", "setup.cfg", "*requirements*.txt", "*requirements*.in", "Pipfile")
	pkg.requirements += "\n" + p.readAll(path.Join(dir, "requirements"), "*.txt", "*.in")
	for _, m := range pythonManagers {
		if _, locked := p.nearest(dir, m.lock); locked && pkg.manager == "" {
			pkg.manager = m.name
		}
	}
	return pkg
}

func pythonParts(p *project) []Part {
	var parts []Part
	var workspaces []string
	for _, dir := range p.packages("pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "Pipfile") {
		if slices.ContainsFunc(workspaces, func(outer string) bool { return under(outer, dir) }) {
			continue
		}
		if !p.has(dir, "pyproject.toml") && !p.holds(dir, "*.py") { // it only keeps lists of requirements
			continue
		}
		pkg := readPython(p, dir)
		part := Part{Language: "Python", Dir: dir, Manager: pkg.manager, Sources: []string{"*.py", "pyproject.toml"}}
		command, doubt := pkg.formatter()
		formattedAbove := slices.ContainsFunc(parts, func(outer Part) bool {
			return under(outer.Dir, dir) && formatsWith(outer, command)
		})
		if command != "" && !formattedAbove {
			part.format("*.{py,pyi}", command, doubt)
		}
		if !glob.Match("{doc,docs}", dir) { // manifests there are for the manual, or are shown in it
			pkg.addChecks(&part)
		}
		if pkg.setting("uv", "workspace") != nil && part.has(test) {
			workspaces = append(workspaces, dir)
		}
		parts = append(parts, part)
	}
	return parts
}

// pythonTasks returns the commands of the task runners that keep them in pyproject.toml.
func pythonTasks(p *project, dir string) string {
	var pkg pythonPackage
	p.readTOML(dir, "pyproject.toml", &pkg.pyproject)
	tables := []any{
		pkg.setting("poe", "tasks"), pkg.setting("pdm", "scripts"), pkg.setting("taskipy", "tasks"),
	}
	for _, runner := range []struct{ tool, envs, key string }{
		{"hatch", "envs", "scripts"}, {"tox", "env", "commands"},
	} {
		envs, _ := pkg.setting(runner.tool, runner.envs).(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(envs)) {
			tables = append(tables, lookUp(envs[name], runner.key))
		}
	}
	return strings.Join(leaves(tables), "\n")
}

// setting returns what is under some keys of [tool], or nil.
func (pkg *pythonPackage) setting(keys ...string) any { return lookUp(pkg.Tool, keys...) }

func lookUp(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// leaves returns the strings at any depth of a value.
func leaves(value any) (all []string) {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			all = append(all, leaves(v[key])...)
		}
	case []any:
		for _, item := range v {
			all = append(all, leaves(item)...)
		}
	case string:
		all = []string{v}
	}
	return all
}

// launch returns what starts a tool among the package's dependencies, if it is among them.
func (pkg *pythonPackage) launch(tool string) (command string, depends bool) {
	requirement := regexp.MustCompile(`(?im)(^\s*|["'])` + tool + `\s*($|[\[<>=~!;@"'#])`)
	if tool == "pytest" { // each of its plugins brings it
		requirement = regexp.MustCompile(`(?im)(^\s*|["'])pytest\b`)
	}
	lists := func(requirements ...any) bool {
		return slices.ContainsFunc(texts(requirements...), requirement.MatchString)
	}

	options := ""
	depends = lists(pkg.Project.Dependencies, pkg.setting("uv", "dev-dependencies")) || pkg.inDefaultGroup(lists) ||
		requirement.MatchString(pkg.requirements) || requirement.MatchString(pkg.managersOwnLists())
	for _, optional := range []struct {
		option string
		byName map[string][]any
	}{{"--group ", pkg.Groups}, {"--extra ", pkg.Project.Extras}} {
		for _, name := range slices.Sorted(maps.Keys(optional.byName)) {
			usable := !strings.HasPrefix(name, "doc") && !strings.ContainsFunc(name, needsQuoting)
			if !depends && usable && lists(optional.byName[name]) {
				depends = true
				options = optional.option + name + " "
			}
		}
	}
	switch {
	case pkg.manager == "uv": // it installs only the default groups
		return "uv run " + options + tool, depends
	case pkg.manager != "":
		return pkg.manager + " run " + tool, depends
	case pkg.exists(pkg.dir, ".venv/bin"):
		return ".venv/bin/" + tool, depends
	case pkg.exists(pkg.dir, "venv/bin"):
		return "venv/bin/" + tool, depends
	}
	return tool, depends
}

// inDefaultGroup reports whether a group that is installed unasked passes a test.
func (pkg *pythonPackage) inDefaultGroup(lists func(...any) bool) bool {
	groups := texts(pkg.setting("uv", "default-groups"))
	if len(groups) == 0 {
		groups = []string{"dev"}
	} else if groups[0] == "all" {
		groups = slices.Collect(maps.Keys(pkg.Groups))
	}
	for i := 0; i < len(groups); i++ {
		for _, entry := range pkg.Groups[groups[i]] {
			if included, ok := lookUp(entry, "include-group").(string); ok && !slices.Contains(groups, included) {
				groups = append(groups, included)
			}
		}
	}
	return slices.ContainsFunc(groups, func(name string) bool { return lists(pkg.Groups[name]) })
}

// managersOwnLists returns the dependencies that Poetry and PDM keep under [tool], one to a line.
func (pkg *pythonPackage) managersOwnLists() string {
	tables := []any{pkg.setting("poetry", "dependencies"), pkg.setting("poetry", "dev-dependencies")}
	groups, _ := pkg.setting("poetry", "group").(map[string]any)
	for name, group := range groups {
		if !strings.HasPrefix(name, "doc") {
			tables = append(tables, lookUp(group, "dependencies"))
		}
	}
	names := leaves(pkg.setting("pdm", "dev-dependencies"))
	for _, table := range tables {
		byName, _ := table.(map[string]any)
		names = slices.AppendSeq(names, maps.Keys(byName))
	}
	return strings.Join(names, "\n")
}

func (pkg *pythonPackage) formatter() (command, doubt string) {
	h := pkg.habits.in(pkg.dir)
	// Pre-commit installs its own copy, and the user's is then found on PATH.
	there := func(tool string, settings ...string) evidence {
		_, depends := pkg.launch(tool)
		isConfigured := pkg.setting(tool) != nil || pkg.has(pkg.dir, settings...)
		return presence(depends || isConfigured || h.run(tool), isConfigured)
	}
	ruff := there("ruff", "ruff.toml", ".ruff.toml")
	black := there("black")
	if black != unused && pkg.setting("ruff", "format") == nil && pkg.setting("black") != nil {
		ruff = min(ruff, installed) // its settings are for linting
	}
	chosen, use := h.chooseFormatter([]formatterChoice{
		{
			program: "ruff", uses: []string{"ruff format"}, command: "ruff format --force-exclude", presence: ruff,
			flags: "--preview", valued: "--line-length",
		},
		{
			program: "black", command: "black --quiet", presence: black,
			flags:  "-S --skip-string-normalization -C --skip-magic-trailing-comma --preview",
			valued: "-l --line-length",
		},
	})
	if use.evidence < scripted && pkg.automated() {
		return chosen.command, notRun
	}
	return chosen.command, ""
}

// pythonCheckers each have the files that configure them, beside their table under [tool].
var pythonCheckers = []struct {
	role            role
	tool, arguments string
	files           []string
}{
	{types, "mypy", ".", []string{"mypy.ini", ".mypy.ini"}},
	{types, "pyright", "", []string{"pyrightconfig.json"}},
	{types, "basedpyright", "", nil},
	{types, "ty", "check", []string{"ty.toml"}},
	{lint, "ruff", "check --no-fix", []string{"ruff.toml", ".ruff.toml"}},
	{lint, "flake8", "", []string{".flake8"}},
	{test, "pytest", "-q", []string{"pytest.ini", "conftest.py"}},
}

// pythonChoices are the options by which those checkers are told what to check.
const pythonChoices = "--select --ignore --extend-ignore --exclude --max-line-length --ignore-missing-imports " +
	"--verifytypes --project --package --deselect --pyargs --ds -m -k"

// addChecks takes for each role the tool for which there is most evidence.
func (pkg *pythonPackage) addChecks(part *Part) {
	h := pkg.habits.in(pkg.dir)
	var best [test + 1]evidence
	var chosen, doubts [test + 1]string
	for _, checker := range pythonCheckers {
		command, depends := pkg.launch(checker.tool)
		isConfigured := pkg.setting(checker.tool) != nil || pkg.has(pkg.dir, checker.files...)
		uses := slices.DeleteFunc(h.running(checker.tool), func(x habit) bool { return x.runs("ruff format") })
		// What only pre-commit runs is in an environment of pre-commit's own.
		byScript := slices.ContainsFunc(uses, func(x habit) bool {
			isDirect := x.evidence == scripted && !strings.HasSuffix(x.command[0], "pre-commit")
			return isDirect && x.isCall(checker.tool)
		})
		onPath := pkg.manager == "" && isConfigured && (byScript || len(uses) == 0)
		e := presence(depends || onPath, isConfigured)
		if e != unused && len(uses) > 0 {
			e = scripted
		}
		idle := e < scripted && checker.role != test && pkg.automated()
		if idle || e <= best[checker.role] {
			continue
		}
		arguments := checker.arguments
		doubt := uses.narrowed(checker.tool, pythonChoices)
		if checker.role != test {
			var guessed string
			arguments, guessed = pkg.targets(checker.tool, arguments, uses)
			doubt = cmp.Or(doubt, guessed)
		} else if folder := pkg.testFolder(uses); folder != "" {
			arguments += " " + folder
		}
		doubts[checker.role] = doubt
		best[checker.role] = e
		chosen[checker.role] = strings.TrimSpace(command + " " + arguments)
	}
	if python, _ := pkg.launch("python"); chosen[test] == "" && pkg.has(pkg.dir, "manage.py") {
		chosen[test] = python + " manage.py test"
	} else if chosen[test] == "" && h.run("unittest") {
		chosen[test] = python + " -m unittest"
		doubts[test] = h.narrowed("unittest", "-s -p -t --start-directory --pattern")
	}
	for r, command := range chosen {
		if command != "" {
			part.check(role(r), command, doubts[r])
		}
	}
}

// testFolder returns the one that the project names to pytest, which would else collect from samples too.
func (pkg *pythonPackage) testFolder(uses habits) string {
	if strings.Contains(pkg.readAll(pkg.dir, "pyproject.toml", "*.ini", "setup.cfg"), "testpaths") {
		return ""
	}
	for _, folder := range []string{"tests/unit", "tests", "test"} {
		names := func(x habit) bool { return x.hasAny(folder + " " + folder + "/ ./" + folder) }
		if pkg.exists(pkg.dir, folder) && slices.ContainsFunc(uses, names) {
			return folder
		}
	}
	return ""
}

// targets returns a checker's arguments, with the paths that the project itself gives it.
func (pkg *pythonPackage) targets(tool, arguments string, uses habits) (_, doubt string) {
	base := strings.TrimSuffix(arguments, ".")
	for _, use := range uses {
		args, _ := use.after(tool)
		var paths []string
		for i, arg := range args {
			isValue := i > 0 && plain.HasPrefix(args[i-1], "--config", "--exclude", "--ignore", "--project")
			isPath := filepath.IsLocal(arg) && !strings.ContainsFunc(arg, needsQuoting)
			if !isValue && isPath && pkg.exists(pkg.dir, arg) {
				paths = append(paths, arg)
			}
		}
		if len(paths) == 0 || use.dir != pkg.dir {
			continue
		}
		if paths[0] == "." {
			return arguments, ""
		}
		return strings.TrimSpace(base + " " + strings.Join(paths, " ")), ""
	}
	byVariable := func(x habit) bool {
		args, _ := x.after(tool)
		return slices.ContainsFunc(args, func(arg string) bool { return arg[0] == '$' })
	}
	if slices.ContainsFunc(uses, byVariable) {
		return arguments, unknownFiles
	}
	if tool != "mypy" {
		return arguments, ""
	}
	settings := pkg.readAll(pkg.dir, "mypy.ini", ".mypy.ini")
	inPyproject := pkg.setting("mypy", "files") != nil || pkg.setting("mypy", "packages") != nil
	if inPyproject || namesFiles.MatchString(settings) {
		return "", ""
	}
	if pkg.automated() {
		doubt = unknownFiles
	}
	if pkg.exists(pkg.dir, "src") {
		return "src", doubt
	}
	return arguments, doubt
}

var namesFiles = regexp.MustCompile(`(?m)^(files|packages)\s*=`)
