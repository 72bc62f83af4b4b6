package guard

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

// verdict returns what p makes of a built-in rule.
func (p *Policy) verdict(rule *Rule) Verdict {
	if verdict, set := p.Verdicts[rule.ID]; set {
		return verdict
	}
	return rule.Verdict
}
