package detect

import (
	"cmp"
	"slices"
	"strings"
)

// nodePackage is a folder with a package.json.
type nodePackage struct {
	Name           string            `json:"name"`
	PackageManager string            `json:"packageManager"`
	Workspaces     any               `json:"workspaces"`
	Scripts        map[string]any    `json:"scripts"`
	Dependencies   map[string]string `json:"dependencies"`
	DevDeps        map[string]string `json:"devDependencies"`
	Peers          map[string]string `json:"peerDependencies"`
	Main           string            `json:"main"`
	Exports        any               `json:"exports"`
	ESLint         any               `json:"eslintConfig"`
	Prettier       any               `json:"prettier"`

	dir       string
	manager   string         // empty if nothing tells
	workspace *nodePackage   // the one that lists it, if any does
	members   []*nodePackage // those that it lists
}

// nodeTree is all of a project's Node packages, each before those inside it.
type nodeTree struct {
	*project
	packages []*nodePackage
}

func readNode(p *project) *nodeTree {
	t := &nodeTree{project: p}
	globs := map[*nodePackage][]string{}
	for _, dir := range p.folders("package.json") {
		pkg := &nodePackage{dir: dir}
		readJSON(p.read(dir, "package.json"), pkg)
		pkg.manager = t.ownManager(pkg)
		for _, outer := range t.packages {
			if listed(globs[outer], outer.dir, dir) {
				pkg.workspace = outer
				pkg.manager = outer.manager
				outer.members = append(outer.members, pkg)
				break
			}
		}
		globs[pkg] = t.workspaceGlobs(pkg)
		t.packages = append(t.packages, pkg)
	}
	return t
}

func (t *nodeTree) workspaceGlobs(pkg *nodePackage) []string {
	if nested, ok := pkg.Workspaces.(map[string]any); ok {
		return texts(nested["packages"])
	}
	return texts(pkg.Workspaces, readYAML(t.read(pkg.dir, "pnpm-workspace.yaml"))["packages"])
}

// managers are Node's package managers, with the words that make each change what is installed.
var managers = []struct{ name, lock, exec, installs string }{
	{"pnpm", "pnpm-*.yaml", "pnpm exec ", "install i add"},
	{"yarn", "yarn.lock", "yarn run ", "install add"},
	{"bun", "bun.lock*", "bun run ", "install i add"},
	{
		"npm", "package-lock.json", "npx --no-install ",
		"install i add ci clean-install uninstall un remove rm update up",
	},
}

// ownManager returns the manager that a package names, or else whose lock file
// it has. Between several lock files, what the project runs decides.
func (t *nodeTree) ownManager(pkg *nodePackage) string {
	named, _, _ := strings.Cut(pkg.PackageManager, "@")
	var locked []string
	for _, m := range managers {
		if m.name == named {
			return named
		}
		if t.has(pkg.dir, m.lock) {
			locked = append(locked, m.name)
		}
	}
	if len(locked) == 0 {
		return ""
	}
	uses := func(manager string) int { return len(t.habits.in(pkg.dir).running(manager)) }
	return slices.MaxFunc(locked, func(a, b string) int { return uses(a) - uses(b) })
}

// depends reports whether a package can run what a dependency installs.
func (pkg *nodePackage) depends(name string) bool {
	return pkg != nil && (pkg.Dependencies[name]+pkg.DevDeps[name] != "" || pkg.workspace.depends(name))
}

// own reports whether a package is the project's own work, and no sample.
func (pkg *nodePackage) own() bool {
	return sideFolder(pkg.dir) == "" && (pkg.workspace != nil || strings.Count(pkg.dir, "/") < maxDepth)
}

func (t *nodeTree) parts() []Part {
	var parts []Part
	byPackage := map[*nodePackage]Part{}
	for _, pkg := range t.packages {
		if !pkg.own() {
			continue
		}
		part := Part{
			Language: "Node",
			Dir:      pkg.dir,
			Manager:  cmp.Or(pkg.manager, "npm"),
			Sources:  []string{"*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro}", "package.json"},
		}
		outer := byPackage[pkg.workspace]
		if extensions, command, doubt := t.formatter(pkg); command != "" && !formatsWith(outer, command) {
			part.format("*.{"+extensions+"}", command, doubt)
		}
		t.addChecks(&part, pkg, outer)
		byPackage[pkg] = part
		parts = append(parts, part)
	}
	return parts
}

func formatsWith(part Part, command string) bool {
	program, _, _ := strings.Cut(command, " ")
	return slices.ContainsFunc(part.Formatters, func(f Formatter) bool { return strings.HasPrefix(f.Command, program) })
}

var biomeFormatsNothing = lazyRegexp(`"formatter"\s*:\s*\{\s*"enabled"\s*:\s*false`)

