package guard

import (
	"fmt"
	"slices"
)

// Verdict is the guard's answer. A greater one overrules a lesser.
type Verdict uint8

// The verdicts.
const (
	Pass Verdict = iota
	Ask
	Deny
)

var verdictNames = [...]string{Pass: "pass", Ask: "ask", Deny: "deny"}

func (v Verdict) String() string { return verdictNames[v] }

// MarshalText returns the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's name, or "off", as a rule that passes is called.
func (v *Verdict) UnmarshalText(text []byte) error {
	i := slices.Index(verdictNames[:], string(text))
	if string(text) == "off" {
		i = int(Pass)
	}
	if i < 0 {
		return fmt.Errorf("%q is no verdict; use deny, ask or off", text)
	}
	*v = Verdict(i)
	return nil
}

// Policy is what configuration adds to the built-in rules and takes from them.
// Its globs are gitignore-style, relative to the project's root; "~/" is home.
type Policy struct {
	Secret   []string // never shown, never changed
	ReadOnly []string // never changed
	AddOnly  []string // new files only
	Except   []string // exempt from the built-in path rules

	Verdicts   map[string]Verdict // by the ID of a built-in rule
	Rules      []TeamRule
	Exceptions []Exception
}

// TeamRule stops a command or a tool that the built-in rules let pass.
type TeamRule struct {
	Command string   // its words in order, its options anywhere
	Tool    string   // or a regular expression for the whole of a tool's name
	Unless  []string // words or options that exempt a command
	Branch  string   // a glob for the branch on which it holds; empty for all
	Verdict Verdict
	Message string
	Origin  string // file and line
	Project bool   // set by the project, so Message is quoted as the project's
}

// Exception exempts one command or some paths from one rule.
type Exception struct {
	Rule    string
	Command string // matched as a [TeamRule]'s is
	Path    string // or a glob
	Origin  string // file and line
}
