package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// isPattern reports whether the word being built is matched against the disk.
func (x *expansion) isPattern(w Word) bool {
	if !x.split || w.Text == "[" || !w.Known() {
		return false
	}
	wildcards := "*?["
	if x.state.excludes {
		wildcards = "*?[(<^"
	} else if x.zsh {
		wildcards = "*?[(<"
	}
	return slices.ContainsFunc(x.pieces, func(p piece) bool { return !p.quoted && strings.ContainsAny(p.Text, wildcards) })
}

// glob returns the word being built as a pattern, in which an extended glob is a *.
func (x *expansion) glob() string {
	return x.globWith(func(*syntax.ExtGlob) string { return "*" })
}

func (x *expansion) globWith(extended func(*syntax.ExtGlob) string) string {
	var glob strings.Builder
	for _, p := range x.pieces {
		switch {
		case p.extended != nil:
			glob.WriteString(extended(p.extended))
		case p.quoted:
			text := QuoteGlob(p.Text)
			for _, special := range [...]string{"(", "^", "~"} {
				text = strings.ReplaceAll(text, special, `\`+special)
			}
			glob.WriteString(text)
		default:
			glob.WriteString(p.Text)
		}
	}
	return glob.String()
}

// matches returns the names that match the word being built, and whether the word
// vanishes if there are none.
func (x *expansion) matches() (names []string, optional bool) {
	switch {
	case slices.ContainsFunc(x.pieces, func(p piece) bool { return p.extended != nil }):
		return x.extendedGlob(), false
	case x.zsh:
		return x.zshGlob(x.glob())
	}
	return x.Host.Glob(x.state.dir, x.glob()), false
}

// extendedGlob returns the names that match a word with bash's @(a|b) or its kin.
// Where that takes more than alternatives, it errs toward more names.
func (x *expansion) extendedGlob() []string {
	var negated, wildcards int
	names := x.matchAny(alternate(x.globWith(func(g *syntax.ExtGlob) string {
		group := "(" + g.Pattern.Value + ")"
		switch g.Op {
		case syntax.GlobOne:
			return group
		case syntax.GlobZeroOrOne:
			return "(|" + group + ")"
		case syntax.GlobOneOrMore:
			return group + "*"
		case syntax.GlobExcept:
			negated++
		}
		return "*"
	})))
	for _, p := range x.pieces {
		if !p.quoted && strings.ContainsAny(p.Text, "*?[") {
			wildcards++
		}
	}
	if negated != 1 || wildcards != 1 { // another wildcard may match what !(…) does not
		return names
	}
	patterns := alternate(x.globWith(func(g *syntax.ExtGlob) string { return "(" + g.Pattern.Value + ")" }))
	if len(patterns) == 1 && strings.HasSuffix("/"+patterns[0], "/*") { // too many to tell
		return names
	}
	spared := x.matchAny(patterns)
	return slices.DeleteFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(spared, name)
		return found
	})
}

// matchAny returns the names that match any of the patterns, in order.
func (x *expansion) matchAny(patterns []string) (names []string) {
	for _, pattern := range patterns {
		if strings.ContainsAny(pattern, `*?[\`) {
			names = append(names, x.Host.Glob(x.state.dir, pattern)...)
		} else if x.Host.Stat(x.state.dir, pattern) != Missing {
			names = append(names, pattern)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// zshGlob returns the names that match a pattern with (a|b), <1-9> or qualifiers,
// and whether the word vanishes if there are none. Of the qualifiers that narrow
// a match, only those for files and folders are applied.
func (x *expansion) zshGlob(pattern string) (matches []string, optional bool) {
	pattern, qualifiers := cutQualifiers(pattern)
	var spared []string
	if x.state.excludes {
		pattern, spared = cutExclusions(pattern)
	}
	patterns := alternate(numberRanges(pattern))
	if strings.Contains(qualifiers, "D") {
		for _, p := range patterns {
			dir, name := path.Split(p)
			if strings.HasPrefix(name, "*") {
				patterns = append(patterns, dir+"."+name)
			}
		}
	}
	matches = x.matchAny(patterns)
	for _, pattern := range spared {
		matches = slices.DeleteFunc(matches, Matcher(pattern))
	}
	unwanted := Unsure
	switch strings.Trim(qualifiers, "DN") {
	case ".":
		unwanted = Folder
	case "/":
		unwanted = File
	}
	if unwanted != Unsure {
		matches = slices.DeleteFunc(matches, func(name string) bool { return x.Host.Stat(x.state.dir, name) == unwanted })
	}
	return matches, strings.Contains(qualifiers, "N")
}

// cutExclusions returns what a pattern with ^ or ~ starts from, and the patterns of what it leaves out.
// A ^ is read only at the start of a name, and beside ** it errs toward more names.
func cutExclusions(pattern string) (rest string, spared []string) {
	for {
		at := strings.LastIndexByte(pattern, '~')
		if at < 1 || pattern[at-1] == '\\' {
			break
		}
		spared = append(spared, alternate(pattern[at+1:])...)
		pattern = pattern[:at]
	}
	names := strings.Split(pattern, "/")
	for i, name := range names {
		negated, ok := strings.CutPrefix(name, "^")
		if !ok {
			continue
		}
		if !strings.Contains(pattern, "**") {
			names[i] = negated
			spared = append(spared, alternate(strings.Join(names, "/"))...)
		}
		names[i] = "*"
	}
	return strings.Join(names, "/"), spared
}

// cutQualifiers takes from a pattern a last group that holds no alternatives.
func cutQualifiers(pattern string) (rest, qualifiers string) {
	open := strings.LastIndex(pattern, "(")
	if open < 1 || pattern[open-1] == '\\' || !strings.HasSuffix(pattern, ")") {
		return pattern, ""
	}
	qualifiers = pattern[open+1 : len(pattern)-1]
	if strings.Contains(qualifiers, "|") {
		return pattern, ""
	}
	return pattern[:open], qualifiers
}

// numberRanges widens each <1-9> to any number.
func numberRanges(pattern string) string {
	before, rest, _ := strings.Cut(pattern, "<")
	bounds, after, closed := strings.Cut(rest, ">")
	if !closed || strings.Trim(bounds, "0123456789") != "-" {
		return pattern
	}
	return before + "[0-9]*" + numberRanges(after)
}

// maxAlternatives bounds the patterns that one word stands for. Past it, a group matches anything.
const maxAlternatives = 64

// alternate returns a pattern for each choice among the (a|b) groups in one.
func alternate(pattern string) (patterns []string) {
	for todo := []string{pattern}; len(todo) > 0; todo = todo[1:] {
		before, group, after, found := cutGroup(todo[0])
		if !found {
			patterns = append(patterns, todo[0])
			continue
		}
		choices := strings.Split(group, "|")
		if len(patterns)+len(todo)+len(choices) > maxAlternatives || len(todo[0]) > maxPath {
			start, _, _ := strings.Cut(pattern, "(")
			dir, _ := path.Split(start)
			return []string{dir + "*"}
		}
		for _, choice := range choices {
			todo = append(todo, before+choice+after)
		}
	}
	return patterns
}

// cutGroup finds the first innermost pair of parentheses that are not escaped.
func cutGroup(pattern string) (before, group, after string, found bool) {
	open := -1
	for i := 0; i < len(pattern); i++ {
		switch {
		case pattern[i] == '\\':
			i++
		case pattern[i] == '(':
			open = i
		case pattern[i] == ')' && open >= 0:
			return pattern[:open], pattern[open+1 : i], pattern[i+1:], true
		}
	}
	return "", "", "", false
}
