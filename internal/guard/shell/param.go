package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// lookup returns the values that a parameter selects, none if it is unset, and
// whether they stay apart within quotes.
func (x *expansion) lookup(p *syntax.ParamExp) (words []Word, spread bool) {
	if p.NestedParam != nil {
		return x.index(x.nestedWords(p.NestedParam), p.Index)
	}
	env := x.state.env
	switch name := p.Param.Value; name {
	case "PWD":
		return Words(x.state.dir), false
	case "$", "BASHPID": // any number serves, if it is always the same
		return Words("4242"), false
	case "0", "BASH_SOURCE":
		return []Word{env.Get("0")}, false
	case "@", "*":
		return env.list("@"), name == "@"
	case "#":
		args := env.list("@")
		if slices.ContainsFunc(args, func(w Word) bool { return w.Text == Hole }) {
			return Words(Hole), false
		}
		return Words(strconv.Itoa(len(args))), false
	}
	if n, err := strconv.Atoi(p.Param.Value); err == nil {
		return nth(env.list("@"), n-1), false
	}
	return x.index(env.list(p.Param.Value), p.Index)
}

// index applies a subscript, which may be absent, to a list.
func (x *expansion) index(words []Word, subscript syntax.ArithmExpr) (_ []Word, spread bool) {
	text := Hole
	switch subscript := subscript.(type) {
	case nil:
		if x.zsh {
			return words, false
		}
		return nth(words, 0), false
	case *syntax.Word:
		text = x.word(subscript, x.state).Text
	default:
		x.inner(subscript, x.state)
	}
	if text == "@" || text == "*" {
		return words, text == "@"
	}
	n, known := x.element(text, len(words))
	if !known {
		return []Word{Concat(words, "").With(Hole)}, false
	}
	return nth(words, n), false
}

// nth returns one element of a list, or none if there is no such.
func nth(words []Word, n int) []Word {
	switch {
	case len(words) == 1 && words[0].Text == Hole: // a list of unknown length
		return []Word{words[0].With(Hole)}
	case n < 0 || n >= len(words):
		return nil
	}
	return words[n : n+1]
}

// param adds the expansion of $name or ${…}, after the modifiers that follow it in zsh.
func (x *expansion) param(p *syntax.ParamExp, modifiers []string, q quoting) {
	if !followed(p) && !x.slicesFromStart(p) {
		x.inner(p, x.state)
		w := Word{Text: Hole}
		if p.Slice != nil && p.Param != nil {
			w.Taint = x.state.env.Get(p.Param.Value).Taint
		}
		x.add(w, true)
		return
	}
	words, spread := x.lookup(p)
	if q != unquoted && !spread && len(words) > 1 && p.Flags == nil {
		words = []Word{Concat(words, " ")}
	}
	switch {
	case p.Repl != nil:
		glob := x.pattern(p.Repl.Orig, x.state)
		with := x.word(p.Repl.With, x.state)
		words = edit(words, func(text string) string { return replace(text, glob, with.Text, p.Repl.All) })
	case p.Exp != nil:
		var replaced bool
		words, replaced = x.operator(p, words, q)
		if replaced {
			return
		}
	}
	for _, modifier := range append(literals(nil, p.Modifiers), modifiers...) {
		words = edit(words, func(text string) string { return modify(text, modifier, x.state.dir) })
	}
	if p.Flags != nil {
		var list bool
		words, list = applyFlags(words, p.Flags.Value)
		spread = spread || list
	}
	if !spread && (q != unquoted || len(words) < 2) {
		words = []Word{Concat(words, " ")}
	}
	how := treatment{
		split: !x.zsh || p.Split == syntax.OptOn,
		glob:  !x.zsh || p.GlobSubst == syntax.OptOn,
	}
	for i, w := range words {
		if i > 0 {
			x.flush()
		}
		x.value(w, q, how)
	}
}

// followed reports whether the value of an expansion is worked out.
func followed(p *syntax.ParamExp) bool {
	named := p.Param != nil || p.NestedParam != nil
	aboutName := p.Excl || p.Length || p.IsSet
	sliced := p.Slice != nil || len(p.Subscripts) > 0
	return named && !aboutName && !sliced
}

