package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/regex"
)

// Bounds on what a stranger's file can make the guard match or say.
const (
	maxPattern      = 1024 // bytes in a glob, a command or a tool's pattern
	maxAlternatives = 64   // that the braces of one glob stand for
	maxMessage      = 300  // characters
)

// text returns the string at n. It is empty if n is absent or no string.
func (l *layer) text(n *node) string {
	switch {
	case n == nil:
		return ""
	case n.kind == unstable.Array:
		l.bad(n, quote(n.key)+" must be one text, not a list", `Put all of it in one pair of "quotes".`)
		return ""
	case n.kind != unstable.String:
		l.bad(n, quote(n.key)+" must be text", `Put it in "quotes".`)
		return ""
	}
	return n.text
}

// items returns the members of a list. A lone value counts as a list of one.
func items(n *node) []*node {
	switch {
	case n == nil:
		return nil
	case n.kind == unstable.Array:
		return n.kids
	}
	return []*node{n}
}

// checked returns the string at n if it passes check, and else the empty one.
func (l *layer) checked(n *node, check func(string) error) string {
	s := l.text(n)
	if n == nil || n.kind != unstable.String {
		return ""
	}
	if l.vetted {
		return s
	}
	var err error
	switch {
	case strings.TrimSpace(s) == "":
		s, err = n.key, errors.New("is empty")
	case len(s) > maxPattern:
		err = fmt.Errorf("is over %d bytes long", maxPattern)
	case strings.ContainsFunc(s, plain.Invisible):
		err = errors.New("holds an invisible character, as pasted text may")
	case check != nil:
		err = check(s)
	}
	if err != nil {
		l.bad(n, fmt.Sprintf("%s %s", quote(s), oneLine(err.Error())), "Correct or remove it.")
		return ""
	}
	return s
}

// list returns those strings at n that pass check.
func (l *layer) list(n *node, check func(string) error) []string {
	var list []string
	for _, item := range items(n) {
		if s := l.checked(item, check); s != "" {
			list = append(list, s)
		}
	}
	return list
}

// some is [layer.list] for a key that, with an empty list, would name everything or nothing.
func (l *layer) some(n *node, check func(string) error) []string {
	if n != nil && len(items(n)) == 0 {
		l.bad(n, quote(n.key)+" is empty", "Fill or remove it.")
	}
	return l.list(n, check)
}

func checkGlob(glob string) error {
	alternatives := 1
	for _, group := range strings.Split(glob, "{")[1:] {
		if alternatives *= 1 + strings.Count(group, ","); alternatives > maxAlternatives {
			return fmt.Errorf("has over %d alternatives in braces", maxAlternatives)
		}
	}
	for _, escaped := range strings.Split(glob, `\`)[1:] {
		if escaped == "" || !strings.ContainsAny(escaped[:1], "[]{}?!# ") {
			return errors.New("has a backslash, but globs separate folders with / on every system")
		}
	}
	switch {
	case strings.HasPrefix(glob, "!"):
		return errors.New("is negated, which no glob can be")
	case !doublestar.ValidatePattern(glob):
		return errors.New("is no glob: a bracket or brace is not closed")
	}
	return nil
}

func checkTool(pattern string) error {
	if strings.Contains(pattern, "{") {
		return errors.New("counts repeats with {, which a tool's pattern may not")
	}
	if !strings.ContainsAny(strings.ReplaceAll(pattern, ".*", ""), `\*+?()[]`) {
		return nil // the usual case, which cannot be wrong
	}
	return regex.Check(pattern)
}

// A unit is what may follow the number in a size or a time.
type unit struct {
	names  string
	factor int64
}

var (
	sizes = []unit{{"b", 1}, {"k kb kib", 1 << 10}, {"m mb mib", 1 << 20}, {"g gb gib", 1 << 30}}
	times = []unit{
		{"sec second seconds", int64(time.Second)}, {"min minute minutes", int64(time.Minute)},
		{"hour hours", int64(time.Hour)}, {"d day days", int64(24 * time.Hour)},
	}
)

// amount reads a positive number and its unit. It returns 0 for anything else.
func amount(s string, units []unit) int64 {
	digits := strings.TrimRightFunc(s, unicode.IsLetter)
	number, _ := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	for _, u := range units {
		for name := range strings.FieldsSeq(u.names) {
			if n := number * float64(u.factor); strings.EqualFold(name, s[len(digits):]) && n >= 1 && n < 1<<62 {
				return int64(n)
			}
		}
	}
	return 0
}

func (l *layer) size(n *node) int64 {
	size := amount(n.text, sizes)
	if size == 0 {
		l.bad(n, quote(n.text)+" is no size", `Give a number and a unit, like "20 MB" or "1 GB".`)
	}
	return size
}

func (l *layer) duration(n *node) time.Duration {
	d, err := time.ParseDuration(strings.ReplaceAll(n.text, " ", ""))
	if err != nil {
		d = time.Duration(amount(n.text, times))
	}
	if d <= 0 {
		l.bad(n, quote(n.text)+" is no length of time", `Give a number and a unit, like "90s", "5m" or "14d".`)
	}
	return max(d, 0)
}

// quote makes a short, inert string of text from a file.
func quote(s string) string { return fmt.Sprintf("%.60q", s) }

func oneLine(s string) string { return plain.Flat(s, maxMessage) }

// oneOf returns the string at n if it is among the choices.
func (l *layer) oneOf(n *node, what string, choices []string) string {
	s := l.checked(n, nil)
	if s != "" && !slices.Contains(choices, s) {
		l.bad(n, quote(s)+" is no "+what, l.likely(s, choices))
		return ""
	}
	return s
}

// someOf returns those strings in a list that are among the choices. A list must name one.
func (l *layer) someOf(list *node, what string, choices []string) []string {
	if list != nil && len(items(list)) == 0 {
		l.bad(list, quote(list.key)+" is empty", "Use some of "+strings.Join(choices, ", ")+".")
	}
	var chosen []string
	for _, n := range items(list) {
		if s := l.oneOf(n, what, choices); s != "" {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

// either reports whether n has exactly one of two keys.
func (l *layer) either(n *node, a, b string) bool {
	if (n.get(a) == nil) == (n.get(b) == nil) {
		l.bad(n, "this "+header(n.key)+" is ignored", "Give it either "+quote(a)+" or "+quote(b)+".")
		return false
	}
	return true
}

// inline writes some of a table's keys as an inline table.
func inline(table *node, keys ...string) string {
	var pairs []string
	for _, key := range keys {
		var values []string
		for _, n := range items(table.get(key)) {
			values = append(values, strconv.Quote(n.text))
		}
		if len(values) == 1 {
			pairs = append(pairs, key+" = "+values[0])
		} else if len(values) > 1 {
			pairs = append(pairs, key+" = ["+strings.Join(values, ", ")+"]")
		}
	}
	return "{ " + strings.Join(pairs, ", ") + " }"
}
