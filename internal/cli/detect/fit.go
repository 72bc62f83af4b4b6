package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file says what a command does. It is known to check, or known to be unfit for a gate, or neither.

// The programs that do the work of each role in Node.
var (
	typeCheckers = programs("tsc,tsgo,vue-tsc,svelte-check,astro check,nuxt typecheck,nuxi typecheck,tsd,tstyche")
	linters      = programs("eslint,oxlint,biome check,biome lint,biome ci,ultracite,xo,standard,vp lint,vp check," +
		"next lint,ng lint,expo lint,tslint")
	testRunners = programs("vitest,jest,mocha,ava,tap,tape,uvu,borp,jasmine,node --test,tsx --test,bun test,vp test," +
		"vue-cli-service test:unit")
)

// otherCheckers only read, unless [command.unfit] finds that they are told otherwise.
var otherCheckers = programs("prettier,biome format,oxfmt,dprint check,vp fmt,stylelint,knip,publint,sherif,manypkg check," +
	"cspell,markdownlint,markdownlint-cli2,flow check,deno lint,deno check,deno test," +
	"pytest,unittest,manage.py test,django test,mypy,pyright,basedpyright,ty check,pyrefly check,ruff,flake8,pylint," +
	"black,isort,bandit,codespell,slotscheck,coverage report," +
	"go test,go vet,gotestsum,ginkgo,golangci-lint,staticcheck,revive,gofmt,gofumpt,goimports," +
	"cargo test,cargo nextest,cargo clippy,cargo check,cargo fmt,dotnet test," +
	"rspec,rubocop,standardrb,brakeman,rails test," +
	"phpunit,pest,phpstan,psalm,phpcs,php-cs-fixer,pint,parallel-lint,composer validate,shellcheck,yamllint,actionlint,typos")

// The commands that neither check nor change the project's own files.
const shellPlumbing = "cd pushd popd set test [ command which type pwd dirname basename " +
	"cat ls grep sort uniq awk tr cut wc head tail mkdir info :"

var otherPlumbing = programs("go list,go env,go tool cover,git ls-files,git rev-parse,git diff," +
	"svelte-kit sync,next typegen,react-router typegen,nx:noop")

func programs(list string) []string { return strings.Split(list, ",") }

// checks reports whether a command starts a known checker.
func (c command) checks() bool {
	return c.startsTestFile() || c.starts(slices.Concat(typeCheckers, linters, testRunners, otherCheckers)...)
}

func (c command) startsTestFile() bool {
	return c.starts("node", "tsx") && plain.HasPrefix(path.Clean(c[len(c)-1]), "test/", "tests/", "test.")
}

func (c command) isPlumbing() bool {
	return plain.Listed(shellPlumbing, c[0]) || c.starts(otherPlumbing...) || c.hasAny("--version")
}

// unfitOption matches an option by which any program fixes, watches, starts a browser,
// or sees only what is staged.
var unfitOption = lazyRegexp(`^--(fix|write|apply|in-place|auto-?correct|unsafe-fixes|` +
	`[\w-]*(update-?[sS]napshot|snapshot-update)|watch|ui$|browser|staged$)`)

// unfitPrograms are not even tried, when they have one of the options, or any if none is listed.
var unfitPrograms = []struct{ programs, options string }{
	// They rewrite files.
	{"gofmt,gofumpt,goimports,shfmt,prettier,codespell,typos", "-w"},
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
	{"docker,docker-compose,podman,podman-compose,kubectl,kind create,tox,nox", ""},

	// They install.
	{"curl,wget,brew,apt-get,npm ci,npm i,rustup add,composer update,setup.py develop", ""},
}

// rewriters change files unless they get one of the checkingOptions.
var rewriters = programs("black,isort,ruff format,cargo fmt,rustfmt,go fmt,go fix,go mod tidy,golangci-lint fmt," +
	"oxfmt,vp fmt,dprint fmt,deno fmt,ultracite fix,vue-cli-service lint,sort-package-json,terraform fmt," +
	"dotnet format,pint,php-cs-fixer fix,rector")

const checkingOptions = "--check --check-only --diff -diff --dry-run --test --verify-no-changes --no-fix"

// unfit reports whether a command writes to the project's files, never ends,
// installs something, or needs a browser or a container.
func (c command) unfit() bool {
	for _, word := range c {
		switchedOff := strings.HasSuffix(word, "=false") || strings.HasSuffix(word, "dry-run")
		if unfitOption().MatchString(word) && !switchedOff {
			return true
		}
	}
	if c.hasAny("install") || c.runs(rewriters...) && !c.hasAny(checkingOptions) {
		return true
	}
	for _, row := range unfitPrograms {
		if c.runs(programs(row.programs)...) && (row.options == "" || c.hasAny(row.options)) {
			return true
		}
	}
	return false
}
