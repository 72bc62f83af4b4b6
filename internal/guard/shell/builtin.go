package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// builtin evaluates a command that is neither a function nor an alias.
func (e *evaluator) builtin(args []Word, s state) flow {
	name := args[0].Text
	rest := args[1:]
	switch name {
	case "cd", "pushd", "popd", "source", ".", "eval", "echo", "printf", "set", "unset", "alias", "trap", "exit":
		e.Host.Builtin(Call{Args: args, Dir: s.dir, Stdin: e.in.Stream, Env: s.env})
	}
	switch name {
	case ":", "true":
		return succeed(s)
	case "false":
		return fail(s)
	case "echo":
		return e.print(echo(rest, e.zsh), s)
	case "print":
		if e.zsh {
			return e.print(zshPrint(rest), s)
		}
	case "printf":
		return e.printf(operands(rest, "--"), s)
	case "pwd":
		return e.print(Word{Text: s.dir + "\n"}, s)
	case "test":
		return Ended(e.test(rest, s), s)
	case "[":
		return Ended(e.test(rest[:max(len(rest)-1, 0)], s), s)
	case "cd", "pushd":
		return e.cd(operands(rest, "-P", "-L", "-q", "--"), name == "pushd", s)
	case "popd":
		return e.popd(s)
	case "eval":
		return e.script(Concat(operands(rest, "--"), " "), s)
	case "source", ".":
		return e.source(rest, s)
	case "command", "builtin":
		return e.bypass(operands(rest, "-p", "--", name), s)
	case "noglob", "nocorrect", "-", "--": // zsh's ways to modify a command, and the end of time's options
		rest = operands(rest, "noglob", "nocorrect", "-", "--")
		if len(rest) > 0 {
			return e.call(rest, s)
		}
	case "read":
		return e.read(rest, s)
	case "mapfile", "readarray":
		return e.mapfile(rest, s)
	case "set":
		return e.set(rest, s)
	case "setopt", "unsetopt":
		if e.zsh {
			return setOptions(rest, name == "setopt", s)
		}
	case "shift":
		return shift(rest, s)
	case "unset":
		return unset(operands(rest, "-v"), s)
	case "alias":
		return defineAliases(rest, s)
	case "trap":
		return e.trap(operands(rest, "--"), s)
	case "exit":
		return e.Jump(Exit, Ended(exitStatus(rest), s))
	case "return":
		return e.Jump(Return, Ended(exitStatus(rest), s))
	case "break":
		return e.Jump(Break, succeed(s))
	case "continue":
		return e.Jump(Continue, succeed(s))
	}
	return e.program(args, s)
}

// operands drops the given options from the start of args.
func operands(args []Word, options ...string) []Word {
	for len(args) > 0 && slices.Contains(options, args[0].Text) {
		args = args[1:]
	}
	return args
}

func (e *evaluator) print(text Word, s state) flow {
	e.out.Add(text.Stream())
	return succeed(s)
}

func (e *evaluator) printf(args []Word, s state) flow {
	switch {
	case len(args) > 2 && args[0].Text == "-v":
		s.env = s.env.assign(args[1].Text, printf(args[2], args[3:]))
	case len(args) > 0:
		e.out.Add(printf(args[0], args[1:]).Stream())
	}
	return succeed(s)
}

// bypass evaluates `command`, which passes over functions or looks a program up.
func (e *evaluator) bypass(args []Word, s state) flow {
	if len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") {
		return e.builtin(args, s)
	}
	e.out.Add(Located(Concat(args[min(1, len(args)):], " ")).Stream())
	return either(s)
}

func exitStatus(args []Word) Status {
	if len(args) == 0 || !args[0].Known() {
		return Either
	}
	return StatusOf(args[0].Text == "0")
}

func (e *evaluator) cd(args []Word, push bool, s state) flow {
	to := s.env.Get("HOME")
	if len(args) > 0 {
		to = args[0]
	}
	if to.Text == "-" {
		to = s.env.Get("OLDPWD")
	}
	next := s
	if push {
		next.pushed = new(wordList(Condense(append(Words(s.dir), s.pushed.words()...))))
	}
	return e.enter(to, s, next)
}

