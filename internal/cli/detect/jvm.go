package detect

import (
	"path"
	"slices"
	"strings"
)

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
		build := p.readUnder(dir, "*.gradle", "*.gradle.kts")
		for _, task := range []string{"spotlessCheck", "ktlintCheck", "detekt"} {
			if p.habits.in(dir).run(task) && !part.has(lint) {
				part.check(lint, gradle+task)
			}
		}
		isMultiplatform := slices.ContainsFunc(p.files, func(file string) bool {
			return under(dir, file) && strings.Contains(file, "src/commonMain/")
		})
		switch {
		case formatsInBuild().MatchString(build):
		case !isMultiplatform:
			part.check(test, gradle+"test").lesser = gradle + "testClasses"
		case jvmTarget().MatchString(build): // it has no task called test, and the other targets need their systems
			part.check(test, gradle+"jvmTest")
		}
		parts = append(parts, part)
	}
	return parts
}

var (
	formatsInBuild = lazyRegexp(`<goal>(format|sort)</goal>|dependsOn.{0,30}(spotlessApply|ktlintFormat)`)
	jvmTarget      = lazyRegexp(`\bjvm\s*(\(\)|\{)`)
)

func mavenParts(p *project) []Part {
	var parts []Part
	for _, dir := range outermost(p.packages("pom.xml")) {
		build := p.readUnder(dir, "pom.xml")
		if p.has(dir, "gradlew") || formatsInBuild().MatchString(build) {
			continue
		}
		part := Part{Language: "Maven", Dir: dir, Sources: []string{sourceCode, "pom.xml"}}
		maven := p.wrapped(dir, "mvnw", "mvn") + " --batch-mode --quiet "
		if strings.Contains(build, "<goal>apply</goal>") { // Spotless would rewrite files
			maven += "-Dspotless.apply.skip "
		}
		for _, goal := range []string{"spotless:check", "checkstyle:check"} {
			if p.habits.in(dir).run(goal) && !part.has(lint) {
				part.check(lint, maven+goal)
			}
		}
		if strings.Contains(build, "frontend-maven-plugin") {
			part.check(test, maven+"test", "it also installs and builds a front end")
		} else {
			part.check(test, maven+"test").lesser = maven + "test-compile"
		}
		parts = append(parts, part)
	}
	return parts
}
