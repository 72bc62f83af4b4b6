package guard

import "github.com/snaphook/snaphook/internal/guard/report"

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

// TeamRule is a rule from the configuration. It has one of the first four fields,
// and holds where all the others allow.
type TeamRule struct {
	Command string // variables that are set, then its words in order and its options anywhere
	Tool    string // a regular expression for the whole of a tool's name
	Path    string // a glob for a file that changes
	Prompt  string // a regular expression

	// Regular expressions for the lines added to a Path, a Command's arguments
	// and input, a Tool's input, or the Prompt.
	Contains, Lacks string

	Unless     []string // words or options that exempt a Command; globs that exempt a Path
	Branches   []string // globs for the branches on which, and for a push to which, it holds; empty for all
	Dirs       []string // globs for the folders in which it holds for a Command; empty for all
	UnlessDirs []string // and for those in which it does not

	Verdict Verdict
	Message string
	Place   report.Place
	Project bool // set by the project, so Message is quoted as the project's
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
