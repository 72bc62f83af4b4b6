package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/snaphook/snaphook/internal/glob"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/trust"
)

// keys lists what a table may hold. It is nil where the user names the keys.
func keys(table string) []string {
	switch table {
	case "":
		return []string{"off", "ask_in_bypass", "paths", "verdicts", "rule", "exception", "format", "gate", "context", "checkpoint"}
	case "paths":
		return []string{"secret", "read_only", "add_only", "except"}
	case "rule":
		return []string{"command", "tool", "unless", "branch", "verdict", "message"}
	case "exception":
		return []string{"rule", "command", "path"}
	case "gate":
		return []string{"changed", "run", "each", "dir", "timeout", "also"}
	case "context":
		return []string{"notes"}
	case "checkpoint":
		return []string{"max_file", "max_total", "max_age"}
	}
	return nil
}

func header(table string) string {
	if table == "rule" || table == "exception" || table == "gate" {
		return "[[" + table + "]]"
	}
	return "[" + table + "]"
}

var (
	hookNames    = []string{"guard", "secrets", "log", "audit", "checkpoint", "gate", "format", "notify", "context", "backup"}
	verdictNames = []string{"deny", "ask", "off"}
)

// document applies a file in a fixed order, so that moving a table about does
// not change what was approved.
func (l *layer) document(doc *node) {
	l.table(doc, "")
	for _, n := range items(doc.get("off")) {
		l.off(n)
	}
	if n := doc.get("ask_in_bypass"); n != nil {
		l.askInBypass(n)
	}
	for _, section := range []struct {
		name  string
		apply func(*node)
	}{
		{"paths", l.path}, {"verdicts", l.verdicts}, {"format", l.formatter}, {"context", l.notes}, {"checkpoint", l.limit},
	} {
		if table := doc.get(section.name); table != nil && (l.table(table, section.name) || table.kind == unstable.Table) {
			for _, n := range table.kids {
				section.apply(n)
			}
		}
	}
	rules := items(doc.get("rule"))
	l.Policy.Rules, l.Settings = slices.Grow(l.Policy.Rules, len(rules)), slices.Grow(l.Settings, len(rules))
	for _, n := range rules {
		if l.table(n, "rule") || n.kind == unstable.Table {
			l.rule(n)
		}
	}
	for _, n := range items(doc.get("exception")) {
		if l.table(n, "exception") { // with a key misspelt, it could exempt more than was meant
			l.exception(n)
		}
	}
	if l.source == enclosing {
		return // its gates are about its own tree
	}
	for _, n := range items(doc.get("gate")) {
		if l.table(n, "gate") || n.kind == unstable.Table {
			l.gate(n)
		}
	}
}

// oneOf returns the string at n if it is among the choices.
func (l *layer) oneOf(n *node, what string, choices []string) string {
	s := l.checked(n, nil)
	if s != "" && !slices.Contains(choices, s) {
		l.bad(n, quote(s)+" is no "+what, l.likely(s, choices))
		return ""
	}
	return s
}

