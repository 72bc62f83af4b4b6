package guard

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/effect"
	"github.com/snaphook/snaphook/internal/filekind"
	"github.com/snaphook/snaphook/internal/powershell"
	"github.com/snaphook/snaphook/internal/shell"
)

// script judges code that a call runs, from an argument, its input or a file.
func (j *judgement) script(a *activity, e *effect.Effect) {
	call := a.Call
	call.Args = e.Words
	eval := func(code shell.Word) {
		if out, ok := j.eval(call, e, code); ok {
			a.print(out)
		}
	}
	switch e.Path.Text {
	case "":
		eval(e.Code)
	case effect.Stdin, "/dev/stdin":
		call.Stdin = shell.Stream{}
		eval(a.Stdin.Read(shell.Quick))
	default:
		if j.scriptFile(a.Dir, e.Path, e.Lang, eval) { // its output is its own business too
			a.out, a.spoken = shell.Buffer{}, false
		}
	}
}

// eval judges code in some language, and returns its output if that is known.
func (j *judgement) eval(call shell.Call, e *effect.Effect, code shell.Word) (shell.Stream, bool) {
	lang := e.Lang
	if lang == effect.Shebang {
		lang = effect.Interpreter(code.Text)
	}
	if whole := strings.HasPrefix(strings.TrimSpace(code.Text), shell.Hole); whole && !lang.Query() && j.foreign(code.Taint) {
		return shell.Stream{}, false
	}
	switch lang {
	case effect.Shell:
		return shell.Eval(j, code, call).Out, true
	case effect.PowerShell:
		return powershell.Eval(j, code, call).Out, true
	case effect.Cmd:
		return powershell.EvalCmd(j, code, call).Out, true
	}
	if !j.Enter() {
		return shell.Stream{}, false
	}
	defer j.Leave()
	effects := effect.OfCode(lang, code.Text, call.Env)
	for i := range effects {
		if effects[i].Kind == effect.DropData || effects[i].Lang.Query() {
			effects[i].To = e.To
		}
	}
	return shell.Unknown(j.apply(call, effects).Taint), true
}

// foreign reports code that is unknown because it was downloaded or decoded.
func (j *judgement) foreign(t shell.Taint) bool {
	switch {
	case j.remote:
	case t.Downloaded:
		j.report(&runDownload, offence{})
	case t.Decoded:
		j.report(&runDecoded, offence{})
	}
	return t.Downloaded || t.Decoded
}

// Source passes the text of a file that the shell sources to eval.
func (j *judgement) Source(dir string, name shell.Word, eval func(shell.Word)) {
	j.scriptFile(dir, name, effect.Shell, eval)
}

// scriptFile passes a script's text to eval, unless it is installed software
// or in a language that is read only inline. It reports whether the script is
// the user's own, committed and unchanged, and so answers for itself.
func (j *judgement) scriptFile(dir string, name shell.Word, lang effect.Lang, eval func(shell.Word)) (trusted bool) {
	if name.Pipe != nil {
		eval(name.Pipe.Read(shell.Quick))
		return false
	}
	if j.remote || !known(shell.Abs(dir, name.Text)) || lang == effect.Shebang && systemProgram(name.Text) {
		return false
	}
	s := j.disk.find(dir, name.Text, follow)
	inline := effect.Python <= lang && lang <= effect.Foreign
	if s.data != nil || lang == effect.Shell && j.secret(s) {
		eval(j.content(s).Read(shell.Quick))
		return false
	}
	if j.result.Opaque = true; inline || s.kind != shell.File || j.installed(s.path) {
		return false
	}
	text, whole := s.head(maxRead)
	if !whole {
		return false
	}
	j.note("run", j.short(s.path))
	// Asking git costs more than judging a short script, and less than a long one.
	if len(text) > shortScript && j.pristine(s) {
		return true
	}
	before, steps := slices.Clone(j.result.Findings), j.steps
	eval(shell.Word{Text: strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")})
	if len(j.result.Findings) == len(before) && j.halted == "" || !j.pristine(s) {
		return false
	}
	j.result.Findings, j.steps = before, steps
	if j.ctx.Err() == nil {
		j.halted = ""
	}
	return true
}

// shortScript is the size in bytes up to which a script is judged before git is asked.
const shortScript = 4 << 10

// systemProgram spares the disk a look at /usr/bin/grep.
func systemProgram(name string) bool {
	return strings.HasPrefix(name, "/usr/") || strings.HasPrefix(name, "/bin/")
}

// installed reports whether a file came with a package rather than from the
// user or the agent.
func (j *judgement) installed(name string) bool {
	if j.place(name) != outside {
		return filekind.Generated(j.short(name))
	}
	rel, inHome := relative(name, j.known().home)
	return !inHome || strings.HasPrefix(rel, ".") || filekind.Generated(rel)
}
