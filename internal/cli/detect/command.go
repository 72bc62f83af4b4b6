package detect

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// A command is the words of one simple command, without their quotes.
type command []string

var separators = regexp.MustCompile(`&&|\|\||[;\n]|\s[|&]\s`)

// commands cuts up a script. It forgives what a shell would not, since scripts
// come mixed with the syntax of make, YAML and task runners.
func commands(script string) []command {
	var all []command
	for _, text := range separators.Split(strings.ReplaceAll(script, "\\\n", " "), -1) {
		var c command
		for word := range strings.FieldsSeq(text) {
			if word[0] == '#' {
				break
			}
			if word = strings.Trim(word, `"'`+"`,()[]"); word != "" {
				c = append(c, word)
			}
		}
		if len(c) > 0 && !plain.Listed("echo printf exit true :", c[0]) {
			all = append(all, c)
		}
	}
	return all
}

// after returns the words that follow a program and its subcommands, such as
// "ruff format", wherever in the command that program is named.
func (c command) after(program string) (command, bool) {
	wanted := strings.Fields(program)
	i := slices.IndexFunc(c, func(word string) bool {
		word = word[strings.LastIndexAny(word, "/})")+1:] // a folder may lead, also as a variable
		name, _, _ := strings.Cut(word, "@")              // and a version follow
		return name == wanted[0]
	})
	if i < 0 {
		return nil, false
	}
	rest := c[i+1:]
	for _, subcommand := range wanted[1:] {
		if i = slices.Index(rest, subcommand); i < 0 {
			return nil, false
		}
		rest = rest[i+1:]
	}
	return rest, true
}

// runs reports whether the command names one of the programs.
func (c command) runs(programs ...string) bool {
	return slices.ContainsFunc(programs, func(program string) bool {
		_, found := c.after(program)
		return found
	})
}

// hasAny reports whether the command has one of some words, which spaces separate.
func (c command) hasAny(words string) bool {
	return slices.ContainsFunc(c, func(word string) bool { return plain.Listed(words, word) })
}

func anyRuns(cs []command, programs ...string) bool {
	return slices.ContainsFunc(cs, func(c command) bool { return c.runs(programs...) })
}

// options returns those of a command's options that are among the flags, or
// among those that take a value, with that value.
func (c command) options(flags, valued string) (kept []string) {
	for i, word := range c {
		name, _, joined := strings.Cut(word, "=")
		switch {
		case plain.Listed(flags, word), plain.Listed(valued, name) && joined:
			kept = append(kept, word)
		case plain.Listed(valued, word) && i+1 < len(c):
			kept = append(kept, word, c[i+1])
		}
	}
	if strings.ContainsFunc(strings.Join(kept, ""), needsQuoting) {
		return nil
	}
	return kept
}

// unfitOption matches an option by which any program fixes, watches or starts a browser.
var unfitOption = regexp.MustCompile(`^--(fix|write|apply|in-place|auto-?correct|unsafe-fixes|` +
	`[\w-]*(update-?[sS]napshot|snapshot-update)|watch|ui$|browser)`)

const checkingOptions = "--check --check-only --diff -diff --dry-run --test --verify-no-changes --no-fix"

// unfitPrograms make a script no gate, when they have one of the options, or any if none is listed.
var unfitPrograms = []struct{ programs, options string }{
	// They rewrite files.
	{"gofmt,gofumpt,goimports,shfmt,prettier", "-w"},
	{"sed,clang-format,yapf,autopep8,autoflake", "-i"},
	{"rubocop,standardrb", "-a -A -x"},
	{"jest,vitest,ava", "-u --update"},
	{"go generate,go get,controller-gen,pre-commit run,prek run,lefthook run,lint-staged,phpcbf,gci write", ""},

	// They build.
	{"rollup,webpack,tsup,tsdown,unbuild,api-extractor,vite build,next build,nuxt build,astro build", ""},

	// They never end, or need a browser or a container.
	{"tsc,mocha,vitest", "-w watch dev"},
	{"nodemon,react-scripts test,craco test,ng test,ember test,testem,karma,wtr,web-test-runner", ""},
	{"playwright test,cypress,wdio,nightwatch,testcafe,vscode-test,start-server-and-test,test-storybook", ""},
	{"docker,docker-compose,podman,kubectl,kind create,tox,nox", ""},

	// They install.
	{"curl,wget,go install,pip install,pip3 install,cargo install,npm install,npm ci,npm i,rustup add,brew", ""},
	{"composer install,composer update,bundle install,yarn install,pnpm install,apt-get", ""},
}

// rewriters change files unless they are told only to check.
var rewriters = []string{
	"black", "isort", "ruff format", "cargo fmt", "rustfmt", "go fmt", "go fix", "go mod tidy", "golangci-lint fmt",
	"oxfmt", "dprint fmt", "deno fmt", "ultracite fix", "vue-cli-service lint", "sort-package-json", "terraform fmt",
	"dotnet format", "pint", "php-cs-fixer fix", "rector",
}

// unfit reports whether a command writes to the project's files, never ends,
// installs something, or needs a browser or a container.
func (c command) unfit() bool {
	for _, word := range c {
		switchedOff := strings.HasSuffix(word, "=false") || strings.HasSuffix(word, "dry-run")
		if unfitOption.MatchString(word) && !switchedOff {
			return true
		}
	}
	if c.runs(rewriters...) && !c.hasAny(checkingOptions) {
		return true
	}
	for _, row := range unfitPrograms {
		if c.runs(strings.Split(row.programs, ",")...) && (row.options == "" || c.hasAny(row.options)) {
			return true
		}
	}
	return false
}

// fit reports whether all that a script runs makes a gate.
func fit(cs []command) bool { return len(cs) > 0 && !slices.ContainsFunc(cs, command.unfit) }

// withShellScripts adds the commands of the shell scripts in dir that some commands start.
func (p *project) withShellScripts(dir string, cs []command) []command {
	for _, c := range cs {
		for _, word := range c[:min(len(c), 3)] {
			if !filepath.IsLocal(word) || !strings.Contains(word, "/") && path.Ext(word) != ".sh" {
				continue
			}
			text := p.read(dir, word)
			shebang, _, _ := strings.Cut(text, "\n")
			if path.Ext(word) == ".sh" || strings.HasPrefix(shebang, "#!") && strings.Contains(shebang, "sh") {
				cs = append(cs, commands(text)...)
			}
		}
	}
	return cs
}
