package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// simple evaluates assignments and the command that they may precede.
func (e *evaluator) simple(cmd *syntax.CallExpr, s state) flow {
	e.status = Success
	args := e.fields(cmd.Args, &s)
	outer := s.env
	var temporary []string
	for _, a := range cmd.Assigns {
		if e.assign(a, &s); len(args) > 0 {
			name := a.Name.Value
			s.env, temporary = s.env.Set(name, s.env.Get(name)), append(temporary, name)
		}
	}
	if len(args) == 0 {
		return e.status.flow(s)
	}
	f := e.call(args, s)
	if len(temporary) == 0 {
		return f
	}
	return f.apply(func(after state) state {
		if after.env == s.env {
			after.env = outer
		} else {
			after.env = after.env.revert(temporary, outer)
		}
		return after
	})
}

// call evaluates a function, a builtin or a program.
func (e *evaluator) call(args []Word, s state) flow {
	name := args[0]
	if v, ok := s.env.get(name.Text + "()"); ok && v.body != nil {
		return e.function(v.body, args[1:], s)
	} else if len(v.words) > 0 { // an alias, which does not apply within itself
		s.env = s.env.set(name.Text+"()", value{}).set(aliasArgs, value{words: args[1:]})
		return e.script(v.words[0].With(v.words[0].Text+` "${`+aliasArgs+`[@]}"`), s)
	}
	if name.Secret && !name.Known() { // the lines of a secret file, being sourced
		if s.env.Loaded = name.From; s.xtrace {
			e.out.Add(Unknown(name.Taint))
		}
		return succeed(s)
	}
	return e.builtin(args, s)
}

// Located returns what a search of PATH for a program prints.
func Located(program Word) Word { return program.With(Hole + "/" + program.Text + "\n") }

const aliasArgs = "_alias_args"

func (e *evaluator) builtin(args []Word, s state) flow {
	rest := args[1:]
	switch name := args[0].Text; name {
	case ":", "true":
	case "false":
		return fail(s)
	case "echo":
		e.out.Add(echo(rest).Stream())
	case "printf":
		return e.printf(operands(rest, "--"), s)
	case "pwd":
		e.out.Add(Word{Text: s.dir + "\n"}.Stream())
	case "test":
		return e.test(rest, s).flow(s)
	case "[":
		return e.test(rest[:max(len(rest)-1, 0)], s).flow(s)
	case "cd", "pushd", "popd":
		return e.cd(name, operands(rest, "-P", "-L", "--"), s)
	case "eval":
		return e.script(Concat(operands(rest, "--"), " "), s)
	case "source", ".":
		return e.source(rest, s)
	case "command", "builtin":
		if rest = operands(rest, "-p", "--", name); len(rest) > 0 && !strings.HasPrefix(rest[0].Text, "-") {
			return e.builtin(rest, s)
		}
		e.out.Add(Located(Concat(rest[min(1, len(rest)):], " ")).Stream())
		return either(s)
	case "read":
		return e.read(rest, s)
	case "mapfile", "readarray":
		return e.mapfile(rest, s)
	case "set":
		return e.set(rest, s)
	case "shift":
		s.env = s.env.shift(rest)
	case "unset":
		for _, w := range operands(rest, "-v") {
			if s.env = s.env.set(w.Text, value{}); w.Text == "IFS" {
				s.env = s.env.assign("IFS", Word{Text: Hole})
			}
		}
	case "alias":
		for _, w := range rest {
			if name, text, ok := strings.Cut(w.Text, "="); ok {
				s.env = s.env.set(name+"()", value{words: []Word{w.With(text)}})
			}
		}
	case "trap":
		if rest = operands(rest, "--"); len(rest) > 1 && !strings.HasPrefix(rest[0].Text, "-") {
			traps, _ := s.env.get(trapsName)
			if len(traps.words) == maxTraps {
				e.script(traps.words[0], s)
				traps.words = traps.words[1:]
			}
			s.env = s.env.set(trapsName, value{words: append(slices.Clip(traps.words), rest[0])})
		}
	case "exit":
		return jump(&e.exited, exitStatus(rest).flow(s))
	case "return":
		return jump(&e.returned, exitStatus(rest).flow(s))
	case "break":
		return jump(&e.broken, succeed(s))
	case "continue":
		return jump(&e.continued, succeed(s))
	default:
		result := e.host.Run(Call{Args: args, Dir: s.dir, Stdin: e.in.Stream, Env: s.env})
		e.out.Add(result.Out)
		return result.Status.flow(s)
	}
	return succeed(s)
}

