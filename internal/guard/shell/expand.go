package shell

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fields expands words into arguments: with braces, splitting and globbing.
func (e *evaluator) fields(words []*syntax.Word, s *state) []Word {
	x := expansion{evaluator: e, state: s, split: true, done: make([]Word, 0, len(words))}
	for _, word := range words {
		for _, parts := range e.braces(word) {
			x.parts(parts, unquoted)
			x.flush()
		}
	}
	return x.done
}

// word expands a word that stays one, as the value in an assignment does.
func (e *evaluator) word(word *syntax.Word, s *state) Word {
	if word == nil {
		return Word{}
	}
	x := expansion{evaluator: e, state: s}
	x.parts(word.Parts, unquoted)
	return Concat(x.finish(), " ")
}

// pattern expands a word into a pattern, in which what was quoted is escaped.
func (e *evaluator) pattern(word *syntax.Word, s *state) string {
	if word == nil {
		return ""
	}
	x := expansion{evaluator: e, state: s}
	x.parts(word.Parts, unquoted)
	return x.glob()
}

// literal returns a piece of the source as a word.
func (e *evaluator) literal(text string) Word {
	if e.holes != (Taint{}) && strings.Contains(text, Hole) {
		return Word{Text: text, Taint: e.holes}
	}
	return Word{Text: text}
}

// quoting is the context of a word's part: the characters that \ escapes there.
type quoting string

const (
	unquoted  quoting = ""
	inQuotes  quoting = "$`\"\\\n"
	inHeredoc quoting = "$`\\\n"
)

// expansion builds words from their parts.
type expansion struct {
	*evaluator
	state  *state
	split  bool // split and glob what is not quoted
	nested bool // inside ${name:-…}, where even the source is split

	pieces []piece // of the word being built
	size   int
	done   []Word
}

type piece struct {
	Word
	quoted bool
}

func (x *expansion) add(w Word, quoted bool) {
	if x.size += len(w.Text); x.size > maxText {
		x.host.Unclear(fmt.Sprintf("it expands to more than %d MiB", maxText>>20))
		w.Text = Hole
	}
	x.pieces = append(x.pieces, piece{w, quoted})
}

func (x *expansion) parts(parts []syntax.WordPart, q quoting) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && q == unquoted {
				text = x.tilde(text, len(parts) == 1)
			}
			x.unescape(text, q)
		case *syntax.SglQuoted:
			w := x.literal(part.Value)
			if part.Dollar {
				w.Text = Unescape(w.Text)
			}
			x.add(w, true)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				x.add(Word{}, true)
			}
			x.parts(part.Parts, inQuotes)
		case *syntax.ParamExp:
			x.param(part, q)
		case *syntax.CmdSubst:
			result := x.capture(part.Stmts, *x.state)
			x.status = result.Status
			w := result.Out.Read(Quick)
			x.value(w.With(strings.TrimRight(w.Text, "\n")), q)
		case *syntax.ProcSubst:
			out := x.capture(part.Stmts, *x.state).Out
			x.add(Word{Text: "/dev/fd/63", Pipe: &out}, true)
		case *syntax.ExtGlob:
			x.add(Word{Text: "*"}, false) // it matches no more than this
		default:
			x.inner(part, x.state)
			x.add(Word{Text: Hole}, true)
		}
	}
}

// tilde adds the folder that a leading ~ stands for and returns the rest.
func (x *expansion) tilde(text string, alone bool) string {
	if name, rest, ok := strings.Cut(text, "=~"); ok && x.split && syntax.ValidName(name) { // dd of=~/x
		x.add(Word{Text: name + "="}, true)
		text = "~" + rest
	}
	prefix, _, slash := strings.Cut(text, "/")
	user, ok := strings.CutPrefix(prefix, "~")
	if !ok || !slash && !alone || strings.ContainsAny(user, `\*?[`) {
		return text
	}
	home := x.state.env.Get("HOME")
	switch user {
	case "":
	case "+":
		home.Text = x.state.dir
	case "-":
		home = x.state.env.Get("OLDPWD")
	case "root":
		home.Text = "/root"
	default:
		home.Text = path.Dir(home.Text) + "/" + user
	}
	x.add(home, true)
	return text[len(prefix):]
}

// unescape adds source text, less the backslashes that quote in it.
func (x *expansion) unescape(text string, q quoting) {
	for text != "" {
		before, after, found := strings.Cut(text, `\`)
		if x.nested {
			x.value(x.literal(before), q)
		} else if before != "" {
			x.add(x.literal(before), q != unquoted)
		}
		switch {
		case !found:
		case after == "" || q != unquoted && !strings.Contains(string(q), after[:1]):
			x.add(Word{Text: `\`}, true)
		case after[0] == '\n':
			after = after[1:]
		default:
			x.add(Word{Text: after[:1]}, true)
			after = after[1:]
		}
		text = after
	}
}

// value adds the result of an expansion, which is split unless it is quoted.
func (x *expansion) value(w Word, q quoting) {
	if q != unquoted || !x.split {
		x.add(w, q != unquoted)
		return
	}
	separators := x.state.env.separators()
	for text := w.Text; text != ""; {
		end := strings.IndexAny(text, separators)
		if end < 0 {
			x.add(Word{Text: text, Taint: w.Taint, Glob: w.Glob}, false)
			return
		}
		if end > 0 {
			x.add(w.With(text[:end]), false)
		}
		x.flush()
		text = text[end+1:]
	}
}

func (e Env) separators() string {
	if ifs := e.Get("IFS"); ifs.Known() {
		return ifs.Text
	}
	return " \t\n"
}

// flush ends the word being built.
func (x *expansion) flush() {
	if len(x.pieces) == 0 {
		return
	}
	w, wild := x.pieces[0].Word, false
	for _, p := range x.pieces {
		wild = wild || x.split && !p.quoted && strings.ContainsAny(p.Text, "*?[")
	}
	if len(x.pieces) > 1 {
		var text strings.Builder
		for _, p := range x.pieces {
			text.WriteString(p.Text)
			w.Taint, w.Pipe = w.Join(p.Taint), cmp.Or(w.Pipe, p.Pipe)
		}
		w.Text, w.Glob = text.String(), ""
	}
	var matches []string
	if wild && w.Known() && w.Text != "[" {
		w.Glob = w.Text
		matches = x.host.Glob(x.state.dir, x.glob())
	}
	if len(matches) == 0 {
		x.done = append(x.done, w)
	}
	for _, match := range matches {
		w.Text = match
		x.done = append(x.done, w)
	}
	x.pieces = x.pieces[:0]
}

func (x *expansion) finish() []Word {
	x.flush()
	return x.done
}

// glob returns the word being built as a pattern.
func (x *expansion) glob() string {
	var glob strings.Builder
	for _, p := range x.pieces {
		if p.quoted {
			glob.WriteString(QuoteGlob(p.Text))
		} else {
			glob.WriteString(p.Text)
		}
	}
	return glob.String()
}
