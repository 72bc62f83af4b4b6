package detect

import "slices"

var fixesByDefault = lazyRegexp(`(?m)^\s*fix\s*[:=]\s*true`)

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
		case lints && fixesByDefault().MatchString(p.readAll(home, ".golangci.*")):
			part.check(lint, "golangci-lint run --fix=false").lesser = goVet
		case lints:
			part.check(lint, "golangci-lint run").lesser = goVet
		default:
			part.check(lint, goVet)
		}
		p.checkWith(&part, "", goTest)
		inside := func(other string) bool { return other != dir && under(dir, other) }
		if slices.ContainsFunc(p.packages("go.mod"), inside) {
			part.Each = "go.mod"
		}
		parts = append(parts, part)
	}
	return parts
}

const goVet = "go vet ./..."

var goTest = checker{role: test, program: "go test", whole: "./...", flags: "-short", valued: "-tags --tags -skip -p"}
