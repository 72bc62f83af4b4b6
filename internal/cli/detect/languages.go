package detect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func golang(p project, dir string) (Part, bool) {
	part := Part{
		Language: "Go", Formats: "*.go", Formatter: "gofmt -w", covers: true,
		Sources: []string{"*.go", "go.mod"}, Checks: []string{"go vet ./...", "go test ./..."},
	}
	if p.has(dir, ".golangci.*") {
		part.Checks[0] = "golangci-lint run"
	}
	return part, p.has(dir, "go.mod")
}

func rust(p project, dir string) (Part, bool) {
	manifest := p.read(dir, "Cargo.toml")
	part := Part{Language: "Rust", Formats: "*.rs", Formatter: "rustfmt", Sources: []string{"*.rs", "Cargo.toml"}}
	if edition := regexp.MustCompile(`(?m)^edition\s*=\s*["'](\d{4})`).FindStringSubmatch(manifest); edition != nil {
		part.Formatter += " --edition " + edition[1]
	} else if strings.Contains(manifest, "[workspace") {
		part.Formatter += " --edition 2021" // the members name theirs, and 2015 cannot parse it
	}
	options := " --quiet"
	if part.covers = strings.Contains(manifest, "[workspace"); part.covers {
		options += " --workspace"
	}
	part.Checks = []string{"cargo clippy" + options, "cargo test" + options}
	return part, manifest != ""
}

// nearest returns the second of the pair whose first is a file in dir, or else
// in the closest folder above it.
func (p project) nearest(dir string, pairs ...[2]string) string {
	for last := ""; dir != last; last, dir = dir, path.Dir(dir) {
		for _, pair := range pairs {
			if p.has(dir, pair[0]) {
				return pair[1]
			}
		}
	}
	return ""
}

type packageJSON struct {
	Manager    string            `json:"packageManager"`
	Workspaces jsontext.Value    `json:"workspaces"`
	Scripts    map[string]string `json:"scripts"`
	Deps       map[string]string `json:"dependencies"`
	DevDeps    map[string]string `json:"devDependencies"`
}

func (m packageJSON) uses(name string) bool { return m.Deps[name]+m.DevDeps[name] != "" }

// script returns the first of the scripts that ends by itself and changes nothing.
func (m packageJSON) script(names ...string) string {
	unfit := regexp.MustCompile(`no test specified|--(watch|watchAll|fix|write)(\s|$)`)
	for _, name := range names {
		if m.Scripts[name] != "" && !unfit.MatchString(m.Scripts[name]) {
			return name
		}
	}
	return ""
}

func node(p project, dir string) (Part, bool) {
	var m packageJSON
	if json.Unmarshal([]byte(p.read(dir, "package.json")), &m, jsontext.AllowDuplicateNames(true)) != nil {
		return Part{}, false
	}
	part := Part{Language: "Node", Sources: []string{"*.{js,jsx,mjs,cjs,ts,tsx,mts,vue,svelte}", "package.json"}}
	local := map[string]string{"npm": "npx --no-install ", "pnpm": "pnpm exec ", "yarn": "yarn run ", "bun": "bun run "}
	if part.Manager, _, _ = strings.Cut(m.Manager, "@"); local[part.Manager] == "" {
		part.Manager = cmp.Or(p.nearest(dir, [2]string{"pnpm-*.yaml", "pnpm"}, [2]string{"yarn.lock", "yarn"},
			[2]string{"bun.lock*", "bun"}, [2]string{"package-lock.json", "npm"}), "npm")
	}

	types := m.script("typecheck", "type-check", "check-types")
	if types == "" && m.uses("typescript") && p.has(dir, "tsconfig.json") {
		part.Checks = append(part.Checks, local[part.Manager]+"tsc --noEmit")
	}
	for _, script := range []string{types, m.script("lint"), m.script("test")} {
		if script != "" {
			part.Checks = append(part.Checks, part.Manager+" run "+script)
		}
	}
	part.covers = m.script("test") != "" && (m.Workspaces != nil || p.has(dir, "pnpm-workspace.yaml"))

	switch {
	case m.uses("prettier-plugin-organize-imports"): // it would strip an import added before its use
	case m.uses("prettier") || p.has(dir, ".prettierrc*", "prettier.config.*"):
		part.Formats, part.Formatter = "*.{js,jsx,mjs,cjs,ts,tsx,mts,vue,css,scss,json}", "prettier --write"
	case m.uses("@biomejs/biome"):
		part.Formats, part.Formatter = "*.{js,jsx,mjs,cjs,ts,tsx,mts,css,json}", "biome format --write --no-errors-on-unmatched"
	}
	return part, true
}

func python(p project, dir string) (Part, bool) {
	var manifests []string
	for _, name := range []string{"pyproject.toml", "setup.cfg", "setup.py", "requirements.txt", "requirements-dev.txt", "Pipfile"} {
		manifests = append(manifests, p.read(dir, name))
	}
	text := strings.Join(manifests, "\n")
	words := regexp.MustCompile(`\w+`).FindAllString(regexp.MustCompile(`#.*`).ReplaceAllString(text, ""), -1)
	uses := func(tool string, files ...string) bool { return slices.Contains(words, tool) || p.has(dir, files...) }
	part := Part{Language: "Python", Formats: "*.{py,pyi}", Sources: []string{"*.py", "pyproject.toml"}}
	part.Manager = p.nearest(dir, [2]string{"uv.lock", "uv"}, [2]string{"poetry.lock", "poetry"},
		[2]string{"pdm.lock", "pdm"}, [2]string{"Pipfile", "pipenv"})
	var run string
	switch {
	case part.Manager != "":
		run = part.Manager + " run "
	case p.has(dir, ".venv/bin"):
		run = ".venv/bin/"
	case p.has(dir, "venv/bin"):
		run = "venv/bin/"
	}
	ruff := uses("ruff", "ruff.toml", ".ruff.toml")
	// `profile = "black"` is isort's setting, and says nothing of the formatter.
	if regexp.MustCompile(`(?m)tool\.black|^black\b|[\[,]\s*["']black\b`).MatchString(text) {
		part.Formatter = "black --quiet"
	} else if ruff {
		part.Formatter = "ruff format --force-exclude"
	}
	for _, check := range []struct {
		used    bool
		command string
	}{
		{ruff, "ruff check --no-fix"},
		{uses("flake8", ".flake8") && !ruff, "flake8"},
		{uses("mypy", "mypy.ini", ".mypy.ini"), "mypy ."},
		{uses("pyright", "pyrightconfig.json"), "pyright"},
		{uses("pytest", "pytest.ini", "conftest.py", "tests/conftest.py"), "pytest -q"},
	} {
		if check.used {
			part.Checks = append(part.Checks, run+check.command)
		}
	}
	part.covers = strings.Contains(text, "[tool.uv.workspace]") && len(part.Checks) > 0
	return part, len(words) > 0 && (part.Formatter != "" || len(part.Checks) > 0)
}
