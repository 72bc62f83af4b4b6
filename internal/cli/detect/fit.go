package detect

import (
	"slices"
	"strings"
)

// This file says which commands can be no gate.

// unfitOption matches an option by which any program fixes, watches, starts a browser,
// or sees only what is staged.
var unfitOption = lazyRegexp(`^--(fix|write|apply|in-place|auto-?correct|unsafe-fixes|` +
	`[\w-]*(update-?[sS]napshot|snapshot-update)|watch|ui$|browser|staged$)`)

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
	{"setup.py develop,setup.py install,poetry install,pdm install,gem install,pre-commit install", ""},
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
		if unfitOption().MatchString(word) && !switchedOff {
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