// operands drops the given options from the start of args.
func operands(args []Word, options ...string) []Word {
	for len(args) > 0 && slices.Contains(options, args[0].Text) {
		args = args[1:]
	}
	return args
}

func jump(to *flow, f flow) flow {
	*to = to.or(f)
	return flow{}
}

func exitStatus(args []Word) Status {
	if len(args) == 0 || !args[0].Known() {
		return Either
	}
	return StatusOf(args[0].Text == "0")
}

// maxTraps is how many traps wait for the end of a script. Older ones are evaluated early.
const maxTraps = 8

// These names cannot be those of variables.
const (
	trapsName = "(traps)"
	stackName = "(dirs)"
)

func (e Env) withoutTraps() Env {
	if _, ok := e.get(trapsName); ok {
		return e.set(trapsName, value{})
	}
	return e
}

func (e *evaluator) cd(verb string, args []Word, s state) flow {
	next, to := s, s.env.Get("HOME")
	stack, _ := s.env.get(stackName)
	switch {
	case verb == "popd" && len(stack.words) == 0:
		return fail(s)
	case verb == "popd":
		to, next.env = stack.words[0], s.env.set(stackName, value{words: stack.words[1:]})
	case len(args) == 0:
	case args[0].Text == "-":
		to = s.env.Get("OLDPWD")
	default:
		to = args[0]
	}
	if verb == "pushd" {
		next.env = s.env.set(stackName, value{words: Condense(append(Words(s.dir), stack.words...))})
	}
	next.env = next.env.assign("OLDPWD", Word{Text: s.dir})
	if next.dir = Abs(s.dir, to.Text); !strings.Contains(next.dir, Hole) {
		next.dir = path.Clean(next.dir)
	}
	if len(next.dir) > maxPath {
		next.dir = Hole
	}
	if e.host.Stat(s.dir, next.dir) == Folder {
		return succeed(next)
	}
	return succeed(next).or(fail(s))
}

// maxPath is the longest path that a system accepts.
const maxPath = 4096

func (e *evaluator) source(args []Word, s state) flow {
	f := either(s)
	if len(args) == 0 {
		return f
	}
	if len(args) > 1 {
		s.env = s.env.set("@", value{words: args[1:]})
	}
	eval := func(text Word) { f = e.returnable(func() flow { return e.script(text, s) }) }
	if args[0].Text == "/dev/stdin" {
		eval(e.in.Read(Quick))
	} else {
		e.host.Source(s.dir, args[0], eval)
	}
	return f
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

func (e *evaluator) set(args []Word, s state) flow {
	if len(args) == 0 {
		e.out.Add(s.env.Dump())
	}
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		on := strings.HasPrefix(text, "-")
		if text == "--" || !on && !strings.HasPrefix(text, "+") {
			s.env = s.env.set("@", value{words: operands(args[i:], "--")})
			break
		}
		long := ""
		if strings.HasSuffix(text, "o") && i+1 < len(args) {
			i++
			long = args[i].Text
		}
		if strings.Contains(text, "e") || long == "errexit" {
			s.errexit = on
		}
		if strings.Contains(text, "x") || long == "xtrace" {
			s.xtrace = on
		}
		if on && (strings.Contains(text, "a") || long == "allexport") {
			s.env = s.env.set(allExport, value{})
		}
	}
	return succeed(s)
}

func (e Env) shift(args []Word) Env {
	n := 1
	if len(args) > 0 {
		n, _ = strconv.Atoi(args[0].Text) // an unknown count shifts nothing
	}
	if v, ok := e.get("@"); ok && 0 < n && n <= len(v.words) {
		return e.set("@", value{words: v.words[n:]})
	}
	return e
}
