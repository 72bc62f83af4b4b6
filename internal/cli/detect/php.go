package detect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// phpCheckers are tried in order. Pint and PHP CS Fixer are no formatters here,
// as they strip an import that is added one edit before its use.
var phpCheckers = []struct {
	checker
	settings string
}{
	{checker{
		role: types, program: "phpstan", always: "analyse --no-progress", paths: true,
		valued: "--level -l --configuration -c --memory-limit",
	}, "phpstan*.neon*"},
	{checker{role: types, program: "psalm", always: "--no-progress", valued: "--config -c"}, "psalm.xml*"},
	{checker{role: lint, program: "pint", always: "--test", valued: "--preset --config"}, "composer.json"},
	{checker{
		role: lint, program: "php-cs-fixer", always: "fix --dry-run --diff", paths: true,
		valued: "--config --rules --allow-risky",
	}, ".php-cs-fixer*"},
	{checker{role: lint, program: "phpcs", paths: true, flags: "-n", valued: "--standard --extensions"}, "*phpcs.xml*"},
	{checker{role: lint, program: "ecs", always: "check", paths: true, valued: "--config"}, "ecs.php"},
	{checker{role: test, program: "pest", paths: true, flags: "-p", valued: phpunitOptions}, "phpunit*.xml*"},
	{checker{role: test, program: "phpunit", paths: true, valued: phpunitOptions}, "phpunit*.xml*"},
}

const phpunitOptions = "--testsuite --group --exclude-group --configuration -c --bootstrap"

// phpPackages names those that are not called as their programs are.
var phpPackages = strings.NewReplacer(
	"/php_codesniffer", "/phpcs", "/larastan", "/phpstan", "/easy-coding-standard", "/ecs",
)

func phpParts(p *project) []Part {
	var parts []Part
	for _, dir := range outermost(p.packages("composer.json")) {
		var manifest struct {
			RequireDev map[string]string `json:"require-dev"`
			Scripts    map[string]any    `json:"scripts"`
			Config     struct {
				BinDir string `json:"bin-dir"`
			} `json:"config"`
		}
		readJSON(p.read(dir, "composer.json"), &manifest)
		required := phpPackages.Replace(strings.Join(slices.Collect(maps.Keys(manifest.RequireDev)), " ") + " ")
		part := Part{Language: "PHP", Dir: dir, Sources: []string{"*.php", "composer.json"}}
		bin := path.Clean(cmp.Or(manifest.Config.BinDir, "vendor/bin"))
		for _, k := range phpCheckers {
			uses := p.habits.at(dir).running(k.program)
			// It may come with another package, such as a coding standard.
			isThere := strings.Contains(required, "/"+k.program+" ") || slices.ContainsFunc(uses, func(x habit) bool {
				return !x.inCI && x.command[0] == k.program || x.hasAny(bin+"/"+k.program+" ./"+bin+"/"+k.program)
			})
			isSetUp := p.has(dir, k.settings) || len(uses) > 0
			if isThere && isSetUp && !part.has(k.role) && !strings.ContainsFunc(bin, needsQuoting) {
				doubt := p.unmentioned(dir, k.program)
				if k.role == test {
					doubt = "" // nobody installs a test runner in vain
				}
				check := p.checkWith(&part, bin+"/", k.checker, doubt)
				if name := styleScript(manifest.Scripts, k.checker); name != "" {
					check.Command, check.Fault = "composer run-script "+name, ""
				}
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// styleScript returns the Composer script that runs just a style checker, whose options decide what is a fault.
func styleScript(scripts map[string]any, k checker) string {
	for name := range strings.FieldsSeq("lint test:lint cs cs-check cs:check check-style " + k.program) {
		cs := commands(strings.Join(texts(scripts[name]), "\n"))
		if k.role == lint && len(cs) == 1 && cs[0].starts(k.program) && !cs[0].unfit() {
			return name
		}
	}
	return ""
}
