package detect

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file has the languages whose projects say little beyond their manifest.

var fixesByDefault = regexp.MustCompile(`(?m)^\s*fix\s*[:=]\s*true`)

func goParts(p *project) []Part {
	var parts []Part
	for _, dir := range outermost(p.packages("go.mod")) {
		part := Part{Language: "Go", Dir: dir, Sources: []string{"*.go", "go.mod"}}
		switch uses := p.habits.in(dir).running("gofumpt"); {
		case uses.run("go tool"):
			part.format("*.go", "go tool gofumpt -w")
		case len(uses) > 0 && !uses.run("go run"):
			part.format("*.go", "gofumpt -w")
		default:
			part.format("*.go", "gofmt -w")
		}
		home, lints := p.nearest(dir, ".golangci.*")
		needsOwnBuild := p.has(home, ".custom-gcl.*")
		lints = lints && !needsOwnBuild && p.unmentioned(dir, "golangci") == ""
		switch {
		case lints && fixesByDefault.MatchString(p.readAll(home, ".golangci.*")):
			part.check(lint, "golangci-lint run --fix=false")
		case lints:
			part.check(lint, "golangci-lint run")
		default:
			part.check(lint, "go vet ./...")
		}
		part.check(test, "go test ./...", p.habits.in(dir).narrowed("go test", "-tags -short -run -skip"))
		inside := func(other string) bool { return other != dir && under(dir, other) }
		if slices.ContainsFunc(p.packages("go.mod"), inside) {
			part.Each = "go.mod"
		}
		parts = append(parts, part)
	}
	return parts
}

type cargoManifest struct {
	Package *struct {
		Edition any `toml:"edition"` // a year, or a table that points to the workspace's
	} `toml:"package"`
	Features  map[string][]string `toml:"features"`
	Workspace *struct {
		Package struct {
			Edition string `toml:"edition"`
		} `toml:"package"`
	} `toml:"workspace"`
}

func rustParts(p *project) []Part {
	var parts []Part
	for _, dir := range outermost(p.packages("Cargo.toml")) {
		var manifest cargoManifest
		p.readTOML(dir, "Cargo.toml", &manifest)
		part := Part{Language: "Rust", Dir: dir, Sources: []string{"*.rs", "Cargo.toml"}}
		inherited := ""
		if manifest.Workspace != nil {
			inherited = manifest.Workspace.Package.Edition
		}
		addRustfmt(p, &part, inherited)
		h := p.habits.in(dir)
		options := func(uses habits) string {
			takesAll := func(x habit) bool { return x.hasAny("--workspace --all") }
			if manifest.Workspace != nil && (len(uses) == 0 || slices.ContainsFunc(uses, takesAll)) {
				return " --quiet --workspace"
			}
			return " --quiet"
		}
		if h.run("clippy") || !h.run("cargo") {
			uses := h.running("cargo clippy")
			part.check(lint, "cargo clippy"+options(uses), p.unmentioned(dir, "clippy"), manifest.needsFeatures(uses))
		}
		uses := h.running("cargo test", "cargo nextest")
		doubt := h.narrowed("cargo test", "--exclude -p --package --lib --skip")
		part.check(test, "cargo test"+options(uses), doubt, manifest.needsFeatures(uses))
		parts = append(parts, part)
	}
	return parts
}

var year = regexp.MustCompile(`^\d{4}$`)

// addRustfmt tells rustfmt each crate's edition, as cargo fmt does: they sort imports differently.
func addRustfmt(p *project, part *Part, inherited string) {
	program := "rustfmt"
	if p.habits.in(part.Dir).running("cargo fmt").run("+nightly") {
		program += " +nightly"
	}
	doubt := ""
	if _, isConfigured := p.nearest(part.Dir, "*rustfmt.toml"); !isConfigured {
		doubt = p.unmentioned(part.Dir, "fmt")
	}
	var crates []Formatter
	count := map[string]int{}
	for _, dir := range p.folders("Cargo.toml") {
		var manifest cargoManifest
		if under(part.Dir, dir) && sideFolder(dir) == "" {
			p.readTOML(dir, "Cargo.toml", &manifest)
		}
		if manifest.Package == nil {
			continue
		}
		edition, _ := manifest.Package.Edition.(string)
		if !year.MatchString(edition) {
			edition = "2015" // for a crate that names none
		}
		if _, inherits := manifest.Package.Edition.(map[string]any); inherits && year.MatchString(inherited) {
			edition = inherited
		}
		command := program + " --edition " + edition
		crates = append(crates, Formatter{Glob: within(dir, "*.rs"), Command: command, Fault: doubt})
		count[command]++
	}
	if len(crates) == 0 {
		return
	}
	usual := slices.MaxFunc(crates, func(a, b Formatter) int { return count[a.Command] - count[b.Command] })
	if crates[0].Glob == within(part.Dir, "*.rs") { // the outer crate's glob takes in all the others
		usual = crates[0]
	}
	part.format("*.rs", usual.Command, doubt)
	unusual := slices.DeleteFunc(crates, func(f Formatter) bool { return f.Command == usual.Command })
	part.Formatters = append(part.Formatters, unusual...)
}

