// Package inline takes a shallow look at Python, JavaScript, Ruby and Perl: it
// finds well-known calls on literals, or on a variable that was set to one.
// It reads each token once and follows no control flow.
package inline

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/shell"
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
)

// Stdin is the Path that stands for standard input.
const Stdin = "-"

// Action is one thing that code does.
type Action struct {
	Verb     Verb
	Dir      string // where, if the code has changed its folder
	Path, To string
	Args     []string
	Code     shell.Word
}

// Read returns what code plainly does when it runs with the variables of env.
func Read(lang Lang, code string, env shell.Env) []Action {
	s := state{env: env, vars: map[string]value{}, read: map[string]bool{}}
	r := newReader(&s, lang, code)
	if last := r.statements(); lang == Node && last.kind == content { // as node -p prints it
		r.act(Show, last)
	}
	for i, a := range s.actions {
		if a.Verb == Replace && s.read[path.Clean(a.Path)] {
			s.actions[i].Verb = Edit
		}
	}
	return s.actions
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
)

type value struct {
	kind  valueKind
	text  string
	key   string // as an argument or an item, its keyword
	items []value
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
	env     shell.Env
	vars    map[string]value
	read    map[string]bool // the paths whose content it reads
	dir     string
	depth   int
	actions []Action
}

type reader struct {
	*state
	lexer
	tok, next token
}

func newReader(s *state, lang Lang, code string) *reader {
	r := &reader{state: s, lexer: lexer{lang: lang, rest: code}}
	r.tok, r.next = r.scan(), r.scan()
	return r
}

func (r *reader) advance() token {
	t := r.tok
	r.tok, r.next = r.next, r.scan()
	return t
}

func (r *reader) accept(text string) bool {
	if !r.tok.is(text) {
		return false
	}
	r.advance()
	return true
}

// statements reads to the end and returns the value of the last expression.
func (r *reader) statements() (last value) {
	for r.tok.kind != end {
		if !r.accept("\n") && !r.accept(";") {
			last = r.statement()
		}
	}
	return last
}

// statement reads a binding or an expression, and at least one token.
func (r *reader) statement() value {
	switch first := r.tok; {
	case first.kind != word:
		if r.accept(",") && r.tok.kind == word && r.next.is("=") { // the last of several targets
			r.vars[r.advance().text] = value{}
			return value{}
		} else if first.is(",") {
			return value{}
		}
	case r.next.is("=") || r.next.is("+="):
		r.advance()
		replaces := r.advance().is("=")
		v := r.expression()
		if !replaces || r.tok.is("if") || r.tok.is("?") || r.tok.is("%") {
			v = value{}
		}
		r.vars[first.text] = v
		return value{}
	case r.next.is("in") || r.next.is("of"):
		r.advance()
		r.advance()
		r.vars[first.text] = element(r.expression())
		return value{}
	case first.text == "def" || first.text == "function" || first.text == "lambda":
		for r.advance(); r.tok.kind != end && !r.tok.is(")") && !r.tok.is("\n") && (first.text != "lambda" || !r.tok.is(":")); {
			if t := r.advance(); t.kind == word { // a parameter hides a variable, and a function a library's
				r.vars[t.text] = value{}
			}
		}
		return value{}
	case first.text == "from" && r.lang == Python:
		r.imports()
		return value{}
	}
	v := r.expression()
	if r.tok.is("as") && r.next.kind == word {
		r.advance()
		r.vars[r.advance().text] = v
	}
	return v
}

// imports binds the names in "from os import remove, system as run".
func (r *reader) imports() {
	var module string
	for r.advance(); r.tok.kind == word && !r.tok.is("import") || r.tok.is("."); {
		module = r.advance().text
	}
	for more := r.accept("import"); more && r.tok.kind == word; more = r.accept(",") {
		local := r.advance().text
		v := value{kind: name, text: module + "." + local}
		if r.accept("as") {
			local = r.advance().text
		}
		r.vars[local] = v
	}
}

// element returns what a loop over v gives its variable.
func element(v value) value {
	switch v.kind {
	case list:
		return value{kind: anyOf, items: v.items}
	case content, download:
		return v
	}
	return value{}
}

// expression reads operands that + or pathlib's / joins.
func (r *reader) expression() value {
	if r.depth >= shell.MaxDepth {
		r.advance()
		return value{}
	}
	r.depth++
	v := r.operand()
	for r.tok.is("+") || r.tok.is("/") {
		if r.advance().is("+") {
			v = concat(v, r.operand())
		} else {
			v = join(v, r.operand())
		}
	}
	r.depth--
	return v
}

func concat(a, b value) value {
	switch {
	case a.kind == literal && b.kind == literal && len(a.text)+len(b.text) <= maxText:
		return text(a.text + b.text)
	case a.kind >= content:
		return a
	case b.kind >= content:
		return b
	}
	return value{}
}

