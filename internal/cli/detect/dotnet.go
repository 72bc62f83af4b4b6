package detect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

var dotnetTest = checker{role: test, program: "dotnet test", valued: "--filter"}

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
		target, _ := command{name}.line()
		doubt := p.boundToSystem(dir)
		folder, framework := p.portableTests(dir)
		hasSpecial := specialTests().MatchString(p.read(dir, name))
		switch {
		case !strings.Contains(strings.ToLower(p.read(dir, name)), "test"):
			part.check(types, "dotnet build "+target, doubt)
		case folder != "" && hasSpecial && doubt == "",
			framework != "" && (doubt != "" || len(p.matching(dir, "*.sln*", "*proj")) > 1):
			tests := dotnetTest
			tests.always = framework
			p.checkWith(&part, "", tests, p.referencesDriver(folder)).Dir = folder
		case len(p.matching(dir, "*.sln*", "*proj")) == 1: // the test runners differ in how they take its name
			tests := p.checkWith(&part, "", dotnetTest, doubt, p.referencesDriver(dir))
			if doubt == "" {
				tests.lesser = "dotnet build"
			}
		default:
			part.check(test, "dotnet test "+target, doubt, p.unmentioned(dir, strings.ToLower(name)))
		}
		addCSharpier(p, &part)
		parts = append(parts, part)
	}
	return parts
}

var (
	// A library for .NET Framework builds anywhere, but its tests run only on Windows.
	forFramework = lazyRegexp(`<TargetFrameworks?>([^<]*;)?\s*net[2-4]`)
	forOneSystem = lazyRegexp(`<TargetFrameworkVersion>|<TargetFrameworks?>[^<]*-(windows|android|ios|mac)`)
	specialTests = lazyRegexp(`(?i)(e2e|endtoend|integration|functional|acceptance)\w*\.?tests?|tests?\.(e2e|integration)`)
	portable     = lazyRegexp(`[>;]\s*net(\d+)\.0\s*[;<]`)
)

// boundToSystem doubts a solution of which a part needs a certain system or workload.
func (p *project) boundToSystem(dir string) string {
	for _, file := range p.files {
		if !under(dir, file) || !matchesName([]string{"*.csproj", "*.fsproj", "*.props"}, path.Base(file)) {
			continue
		}
		text := p.read(".", file)
		reachesTests := strings.Contains(strings.ToLower(file), "test") || path.Ext(file) == ".props"
		if forOneSystem().MatchString(text) || reachesTests && forFramework().MatchString(text) {
			return "some of its targets do not build or run on every system"
		}
	}
	return ""
}

// portableTests returns the folder of a solution's main tests, which have the
// shortest name, and the option for their newest framework that runs anywhere, if they name one.
func (p *project) portableTests(dir string) (folder, framework string) {
	patterns := []string{"*Tests.?sproj", "*Test.?sproj", "*Specs.?sproj"}
	folders := slices.DeleteFunc(p.folders(patterns...), func(folder string) bool {
		return !under(dir, folder) || specialRun().MatchString(folder)
	})
	if len(folders) == 0 {
		return "", ""
	}
	folder = slices.MinFunc(folders, func(a, b string) int { return len(path.Base(a)) - len(path.Base(b)) })
	newest := 0
	for _, m := range portable().FindAllStringSubmatch(strings.ReplaceAll(p.readAll(folder, patterns...), ";", ";;"), -1) {
		version, _ := strconv.Atoi(m[1])
		newest = max(newest, version)
	}
	if newest == 0 {
		return folder, ""
	}
	return folder, fmt.Sprintf("--framework net%d.0", newest)
}

var projectReference = lazyRegexp(`<ProjectReference\s+Include="([^"]+)"`)

// referencesDriver doubts the tests in a folder if a project that they use starts a browser or a container.
func (p *project) referencesDriver(folder string) string {
	for _, m := range projectReference().FindAllStringSubmatch(p.readAll(folder, "*.?sproj"), -1) {
		dir, name := path.Split(path.Join(folder, strings.ReplaceAll(m[1], `\`, "/")))
		switch text := p.readAll(path.Clean(dir), name); {
		case containerDriver().MatchString(text):
			return needsServers
		case browserDriver().MatchString(text):
			return needsBrowser
		}
	}
	return ""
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
