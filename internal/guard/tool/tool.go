// Package tool describes one tool call in terms that hold for every agent.
package tool

import (
	"path/filepath"
	"slices"
	"strings"
)

// Kind says what a tool does, whatever its agent calls it.
type Kind uint8

// The kinds of tool.
const (
	Other      Kind = iota // nothing that snaphook knows
	Shell                  // runs Command in bash or zsh
	PowerShell             // runs Command in PowerShell
	Read                   // shows Paths
	Search                 // shows the lines under Paths that match Pattern
	Write                  // creates or replaces Paths with Content
	Edit                   // changes a part of Paths
	Delete                 // removes Paths
	Patch                  // applies the apply_patch text in Command
	MCP                    // passes Args to an MCP server
)

// Call is one use of a tool.
type Call struct {
	Kind     Kind
	Name     string   // as the agent spells it: "Bash", "mcp__db__query"
	Dir      string   // where it runs, absolute
	Command  string   // Shell, PowerShell and Patch
	Dialect  Dialect  // Shell
	Paths    []string // as given, so possibly relative to Dir
	Content  string   // Write and Edit: the text that goes into the file
	Replaced string   // Edit: the text that Content takes the place of, if the call gives it
	Query    Query    // Search
	Args     []Arg    // MCP and Other
}

// IsShell reports whether the call runs a command, in any shell.
func (c Call) IsShell() bool { return c.Kind == Shell || c.Kind == PowerShell }

// OnlyReads reports whether the call is of a tool that can change nothing.
func (c Call) OnlyReads() bool { return c.Kind == Read || c.Kind == Search }

// Map returns a copy of the call with edit applied to all that its input gave.
func (c Call) Map(edit func(string) string) Call {
	c.Paths = slices.Clone(c.Paths)
	c.Args = slices.Clone(c.Args)
	for _, text := range [...]*string{&c.Dir, &c.Command, &c.Content, &c.Replaced, &c.Query.Pattern, &c.Query.Glob} {
		*text = edit(*text)
	}
	for i := range c.Paths {
		c.Paths[i] = edit(c.Paths[i])
	}
	for i := range c.Args {
		c.Args[i].Value = edit(c.Args[i].Value)
	}
	return c
}

// Dialect is the shell that runs a command.
type Dialect uint8

// The dialects.
const (
	Bash Dialect = iota
	Zsh
	BashOrZsh // which one is not known
)

// DialectOf returns the dialect of a shell's path, such as $SHELL, which may be empty.
func DialectOf(program string) Dialect {
	switch {
	case program == "":
		return BashOrZsh
	case strings.Contains(filepath.Base(program), "zsh"):
		return Zsh
	}
	return Bash
}

// Query is what a Search call looks for.
type Query struct {
	Pattern    string
	Glob       string // limits the files searched
	IgnoreCase bool
	Context    bool // the lines around a match come back too
	Ignored    bool // it also searches the files that git ignores
	ShowsLines bool // false when only names or counts come back
}

// Arg is one string in a call's input, at any depth, under its nearest key,
// or a true or false at its top.
type Arg struct {
	Key, Value string
}
