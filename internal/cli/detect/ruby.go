package detect

import (
	"path"
	"regexp"
	"strings"
)

var (
	rubocop = checker{role: lint, program: "rubocop", paths: true, valued: "--config -c --only --except"}
	rspec   = checker{role: test, program: "rspec", paths: true, valued: "--tag -t --pattern --exclude-pattern"}
)

func rubyParts(p *project) []Part {
	var parts []Part
	for _, dir := range p.packages("Gemfile") {
		part := Part{Language: "Ruby", Dir: dir, Sources: []string{"*.{rb,rake}", "Gemfile"}}
		manifests := p.readAll(dir, "Gemfile*", "*.gemspec")
		uses := func(gem string) bool {
			return regexp.MustCompile(`(?m)^[^#\n]*["']` + gem + `["'-]`).MatchString(manifests)
		}
		switch {
		case uses("standard") && !p.has(dir, ".rubocop.yml"):
			part.check(lint, "bundle exec standardrb --no-fix", p.unmentioned(dir, "standard"))
		case uses("rubocop") && p.has(dir, ".rubocop.yml"):
			doubt := p.unmentioned(dir, "rubocop")
			part.format("*.{rb,rake}", "bundle exec rubocop --fix-layout --force-exclusion --fail-level fatal", doubt)
			p.checkWith(&part, "bundle exec ", rubocop, doubt)
		}
		hasUnitTests := p.holds(path.Join(dir, "test"), "*_test.rb", "test_*.rb")
		switch {
		case uses("rspec") && p.holds(path.Join(dir, "spec"), "*_spec.rb"):
			p.checkWith(&part, "bundle exec ", rspec)
		case hasUnitTests && p.has(path.Join(dir, "bin"), "rails") && p.has(dir, "config.ru"):
			part.check(test, "bin/rails test")
		case p.habits.at(dir).run("rails test"):
			p.checkWith(&part, "bundle exec ", checker{role: test, program: "rails test"})
		case hasUnitTests && strings.Contains(p.read(dir, "Rakefile"), "TestTask"), p.habits.at(dir).run("rake test"):
			part.check(test, "bundle exec rake test")
		}
		parts = append(parts, part)
	}
	return parts
}
