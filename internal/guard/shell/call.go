package shell

import "mvdan.cc/sh/v3/syntax"

// simple evaluates assignments and the command that they may precede.
func (e *evaluator) simple(cmd *syntax.CallExpr, s state) flow {
	e.status = Success
	args := e.fields(cmd.Args, &s)
	outer := s.env
	var temporary []string
	for _, a := range cmd.Assigns {
		e.assign(a, &s)
		if len(args) > 0 {
			name := a.Name.Value
			s.env = s.env.Set(name, s.env.Get(name))
			temporary = append(temporary, name)
		}
	}
	if len(args) == 0 {
		return Ended(e.status, s)
	}
	f := e.call(args, s)
	if len(temporary) == 0 {
		return f
	}
	return f.Apply(func(after state) state {
		if after.env == s.env {
			after.env = outer
		} else {
			after.env = after.env.revert(temporary, outer)
		}
		return after
	})
}

// call evaluates a function, an alias, a builtin or a program.
func (e *evaluator) call(args []Word, s state) flow {
	name := args[0]
	defined, _ := s.env.commands.Get(name.Text)
	switch {
	case defined.body != nil:
		return e.function(defined.body, args[1:], s)
	case defined.alias != nil:
		return e.alias(name.Text, defined, args[1:], s)
	case name.Secret && !name.Known(): // the lines of a secret file, being sourced
		s.env.Loaded = name.From
		if s.xtrace {
			e.out.Add(Unknown(name.Taint))
		}
		return succeed(s)
	}
	return e.builtin(args, s)
}

// alias evaluates an alias's text, followed by the arguments.
func (e *evaluator) alias(name string, defined definition, args []Word, s state) flow {
	s.env.commands = s.env.commands.Set(name, definition{}) // it does not apply within itself
	s.env = s.env.set("_alias_args", variable{words: args})
	f := e.script(defined.alias.With(defined.alias.Text+` "${_alias_args[@]}"`), s)
	return f.Apply(func(s state) state {
		s.env.commands = s.env.commands.Set(name, defined)
		return s
	})
}

// program hands a call to the host.
func (e *evaluator) program(args []Word, s state) flow {
	result := e.Host.Run(Call{Args: args, Dir: s.dir, Stdin: e.in.Stream, Env: s.env, Background: e.background})
	e.out.Add(result.Out)
	return Ended(result.Status, s)
}

// Located returns what a search of PATH for a program prints.
func Located(program Word) Word { return program.With(Hole + "/" + program.Text + "\n") }
