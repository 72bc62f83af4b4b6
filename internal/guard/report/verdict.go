package report

import (
	"fmt"
	"slices"
)

// Verdict is the guard's answer. A greater one overrules a lesser.
type Verdict uint8

// The verdicts.
const (
	Pass Verdict = iota
	Note         // the call runs, and the model is told something
	Ask
	Deny
)

var verdictNames = [...]string{Pass: "pass", Note: "note", Ask: "ask", Deny: "deny"}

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
