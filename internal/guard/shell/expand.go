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
	quoted   bool
	extended *syntax.ExtGlob // what a * stands in for
}

func (x *expansion) add(w Word, quoted bool) {
	x.size += len(w.Text)
	if x.size > maxText {
		x.Host.Unclear(fmt.Sprintf("it expands to more than %d MiB", maxText>>20))
		w.Text = Hole
	}
	x.pieces = append(x.pieces, piece{Word: w, quoted: quoted})
}

func (x *expansion) parts(parts []syntax.WordPart, q quoting) {
	taken := 0 // bytes of the next literal that belong to the parameter before it
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value[taken:]
			taken = 0
			if i == 0 && q == unquoted {
				text = x.start(text, len(parts) == 1)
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
			var modifiers []string
			if x.zsh && part.Short && i+1 < len(parts) {
				modifiers = modifiersIn(parts[i+1])
				taken = len(":h") * len(modifiers)
			}
			x.param(part, modifiers, q)
		case *syntax.CmdSubst:
			result := x.capture(part.Stmts, *x.state)
			x.status = result.Status
			w := result.Out.Read(Quick)
			x.value(w.With(strings.TrimRight(w.Text, "\n")), q, treatment{split: true, glob: !x.zsh})
		case *syntax.ProcSubst:
			out := x.capture(part.Stmts, *x.state).Out
			x.add(Word{Text: "/dev/fd/63", Pipe: &out}, true)
		case *syntax.ExtGlob:
			x.pieces = append(x.pieces, piece{Word: Word{Text: "*"}, extended: part})
		default:
			x.inner(part, x.state)
			x.add(Word{Text: Hole}, true)
		}
	}
}

// start expands what is special at the start of a word, and returns the rest.
func (x *expansion) start(text string, alone bool) string {
	if x.zsh && x.split {
		text = x.equalsCommand(text)
	}
	return x.tilde(text, alone)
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
	case "+":
		home.Text = x.state.dir
	case "-":
		home = x.state.env.Get("OLDPWD")
	case "root":
		home.Text = "/root"
	default:
		if user != "" {
			home.Text = path.Dir(home.Text) + "/" + user
		}
	}
	x.add(home, true)
	return text[len(prefix):]
}

// unescape adds source text, less the backslashes that quote in it.
func (x *expansion) unescape(text string, q quoting) {
	for text != "" {
		before, after, found := strings.Cut(text, `\`)
		if x.nested {
			x.value(x.literal(before), q, treatment{split: true, glob: true})
		} else if before != "" {
			x.add(x.literal(before), q != unquoted)
		}
		if !found {
			return
		}
		switch {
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

// treatment is what the shell does to an expansion that is not quoted.
type treatment struct{ split, glob bool }

// value adds the result of an expansion.
func (x *expansion) value(w Word, q quoting, how treatment) {
	if q != unquoted || !x.split {
		x.add(w, q != unquoted || !how.glob)
		return
	}
	var separators string
	if how.split {
		separators = x.state.env.separators()
	}
	for text := w.Text; text != ""; {
		end := strings.IndexAny(text, separators)
		if end < 0 {
			x.add(Word{Text: text, Taint: w.Taint, Glob: w.Glob}, !how.glob)
			return
		}
		if end > 0 {
			x.add(w.With(text[:end]), !how.glob)
		}
		x.flush()
		text = text[end+1:]
	}
}

// flush ends the word being built.
func (x *expansion) flush() {
	if len(x.pieces) == 0 {
		return
	}
	w := x.joined()
	var matches []string
	optional := false
	if x.isPattern(w) {
		w.Glob = w.Text
		matches, optional = x.matches()
	}
	if len(matches) == 0 && !optional {
		x.done = append(x.done, w)
	}
	for _, match := range matches {
		w.Text = match
		x.done = append(x.done, w)
	}
	x.pieces = x.pieces[:0]
}

// joined returns the word being built.
func (x *expansion) joined() Word {
	w := x.pieces[0].Word
	if len(x.pieces) == 1 {
		return w
	}
	var text strings.Builder
	for _, p := range x.pieces {
		text.WriteString(p.Text)
		w.Taint = w.Join(p.Taint)
		w.Pipe = cmp.Or(w.Pipe, p.Pipe)
	}
	w.Text = text.String()
	w.Glob = ""
	return w
}

func (x *expansion) finish() []Word {
	x.flush()
	return x.done
}
