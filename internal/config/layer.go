package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/state/trust"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// maxProblems keeps a file of junk from flooding the user.
const maxProblems = 20

// A source is whose a file is.
type source uint8

const (
	managed source = iota
	user
	enclosing // a project around the current one: only what it tightens applies
	project
)

// A merge is a Config in the making.
type merge struct {
	*Config
	forEvent bool         // as by [Load], not [Peek]
	rules    []guard.Rule // the built-in ones, once needed
	held     []change     // until the project is known to be trusted
}

// A layer is one file being merged.
type layer struct {
	*merge
	source source
	file   string
	vetted bool // the values now being read have passed their checks at an earlier event
	faults int  // found so far, reported or not
}

// A change is one setting, not yet in force.
type change struct {
	Setting
	effect string // on trust: one of its effects, or empty if it only tightens
	safe   bool   // it loosens nothing that a managed file protects, and runs or reads nothing of a project's
	apply  func()
}

// usesProject reports whether the change would run a project's code or show
// the model its text, whoever's file asks for that.
func (c change) usesProject() bool {
	return !c.safe && (c.effect == trust.Runs || c.effect == trust.Reads)
}

func (m *merge) add(source source, file string) {
	m.Files = append(m.Files, file)
	doc, present := m.open(file)
	if doc.root != nil {
		l := &layer{merge: m, source: source, file: file}
		l.document(doc)
		doc.keepCopy(l.faults == 0)
	}
	if present && source == managed {
		m.Managed = file
	}
}

// set decides whether a change applies now, after approval or never.
func (l *layer) set(n *node, c change) {
	c.Place = l.place(n)
	switch {
	case c.effect == "":
		l.commit(c)
	case l.source == enclosing:
	case c.effect == trust.Loosens && !c.safe && l.Managed != "":
		text := fmt.Sprintf("%s = %s is ignored, as %s lets no other file loosen the rules",
			c.Key, oneLine(c.Value), l.Managed)
		l.report(Refused, n, text, "Remove it, or ask your administrator to set it there.")
	case l.source == project, l.source == user && c.usesProject():
		l.held = append(l.held, c)
		item := trust.Item{Effect: c.effect, Text: c.Key + " = " + c.Value, Origin: c.Origin()}
		l.Grant.Items = append(l.Grant.Items, item)
	default:
		l.commit(c)
	}
}

func (m *merge) commit(c change) {
	c.apply()
	m.Settings = append(m.Settings, c.Setting)
}

func loosensIf(loosens bool) string {
	if loosens {
		return trust.Loosens
	}
	return ""
}

// ofProject reports whether the file came with a project, and so may be a stranger's.
func (l *layer) ofProject() bool { return l.source == project || l.source == enclosing }

func (l *layer) place(n *node) Place { return Place{File: l.file, Line: n.line} }

func (l *layer) origin(n *node) string { return l.place(n).Origin() }

func (l *layer) report(kind ProblemKind, n *node, text, fix string) {
	l.faults++
	if len(l.Problems) < maxProblems {
		l.Problems = append(l.Problems, Problem{Kind: kind, Place: l.place(n), Text: text, Fix: fix})
	}
}

func (l *layer) bad(n *node, text, fix string) { l.report(BadValue, n, text, fix) }

// whole runs read on a table that applies whole or not at all, since a part of
// it could reach further than was meant. It reports whether nothing was at fault.
func (l *layer) whole(n *node, read func()) bool {
	faults, reported := l.faults, len(l.Problems)
	read()
	for i := reported; i < len(l.Problems); i++ {
		l.Problems[i].Dropped = header(n.key)
	}
	return l.faults == faults
}

// table reports whether n is a table with none but its known keys.
func (l *layer) table(n *node, name string) bool {
	if n.kind != unstable.Table {
		l.bad(n, quote(name)+" must be a table", "Put its keys on the lines under "+header(name)+".")
		return false
	}
	known, clean := keys(name), true
	for _, kid := range n.kids {
		if known == nil || slices.Contains(known, kid.key) {
			continue
		}
		clean = false
		text := "unknown key " + quote(kid.key)
		if name != "" {
			text += " in " + header(name)
		}
		l.report(UnknownKey, kid, text, l.likelyKey(kid.key, known))
	}
	return clean
}

// likelyKey finds the key meant, or the table that it belongs in.
func (l *layer) likelyKey(key string, known []string) string {
	if slices.Contains(keys(""), key) {
		return "Move it to the top of the file, above the first [table]."
	}
	for _, table := range keys("") {
		if slices.Contains(keys(table), key) && plain.Nearest(key, known) == "" {
			return "Move it under " + header(table) + "."
		}
	}
	return l.likely(key, known)
}

// likely says what to write in place of a word that is none of the choices.
func (l *layer) likely(word string, choices []string) string {
	if len(l.Problems) >= maxProblems {
		return ""
	}
	best := plain.Nearest(word, choices)
	if i := slices.IndexFunc(choices, func(id string) bool { return strings.HasSuffix(id, "."+word) }); i >= 0 {
		best = choices[i]
	}
	if best != "" {
		return "Did you mean " + quote(best) + "?"
	}
	if len(choices) > 12 {
		return "Run `snaphook rules` for the list."
	}
	return "Use one of " + strings.Join(choices, ", ") + "."
}
