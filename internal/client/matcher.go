package client

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// matchLimit bounds a matcher that backtracks without end. It then matches nothing.
const matchLimit = 200 * time.Millisecond

// Matcher is a group's compiled "matcher". The zero Matcher matches everything.
type Matcher struct {
	// Names is the list of exact names, if the matcher is one or says no more.
	Names     []string
	wildcards []string // of which a value must match one, if the regular expression says no more
	re        *regexp2.Regexp
}

// compiled holds the regular expressions by their text, since every event needs them again.
var compiled sync.Map

var errRegexp = errors.New("not a valid JavaScript regular expression")

// Compile reads a matcher. One made only of names, spaces, commas and bars is a
// list of exact names. Any other is an unanchored JavaScript regular expression.
func Compile(text string) (Matcher, error) {
	if text == "" || text == "*" {
		return Matcher{}, nil
	}
	if isMadeOf(text, "- ,|") {
		names := []string{}
		for name := range strings.SplitSeq(strings.ReplaceAll(text, ",", "|"), "|") {
			if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
		}
		return Matcher{Names: names}, nil
	}
	switch wildcards := asWildcards(text); {
	case slices.ContainsFunc(wildcards, func(pattern string) bool { return !IsName(pattern) }):
		return Matcher{wildcards: wildcards}, nil
	case wildcards != nil:
		return Matcher{Names: wildcards}, nil
	}
	if re, ok := compiled.Load(text); ok {
		return Matcher{re: re.(*regexp2.Regexp)}, nil
	}
	if translated, ok := fromJavaScript(text); ok {
		if re, err := regexp2.Compile(translated, regexp2.ECMAScript); err == nil {
			re.MatchTimeout = matchLimit
			compiled.Store(text, re)
			return Matcher{re: re}, nil
		}
	}
	return Matcher{Names: []string{}}, errRegexp
}

// asWildcards returns an expression such as "^(Edit|Write)$" or "Edit|mcp__db__.*" as patterns
// for [Wildcard], or nil. Most matchers are like that, and need not be compiled.
func asWildcards(text string) []string {
	edge := "*"
	for _, ends := range [...][2]string{{"^(?:", ")$"}, {"^(", ")$"}, {"^", "$"}} {
		inner, opens := strings.CutPrefix(text, ends[0])
		inner, closes := strings.CutSuffix(inner, ends[1])
		if opens && closes && (ends[0] != "^" || !strings.Contains(inner, "|")) {
			text, edge = inner, ""
			break
		}
	}
	if !isMadeOf(strings.ReplaceAll(text, ".*", ""), "-|") {
		return nil
	}
	patterns := strings.Split(strings.ReplaceAll(text, ".*", "*"), "|")
	for i := range patterns {
		patterns[i] = edge + patterns[i] + edge
	}
	return patterns
}

// Matches reports whether the matcher takes a tool's name or another matched value.
func (m Matcher) Matches(value string) bool {
	if m.wildcards != nil {
		return slices.ContainsFunc(m.wildcards, func(pattern string) bool { return Wildcard(pattern, value) })
	}
	if m.re == nil {
		return m.Names == nil || slices.Contains(m.Names, value)
	}
	ok, err := m.re.MatchString(value)
	return ok && err == nil
}

// Takes is [Matcher.Matches] for a tool, which also goes by its former names. Bash stands for Monitor.
func (m Matcher) Takes(tool string) bool {
	return m.Matches(tool) || slices.ContainsFunc(FormerNames(tool), m.Matches) || tool == "Monitor" && m.Matches("Bash")
}

// fromJavaScript removes what regexp2 would read as .NET syntax even in its
// ECMAScript mode, and reports whether JavaScript accepts the groups.
func fromJavaScript(text string) (string, bool) {
	var b strings.Builder
	inClass := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		rest := text[i+1:]
		switch {
		case c == '\\' && rest != "":
			// An escaped letter that means nothing in JavaScript is that letter.
			if strings.ContainsRune("AGZzpPaehRXQEKNgo<'", rune(rest[0])) {
				continue
			}
			b.WriteByte(c)
			c = rest[0]
			i++
		case c == '[' && inClass:
			b.WriteByte('\\')
		case c == '[' || c == ']':
			inClass = c == '['
		case inClass:
		case c == '(' && strings.HasPrefix(rest, "?"):
			if kind := strings.TrimLeft(rest[1:], "ims-"); !strings.HasPrefix(kind, ":") &&
				!plain.HasPrefix(rest[1:], "=", "!", "<") {
				return "", false
			}
		case (c == '+' || c == '*' || c == '?') && strings.HasPrefix(rest, "+"): // possessive
			return "", false
		}
		b.WriteByte(c)
	}
	return b.String(), true
}

// IsName reports whether text has only the characters of a tool's name.
func IsName(text string) bool { return isMadeOf(text, "-") }

// isMadeOf reports whether text has only ASCII letters, digits, underscores and these others.
func isMadeOf(text, others string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r >= utf8.RuneSelf || !plain.InName(byte(r)) && !strings.ContainsRune(others, r)
	})
}