func (e *evaluator) popd(s state) flow {
	pushed := s.pushed.words()
	if len(pushed) == 0 {
		return fail(s)
	}
	next := s
	next.pushed = new(wordList(pushed[1:]))
	return e.enter(pushed[0], s, next)
}

// maxPath is the longest path that a system accepts.
const maxPath = 4096

// enter goes on as next in another folder or, where that may be missing, as s.
func (e *evaluator) enter(to Word, s, next state) flow {
	next.env = next.env.assign("OLDPWD", Word{Text: s.dir})
	next.dir = Abs(s.dir, to.Text)
	if !strings.Contains(next.dir, Hole) {
		next.dir = path.Clean(next.dir)
	}
	if len(next.dir) > maxPath {
		next.dir = Hole
	}
	if e.Host.Stat(s.dir, next.dir) == Folder {
		return succeed(next)
	}
	return succeed(next).Or(fail(s))
}

func (e *evaluator) source(args []Word, s state) flow {
	f := either(s)
	if len(args) == 0 {
		return f
	}
	if len(args) > 1 {
		s.env = s.env.set("@", variable{words: args[1:]})
	}
	eval := func(text Word) {
		f = e.Until(Return, []state{s}, func([]state) flow { return e.script(text, s) })
	}
	if args[0].Text == "/dev/stdin" {
		eval(e.in.Read(Quick))
	} else {
		e.Host.Source(s.dir, args[0], eval)
	}
	return f
}

func (e *evaluator) set(args []Word, s state) flow {
	if len(args) == 0 {
		e.out.Add(s.env.Dump())
	}
	for i := 0; i < len(args); i++ {
		letters := args[i].Text
		on := strings.HasPrefix(letters, "-")
		if letters == "--" || !on && !strings.HasPrefix(letters, "+") {
			s.env = s.env.set("@", variable{words: operands(args[i:], "--")})
			break
		}
		long := ""
		if strings.HasSuffix(letters, "o") && i+1 < len(args) {
			i++
			long = args[i].Text
		}
		if strings.Contains(letters, "e") || long == "errexit" {
			s.errexit = on
		}
		if strings.Contains(letters, "x") || long == "xtrace" {
			s.xtrace = on
		}
		if strings.Contains(letters, "a") || long == "allexport" {
			s.env.allExport = on
		}
	}
	return succeed(s)
}

func shift(args []Word, s state) flow {
	n := 1
	if len(args) > 0 {
		n, _ = strconv.Atoi(args[0].Text) // an unknown count shifts nothing
	}
	v, _ := s.env.get("@")
	if 0 < n && n <= len(v.words) {
		s.env = s.env.set("@", variable{words: v.words[n:]})
	}
	return succeed(s)
}

func unset(names []Word, s state) flow {
	for _, name := range names {
		var v variable
		if name.Text == "IFS" { // which gives the usual separators, unlike an empty one
			v.words = Words(Hole)
		}
		s.env = s.env.set(name.Text, v)
	}
	return succeed(s)
}

func defineAliases(args []Word, s state) flow {
	for _, w := range args {
		if name, text, ok := strings.Cut(w.Text, "="); ok {
			s.env.commands = s.env.commands.Set(name, definition{alias: new(w.With(text))})
		}
	}
	return succeed(s)
}

// maxTraps is how many traps wait for the end of a script. Older ones are evaluated early.
const maxTraps = 8

func (e *evaluator) trap(args []Word, s state) flow {
	if len(args) < 2 || strings.HasPrefix(args[0].Text, "-") {
		return succeed(s)
	}
	traps := s.traps.words()
	if len(traps) == maxTraps {
		e.script(traps[0], s)
		traps = traps[1:]
	}
	s.traps = new(wordList(append(traps, args[0])))
	return succeed(s)
}
