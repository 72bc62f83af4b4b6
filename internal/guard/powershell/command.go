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
	b = bound{}
	ok = true
	own := strings.Fields(valued)
	takesValue := strings.Fields(valued + commonValues)
	names := slices.Concat(strings.Fields(switches), own, strings.Fields(commonSwitches), takesValue)
	var unnamed []values
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg.name == "" {
			unnamed = append(unnamed, arg.values)
			continue
		}
		name, found := fullName(strings.ToLower(arg.name), names)
		ok = ok && found
		valueFollows := i+1 < len(args) && args[i+1].name == ""
		switch {
		case arg.attached:
			b[name] = arg.values
		case valueFollows && slices.Contains(takesValue, name):
			i++
			b[name] = args[i].values
		default:
			b[name] = text("True")
		}
	}
	_, literal := b["literalpath"]
	for _, name := range own[:positional] {
		_, given := b[name]
		given = given || literal && name == "path"
		if !given && len(unnamed) > 0 {
			b[name] = unnamed[0]
			unnamed = unnamed[1:]
		}
	}
	b[leftOver] = slices.Concat(unnamed...)
	return b, ok
}

// fullName returns the parameter that a name, perhaps shortened, stands for.
func fullName(name string, names []string) (string, bool) {
	if slices.Contains(names, name) {
		return name, true
	}
	for _, full := range names {
		if strings.HasPrefix(full, name) {
			return full, true
		}
	}
	return name, false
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
			args = append(args, splat(e.eval(kid))...)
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
			data = out
			out = nil
		}
		e.write(e.paths(e.all(r.kids), false), data, strings.HasSuffix(r.text, ">>"))
	}
	return out
}

// splat spreads a hash table into parameters, and a list into arguments.
func splat(vs values) (args []argument) {
	for _, v := range vs {
		if v.fields == nil {
			args = append(args, argument{values: values{v}})
		}
		args = append(args, v.fields...)
	}
	return args
}

// dispatch runs a script block, a function, a cmdlet, a script or a program.
func (e *evaluator) dispatch(command values, args []argument, in values, piped bool) values {
	if block := command[0].block; block != nil {
		return e.invoke(block, args)
	}
	program := command.word(" ")
	name := strings.ToLower(program.Text)
	if module, rest, ok := strings.Cut(name, `\`); ok && strings.HasPrefix(module, "microsoft.") {
		name = rest
	}
	if body, ok := e.functions.Get(name); ok {
		return e.invoke(body, args)
	}
	if plain.Listed("curl wget", name) && hasParameter(args, "uri outfile usebasicparsing useb") {
		name = "iwr" // for which Windows PowerShell has these as aliases
	}
	row := findCmdlet(name)
	if row == nil {
		return e.unlisted(program, name, args, in)
	}
	b, ok := bind(args, row.values, row.switches, row.positional)
	switch {
	case b.has("whatif") || b.has("wi"):
		return nil
	case !ok && plain.Listed("rm cp mv ls cat tee", name): // the program of that name is meant
		return e.native(program, args, in, true)
	}
	return e.cmdlet(row, &use{e, b, in, piped})
}

// hasParameter reports whether one of the listed parameters is among the arguments.
func hasParameter(args []argument, names string) bool {
	return slices.ContainsFunc(args, func(a argument) bool { return plain.Listed(names, strings.ToLower(a.name)) })
}

// unlisted runs a command that is in no row of the table of cmdlets.
func (e *evaluator) unlisted(program shell.Word, name string, args []argument, in values) values {
	verb, _, isCmdlet := strings.Cut(name, "-")
	switch {
	case isCmdlet && hasParameter(args, "whatif"):
		return nil
	case name == "convertfrom-securestring" && hasParameter(args, "asplaintext"):
		return e.native(program, args, in, false)
	case isCmdlet && plain.Listed("test convertto convertfrom compare group read", verb):
		return in.unknown()
	case strings.HasSuffix(name, ".ps1"):
		return e.source(program, args)
	}
	i := slices.IndexFunc(args, func(a argument) bool { return len(a.values) == 1 && a.values[0].block != nil })
	if i < 0 {
		return e.native(program, args, in, false)
	}
	block := args[i].values[0].block
	if plain.Listed("invoke-command icm", name) && isRemote(args) {
		return output(e.run(in.stream(), shell.Words("Invoke-Command", "-ComputerName", shell.Hole, block.source)...))
	}
	return e.capture(func(from []state) flow { // as Invoke-Command and Start-Job do
		e.Process(from, e.statements(block.kids))
		return perhaps(from)
	})
}

// isRemote reports whether Invoke-Command is given a machine or a session, by
// name or as its first argument.
func isRemote(args []argument) bool {
	const machines = "computername cn session hostname vmname vmid containerid connectionuri"
	return hasParameter(args, machines) || args[0].name == "" && len(args[0].values) > 0 && args[0].values[0].block == nil
}

func (e *evaluator) source(file shell.Word, args []argument) (out values) {
	e.Host.Source(e.dir, nativePath(file), func(src shell.Word) {
		outer := e.state
		e.set("psscriptroot", text(parent(e.abs(file.Text))))
		out = e.script(src, args)
		e.state = e.revert(outer, "psscriptroot")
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
