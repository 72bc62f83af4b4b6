package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// input is standard input, with what `read` has taken from it.
type input struct {
	Stream
	lines []Word
	read  int
}

// line takes the next line. After the last, or an unknown one, none is left.
func (in *input) line() (Word, bool) {
	if in.read == 0 {
		all := in.Read(Quick)
		for line := range strings.FieldsFuncSeq(all.Text, func(r rune) bool { return r == '\n' || r == 0 }) {
			in.lines = append(in.lines, all.With(line))
		}
		in.lines = Condense(in.lines)
	}
	if in.read == len(in.lines) {
		return Word{}, false
	}
	in.read++
	return in.lines[in.read-1], true
}

// output is a file that a redirection opened.
type output struct {
	name Word
	add  bool
	data Buffer
	pipe *syntax.ProcSubst // for >(…), instead of name
}

// redirected evaluates a statement's command with its redirections in force.
func (e *evaluator) redirected(stmt *syntax.Stmt, s state) flow {
	if len(stmt.Redirs) == 0 {
		return e.command(stmt.Cmd, s)
	}
	in, out := e.in, e.out
	var outputs []*output
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			in = &input{Stream: e.heredoc(r, &s).Stream()}
		case syntax.WordHdoc:
			w := e.word(r.Word, &s)
			in = &input{Stream: w.With(w.Text + "\n").Stream()}
		case syntax.RdrIn, syntax.RdrInOut:
			in = &input{Stream: e.Host.Read(s.dir, e.target(r.Word, &s))}
		case syntax.DplIn:
		default:
			file := e.open(r, &s)
			if file == nil {
				continue
			}
			outputs = append(outputs, file)
			if r.N == nil || r.N.Value == "1" {
				out = &file.data
			}
		}
	}

	if stmt.Cmd == nil && len(outputs) == 0 { // $(<file)
		out.Add(in.Stream)
	}
	undoIn, undoOut := restore(&e.in, in), restore(&e.out, out)
	f := e.command(stmt.Cmd, s)
	undoOut()
	for _, file := range outputs {
		if file.pipe != nil {
			e.in = &input{Stream: file.data.Stream()}
			e.out.Add(e.capture(file.pipe.Stmts, s).Out)
		} else {
			e.Host.Write(s.dir, file.name, file.data.Stream(), file.add)
		}
	}
	undoIn()
	return f
}

// open returns the file that r writes, or nil if it leads back to the output.
func (e *evaluator) open(r *syntax.Redirect, s *state) *output {
	if pipe, ok := r.Word.Parts[0].(*syntax.ProcSubst); ok {
		return &output{pipe: pipe}
	}
	name := e.target(r.Word, s)
	if r.Op == syntax.DplOut && strings.Trim(name.Text, "0123456789-") == "" || IsOutput(name.Text) {
		return nil
	}
	add := r.Op == syntax.AppOut || r.Op == syntax.AppAll || r.Op == syntax.AppClob || r.Op == syntax.AppAllClob
	return &output{name: name, add: add}
}

// IsOutput reports whether writing to a file of this name is printing.
func IsOutput(name string) bool {
	switch name {
	case "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2":
		return true
	}
	return false
}

// target expands the file name of a redirection.
func (e *evaluator) target(word *syntax.Word, s *state) Word {
	if names := e.fields([]*syntax.Word{word}, s); len(names) > 0 {
		return names[0]
	}
	return Word{}
}

func (e *evaluator) heredoc(r *syntax.Redirect, s *state) Word {
	if r.Hdoc == nil {
		return Word{}
	}
	var body Word
	if end := r.Word.Lit(); end == "" || strings.Contains(end, `\`) { // quoted, so taken as it is
		body = e.literal(r.Hdoc.Lit())
	} else {
		x := expansion{evaluator: e, state: s}
		x.parts(r.Hdoc.Parts, inHeredoc)
		body = Concat(x.finish(), " ")
	}
	if r.Op == syntax.DashHdoc {
		var text strings.Builder
		for line := range strings.Lines(body.Text) {
			text.WriteString(strings.TrimLeft(line, "\t"))
		}
		body.Text = text.String()
	}
	return body
}
