package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/state/trust"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/regex"
)

const maxNote = 4000 // bytes

var (
	ruleKeys = []string{
		"command", "tool", "path", "prompt", "contains", "lacks", "unless", "branch", "dir", "unless_dir", "verdict",
		"message",
	}
	subjectKeys      = []string{"command", "tool", "path", "prompt"}
	ruleVerdictNames = []string{"deny", "ask", "note"}
)

// narrowings are the keys that narrow only some subjects. On another they would
// do nothing, and leave the rule wider than it was written.
var narrowings = []struct {
	key      string
	subjects []string
}{
	{"unless", []string{"command", "path"}},
	{"dir", []string{"command"}},
	{"unless_dir", []string{"command"}},
}

// rule reads a [[rule]]. A list of commands or of paths makes one rule for each.
func (l *layer) rule(n *node) {
	var r guard.TeamRule
	var subject *node
	var values []string
	sound := l.whole(n, func() {
		if !l.table(n, "rule") {
			return
		}
		if subject = l.ruleSubject(n); subject != nil {
			values = l.subjectValues(subject)
			r = l.ruleTerms(n, subject.key)
		}
	})
	if !sound {
		return
	}
	if r.Verdict == guard.Note {
		l.note(n, r, subject.key, values)
		return
	}
	// It only tightens, and rules are many, so it takes the short way.
	l.addRules(r, subject.key, values)
	if !l.forEvent {
		l.Settings = append(l.Settings, Setting{"rule", summary(n, r.Verdict, subject), r.Place})
	}
}

func (l *layer) note(n *node, r guard.TeamRule, subject string, values []string) {
	l.set(n, change{
		Setting: Setting{Key: "rule", Value: inline(n, ruleKeys...)},
		effect:  trust.Notes,
		apply:   func() { l.addRules(r, subject, values) },
	})
}

func (l *layer) addRules(r guard.TeamRule, subject string, values []string) {
	for _, value := range values {
		switch subject {
		case "command":
			r.Command = strings.TrimSpace(value)
		case "tool":
			r.Tool = value
		case "path":
			r.Path = l.anchor(value)
		case "prompt":
			r.Prompt = value
		}
		l.Policy.Rules = append(l.Policy.Rules, r)
	}
}

// ruleSubject returns the one key that says what a rule is about.
func (l *layer) ruleSubject(n *node) *node {
	var subject *node
	for _, key := range subjectKeys {
		kid := n.get(key)
		if kid != nil && subject != nil {
			l.bad(kid, fmt.Sprintf("%q and %q cannot go together", subject.key, key), "Write a rule for each.")
			return nil
		}
		subject = cmp.Or(subject, kid)
	}
	if subject == nil {
		l.bad(n, "nothing is named to match", `Give it "command", "tool", "path" or "prompt".`)
		return nil
	}
	for _, narrowing := range narrowings {
		if kid := n.get(narrowing.key); kid != nil && !slices.Contains(narrowing.subjects, subject.key) {
			l.bad(kid, fmt.Sprintf("%q does not apply to a %s", kid.key, subject.key), `Use "lacks", or remove it.`)
		}
	}
	return subject
}

func (l *layer) subjectValues(subject *node) []string {
	switch subject.key {
	case "command":
		return l.some(subject, checkCommand)
	case "tool":
		return l.some(subject, checkTool)
	case "path":
		return l.some(subject, checkProjectGlob)
	}
	return l.some(subject, regex.Check)
}

// ruleTerms reads all of a rule but its subject.
func (l *layer) ruleTerms(n *node, subject string) guard.TeamRule {
	r := guard.TeamRule{
		Contains:   l.checked(n.get("contains"), regex.Check),
		Lacks:      l.checked(n.get("lacks"), regex.Check),
		Branches:   l.some(n.get("branch"), checkGlob),
		Dirs:       l.anchorAll(l.some(n.get("dir"), checkProjectGlob)),
		UnlessDirs: l.anchorAll(l.list(n.get("unless_dir"), checkProjectGlob)),
		Verdict:    guard.Deny,
		Place:      l.place(n),
		Project:    l.ofProject(),
	}
	if subject == "path" {
		r.Unless = l.anchorAll(l.list(n.get("unless"), checkProjectGlob))
	} else {
		r.Unless = l.list(n.get("unless"), nil)
	}
	message := l.text(n.get("message"))
	r.Message = oneLine(message)
	switch l.oneOf(n.get("verdict"), "verdict", ruleVerdictNames) {
	case "ask":
		r.Verdict = guard.Ask
	case "note":
		r.Verdict = guard.Note
		r.Message = strings.TrimSpace(plain.Lines(message))
		if r.Message == "" || len(r.Message) > maxNote {
			l.bad(n, fmt.Sprintf("a note needs a message of up to %d bytes", maxNote), `Give it such a "message".`)
		}
	}
	return r
}

func (l *layer) anchorAll(patterns []string) []string {
	for i, pattern := range patterns {
		patterns[i] = l.anchor(pattern)
	}
	return patterns
}

// summary words a rule for a list: `deny git push, branch "main"`.
func summary(n *node, verdict guard.Verdict, subject *node) string {
	var text strings.Builder
	text.WriteString(verdict.String())
	if subject.key == "path" || subject.key == "prompt" {
		text.WriteString(" " + subject.key)
	}
	for i, item := range items(subject) {
		if i > 0 {
			text.WriteString(" or")
		}
		text.WriteString(" " + item.text)
	}
	for _, kid := range n.kids {
		if kid == subject || kid.key == "verdict" || kid.key == "message" {
			continue
		}
		text.WriteString(", " + kid.key)
		for _, item := range items(kid) {
			text.WriteString(" " + item.text)
		}
	}
	return text.String()
}

// checkProjectGlob passes a glob that stays in the project.
func checkProjectGlob(pattern string) error {
	outside := plain.HasPrefix(pattern, "~", "//", "$") || shell.HasDrive(pattern)
	if outside || slices.Contains(strings.Split(pattern, "/"), "..") {
		return errors.New("leads out of the project, where only [paths] reaches")
	}
	return checkGlob(pattern)
}

// checkCommand refuses what no parsed command could match.
func checkCommand(command string) error {
	words := strings.Fields(command)
	program := slices.IndexFunc(words, func(word string) bool { return !guard.IsAssignment(word) })
	if program < 0 || strings.HasPrefix(words[program], "-") {
		return errors.New("names no program; * stands for any")
	}
	if plain.Listed("export declare local readonly typeset", words[program]) {
		return errors.New(`only sets a variable; to match the commands that get it, write "NAME=* *"`)
	}
	for i, word := range words {
		last := i == len(words)-1
		switch {
		case plain.Listed("| || && & > >> < 2>&1", word), strings.HasSuffix(word, ";") && !last:
			return errors.New("is more than one command, but a rule sees each by itself")
		case strings.Contains(word, "|"), plain.HasPrefix(word, "^", "("), strings.Contains(word, `\s`):
			return errors.New(`is a regular expression, which belongs in "contains"`)
		case plain.HasPrefix(word, `"`, "'", "`", "$("):
			return errors.New(`is quoted, but words are matched after the shell has read them; use "contains"`)
		case strings.Contains(word, "{") && strings.Contains(word, ","):
			return errors.New("has alternatives in braces; give a list of commands")
		}
	}
	return nil
}
