package detect

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

var (
	fixesByDefault = lazyRegexp(`(?m)^\s*fix\s*[:=]\s*true`)
	pinsOnly       = lazyRegexp(`(?m)^tool |^require .*// indirect`)
)

func goParts(p *project) []Part {
	var parts []Part
	modules := p.packages("go.mod")
	for _, dir := range modules {
		isInner := !slices.Contains(outermost(modules), dir)
		// Such a module only pins tools, or the theme of a site.
		hasNoCode := !p.holds(dir, "*.go") && pinsOnly().MatchString(p.read(dir, "go.mod"))
		covers := func(outer Part) bool { return outer.Each != "" && under(outer.Dir, dir) }
		if hasNoCode || isInner && (slices.ContainsFunc(parts, covers) || !p.habits.at(dir).run("go")) {
			continue
		}
		part := Part{Language: "Go", Dir: dir, Sources: []string{"*.go", "go.mod"}}
		if !isInner {
			part.format("*.go", goFormatter(p.habits.in(dir)))
		}
		home, lints := p.nearest(dir, ".golangci.*")
		needsOwnBuild := p.has(home, ".custom-gcl.*")
		lints = lints && !needsOwnBuild && p.unmentioned(dir, "golangci") == ""
		switch {
		case lints && fixesByDefault().MatchString(p.readAll(home, ".golangci.*")):
			part.check(lint, "golangci-lint run --fix=false").lesser = goVet
		case lints:
			part.check(lint, "golangci-lint run").lesser = goVet
		default:
			part.check(lint, goVet)
		}
		p.checkWith(&part, "", goTest)
		if p.checksEachModule(dir) {
			part.Each = "go.mod"
		}
		parts = append(parts, part)
	}
	return parts
}

func goFormatter(h habits) string {
	switch uses := h.running("gofumpt"); {
	case uses.run("go tool"):
		return "go tool gofumpt -w"
	case len(uses) > 0 && !uses.run("go run"):
		return "gofumpt -w"
	}
	return "gofmt -w"
}

// checksEachModule reports whether there are modules inside one, and all may be checked as it is.
// Where CI picks them, it takes a workspace to show that.
func (p *project) checksEachModule(dir string) bool {
	inner := slices.DeleteFunc(p.folders("go.mod"), func(other string) bool { return other == dir || !under(dir, other) })
	isSample := func(other string) bool { return sideFolder(other) != "" }
	return len(inner) > 0 && !slices.ContainsFunc(inner, isSample) && (p.has(dir, "go.work") || !p.automated())
}

var (
	embedDirective = lazyRegexp(`(?m)^\s*//go:embed (.*)`)
	needsTag       = lazyRegexp(`//go:build \w`)
)

// embedsUnbuilt doubts Go code that does not compile until its assets are built.
func (p *project) embedsUnbuilt(part Part) string {
	if !slices.Contains(part.Sources, "*.go") {
		return ""
	}
	for _, file := range p.files {
		dir := path.Dir(file)
		if path.Ext(file) != ".go" || !under(part.Dir, file) || sideFolder(dir) != "" {
			continue
		}
		text := p.read(".", file)
		if !strings.Contains(text, "//go:embed") || needsTag().MatchString(text) {
			continue
		}
		for _, m := range embedDirective().FindAllStringSubmatch(text, -1) {
			for pattern := range strings.FieldsSeq(m[1]) {
				pattern = path.Join(dir, strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"))
				if found, _ := fs.Glob(os.DirFS(p.root), pattern); len(found) == 0 {
					return needsBuild
				}
			}
		}
	}
	return ""
}

const goVet = "go vet ./..."

var goTest = checker{role: test, program: "go test", whole: "./...", flags: "-short", valued: "-tags --tags -skip -p"}
