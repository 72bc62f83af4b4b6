package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// ciFiles returns those that say what the project's CI runs.
func (p *project) ciFiles() []string {
	files := p.matching(".", ".gitlab-ci.yml", ".travis.yml", "azure-pipelines.yml", "*appveyor.yml")
	actions := slices.DeleteFunc(p.folders("action.y*ml"), func(dir string) bool { return !under(".github", dir) })
	for _, dir := range append(actions, ".github/workflows", ".forgejo/workflows", ".circleci") {
		for _, name := range p.matching(dir, "*.y*ml") {
			files = append(files, path.Join(dir, name))
		}
	}
	return files
}

// job is what holds for the steps in one part of a CI file.
type job struct {
	habit
	matrix, env any
}

var (
	// startsServer matches a command or the name of an action that does.
	startsServer = lazyRegexp(`docker[ -]compose\b.* (up|run|exec)\b|docker run\b.* (-d|--detach)\b|` +
		`\b(services?|db|docker)[:-](start|up)\b|systemctl start|service \S+ start`)
	namesServer = lazyRegexp(`(?i)postgres|mysql|mariadb|redis|valkey|mongo|elastic|kafka|rabbitmq|memcached|compose-`)
	startsBuild = lazyRegexp(`\b(npm|pnpm|yarn|bun|turbo|nr)\b.* (build|compile)\b|download-artifact|` +
		`\bcargo build\b.* (-p|--package|--bins?|--examples?)\b|wasm-pack build`)
	startsGenerator = lazyRegexp(`\b(npm|npx|pnpm|yarn|bunx?|turbo)\b.*[ :](generate|codegen)\b`)
)

// learnSteps reads the commands at any depth of a CI file or a Taskfile, and
// returns the job as they leave it.
func (p *project) learnSteps(j job, value any) job {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			after := p.learnSteps(j, item)
			j.served, j.built, j.generated = after.served, after.built, after.generated
		}
	}
	v, _ := value.(map[string]any)
	if v == nil || v["continue-on-error"] == true || v["allow_failure"] == true {
		return j // the project does not hold itself to that one
	}
	j = j.entering(v)
	for _, script := range append(texts(v["run"], v["script"], v["command"], v["cmd"], v["cmds"]), action(v)) {
		for _, script := range j.expand(script) {
			j.served = j.served || startsServer().MatchString(script)
			p.learn(j.habit, script)
			p.learnTolerated(j.habit, script)
			j.built = j.built || startsBuild().MatchString(script)
			j.generated = j.generated || startsGenerator().MatchString(script)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(v)) {
		if key != "with" && key != "strategy" {
			p.learnSteps(j, v[key])
		}
	}
	return j
}

var ignoresFailure = lazyRegexp(`(?m)^.*\|\| *(true|echo)\b.*`)

// learnTolerated notes the commands of a step in CI that may fail.
func (p *project) learnTolerated(h habit, script string) {
	if !h.inCI {
		return
	}
	for _, line := range ignoresFailure().FindAllString(script, -1) {
		for _, h.command = range commands(line) {
			if !h.unfit() { // a fixer is expected to leave some faults
				p.tolerated = append(p.tolerated, h)
			}
		}
	}
}

// entering returns the job within a table of a CI file.
func (j job) entering(v map[string]any) job {
	images, _ := v["docker"].([]any) // CircleCI runs the steps in the first
	uses, _ := v["uses"].(string)
	j.served = j.served || len(leaves(v["services"])) > 0 || len(images) > 1 || namesServer().MatchString(uses)
	if matrix := lookUp(v, "strategy", "matrix"); matrix != nil {
		j.matrix = matrix
	}
	j.env = []any{v["env"], j.env}
	const key = "working-directory"
	for _, dir := range texts(lookUp(v, "defaults", "run", key), v[key], lookUp(v, "with", key), v["dir"]) {
		if j.inCI {
			j.dir = "." // each is from the root
		}
		j.dir = moved(j.dir, j.expand(dir)[0])
	}
	return j
}

// action returns a GitHub action as the command that it runs: "ruff check" for ruff-action with those arguments.
func action(step map[string]any) string {
	uses, _ := step["uses"].(string)
	name, _, _ := strings.Cut(uses, "@")
	with, _ := step["with"].(map[string]any)
	args := texts(with["command"], with["run"], with["args"], with["arguments"], with["options"], with["src"])
	return strings.Join(slices.Insert(args, 0, strings.TrimSuffix(name, "-action")), " ")
}

var ciVariable = lazyRegexp(`\$\{\{ *(matrix|env)\.[\w.-]+ *\}\}|\$[A-Z_]+\b`)

// expand returns a script as the first few runs of the job's matrix have it. There is at least one.
func (j job) expand(script string) []string {
	const most = 8
	var scripts []string
	for run := range most {
		scripts = plain.AppendNew(scripts, ciVariable().ReplaceAllStringFunc(script, func(reference string) string {
			keys := strings.Split(strings.Trim(reference, "${} "), ".")
			values := valuesAt(j.env, keys[len(keys)-1:])
			values = values[:min(len(values), 1)] // the innermost
			if keys[0] == "matrix" {
				values = valuesAt([]any{j.matrix, lookUp(j.matrix, "include")}, keys[1:])
				if isOptional(j.matrix, keys[1:]) {
					values = slices.Insert(values, 0, "")
				}
			}
			if len(values) == 0 {
				return reference
			}
			return values[run%len(values)]
		}))
	}
	return scripts
}

// isOptional reports whether some runs of a matrix have a value under the keys, and some have none.
func isOptional(matrix any, keys []string) bool {
	runs, _ := lookUp(matrix, keys[0]).([]any)
	if runs != nil {
		keys = keys[1:]
	} else {
		runs, _ = lookUp(matrix, "include").([]any)
	}
	has := func(run any) bool { return lookUp(run, keys...) != nil }
	return slices.ContainsFunc(runs, has) && slices.ContainsFunc(runs, func(run any) bool { return !has(run) })
}

// valuesAt returns the strings under some keys, through any lists on the way.
func valuesAt(value any, keys []string) (all []string) {
	if len(keys) == 0 {
		return texts(value)
	}
	switch v := value.(type) {
	case map[string]any:
		return valuesAt(v[keys[0]], keys[1:])
	case []any:
		for _, item := range v {
			all = append(all, valuesAt(item, keys)...)
		}
	}
	return all
}
