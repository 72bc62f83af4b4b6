package config

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/snaphook/snaphook/internal/state/trust"
)

// keys lists what a table may hold. It is nil where the user names the keys.
func keys(table string) []string {
	switch table {
	case "":
		return []string{
			"off", "ask_in_bypass", "paths", "verdicts", "rule", "exception", "format", "gate", "context", "notify",
			"checkpoint",
		}
	case "paths":
		return []string{"secret", "read_only", "add_only", "except"}
	case "rule":
		return ruleKeys
	case "exception":
		return []string{"rule", "command", "path"}
	case "gate":
		return []string{"on", "changed", "run", "each", "dir", "timeout", "also"}
	case "context":
		return []string{"notes", "files", "run"}
	case "notify":
		return []string{"run", "on", "after"}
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
	// A managed file keeps the protecting hooks on.
	protectingHooks = []string{"guard", "secrets", "log", "audit", "checkpoint"}
	otherHooks      = []string{"gate", "format", "notify", "context", "backup"}

	verdictNames = []string{"deny", "ask", "off"}
)

func hookNames() []string { return slices.Concat(protectingHooks, otherHooks) }

// document applies a file in a fixed order, so that moving a table about does
// not change what was approved.
func (l *layer) document(file document) {
	doc := file.root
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
		{"paths", l.path},
		{"verdicts", l.verdicts},
		{"format", l.formatter},
		{"context", l.context},
		{"checkpoint", l.limit},
	} {
		table := doc.get(section.name)
		if table == nil {
			continue
		}
		l.table(table, section.name) // an unknown key spoils no other
		if table.kind == unstable.Table {
			for _, n := range table.kids {
				section.apply(n)
			}
		}
	}
	if n := doc.get("notify"); n != nil {
		l.notify(n)
	}
	rules := items(doc.get("rule"))
	l.Policy.Rules = slices.Grow(l.Policy.Rules, len(rules))
	l.vetted = file.sound // a rule's checks depend on its text alone
	for _, n := range rules {
		l.rule(n)
	}
	l.vetted = false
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

func (l *layer) off(n *node) {
	name := l.oneOf(n, "built-in hook", hookNames())
	if name == "" {
		return
	}
	protects := slices.Contains(protectingHooks, name) || name == "gate" && l.manages("gate")
	l.set(n, change{
		Setting: Setting{Key: "off", Value: strconv.Quote(name)}, effect: trust.Loosens, safe: !protects,
		apply: func() { l.Off = append(l.Off, name) },
	})
}

// harmlessFileLimit leaves out nothing that is written by hand.
const harmlessFileLimit = 20 << 20

// limit sets one of the checkpoint's limits. A smaller one loses work and a
// larger one costs time and disk, so a project needs approval for either.
func (l *layer) limit(n *node) {
	var limit *int64
	var value int64
	switch n.key {
	case "max_file":
		limit = &l.Checkpoint.File
		value = l.size(n)
	case "max_total":
		limit = &l.Checkpoint.Total
		value = l.size(n)
	case "max_age":
		limit = (*int64)(&l.Checkpoint.Age)
		value = int64(l.duration(n))
	}
	if value <= 0 {
		return
	}
	lowers := value < cmp.Or(*limit, harmlessFileLimit)
	if lowers && n.key != "max_file" && l.ofProject() {
		l.bad(n, "a project cannot lower "+n.key+", as that would erase other projects' checkpoints",
			"Set it in ~/.config/snaphook/config.toml.")
		return
	}
	l.set(n, change{
		Setting: Setting{Key: "checkpoint." + n.key, Value: strconv.Quote(n.text)},
		effect:  trust.Loosens,
		safe:    !lowers,
		apply:   func() { *limit = value },
	})
}
