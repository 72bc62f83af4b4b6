// Package config reads snaphook's three layers of configuration: the managed
// file, the user's and the project's.
package config

import (
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/state/trust"
)

// FileName is the name of a project's configuration file.
const FileName = ".snaphook.toml"

// Config is the configuration in force in one folder.
type Config struct {
	Root  string   // the project's root; the folder itself if it is in no project
	Files []string // the files that configure it, present or not, the managed one first

	// Managed is the managed file, if there is one. No other can then loosen the rules.
	Managed string

	Off         []string // built-in hooks; see [Config.On]
	AskInBypass bool
	Policy      guard.Policy
	Formatters  []Formatter // the last that matches a file is its formatter
	Gates       []Gate
	Context     Context
	Notify      Notify
	Checkpoint  Limits

	Settings []Setting   // all that is in force and no default, in the order applied; see [Peek]
	Grant    trust.Grant // the part of the project's file that needs approval, given or not
	Problems []Problem
}

// On reports whether the built-in hook of that name is switched on.
func (c *Config) On(hook string) bool { return !slices.Contains(c.Off, hook) }

// Blind returns the problem, if there is one, that leaves the rules unknown.
// The guard then asks about every call that it does not deny.
func (c *Config) Blind() *Problem {
	for i := range c.Problems {
		if c.Problems[i].Kind == Unreadable {
			return &c.Problems[i]
		}
	}
	return nil
}

// Binds reports whether the managed file keeps the user from allowing what the
// guard found: a denial, or anything that the file itself asks for.
func (c *Config) Binds(f guard.Finding) bool {
	if c.Managed == "" {
		return false
	}
	return f.Verdict == guard.Deny || f.SetAt.File == c.Managed || c.manages("verdicts."+f.Rule)
}

// manages reports whether the managed file sets a key.
func (c *Config) manages(key string) bool {
	return slices.ContainsFunc(c.Settings, func(s Setting) bool { return s.File == c.Managed && s.Key == key })
}

// Formatter is a command that lays out the files that match a glob.
type Formatter struct {
	Glob    string
	Args    []string // the file becomes the last; with none it is left alone
	Trusted bool     // approved for this project, so the project's own copy of the program may run
	Origin  string   // file and line
}

// Gate is a check that the agent's work must pass. It has either Run or Also.
// Its globs and Dir are relative to the project's root.
type Gate struct {
	On      []Moment      // see [Gate.At]
	Changed []string      // due when one of these changed; empty for any file
	Run     string        // a shell command, in which [FilesPlaceholder] may stand
	Each    string        // run once in each changed folder that holds a file of this name
	Dir     string        // or in this folder
	Timeout time.Duration // never zero
	Also    []string      // each of these must have changed too
	Place   Place
}

// FilesPlaceholder stands in a gate's command for the changed files that match, each as one argument.
const FilesPlaceholder = "{files}"

// A Moment is a point in the agent's work at which a gate can run.
type Moment string

// The moments.
const (
	AtStop   Moment = "stop"
	AtEdit   Moment = "edit"
	AtCommit Moment = "commit"
	AtPush   Moment = "push"
)

// At reports whether the gate runs at that moment. One that names none runs at [AtStop].
func (g Gate) At(m Moment) bool {
	return slices.Contains(g.On, m) || len(g.On) == 0 && m == AtStop
}

// Context is what the model is told at the start of a session.
type Context struct {
	Notes    []string
	Files    []ContextFile
	Commands []Command
}

// ContextFile is a file whose text the model gets.
type ContextFile struct {
	Path     string // absolute, or relative to the project's root, which it must not leave through a link
	Optional bool   // named for every project, so most lack it
	Origin   string // file and line
}

// Command is a line for the shell.
type Command struct {
	Line   string
	Dir    string // absolute
	Origin string // file and line
}

// Notify says when and how the user is notified.
type Notify struct {
	Command Command       // gets the message on stdin; with no Line, the desktop or terminal shows it
	Waiting bool          // when the agent waits for the user
	Done    bool          // when a turn ends
	After   time.Duration // that took at least this long
}

// Limits bound the checkpoint store.
type Limits struct {
	File  int64 // bytes in one file; 0 for no limit of its own
	Total int64 // bytes in all
	Age   time.Duration
}

// DefaultGateTimeout is the time that a check has unless it sets its own.
const DefaultGateTimeout = 5 * time.Minute

var defaultLimits = Limits{Total: 1 << 30, Age: 14 * 24 * time.Hour}

// Setting is one value, and where it was set.
type Setting struct {
	Key   string `json:"key"` // "off", "paths.secret", "verdicts.git.force-push", "rule"
	Value string `json:"value"`
	Place
}

// Place is a line in a configuration file.
type Place = report.Place

// ProblemKind says what became of the faulty part of a file.
type ProblemKind string

// The kinds of problem.
const (
	UnknownKey ProblemKind = "unknown-key" // the rest of the file applies
	BadValue   ProblemKind = "bad-value"   // the rest of the file applies
	Stale      ProblemKind = "stale"       // the file does not parse, so its last good copy applies
	Unreadable ProblemKind = "unreadable"  // the file does not parse and has no good copy
	Untrusted  ProblemKind = "untrusted"   // what the project runs or loosens awaits approval
	Refused    ProblemKind = "refused"     // the managed layer forbids this loosening
)

// Problem is a part of the configuration that is not in force as written.
// Its texts are one line each, with whatever came from the file quoted.
type Problem struct {
	Kind ProblemKind `json:"kind"`
	Place
	Text string `json:"problem"` // a clause: `unknown key "comand"`
	Fix  string `json:"fix"`     // a sentence: `Did you mean "command"?`

	Dropped string `json:"-"` // the table that is ignored whole for it, if one is: "[[rule]]"
}

func (p Problem) String() string {
	text := p.Text
	if p.Dropped != "" {
		text += ", so this " + p.Dropped + " is ignored"
	}
	return p.Origin() + ": " + text + ". " + p.Fix
}
