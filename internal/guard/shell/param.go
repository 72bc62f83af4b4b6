package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// list returns all the elements of a variable.
func (e Env) list(name string) []Word {
	if v, ok := e.get(name); ok {
		return v.words
	}
	return []Word{e.Get(name)}
}

// revert returns e with the named variables as they are in old.
func (e Env) revert(names []string, old Env) Env {
	for _, name := range names {
		v, ok := old.get(name)
		if !ok {
			v.words = old.list(name)
		}
		e = e.set(name, v)
	}
	return e
}

// lookup returns the values that a parameter selects; none if it is unset.
func (x *expansion) lookup(p *syntax.ParamExp) (words []Word, spread bool) {
	name, index := p.Param.Value, "0"
	if word, ok := p.Index.(*syntax.Word); ok {
		index = x.word(word, x.state).Text
	} else if p.Index != nil {
		x.inner(p.Index, x.state)
		index = Hole
	}
	switch n, err := strconv.Atoi(name); {
	case name == "PWD":
		return Words(x.state.dir), false
	case name == "$" || name == "BASHPID": // any number serves, if it is always the same
		return Words("4242"), false
	case name == "BASH_SOURCE":
		name = "0"
	case name == "@" || name == "*":
		name, index = "@", name
	case name == "#":
		if args := x.state.env.list("@"); !slices.ContainsFunc(args, func(w Word) bool { return w.Text == Hole }) {
			return Words(strconv.Itoa(len(args))), false
		}
	case err == nil && n > 0:
		name, index = "@", strconv.Itoa(n-1)
	}
	words = x.state.env.list(name)
	n, err := strconv.Atoi(index)
	switch {
	case index == "@" || index == "*":
		return words, index == "@"
	case err != nil || n < 0 || len(words) == 1 && words[0].Text == Hole:
		return []Word{Concat(words, "").With(Hole)}, false
	case n >= len(words):
		return nil, false
	}
	return words[n : n+1], false
}

// param adds the expansion of $name or ${…}.
func (x *expansion) param(p *syntax.ParamExp, q quoting) {
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || p.Flags != nil || len(p.Modifiers) > 0 {
		x.inner(p, x.state)
		w := Word{Text: Hole}
		if p.Slice != nil && p.Param != nil {
			w.Taint = x.state.env.Get(p.Param.Value).Taint
		}
		x.add(w, true)
		return
	}
	words, spread := x.lookup(p)
	switch {
	case p.Repl != nil:
		glob, with := x.pattern(p.Repl.Orig, x.state), x.word(p.Repl.With, x.state)
		words = edit(words, func(text string) string { return replace(text, glob, with.Text, p.Repl.All) })
	case p.Exp != nil:
		var replaced bool
		if words, replaced = x.operator(p, words, q); replaced {
			return
		}
	}
	if !spread && (q != unquoted || len(words) < 2) {
		x.value(Concat(words, " "), q)
		return
	}
	for i, w := range words {
		if i > 0 {
			x.flush()
		}
		x.value(w, q)
	}
}

// operator applies ${name:-word} and its kin. It reports whether it has added
// the operator's own word in place of the values.
func (x *expansion) operator(p *syntax.ParamExp, words []Word, q quoting) (_ []Word, replaced bool) {
	op, all := p.Exp.Op, Concat(words, " ")
	colon := op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnsetOrNull || op == syntax.AlternateUnsetOrNull
	set := len(words) > 0 && (all.Text != "" || !colon)
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		// A variable that nothing here has set is taken to have its default.
		_, assigned := x.state.env.get(p.Param.Value)
		if set && (all.Text != Hole || assigned || all.Secret) {
			return words, false
		}
		if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			w := x.word(p.Exp.Word, x.state)
			x.state.env = x.state.env.assign(p.Param.Value, w)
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
		for i := range words { // ${line%%=*} is the name of a secret, not its value
			words[i].Secret = words[i].Secret && (glob != "=*" || op != syntax.RemLargeSuffix && op != syntax.RemSmallSuffix)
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
	defer restore(&x.nested, true)()
	x.parts(p.Exp.Word.Parts, q)
	return nil, true
}

// edit changes the text of each word. One that is not known stays unknown.
func edit(words []Word, change func(string) string) []Word {
	edited := make([]Word, len(words))
	for i, w := range words {
		if edited[i] = w.With(Hole); w.Known() {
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
	before, after := "", ""
	if rest, ok := strings.CutPrefix(glob, "#"); ok && !all {
		before, glob = "^", rest
	} else if rest, ok := strings.CutPrefix(glob, "%"); ok && !all {
		glob, after = rest, "$"
	} else if glob == "" {
		return text
	}
	re := compile(before, glob, after)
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
