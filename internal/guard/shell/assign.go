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
	names, options := e.declared(cmd.Args, &s)
	variant := cmd.Variant.Value
	for _, name := range names {
		switch {
		case variant == "export" || strings.Contains(options, "x"):
			s.env = s.env.set(name, variable{words: s.env.list(name), exported: true})
		case variant != "readonly":
			e.locals = append(e.locals, name)
		}
	}
	listsFunctions := strings.ContainsAny(options, "fF")
	if len(names) == 0 && !listsFunctions {
		e.out.Add(s.env.Dump())
	}
	return succeed(s)
}

// declared makes a declaration's assignments, and returns its names and options.
func (e *evaluator) declared(args []*syntax.Assign, s *state) (names []string, options string) {
	for _, a := range args {
		if a.Name != nil {
			names = append(names, a.Name.Value)
			if !a.Naked {
				e.assign(a, s)
			}
			continue
		}
		for _, w := range e.fields([]*syntax.Word{a.Value}, s) {
			if strings.HasPrefix(w.Text, "-") {
				options += w.Text
				continue
			}
			var name string
			name, s.env = s.env.Define(w)
			names = append(names, name)
		}
	}
	return names, options
}

// read evaluates the builtin, which takes a line of input.
func (e *evaluator) read(args []Word, s state) flow {
	var names []string
	array := false
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case !strings.HasPrefix(text, "-"):
			names = append(names, text)
		case strings.HasSuffix(text, "a") || strings.HasSuffix(text, "A"):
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
		s.env = s.env.assign(names[0], fields...)
		names = nil
	}
	for i, name := range names {
		field := line.With(rest)
		if end := strings.IndexAny(rest, separators); end >= 0 && i < len(names)-1 {
			field.Text = rest[:end]
			rest = strings.TrimLeft(rest[end:], separators)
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
	return Ended(StatusOf(ok), s)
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
