package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// assign evaluates name=value, name+=value or name=(…).
func (e *evaluator) assign(a *syntax.Assign, s *state) {
	name := a.Name.Value
	var words []Word
	if a.Array == nil {
		words = []Word{e.word(a.Value, s)}
	} else {
		for _, elem := range a.Array.Elems {
			if elem.Value != nil {
				words = append(words, e.fields([]*syntax.Word{elem.Value}, s)...)
			}
		}
	}
	switch {
	case a.Index != nil || a.Append && a.Array != nil: // which element is not tracked
		old, _ := s.env.get(name)
		words = Condense(slices.Concat(old.words, words))
	case a.Append:
		x := expansion{evaluator: e, state: s}
		x.add(s.env.Get(name), true)
		x.add(words[0], true)
		words = x.finish()
	}
	s.env = s.env.assign(name, words...)
}

// declare evaluates export, local, declare and their kin.
func (e *evaluator) declare(cmd *syntax.DeclClause, s state) flow {
	variant := cmd.Variant.Value
	export, listing := variant == "export", true
	for _, a := range cmd.Args {
		var names []string
		if a.Name != nil {
			if names = append(names, a.Name.Value); !a.Naked {
				e.assign(a, &s)
			}
		} else {
			for _, w := range e.fields([]*syntax.Word{a.Value}, &s) {
				if strings.HasPrefix(w.Text, "-") {
					export = export || strings.Contains(w.Text, "x")
					listing = listing && !strings.ContainsAny(w.Text, "fF") // of functions
					continue
				}
				var name string
				name, s.env = s.env.Define(w)
				names = append(names, name)
			}
		}
		for _, name := range names {
			listing = false
			if export {
				s.env = s.env.set(name, value{words: s.env.list(name), exported: true})
			} else if variant != "readonly" {
				e.locals = append(e.locals, name)
			}
		}
	}
	if listing {
		e.out.Add(s.env.Dump())
	}
	return succeed(s)
}

// Define applies a NAME=value word, as env and export do, and returns the name.
// A word out of a secret file counts as loading that file.
func (e Env) Define(w Word) (string, Env) {
	name, text, ok := strings.Cut(w.Text, "=")
	switch {
	case ok && syntax.ValidName(name):
		e = e.Set(name, w.With(text))
	case w.Secret:
		e.Loaded = w.From
	}
	return name, e
}

// read evaluates the builtin, which takes a line of input.
func (e *evaluator) read(args []Word, s state) flow {
	var names []string
	array := false
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case !strings.HasPrefix(text, "-"):
			names = append(names, text)
		case strings.HasSuffix(text, "a"):
			array = true
		case strings.ContainsAny(text[len(text)-1:], "dnNptu"):
			i++
		}
	}
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	line, ok := e.in.line()
	if !ok && e.in.Source == nil { // nothing was piped in, so the user types it
		line.Text = Hole
	}
	separators := s.env.separators()
	rest := strings.Trim(line.Text, separators)
	if array {
		fields := Words(strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(separators, r) })...)
		for i := range fields {
			fields[i].Taint = line.Taint
		}
		s.env, names = s.env.assign(names[0], fields...), nil
	}
	for i, name := range names {
		field := line.With(rest)
		if end := strings.IndexAny(rest, separators); end >= 0 && i < len(names)-1 {
			field.Text, rest = rest[:end], strings.TrimLeft(rest[end:], separators)
		} else if field.Known() {
			rest = ""
		}
		if i == 0 && len(names) > 1 && separators == "=" { // a name from a file of NAME=value
			field.Secret = false
		}
		s.env = s.env.assign(name, field)
	}
	if !line.Known() {
		return either(s)
	}
	return StatusOf(ok).flow(s)
}

// mapfile evaluates the builtin, which takes all lines of input.
func (e *evaluator) mapfile(args []Word, s state) flow {
	name := "MAPFILE"
	if len(args) > 0 && syntax.ValidName(args[len(args)-1].Text) {
		name = args[len(args)-1].Text
	}
	e.in.line()
	s.env = s.env.assign(name, e.in.lines...)
	return succeed(s)
}