// wrapped prefers the script by which a project pins its build tool.
func (p *project) wrapped(dir, wrapper, tool string) string {
	if p.has(dir, wrapper) {
		return "./" + wrapper
	}
	return tool
}

// sourceCode matches the files of the languages on the JVM.
const sourceCode = "*.{java,kt,groovy,scala}"

func gradleParts(p *project) []Part {
	var parts []Part
	for _, dir := range outermost(p.packages("settings.gradle*", "build.gradle*")) {
		// An app's android folder is built by the framework around it.
		if path.Base(dir) == "android" && p.has(path.Dir(dir), "package.json", "pubspec.yaml") {
			continue
		}
		if p.has(dir, "pom.xml") && !p.has(dir, "gradlew") {
			continue
		}
		part := Part{Language: "Gradle", Dir: dir, Sources: []string{sourceCode, "*.gradle", "*.kts"}}
		gradle := p.wrapped(dir, "gradlew", "gradle") + " --quiet "
		build := p.readAll(dir, "build.gradle*")
		for _, task := range []string{"spotlessCheck", "ktlintCheck", "detekt"} {
			if p.habits.in(dir).run(task) && !part.has(lint) {
				part.check(lint, gradle+task)
			}
		}
		if strings.Contains(strings.ToLower(build), "multiplatform") { // which has no task called test
			part.check(test, gradle+"jvmTest", p.unmentioned(dir, "jvmtest"))
		} else if !formatsInBuild.MatchString(build) {
			part.check(test, gradle+"test")
		}
		parts = append(parts, part)
	}
	return parts
}

var formatsInBuild = regexp.MustCompile(`<goal>(apply|format|sort)</goal>|dependsOn.{0,30}(spotlessApply|ktlintFormat)`)

func mavenParts(p *project) []Part {
	var parts []Part
	for _, dir := range outermost(p.packages("pom.xml")) {
		formats := func(module string) bool {
			return under(dir, module) && formatsInBuild.MatchString(p.read(module, "pom.xml"))
		}
		if p.has(dir, "gradlew") || slices.ContainsFunc(p.packages("pom.xml"), formats) {
			continue
		}
		part := Part{Language: "Maven", Dir: dir, Sources: []string{sourceCode, "pom.xml"}}
		part.check(test, p.wrapped(dir, "mvnw", "mvn")+" --batch-mode --quiet test")
		parts = append(parts, part)
	}
	return parts
}

func dotnetParts(p *project) []Part {
	patterns := []string{"*.slnx", "*.sln"}
	if len(p.packages(patterns...)) == 0 {
		patterns = []string{"*.csproj", "*.fsproj"}
	}
	var parts []Part
	for _, dir := range outermost(p.packages(patterns...)) {
		// Of several solutions, the one with the shortest name is the main one.
		name := slices.MinFunc(p.matching(dir, patterns...), func(a, b string) int { return len(a) - len(b) })
		if strings.ContainsFunc(name, needsQuoting) || !p.holds(".", "*.csproj", "*.fsproj") { // C++ has solutions too
			continue
		}
		part := Part{Language: ".NET", Dir: dir, Sources: []string{"*.{cs,fs,razor}", "*.{csproj,fsproj,props}"}}
		target := name
		if strings.Contains(name, " ") {
			target = `"` + name + `"`
		}
		hasTests := strings.Contains(strings.ToLower(p.read(dir, name)), "test")
		doubt := p.boundToSystem(dir)
		switch {
		case !hasTests:
			part.check(types, "dotnet build "+target, doubt)
		case len(p.matching(dir, "*.sln*", "*proj")) == 1: // the test runners differ in how they take its name
			part.check(test, "dotnet test", doubt, p.habits.in(dir).narrowed("dotnet test", "--filter"))
		default:
			part.check(test, "dotnet test "+target, doubt, p.unmentioned(dir, strings.ToLower(name)))
		}
		addCSharpier(p, &part)
		parts = append(parts, part)
	}
	return parts
}