func (t *nodeTree) formatter(pkg *nodePackage) (extensions, command, doubt string) {
	near := func(patterns ...string) bool {
		_, found := t.nearest(pkg.dir, patterns...)
		return found
	}
	biomeHome, _ := t.nearest(pkg.dir, "biome.json*")
	settings, _, _ := strings.Cut(t.readAll(biomeHome, "biome.json*"), `"overrides"`)
	hasBiome := pkg.depends("@biomejs/biome") && !biomeFormatsNothing().MatchString(settings)
	hasPrettierSettings := pkg.Prettier != nil || near(".prettier*", "prettier.config.*")
	chosen, use := t.habits.in(pkg.dir).chooseFormatter([]formatterChoice{
		{
			program: "oxfmt", command: "oxfmt --no-error-on-unmatched-pattern", files: "-c --config",
			presence: presence(pkg.depends("oxfmt"), near(".oxfmtrc*")),
		},
		{
			program: "vp", uses: []string{"vp fmt", "vp check"}, command: "vp fmt --no-error-on-unmatched-pattern",
			presence: presence(pkg.depends("vite-plus"), false),
		},
		{
			program: "biome", uses: []string{"biome format", "biome check", "biome ci"},
			command: "biome format --write --no-errors-on-unmatched", presence: presence(hasBiome, near("biome.json*")),
		},
		{
			program: "dprint", command: "dprint fmt --allow-no-files",
			presence: presence(pkg.depends("dprint"), near("*dprint.json*")),
		},
		{
			program: "prettier", command: "prettier --write",
			presence: presence(pkg.depends("prettier"), hasPrettierSettings),
			flags:    "--single-quote --no-semi --use-tabs --no-bracket-spacing --jsx-single-quote --bracket-same-line",
			valued:   "--print-width --tab-width --trailing-comma --arrow-parens --plugin",
			files:    "--config --ignore-path",
		},
	})
	if use.evidence == installed && t.automated() && !pkg.depends("eslint-plugin-prettier") {
		return "", "", ""
	}
	const organizer = "prettier-plugin-organize-imports"
	home, _ := t.nearest(pkg.dir, ".prettierrc*", "prettier.config.*")
	organizes := pkg.depends(organizer) || strings.Contains(t.readAll(home, ".prettierrc*", "prettier.config.*"), organizer)
	if chosen.program == "prettier" && organizes {
		return "", "", "" // it strips an import that is added one edit before its use
	}

	kinds := []string{"js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"}
	optional := []string{"css", "json"}
	if chosen.program == "prettier" {
		optional = []string{"vue", "css", "scss", "json"}
		for _, plugin := range []string{"svelte", "astro"} {
			if pkg.depends("prettier-plugin-" + plugin) {
				optional = append(optional, plugin)
			}
		}
	}
	if named := use.fileTypes(chosen.program); len(named) > 0 {
		optional = slices.DeleteFunc(optional, func(kind string) bool { return !slices.Contains(named, kind) })
	}
	if chosen.program != "prettier" || !pkg.depends("eslint-plugin-prettier") && !pkg.depends("pretty-quick") {
		doubt = t.unmentioned(pkg.dir, chosen.program, "ultracite", "nx format")
	}
	return strings.Join(append(kinds, optional...), ","), chosen.command, cmp.Or(doubt, chosen.doubt)
}

// rules returns one for each workspace or lone package that does not use npm.
func (t *nodeTree) rules() []ManagerRule {
	var rules []ManagerRule
	for _, pkg := range t.packages {
		if pkg.workspace != nil || !pkg.own() || pkg.manager == "" || pkg.manager == "npm" {
			continue
		}
		var except []string
		for _, other := range t.packages {
			inside := other != pkg && under(pkg.dir, other.dir)
			if inside && other.workspace != pkg && other.manager != pkg.manager {
				except = append(except, t.apartFrom(pkg, other.dir))
			}
		}
		covered := slices.ContainsFunc(rules, func(r ManagerRule) bool {
			excepted := slices.ContainsFunc(r.Except, func(dir string) bool { return under(dir, pkg.dir) })
			return r.Manager == pkg.manager && under(r.Dir, pkg.dir) && !excepted
		})
		if !covered {
			rules = append(rules, ManagerRule{Manager: pkg.manager, Dir: pkg.dir, Except: outermost(except)})
		}
	}
	return rules
}

// apartFrom returns dir, or the whole folder of samples around it if no member of the workspace is there.
func (t *nodeTree) apartFrom(workspace *nodePackage, dir string) string {
	side := sideFolder(dir)
	if side == "" || slices.ContainsFunc(workspace.members, func(m *nodePackage) bool { return under(side, m.dir) }) {
		return dir
	}
	return side
}
