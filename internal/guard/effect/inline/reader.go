package inline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

type reader struct {
	*state
	lexer
	tok, next token
}

func newReader(s *state, lang Lang, code string) *reader {
	r := &reader{state: s, lexer: lexer{lang: lang, Cursor: plain.Cursor{Rest: code}}}
	r.tok = r.scan()
	r.next = r.scan()
	return r
}

func (r *reader) advance() token {
	t := r.tok
	r.tok = r.next
	r.next = r.scan()
	return t
}

func (r *reader) accept(text string) bool {
	if !r.tok.is(text) {
		return false
	}
	r.advance()
	return true
}

// statements reads to the end and returns the value of the last expression, if that is a whole statement.
func (r *reader) statements() (last value) {
	for whole := true; r.tok.kind != end; {
		if r.accept("\n") || r.accept(";") {
			whole = true
			continue
		}
		last = r.statement()
		if !whole {
			last = value{}
		}
		whole = false
	}
	return last
}

// statement reads a binding or an expression, and at least one token.
func (r *reader) statement() value {
	if r.lang == Perl {
		r.accept("my")
	}
	switch first := r.tok; {
	case r.accept(","):
		if r.tok.kind == word && (r.next.is("=") || r.next.is("in")) { // the last of several targets
			r.vars[r.advance().text] = value{}
		}
		return value{}
	case first.kind != word:
	case first.text == "for" && r.next.kind == word:
		r.advance()
		r.vars[r.tok.text] = value{}
		return value{}
	case r.next.is("=") || r.next.is("+="):
		r.advance()
		replaces := r.advance().is("=")
		v := r.expression()
		if !replaces {
			r.build(v, "")
		}
		if !replaces || r.tok.is("if") || r.tok.is("?") || r.tok.is("%") {
			v = value{}
		}
		r.vars[first.text] = v
		return value{}
	case r.next.is("in") || r.next.is("of"):
		r.advance()
		r.advance()
		r.vars[first.text] = element(r.expression())
		if r.depth > 0 && r.early.Path == first.text { // a comprehension names its variable last
			r.act(r.early.Verb, r.vars[first.text])
		}
		return value{}
	case first.text == "def" || first.text == "function" || first.text == "lambda":
		r.parameters(r.advance().text == "lambda")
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

// parameters reads the head of a function. A parameter hides a variable, and
// the function's name that of a library's.
func (r *reader) parameters(lambda bool) {
	for r.tok.kind != end && !r.tok.is(")") && !r.tok.is("\n") {
		if lambda && r.tok.is(":") {
			return
		}
		if t := r.advance(); t.kind == word {
			r.vars[t.text] = value{}
		}
	}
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
	if slices.Contains(v.trail, "all") { // each of all the rows
		return value{trail: v.trail}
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
			next := r.operand()
			if v.kind == content || next.kind == content { // the result is taken for the file's content alone
				r.build(v, "")
				r.build(next, "")
			}
			v = concat(v, next)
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
	case a.kind != anyOf && b.kind != anyOf && a.outline() != shell.Hole && len(a.outline()) <= maxText:
		return value{partial: a.outline() + b.outline()}
	}
	return spread(concat, a, b)
}

// outline returns what is known of a string.
func (v value) outline() string {
	if v.kind == literal {
		return v.text
	}
	return cmp.Or(v.partial, shell.Hole)
}

// names returns the names by which code came to a value.
func (v value) names() []string {
	if v.kind == name {
		return strings.Split(v.text, ".")
	}
	return v.trail
}

// spread combines a literal with each of the things that a loop's variable may be.
func spread(combine func(a, b value) value, a, b value) value {
	all := value{kind: anyOf}
	for _, item := range a.items {
		if a.kind == anyOf && b.kind == literal && item.kind == literal {
			all.items = append(all.items, combine(item, b))
		}
	}
	for _, item := range b.items {
		if b.kind == anyOf && a.kind == literal && item.kind == literal {
			all.items = append(all.items, combine(a, item))
		}
	}
	if all.items == nil {
		return value{}
	}
	return all
}

func join(a, b value) value {
	switch {
	case a.kind != literal || b.kind != literal:
		return spread(join, a, b)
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
		case r.lang == Ruby && r.tok.is(".") && plain.Listed("each find_each", r.next.text) && v.names() != nil:
			v = r.eachRow(v.names())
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
		case v.kind == name && r.lang == Ruby && strings.Contains(v.text, "."): // a call needs no parentheses
			return r.call(v.text, r.bareArguments())
		case v.trail != nil && r.accept("("): // as knex("users")
			r.items(")")
		case r.lang == Node && r.tok.kind == template && v.names() != nil: // a tagged template
			v = r.method(v.names(), []value{r.primary()})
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
	case t.kind == verbatim:
		return text(unescape(t.text))
	case t.kind == template:
		return r.interpolate(t.text)
	case t.kind == backtick:
		return r.call("system", []value{r.interpolate(t.text)})
	case t.kind == words:
		v := value{kind: list}
		for item := range strings.FieldsSeq(t.text) {
			if len(v.items) < maxItems {
				v.items = append(v.items, text(item))
			}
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
	key := ""
	parts := 0
	for {
		done := r.tok.kind == end || r.tok.is(")") || r.tok.is("]") || r.tok.is("}")
		switch {
		case done || r.tok.is(","):
			if parts > 1 {
				item = value{}
			}
			item.key = key
			if parts > 0 && len(items) < maxItems {
				items = append(items, item)
			}
			key = ""
			parts = 0
			if done {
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
	operator := r.tok.kind == symbol && !r.tok.is("<")
	keyword := r.tok.kind == word && plain.Listed("if unless or and do while for", r.tok.text)
	if r.tok.kind == end || operator || keyword {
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
		v = concat(v, text(unescape(before)))
		if !found {
			return v
		}
		var code string
		if n := wordLength(rest); r.lang != Perl {
			code, s, _ = strings.Cut(rest, "}")
		} else if key, after, ok := strings.Cut(rest[:min(len(rest), 64)], "}"); ok && strings.HasPrefix(rest, "ENV{") {
			code = "$" + key + "}"
			s = rest[min(len(rest), 64)-len(after):]
		} else {
			code = "$" + rest[:n]
			s = rest[n:]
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