func addCSharpier(p *project, part *Part) {
	var manifest struct {
		Tools map[string]struct {
			Version string `json:"version"`
		} `json:"tools"`
	}
	readJSON(cmp.Or(p.read(".config", "dotnet-tools.json"), p.read(".", "dotnet-tools.json")), &manifest)
	switch version := manifest.Tools["csharpier"].Version; {
	case strings.HasPrefix(version, "0."):
		part.format("*.cs", "dotnet csharpier")
	case version != "":
		part.format("*.cs", "dotnet csharpier format")
	}
}

func rubyParts(p *project) []Part {
	var parts []Part
	for _, dir := range p.packages("Gemfile") {
		part := Part{Language: "Ruby", Dir: dir, Sources: []string{"*.{rb,rake}", "Gemfile"}}
		manifests := p.readAll(dir, "Gemfile", "*.gemspec")
		uses := func(gem string) bool {
			return regexp.MustCompile(`(?m)^[^#\n]*["']` + gem + `["'-]`).MatchString(manifests)
		}
		switch {
		case uses("standard") && !p.has(dir, ".rubocop.yml"):
			part.check(lint, "bundle exec standardrb --no-fix", p.unmentioned(dir, "standard"))
		case uses("rubocop") && p.has(dir, ".rubocop.yml"):
			doubt := p.unmentioned(dir, "rubocop")
			part.format("*.{rb,rake}", "bundle exec rubocop --fix-layout --force-exclusion --fail-level fatal", doubt)
			part.check(lint, "bundle exec rubocop", doubt)
		}
		hasUnitTests := p.holds(path.Join(dir, "test"), "*_test.rb", "test_*.rb")
		switch {
		case uses("rspec") && p.holds(path.Join(dir, "spec"), "*_spec.rb"):
			part.check(test, "bundle exec rspec")
		case hasUnitTests && p.has(path.Join(dir, "bin"), "rails") && p.has(dir, "config.ru"):
			part.check(test, "bin/rails test")
		case hasUnitTests && strings.Contains(p.read(dir, "Rakefile"), "TestTask"):
			part.check(test, "bundle exec rake test")
		}
		parts = append(parts, part)
	}
	return parts
}

// phpCheckers are tried in order. Pint and PHP CS Fixer are no formatters here,
// as they strip an import that is added one edit before its use.
var phpCheckers = []struct {
	role                       role
	program, settings, options string
}{
	{types, "phpstan", "phpstan*.neon*", " analyse --no-progress"},
	{types, "psalm", "psalm.xml*", " --no-progress"},
	{lint, "pint", "composer.json", " --test"},
	{lint, "php-cs-fixer", ".php-cs-fixer*", " fix --dry-run --diff"},
	{lint, "phpcs", "*phpcs.xml*", ""},
	{test, "pest", "phpunit*.xml*", ""},
	{test, "phpunit", "phpunit*.xml*", ""},
}

// phpChoices are the arguments by which those checkers are told what to check.
const phpChoices = "--testsuite --group --exclude-group --level -l --standard --rules src src/ lib app"

// phpPackages names those that are not called as their programs are.
var phpPackages = strings.NewReplacer("/php_codesniffer", "/phpcs", "/larastan", "/phpstan")

func phpParts(p *project) []Part {
	var parts []Part
	for _, dir := range outermost(p.packages("composer.json")) {
		var manifest struct {
			RequireDev map[string]string `json:"require-dev"`
			Config     struct {
				BinDir string `json:"bin-dir"`
			} `json:"config"`
		}
		readJSON(p.read(dir, "composer.json"), &manifest)
		required := phpPackages.Replace(strings.Join(slices.Collect(maps.Keys(manifest.RequireDev)), " ") + " ")
		part := Part{Language: "PHP", Dir: dir, Sources: []string{"*.php", "composer.json"}}
		for _, checker := range phpCheckers {
			isRequired := strings.Contains(required, "/"+checker.program+" ")
			if isRequired && p.has(dir, checker.settings) && !part.has(checker.role) {
				doubt := p.habits.in(dir).narrowed(checker.program, phpChoices)
				command := path.Join(cmp.Or(manifest.Config.BinDir, "vendor/bin"), checker.program)
				if !strings.ContainsFunc(command, needsQuoting) {
					part.check(checker.role, command+checker.options, doubt, p.unmentioned(dir, checker.program))
				}
			}
		}
		parts = append(parts, part)
	}
	return parts
}
