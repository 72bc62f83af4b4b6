package effect

import (
	"cmp"
	"strconv"
	"strings"
)

// These functions return an [Effect]'s Picks: the lines from which a program
// makes its output. They return unknownText where that is not known.

// someLines picks the lines from first to last, counted from 1. A negative
// first counts from the end.
func someLines(first, last int) func(string) string {
	return func(text string) string {
		lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
		from := first - 1
		if first < 0 {
			from = len(lines) + first
		}
		to := max(0, min(last, len(lines)))
		return strings.Join(lines[max(0, min(from, to)):to], "") + "\n"
	}
}

// matchingLines picks the lines that match a regular expression.
func matchingLines(expr string, extended bool) func(string) string {
	return query{patterns: []string{expr}, extended: extended}.filter()
}

// headOrTail serves head and tail.
func headOrTail(u *use) {
	count := u.text("-n --lines")
	for _, arg := range u.Args[1:] {
		if _, err := strconv.Atoi(arg.Text); err == nil && arg.Text[0] == '-' && count == "" {
			count = arg.Text[1:]
		}
	}
	picks := unknownText
	n, err := strconv.ParseUint(cmp.Or(count, "10"), 10, 16)
	if err == nil && !u.has("-c --bytes -z") {
		picks = someLines(1, int(n))
		if Name(u.Args[0].Text) == "tail" {
			picks = someLines(-int(n), 1<<30)
		}
	}
	u.show(u.operands, Effect{Picks: picks})
}

// sedPicks reads the script of `sed -n`, if it is one command with a plain address.
func sedPicks(script string, extended bool) func(string) string {
	picks, command := addressed(script, extended)
	switch {
	case strings.ContainsAny(script, ";\n"):
	case picks != nil && (command == "p" || strings.HasPrefix(command, "s")):
		return picks
	case len(script) > 2 && script[0] == 's' && strings.HasSuffix(script, script[1:2]+"p"):
		expr, _, _ := delimited(script[2:], script[1])
		return matchingLines(expr, extended)
	}
	return unknownText
}

// awkPicks reads an awk program of one rule whose pattern is /expr/ or $1 == "name".
func awkPicks(program string) func(string) string {
	pattern, action, _ := strings.Cut(strings.TrimSpace(program), "{")
	_, more, _ := strings.Cut(action, "}")
	if more != "" || strings.Contains(action, "getline") {
		return unknownText
	}
	pattern = strings.TrimSpace(pattern)
	if expr, rest, ok := delimited(strings.TrimPrefix(pattern, "/"), '/'); ok && pattern[0] == '/' && rest == "" {
		return matchingLines(expr, true)
	}
	quoted, ok := strings.CutPrefix(strings.ReplaceAll(pattern, " ", ""), "$1==")
	if name, err := strconv.Unquote(quoted); ok && err == nil {
		return query{patterns: []string{name}, fixed: true}.filter()
	}
	return unknownText
}
