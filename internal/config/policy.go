package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/state/trust"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

// This file reads the keys that make up the guard's policy.

func (l *layer) askInBypass(n *node) {
	if n.kind != unstable.Bool {
		l.bad(n, `"ask_in_bypass" must be true or false`, "Write either, without quotes.")
		return
	}
	ask := n.text == "true"
	l.set(n, change{
		Setting: Setting{Key: n.key, Value: n.text}, effect: loosensIf(ask && !l.AskInBypass),
		apply: func() { l.AskInBypass = ask },
	})
}

func (l *layer) path(list *node) {
	var globs *[]string
	switch list.key {
	case "secret":
		globs = &l.Policy.Secret
	case "read_only":
		globs = &l.Policy.ReadOnly
	case "add_only":
		globs = &l.Policy.AddOnly
	case "except":
		globs = &l.Policy.Except
	default:
		return
	}
	for _, n := range items(list) {
		if glob := l.checked(n, checkGlob); glob != "" {
			l.set(n, change{
				Setting: Setting{Key: "paths." + n.key, Value: strconv.Quote(glob)},
				effect:  loosensIf(n.key == "except"),
				apply:   func() { *globs = append(*globs, l.anchor(glob)) },
			})
		}
	}
}

// anchor makes the glob of an enclosing project absolute, since the guard
// counts from the root of the current one.
func (l *layer) anchor(pattern string) string {
	if l.source != enclosing || strings.HasPrefix(pattern, "~/") || strings.HasPrefix(pattern, "//") {
		return pattern
	}
	if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	root := glob.Literal(strings.Trim(filepath.ToSlash(filepath.Dir(l.file)), "/"))
	return "//" + strings.TrimPrefix(root+"/"+strings.TrimPrefix(pattern, "/"), "/")
}

// builtinRules returns the guard's rules, which most files never need.
func (m *merge) builtinRules() []guard.Rule {
	if m.rules == nil {
		m.rules = guard.Rules()
	}
	return m.rules
}

func ids(rules []guard.Rule) []string {
	ids := make([]string, len(rules))
	for i, r := range rules {
		ids[i] = r.ID
	}
	return ids
}

// teamRuleIDs are what the findings of a [[rule]] and of [paths] carry.
var teamRuleIDs = []string{guard.TeamRuleID, "paths.secret", "paths.read-only", "paths.add-only"}

// Exemptible returns the ids of the rules that an [[exception]] can name.
func Exemptible() []string { return append(ids(guard.Rules()), teamRuleIDs...) }

func (l *layer) verdicts(n *node) {
	if n.kind != unstable.Table {
		l.verdict(n, n.key)
		return
	}
	for _, kid := range n.kids { // an id without quotes is a dotted key
		l.verdict(kid, n.key+"."+kid.key)
	}
}

func (l *layer) verdict(n *node, id string) {
	var verdict guard.Verdict
	rules := l.builtinRules()
	i := slices.IndexFunc(rules, func(r guard.Rule) bool { return r.ID == id })
	if i < 0 {
		l.bad(n, quote(id)+" is no built-in rule", l.likely(id, ids(rules)))
		return
	}
	if verdict.UnmarshalText([]byte(l.oneOf(n, "verdict", verdictNames))) != nil {
		return
	}
	current, ok := l.Policy.Verdicts[id]
	if !ok {
		current = rules[i].Verdict
	}
	l.set(n, change{
		Setting: Setting{Key: "verdicts." + id, Value: strconv.Quote(n.text)}, effect: loosensIf(verdict < current),
		apply: func() {
			if l.Policy.Verdicts == nil {
				l.Policy.Verdicts = map[string]guard.Verdict{}
			}
			l.Policy.Verdicts[id] = verdict
		},
	})
}

func (l *layer) exception(n *node) {
	e := guard.Exception{
		Rule:    l.text(n.get("rule")),
		Command: l.checked(n.get("command"), nil),
		Path:    l.checked(n.get("path"), checkGlob),
		Origin:  l.origin(n),
	}
	switch known := append(ids(l.builtinRules()), teamRuleIDs...); {
	case !slices.Contains(known, e.Rule):
		l.bad(cmp.Or(n.get("rule"), n), quote(e.Rule)+" is no rule", l.likely(e.Rule, known))
	case !l.either(n, "command", "path") || e.Command+e.Path == "":
	default:
		l.set(n, change{
			Setting: Setting{Key: "exception", Value: inline(n, keys("exception")...)}, effect: trust.Loosens,
			apply: func() { l.Policy.Exceptions = append(l.Policy.Exceptions, e) },
		})
	}
}