func (l *layer) off(n *node) {
	name := l.oneOf(n, "built-in hook", hookNames)
	if name == "" {
		return
	}
	protects := slices.Contains(hookNames[:5], name) ||
		name == "gate" && len(l.Gates) > 0 && strings.HasPrefix(l.Gates[0].Origin, l.Managed+":")
	l.set(n, change{
		Setting: Setting{Key: "off", Value: strconv.Quote(name)}, effect: trust.Loosens, safe: !protects,
		apply: func() { l.Off = append(l.Off, name) },
	})
}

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
	i := slices.Index(keys("paths"), list.key)
	if i < 0 {
		return
	}
	globs := [...]*[]string{&l.Policy.Secret, &l.Policy.ReadOnly, &l.Policy.AddOnly, &l.Policy.Except}[i]
	for _, n := range items(list) {
		if glob := l.checked(n, checkGlob); glob != "" {
			l.set(n, change{
				Setting: Setting{Key: "paths." + n.key, Value: strconv.Quote(glob)}, effect: loosensIf(n.key == "except"),
				apply: func() { *globs = append(*globs, l.anchor(glob)) },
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

// either reports whether n has exactly one of two keys.
func (l *layer) either(n *node, a, b string) bool {
	if (n.get(a) == nil) == (n.get(b) == nil) {
		l.bad(n, "this "+header(n.key)+" is ignored", "Give it either "+quote(a)+" or "+quote(b)+".")
		return false
	}
	return true
}

func (l *layer) rule(n *node) {
	r := guard.TeamRule{
		Command: l.checked(n.get("command"), nil),
		Tool:    l.checked(n.get("tool"), checkTool),
		Unless:  l.list(n.get("unless"), nil),
		Branch:  l.checked(n.get("branch"), checkGlob),
		Verdict: guard.Deny,
		Message: oneLine(l.text(n.get("message"))),
		Origin:  l.origin(n),
		Project: l.source >= enclosing,
	}
	if l.oneOf(n.get("verdict"), "verdict for a [[rule]]", verdictNames[:2]) == "ask" {
		r.Verdict = guard.Ask
	}
	if l.either(n, "command", "tool") && r.Command+r.Tool != "" {
		// It only tightens, and rules are many, so it takes the short way.
		l.Policy.Rules = append(l.Policy.Rules, r)
		l.Settings = append(l.Settings, Setting{"rule", r.Verdict.String() + " " + r.Command + r.Tool, Place{l.file, n.line}})
	}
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
	case e.Rule == guard.TeamRuleID && e.Path != "":
		l.bad(n, "a [[rule]] looks at no path, so this [[exception]] is ignored", `Give it "command".`)
	default:
		l.set(n, change{
			Setting: Setting{Key: "exception", Value: inline(n, keys("exception")...)}, effect: trust.Loosens,
			apply: func() { l.Policy.Exceptions = append(l.Policy.Exceptions, e) },
		})
	}
}

func (l *layer) formatter(n *node) {
	f := Formatter{Glob: l.checked(&node{line: n.line, kind: unstable.String, text: n.key}, checkGlob), Origin: l.origin(n)}
	args, err := split(l.text(n))
	if err != nil {
		l.bad(n, quote(n.text)+" "+err.Error(), "Name one program and its options.")
	}
	if err != nil || f.Glob == "" || n.kind != unstable.String {
		return
	}
	safe := !runsProjectCode(n.text)
	f.Args, f.Trusted = args, l.source == project || l.source == user && !safe
	l.set(n, change{
		Setting: Setting{Key: "format." + strconv.Quote(n.key), Value: strconv.Quote(n.text)}, effect: trust.Runs, safe: safe,
		apply: func() { l.Formatters = append(l.Formatters, f) },
	})
}

func (l *layer) gate(n *node) {
	g := Gate{
		Changed: l.list(n.get("changed"), checkGlob),
		Timeout: defaultGateTimeout,
		Origin:  l.origin(n),
	}
	if n.get("run") == nil && n.get("also") == nil {
		l.bad(n, "this [[gate]] checks nothing", `Give it "run" or "also".`)
	}
	// A checklist runs nothing, so it is kept apart and needs no approval.
	if list := g; n.get("also") != nil {
		if list.Also = l.list(n.get("also"), checkGlob); list.Also != nil {
			l.set(n, change{
				Setting: Setting{Key: "gate", Value: inline(n, "changed", "also")},
				apply:   func() { l.Gates = append(l.Gates, list) },
			})
		}
	}
	g.Run = strings.TrimSpace(l.text(n.get("run")))
	g.Each, g.Dir = l.checked(n.get("each"), checkName), l.checked(n.get("dir"), checkLocal)
	if timeout := n.get("timeout"); timeout != nil {
		g.Timeout = cmp.Or(l.duration(timeout), g.Timeout)
	}
	placed := n.get("each") != nil || n.get("dir") != nil
	if g.Run == "" || placed && (!l.either(n, "each", "dir") || g.Each+g.Dir == "") {
		return
	}
	l.set(n, change{
		Setting: Setting{Key: "gate", Value: inline(n, "run", "changed", "each", "dir", "timeout")},
		effect:  trust.Runs, safe: !runsProjectCode(g.Run),
		apply: func() { l.Gates = append(l.Gates, g) },
	})
}

func checkName(name string) error {
	if strings.ContainsAny(name, `/\*`) {
		return errors.New(`is no file name such as "go.mod"`)
	}
	return nil
}

func checkLocal(dir string) error {
	if !filepath.IsLocal(dir) {
		return errors.New("is no folder inside the project")
	}
	return nil
}

// runsProjectCode reports whether a command from the user's own file is known
// to start a project's scripts, plugins or tests. A stranger's repository would
// gain a way in through it, so it too waits for trust.
func runsProjectCode(command string) bool {
	const runners = " bun bundle cargo composer deno dotnet dprint eslint go gradle jest just make mix mvn mypy node npm npx" +
		" php-cs-fixer pnpm poetry pre-commit prettier pytest python python3 rake rubocop rustfmt stylelint swift task tox uv vitest yarn "
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"", r) }) {
		relative := strings.Contains(word, "/") && !filepath.IsAbs(word) && !strings.ContainsAny(word[:1], "~$-<>2")
		if relative || strings.Contains(runners, " "+filepath.Base(word)+" ") {
			return true
		}
	}
	return false
}

func (l *layer) notes(list *node) {
	if list.key != "notes" {
		return
	}
	for _, n := range items(list) {
		if note := strings.TrimSpace(l.text(n)); note != "" {
			l.set(n, change{
				Setting: Setting{Key: "context.notes", Value: strconv.Quote(note)}, effect: trust.Notes,
				apply: func() { l.Notes = append(l.Notes, note) },
			})
		}
	}
}

// limit sets one of the checkpoint's limits. A smaller one loses work and a
// larger one costs time and disk, so a project needs approval for either.
func (l *layer) limit(n *node) {
	var limit *int64
	var value int64
	switch n.key {
	case "max_file":
		limit, value = &l.Checkpoint.File, l.size(n)
	case "max_total":
		limit, value = &l.Checkpoint.Total, l.size(n)
	case "max_age":
		limit, value = (*int64)(&l.Checkpoint.Age), int64(l.duration(n))
	}
	if value > 0 {
		l.set(n, change{
			Setting: Setting{Key: "checkpoint." + n.key, Value: strconv.Quote(n.text)}, effect: trust.Loosens, safe: value >= *limit,
			apply: func() { *limit = value },
		})
	}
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
