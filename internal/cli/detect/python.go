package detect

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/glob"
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
	dirs := p.packages("pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "Pipfile")
	if len(dirs) == 0 && p.habits.at(".").run("pytest", "ruff") { // a folder of scripts needs no manifest
		dirs = []string{"."}
	}
	for _, dir := range dirs {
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
		// What runs above a package covers it, unless it has commands of its own.
		if len(p.habits.at(dir)) == 0 {
			part.Checks = slices.DeleteFunc(part.Checks, func(c Check) bool {
				return c.role != test && slices.ContainsFunc(parts, func(outer Part) bool {
					return under(outer.Dir, dir) && outer.has(c.role)
				})
			})
		}
		if pkg.setting("uv", "workspace") != nil && part.has(test) {
			workspaces = append(workspaces, dir)
		}
		parts = append(parts, part)
	}
	return parts
}

// setting returns what is under some keys of [tool], or nil.
func (pkg *pythonPackage) setting(keys ...string) any { return lookUp(pkg.Tool, keys...) }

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
			valued: "-l --line-length -t --target-version",
		},
	})
	if use.evidence < scripted && pkg.automated() {
		return chosen.command, notRun
	}
	return chosen.command, chosen.doubt
}

// pythonCheckers each have the files that configure them, beside their table under [tool].
var pythonCheckers = []struct {
	checker
	files []string
}{
	{
		checker{role: types, program: "mypy", paths: true, flags: mypyFlags, valued: mypyValued},
		[]string{"mypy.ini", ".mypy.ini"},
	},
	{checker{role: types, program: "pyright", paths: true, valued: "--project -p"}, []string{"pyrightconfig.json"}},
	{checker{role: types, program: "basedpyright", paths: true, valued: "--project -p"}, nil},
	{checker{role: types, program: "ty check", paths: true, valued: "--exclude"}, []string{"ty.toml"}},
	{checker{role: types, program: "pyrefly check", paths: true}, []string{"pyrefly.toml"}},
	{checker{
		role: lint, program: "ruff check", always: "--no-fix", paths: true,
		flags: "--preview", valued: pythonLintOptions,
	}, []string{"ruff.toml", ".ruff.toml"}},
	{checker{role: lint, program: "flake8", paths: true, valued: pythonLintOptions}, []string{".flake8"}},
	{checker{
		role: test, program: "pytest", always: "-q", paths: true,
		flags: "--pyargs --doctest-modules", valued: "-m -k -c --ignore --deselect --ds",
	}, []string{"pytest.ini", "conftest.py"}},
}

const (
	mypyFlags  = "--strict --ignore-missing-imports --check-untyped-defs --explicit-package-bases"
	mypyValued = "--config-file --exclude -p --package -m --module --follow-imports"

	djangoOptions     = "--settings --tag --exclude-tag"
	pythonLintOptions = "--config --select --extend-select --ignore --extend-ignore --exclude --extend-exclude " +
		"--line-length --max-line-length"
)

// addChecks takes for each role the tool for which there is most evidence.
func (pkg *pythonPackage) addChecks(part *Part) {
	h := pkg.habits.in(pkg.dir)
	for r := range test + 1 {
		best := unused
		var chosen checker
		for _, k := range pythonCheckers {
			if e := pkg.evidenceFor(k.checker, k.files); k.role == r && e > best {
				best, chosen = e, k.checker
			}
		}
		if best >= scripted || best > unused && (r == test || !pkg.automated()) {
			pkg.addCheck(part, chosen)
		}
	}
	python, _ := pkg.launch("python")
	switch {
	case part.has(test):
	case pkg.has(pkg.dir, "manage.py"):
		pkg.checkWith(part, python+" ", checker{role: test, program: "manage.py test", valued: djangoOptions},
			pkg.unmentioned(pkg.dir, "manage.py test"))
	case h.run("django test"):
		pkg.checkWith(part, python+" -m ", checker{role: test, program: "django test", valued: djangoOptions})
	case h.run("unittest discover"):
		const where = "-s -p -t --start-directory --pattern --top-level-directory"
		pkg.checkWith(part, python+" -m ", checker{role: test, program: "unittest discover", valued: where, paths: true})
	case h.run("unittest"):
		pkg.checkWith(part, python+" -m ", checker{role: test, program: "unittest", paths: true})
	}
}

func (k checker) tool() string {
	name, _, _ := strings.Cut(k.program, " ")
	return name
}

// evidenceFor counts a commit hook no higher than a script, which can be run as it is.
func (pkg *pythonPackage) evidenceFor(k checker, settings []string) evidence {
	_, depends := pkg.launch(k.tool())
	uses := pkg.habits.in(pkg.dir).running(k.program)
	onPath := pkg.manager == "" || k.tool() == "ruff" // which needs none of the project's dependencies
	if len(uses) > 0 && (depends || onPath || uses[0].hookID != "") {
		return scripted
	}
	isConfigured := pkg.setting(k.tool()) != nil || pkg.has(pkg.dir, settings...)
	return presence(depends || pkg.manager == "" && isConfigured, isConfigured)
}

func (pkg *pythonPackage) addCheck(part *Part, k checker) {
	uses := pkg.habits.in(pkg.dir).running(k.program)
	command, depends := pkg.launch(k.tool())
	if !depends && pkg.manager != "" {
		command = k.tool()
	}
	doubt := ""
	if len(uses) > 0 && uses[len(uses)-1].hookID != "" {
		// Only pre-commit runs it, with an environment and a list of files of its own.
		hook := uses[0]
		needsPreCommit := hook.partial || k.role == types || !depends && k.tool() != "ruff"
		if needsPreCommit && !hook.unfit() && hook.dir == pkg.dir && !strings.ContainsFunc(hook.hookID, needsQuoting) {
			part.check(k.role, pkg.preCommit()+" run "+hook.hookID+" --all-files")
			return
		}
		if hook.partial {
			doubt = unknownFiles
		}
	}
	if k.role == test && len(pkg.ciFiles()) > 0 {
		doubt = pkg.unmentioned(pkg.dir, "pytest", "hatch test", "/workflows/")
	}
	if k.program == "mypy" && !pkg.mypyKnowsFiles() {
		if arguments, _ := pkg.usage(pkg.dir, k); !namesTargets(arguments) {
			k.whole = "."
			if pkg.exists(pkg.dir, "src") {
				k.whole = "src"
			}
			if pkg.automated() {
				doubt = unknownFiles
			}
		}
	}
	pkg.checkWith(part, strings.TrimSuffix(command, k.tool()), k, doubt)
}

// namesTargets reports whether mypy's arguments name something to check.
func namesTargets(arguments string) bool {
	args := command(strings.Fields(arguments))
	return len(args.options("", "-p --package -m --module")) > 0 || len(args) > len(args.options(mypyFlags, mypyValued))
}

// preCommit returns what runs the hooks of pre-commit's file.
func (pkg *pythonPackage) preCommit() string {
	for _, tool := range []string{"pre-commit", "prek"} {
		if command, depends := pkg.launch(tool); depends {
			return command
		}
	}
	return "pre-commit"
}

var namesFiles = lazyRegexp(`(?m)^\[mypy\]\n(?:[^\[\n].*\n|\n)*(files|packages)\s*=`)

func (pkg *pythonPackage) mypyKnowsFiles() bool {
	inPyproject := pkg.setting("mypy", "files") != nil || pkg.setting("mypy", "packages") != nil
	return inPyproject || namesFiles().MatchString(pkg.readAll(pkg.dir, "mypy.ini", ".mypy.ini", "setup.cfg"))
}