// slicesFromStart recognises zsh's ${file:h} as bash reads it: h is an unset variable, so the offset is 0.
func (x *expansion) slicesFromStart(p *syntax.ParamExp) bool {
	if p.Slice == nil || p.Slice.Length != nil || p.Param == nil || p.Excl {
		return false
	}
	offset, ok := p.Slice.Offset.(*syntax.Word)
	if !ok || !slices.Contains([]string{"h", "t", "r", "e"}, offset.Lit()) {
		return false
	}
	_, assigned := x.state.env.get(offset.Lit())
	return !assigned
}

// operator applies ${name:-word} and its kin. It reports whether it has added
// the operator's own word in place of the values.
func (x *expansion) operator(p *syntax.ParamExp, words []Word, q quoting) (_ []Word, replaced bool) {
	op := p.Exp.Op
	all := Concat(words, " ")
	var name string
	if p.Param != nil {
		name = p.Param.Value
	}
	colon := op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnsetOrNull || op == syntax.AlternateUnsetOrNull
	set := len(words) > 0 && (all.Text != "" || !colon)
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		// A variable that nothing here has set is taken to have its default.
		v, assigned := x.state.env.get(name)
		hasValue := all.Text != Hole || assigned || all.Secret
		if set && hasValue && !v.assumed {
			return words, false
		}
		if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			w := x.word(p.Exp.Word, x.state)
			x.state.env = x.state.env.assign(name, w)
			return []Word{w}, false
		}
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if !set {
			return nil, false
		}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return words, false
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		glob := x.pattern(p.Exp.Word, x.state)
		words = edit(words, func(text string) string { return trim(text, glob, op) })
		// ${line%%=*} is the name of a secret, not its value.
		onlyName := glob == "=*" && (op == syntax.RemLargeSuffix || op == syntax.RemSmallSuffix)
		for i := range words {
			words[i].Secret = words[i].Secret && !onlyName
		}
		return words, false
	case syntax.UpperAll:
		return edit(words, strings.ToUpper), false
	case syntax.LowerAll:
		return edit(words, strings.ToLower), false
	default:
		return []Word{all.With(Hole)}, false
	}
	if p.Exp.Word == nil {
		return nil, false
	}
	defer restore(&x.nested, !x.zsh)()
	x.parts(p.Exp.Word.Parts, q)
	return nil, true
}

// edit changes the text of each word. One that is not known stays unknown.
func edit(words []Word, change func(string) string) []Word {
	edited := make([]Word, len(words))
	for i, w := range words {
		edited[i] = w.With(Hole)
		if w.Known() {
			edited[i].Text = change(w.Text)
		}
	}
	return edited
}

func trim(text, glob string, op syntax.ParExpOperator) string {
	// The group is what stays, so it is greedy when the least is to go.
	var re *regexp.Regexp
	switch op {
	case syntax.RemSmallPrefix:
		re = compile("(?U)^", glob, "(.*)$")
	case syntax.RemLargePrefix:
		re = compile("^", glob, "(.*)$")
	case syntax.RemSmallSuffix:
		re = compile("^(.*)", glob, "$")
	default:
		re = compile("^(.*?)", glob, "$")
	}
	if re == nil {
		return Hole
	}
	return re.ReplaceAllString(text, "$1")
}

func replace(text, glob, with string, all bool) string {
	var re *regexp.Regexp
	switch {
	case glob == "":
		return text
	case glob[0] == '#' && !all:
		re = compile("^", glob[1:], "")
	case glob[0] == '%' && !all:
		re = compile("", glob[1:], "$")
	default:
		re = compile("", glob, "")
	}
	if re == nil || len(text)*len(with) > maxText {
		return Hole
	}
	if all {
		return re.ReplaceAllLiteralString(text, with)
	}
	if at := re.FindStringIndex(text); at != nil {
		return text[:at[0]] + with + text[at[1]:]
	}
	return text
}
