package powershell

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// argument is a value given to a command, or a parameter's name, or both.
type argument struct {
	name string
	values
	attached bool // -name:value
}

// The parameters that every cmdlet has.
const (
	commonValues   = " erroraction ea errorvariable ev warningaction wa outvariable ov informationaction progressaction encoding credential"
	commonSwitches = " force whatif wi confirm verbose debug passthru"
)

// leftOver is the name under which the arguments that fit no parameter are bound.
const leftOver = "..."

// bound holds arguments by their parameter's full name.
type bound map[string]values

func (b bound) has(name string) bool {
	v, ok := b[name]
	return ok && v.truth() != shell.Failure
}

// bind matches arguments to parameters, whose names may be shortened. The first
// few that take a value also take one by position. It reports whether it knew every name.
func bind(args []argument, valued, switches string, positional int) (b bound, ok bool) {
	b, ok = bound{}, true
	own, takesValue := strings.Fields(valued), strings.Fields(valued+commonValues)
	names := slices.Concat(strings.Fields(switches), own, strings.Fields(commonSwitches), takesValue)
	var loose []values
	for i := 0; i < len(args); i++ {
		arg, name := args[i], strings.ToLower(args[i].name)
		if name == "" {
			loose = append(loose, arg.values)
			continue
		}
		if at := slices.IndexFunc(names, func(full string) bool { return strings.HasPrefix(full, name) }); at < 0 {
			ok = false
		} else if !slices.Contains(names, name) {
			name = names[at]
		}
		switch {
		case arg.attached:
			b[name] = arg.values
		case slices.Contains(takesValue, name) && i+1 < len(args) && args[i+1].name == "":
			i++
			b[name] = args[i].values
		default:
			b[name] = text("True")
		}
	}
	for _, name := range own[:positional] {
		_, given := b[name]
		if _, literal := b["literalpath"]; len(loose) > 0 && !given && (!literal || name != "path") {
			b[name], loose = loose[0], loose[1:]
		}
	}
	b[leftOver] = slices.Concat(loose...)
	return b, ok
}

// command runs one stage of a pipeline, which may redirect its output.
func (e *evaluator) command(n *node, in values, piped bool) values {
	var args []argument
	var redirects []*node
	for _, kid := range n.kids {
		switch kid.op {
		case opRedirect:
			redirects = append(redirects, kid)
		case opParameter:
			args = append(args, argument{kid.text, e.all(kid.kids), len(kid.kids) > 0})
		case opSplat:
			for _, v := range e.eval(kid) {
				if args = append(args, v.fields...); v.fields == nil {
					args = append(args, argument{values: values{v}})
				}
			}
		default:
			args = append(args, argument{values: e.eval(kid)})
		}
	}
	var out values
	if len(args) > 0 && len(args[0].values) > 0 && !e.stopped {
		out = e.dispatch(args[0].values, args[1:], in, piped)
	}
	for _, r := range redirects {
		var data values
		if len(r.kids) > 0 && strings.ContainsAny(r.text[:1], "1*>") {
			data, out = out, nil
		}
		e.write(e.paths(e.all(r.kids), false), data, strings.HasSuffix(r.text, ">>"))
	}
	return out
}

func (e *evaluator) dispatch(command values, args []argument, in values, piped bool) values {
	if block := command[0].block; block != nil {
		return e.invoke(block, args)
	}
	program := command.word(" ")
	name := strings.ToLower(program.Text)
	if module, rest, ok := strings.Cut(name, `\`); ok && strings.HasPrefix(module, "microsoft.") {
		name = rest
	}
	if body, ok := e.functions[name]; ok {
		return e.invoke(body, args)
	}
	for i := range cmdlets {
		if row := &cmdlets[i]; plain.Listed(row.names, name) {
			b, ok := bind(args, row.values, row.switches, row.positional)
			if b.has("whatif") || b.has("wi") {
				return nil
			} else if !ok && plain.Listed("rm cp mv ls cat tee", name) { // the program of that name is meant
				return e.native(program, args, in, true)
			}
			return e.cmdlet(row, &use{e, b, in, piped})
		}
	}
	has := func(names string) bool {
		return slices.ContainsFunc(args, func(a argument) bool { return plain.Listed(names, strings.ToLower(a.name)) })
	}
	verb, _, isCmdlet := strings.Cut(name, "-")
	switch {
	case plain.Listed("curl wget", name) && has("uri outfile usebasicparsing useb"):
		return e.dispatch(text("iwr"), args, in, piped)
	case isCmdlet && has("whatif"):
		return nil
	case isCmdlet && plain.Listed("get test convertto convertfrom compare group read", verb):
		return in.unknown()
	case strings.HasSuffix(name, ".ps1"):
		return e.source(program, args)
	}
	for _, arg := range args { // as Invoke-Command and Start-Job do
		if len(arg.values) == 1 && arg.values[0].block != nil {
			return e.perhaps(arg.values[0].block)
		}
	}
	return e.native(program, args, in, false)
}

func (e *evaluator) source(file shell.Word, args []argument) (out values) {
	e.host.Source(e.Dir, nativePath(file), func(src shell.Word) {
		defer func(outer values) { e.vars["psscriptroot"] = outer }(e.variable("psscriptroot"))
		e.vars["psscriptroot"] = text(parent(e.abs(file.Text)))
		out = e.invoke(e.compile(src), args)
	})
	return out
}

// native runs a program. Wildcards are its own business, unless it is a POSIX one.
func (e *evaluator) native(program shell.Word, args []argument, in values, wild bool) values {
	words := []shell.Word{nativePath(program)}
	for _, arg := range args {
		switch {
		case arg.attached:
			w := arg.word(",")
			words = append(words, w.With("-"+arg.name+":"+w.Text))
		case arg.name != "":
			words = append(words, shell.Word{Text: "-" + arg.name})
		case wild:
			words = append(words, e.paths(arg.values, true)...)
		default:
			for _, w := range arg.words(shell.Thorough) {
				words = append(words, nativePath(e.home(w)))
			}
		}
	}
	return output(e.run(in.stream(), words...))
}