func join(a, b value) value {
	switch {
	case a.kind != literal || b.kind != literal:
		return value{}
	case shell.IsAbs(b.text):
		return b
	}
	return concat(a, text("/"+b.text))
}

// operand reads a primary with the members, calls and indexes that follow it.
func (r *reader) operand() value {
	for r.tok.is("await") || r.tok.is("new") || r.tok.is("my") {
		r.advance()
	}
	v := r.primary()
	for {
		switch {
		case r.tok.is("\n") && r.next.is("."):
			r.advance()
		case r.tok.is(".") && r.next.kind == word:
			r.advance()
			v = r.member(v, r.advance().text)
		case v.kind == name && r.accept("("):
			v = r.call(v.text, r.items(")"))
		case r.accept("["):
			v = r.index(v, r.items("]"))
		case v.kind == name && v.text == "$ENV" && r.accept("{"):
			v = r.index(v, r.items("}"))
		case v.kind == name && r.lang >= Ruby && !r.tok.is(".") && lookup(r.lang, v.text) != nil:
			v = r.call(v.text, r.bareArguments())
		default:
			return v
		}
	}
}

func (r *reader) primary() value {
	if r.tok.is(")") || r.tok.is("]") || r.tok.is("}") || r.tok.is("\n") {
		if r.depth > 1 { // it belongs to what encloses this expression
			return value{}
		}
	}
	switch t := r.advance(); {
	case t.kind == word:
		if r.tok.is("=>") && r.lang == Node {
			r.vars[t.text] = value{}
		}
		if v, ok := r.vars[t.text]; ok {
			return v
		}
		return value{kind: name, text: t.text}
	case t.kind == plain:
		return text(unescape(t.text))
	case t.kind == template:
		return r.interpolate(t.text)
	case t.kind == backtick:
		return r.call("system", []value{r.interpolate(t.text)})
	case t.kind == words && len(t.text) < maxText:
		v := value{kind: list}
		for item := range strings.FieldsSeq(t.text) {
			v.items = append(v.items, text(item))
		}
		return v
	case t.is("("):
		items := r.items(")")
		if len(items) == 1 {
			return items[0]
		}
		return value{kind: list, items: items}
	case t.is("["):
		return value{kind: list, items: r.items("]")}
	case t.is("{") && r.depth > 1:
		return value{kind: list, items: r.items("}")}
	case t.is("<") && r.lang == Perl && r.next.is(">"): // reads from a handle
		if r.tok.is("STDIN") {
			return value{kind: content, text: Stdin}
		}
		return r.vars[r.tok.text]
	}
	return value{}
}

// items reads up to a closing bracket. An item that is more than one expression is unknown.
func (r *reader) items(closer string) (items []value) {
	var item value
	key, parts := "", 0
	for {
		done := r.tok.kind == end || r.tok.is(")") || r.tok.is("]") || r.tok.is("}")
		switch {
		case done || r.tok.is(","):
			if parts > 1 {
				item = value{}
			}
			if item.key = key; parts > 0 && len(items) < maxItems {
				items = append(items, item)
			}
			if key, parts = "", 0; done {
				r.accept(closer)
				return items
			}
			r.advance()
		case r.accept("\n"):
		case parts == 0 && key == "" && r.tok.kind != symbol && (r.next.is(":") || r.next.is("=") && r.lang == Python):
			key = r.advance().text
			r.advance()
		default:
			item = r.statement()
			parts++
		}
	}
}

// bareArguments reads the arguments of a Ruby or Perl call that has no parentheses.
func (r *reader) bareArguments() (args []value) {
	if r.tok.kind == end || r.tok.kind == symbol && !r.tok.is("<") || r.tok.kind == word && listed("if unless or and do while for", r.tok.text) {
		return nil
	}
	for more := true; more && len(args) < maxItems; more = r.accept(",") {
		args = append(args, r.expression())
	}
	return args
}

// interpolate works out a string that has expressions in it.
func (r *reader) interpolate(s string) value {
	opener := [...]string{Python: "{", Node: "${", Ruby: "#{", Perl: "$"}[r.lang]
	v := text("")
	for {
		before, rest, found := strings.Cut(s, opener)
		if v = concat(v, text(unescape(before))); !found {
			return v
		}
		var code string
		if n := wordLength(rest); r.lang != Perl {
			code, s, _ = strings.Cut(rest, "}")
		} else if key, after, ok := strings.Cut(rest[:min(len(rest), 64)], "}"); ok && strings.HasPrefix(rest, "ENV{") {
			code, s = "$"+key+"}", rest[min(len(rest), 64)-len(after):]
		} else {
			code, s = "$"+rest[:n], rest[n:]
		}
		v = concat(v, newReader(r.state, r.lang, code).expression())
	}
}

// unescape undoes the escapes that paths and commands have.
func unescape(s string) string {
	if len(s) > maxText || !strings.Contains(s, `\`) {
		return s
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, "'", `\n`, "\n").Replace(s)
}
