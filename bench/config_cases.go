package main

import (
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
)

// expressions are ten rules with regular expressions, as projects write them.
// Most of them have to look at an ordinary call.
var expressions = []string{
	`path = "*.go", contains = '\bfmt\.Print(ln|f)?\('`,
	`path = "**", contains = '(?i)\b(todo|fixme)\b'`,
	`path = "src/**", contains = 'console\.log\(|^\s*debugger\b'`,
	`path = "/package.json", contains = '^\s*"version"\s*:'`,
	`command = "git commit", lacks = '^(feat|fix|docs|test|chore)(\(.+\))?!?: '`,
	`command = "git", contains = '(?i)core\.hookspath='`,
	`tool = "Bash", contains = 'chmod\s+777|dd\s+if='`,
	`tool = "mcp__db__(drop|reset).*"`,
	`prompt = '(?i)invoice|billing', verdict = "note"`,
	`path = "*.sql", contains = '(?i)drop\s+(table|column)', verdict = "note"`,
}

// underFiftyRules gives a job a trusted project with 50 rules.
func underFiftyRules(setup func(*world) job) func(*world) job {
	return func(w *world) job {
		const message = "message = \"Do it the team's way.\"\n\n"
		tables := []string{rules(30), repeat(10, "[[rule]]\npath = \"generated/part%[1]d/**\"\n"+message)}
		for _, keys := range expressions {
			tables = append(tables, "[[rule]]\n"+strings.ReplaceAll(keys, ", ", "\n")+"\n"+message)
		}
		w.trusted(strings.Join(tables, ""))
		return setup(w)
	}
}

var _ = add(
	claude.inTurn("before pipeline, 50 rules, 10 regexps", 2, underFiftyRules(func(w *world) job {
		return claude.before(w, pipeline)
	})),
	claude.inTurn("before Edit, 50 rules, 10 regexps", 2, underFiftyRules(func(w *world) job {
		return claude.event(w, agent.BeforeTool, edit(w))
	})),
	scaling("content rules", 50, func(w *world, n int) job {
		w.trusted(repeat(n, "[[rule]]\npath = \"*.txt\"\ncontains = 'Größe\\d+\\(old%[1]d'\n"))
		return claude.writing(w, agent.BeforeTool, source(20*kb))
	}),
	scaling("written bytes under 50 rules", 100*kb, func(w *world, n int) job {
		return underFiftyRules(func(w *world) job { return claude.writing(w, agent.BeforeTool, source(n)) })(w)
	}),
)
