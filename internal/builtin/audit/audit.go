// Package audit says what changed in Claude Code's settings and skills, without
// keeping or repeating a value that may be secret. [Read] a file before and
// after, and compare the two with [Facts.Changes].
package audit

import (
	"fmt"
	"maps"
	"slices"
)

// Facts is what one file says. An absent file says nothing.
type Facts struct {
	// Values holds each fact under the words that show it, such as `env PATH`.
	Values  map[string]Fact `json:"values,omitempty"`
	Ignored string          `json:"ignored,omitempty"` // why the client ignores the file
}

// Fact is one thing that a file says.
type Fact struct {
	Kind Kind   `json:"kind,omitempty"`
	Hash string `json:"hash"` // of what its words leave unsaid
}

// Kind is what a fact does to hooks or permissions, if anything.
type Kind string

const (
	other       Kind = ""
	grant       Kind = "grant" // it lets the agent do more
	limit       Kind = "limit" // it lets the agent do less
	hook        Kind = "hook"
	ownHook     Kind = "own-hook" // one of snaphook's
	ownPlugin   Kind = "own-plugin"
	allOff      Kind = "all-off"
	managedOnly Kind = "managed-only"
)

// Changes lists how the facts differ from earlier ones, a line each.
func (f Facts) Changes(before Facts) []string {
	if f.Ignored != "" {
		if f.Ignored == before.Ignored {
			return nil
		}
		return []string{"the whole file is ignored: " + f.Ignored}
	}
	var lines []string
	add := func(line string, widens bool) {
		if widens {
			line += " (widens permissions)"
		}
		lines = append(lines, line)
	}
	if before.Ignored != "" {
		add("the file is valid again", false)
	}
	for _, words := range slices.Sorted(maps.Keys(before.Values)) {
		if _, kept := f.Values[words]; !kept {
			add("removed "+words, before.Values[words].Kind == limit)
		}
	}
	for _, words := range slices.Sorted(maps.Keys(f.Values)) {
		if old, was := before.Values[words]; !was {
			add("added "+words, f.Values[words].Kind == grant)
		} else if old != f.Values[words] {
			add("changed "+words, false)
		}
	}
	return lines
}

// TurnsHooksOff says how the change from before does so, or is empty.
func (f Facts) TurnsHooksOff(before Facts) string {
	lost := func(kinds ...Kind) int { return before.count(kinds...) - f.count(kinds...) }
	switch {
	case f.Ignored != "" && before.Ignored == "" && before.count(hook, ownHook) > 0:
		return "is now ignored with all its hooks, as " + f.Ignored
	case f.Ignored != "":
		return ""
	case f.count(allOff) > 0:
		// Whatever is known of before: no event reports the change that turns hooks back on.
		return "now sets disableAllHooks"
	case f.count(managedOnly) > before.count(managedOnly):
		return "now sets allowManagedHooksOnly"
	case lost(hook, ownHook) > 0:
		return fmt.Sprintf("lost %d of its hooks", lost(hook, ownHook))
	case lost(ownHook) > 0 || lost(ownPlugin) > 0:
		return "no longer runs snaphook as it did"
	}
	return ""
}

func (f Facts) count(kinds ...Kind) (n int) {
	for _, fact := range f.Values {
		if slices.Contains(kinds, fact.Kind) {
			n++
		}
	}
	return n
}
