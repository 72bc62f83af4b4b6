// Package inline takes a shallow look at Python, JavaScript, Ruby and Perl: it
// finds well-known calls on literals, or on a variable that was set to one.
// It reads each token once and follows no control flow.
package inline

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Lang is a language.
type Lang uint8

// The languages.
const (
	Python Lang = iota
	Node
	Ruby
	Perl
)

// Verb is what an [Action] does.
type Verb uint8

// The verbs.
const (
	Delete     Verb = iota // removes the file Path
	DeleteTree             // removes Path with all that it holds
	Replace                // overwrites Path, which the code never reads
	Edit                   // changes Path
	Append                 // adds to Path
	Move                   // moves Path to To
	Copy                   // copies Path to To
	Show                   // prints the content of Path
	Send                   // uploads the content of Path
	Exec                   // runs the program and arguments Args
	Shell                  // has a shell run Code, or else the file Path
	Eval                   // runs Code, or else the file Path, in the same language
	Query                  // hands the statements Code to a database, whose file is To if it has one
	Reveal                 // prints the stored credential What
	Destroy                // destroys What through an ORM or a service's library; To as for Query
)

// Stdin is the Path that stands for standard input.
const Stdin = "-"

// Action is one thing that code does.
type Action struct {
	Verb     Verb
	Dir      string // where, if the code has changed its folder
	Path, To string
	What     string
	Args     []string
	Code     shell.Word
	Inserts  []Insertion // of a Replace, an Edit or an Append: some of what it writes
}

// Read returns what code plainly does when it runs with the variables of env.
func Read(lang Lang, code string, env shell.Env) []Action {
	s := state{source: code, env: env, vars: map[string]value{}, read: map[string]bool{}}
	r := newReader(&s, lang, code)
	if last := r.statements(); lang == Node && last.kind >= content { // as node -p prints it
		r.act(Show, last)
	}
	for i, a := range s.actions {
		if a.Verb == Replace && s.read[path.Clean(a.Path)] {
			s.actions[i].Verb = Edit
		}
	}
	return append(s.actions, s.data.actions(code)...)
}

type valueKind uint8

const (
	unknown  valueKind = iota
	literal            // a string or a path
	name               // of a module or a function, with dots
	list               // of items
	anyOf              // a loop's variable: each of the items in turn
	content            // of the file that text names
	download           // what a server sent
	variable           // the credential in the variable that text names
)

type value struct {
	kind  valueKind
	text  string
	key   string // as an argument or an item, its keyword
	items []value

	// Of a value that is unknown:
	trail   []string // the names that led to it: Order, objects, all
	partial string   // a string, with holes for what is not known
}

func text(s string) value {
	if len(s) > maxText || strings.Contains(s, shell.Hole) {
		return value{}
	}
	return value{kind: literal, text: s}
}

// The limits past which a value counts as unknown.
const (
	maxText  = 4096
	maxItems = 64
)

// state is what a script shares with the expressions in its strings.
type state struct {
	source  string
	env     shell.Env
	vars    map[string]value
	read    map[string]bool // the paths whose content it reads
	early   Action          // the last one on a variable that had no value, whose name is its Path
	dir     string
	depth   int
	actions []Action
	built   []Insertion // text that has not been written yet
	data    data
}
