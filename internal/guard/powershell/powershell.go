// Package powershell works out what a PowerShell or cmd.exe command would do,
// without running it: see [Eval] and [EvalCmd]. Cmdlets and built-ins reach the
// [shell.Host] as the POSIX calls that do the same, so that one table of effects
// serves every shell, and branches go through the same [shell.Control] as bash's.
package powershell

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Eval evaluates a script as the given call of PowerShell, whose Args are the
// script's file, if it has one, and its arguments.
func Eval(host shell.Host, script shell.Word, call shell.Call) shell.Result {
	e := evaluator{process: newProcess(host, call)}
	e.set("input", output(call.Stdin))
	var args []argument
	if len(call.Args) > 0 {
		e.set("psscriptroot", text(path.Dir(e.abs(call.Args[0].Text))))
		args = scriptArguments(call.Args[1:])
	}
	out := e.script(script, args)
	e.shown.Add(out.stream())
	return shell.Result{Out: e.shown.Stream(), Dir: e.dir}
}

func scriptArguments(words []shell.Word) (args []argument) {
	for _, w := range words {
		if name, ok := strings.CutPrefix(w.Text, "-"); ok {
			args = append(args, argument{name: name})
		} else {
			args = append(args, argument{values: values{{Word: w}}})
		}
	}
	return args
}

type evaluator struct {
	process
	out   values       // of the statements being evaluated
	shown shell.Buffer // what went to the console, past any pipeline
	read  []string     // the files whose content was read of late
}

// compile parses source text. What was downloaded goes to the host as a program.
func (e *evaluator) compile(src shell.Word) *node {
	switch {
	case src.Downloaded:
		e.run(shell.Stream{}, src.With(shell.Hole))
	case len(src.Text) > shell.MaxCommand:
		e.Host.Unclear(fmt.Sprintf("it is longer than %d MiB", shell.MaxCommand>>20))
	default:
		block, problem := parse(src.Text)
		if problem != "" && src.Known() {
			e.Host.Unclear("it does not parse as PowerShell: " + problem)
		}
		return block
	}
	return newNode(opBlock, "")
}

// eval returns what an expression or a pipeline yields in the current branch.
func (e *evaluator) eval(n *node) values {
	switch n.op {
	case opText:
		return text(n.text)
	case opVariable, opSplat:
		return e.variable(n.text)
	case opChain, opKeyword:
		return e.capture(e.statements([]*node{n}))
	}
	if e.stopped || !e.Host.Enter() {
		e.stopped = true
		return nil
	}
	defer e.Host.Leave()
	switch n.op {
	case opBare, opString:
		return e.interpolate(n.kids)
	case opList:
		return e.all(n.kids)
	case opGroup:
		return e.capture(e.statements(n.kids))
	case opBlock:
		return values{{Word: shell.Word{Text: shell.Hole}, block: n}}
	case opTable:
		return e.table(n.kids)
	case opType:
		if operand := e.all(n.kids); n.text != "void" {
			return operand
		}
	case opMember:
		return property(e.eval(n.kids[0]), n.text)
	case opMethod:
		return e.method(n)
	case opIndex:
		return index(e.eval(n.kids[0]), e.eval(n.kids[1]).word(" "))
	case opOperator:
		return operate(n.text, e.eval(n.kids[0]), e.all(n.kids[1:]))
	case opAssign:
		e.assign(n)
	case opPipeline:
		return e.pipeline(n)
	}
	return nil
}

func (e *evaluator) all(nodes []*node) (out values) {
	for _, n := range nodes {
		out = out.add(e.eval(n))
	}
	return out
}

func (e *evaluator) interpolate(parts []*node) values {
	words := make([]shell.Word, len(parts))
	for i, part := range parts {
		words[i] = e.eval(part).word(" ")
	}
	return values{{Word: concat(words, "")}}
}

// table evaluates a hash table from its keys and values, which come in turn.
func (e *evaluator) table(kids []*node) values {
	table := value{Word: shell.Word{Text: shell.Hole}}
	for pair := range slices.Chunk(kids, 2) {
		field := argument{name: pair[0].text, values: e.eval(pair[1]), attached: true}
		table.fields = append(table.fields, field)
		table.Taint = table.Join(field.taint())
	}
	return values{table}
}

func (e *evaluator) pipeline(n *node) (out values) {
	for i, stage := range n.kids {
		e.status = shell.Either
		if stage.op == opCommand {
			out = e.command(stage, out, i > 0)
		} else {
			out = e.eval(stage)
		}
	}
	return out
}

func (e *evaluator) variable(name string) values {
	if name == "psitem" {
		name = "_"
	}
	if v, ok := e.vars.Get(name); ok {
		return slices.Clip(v)
	}
	if name, ok := strings.CutPrefix(name, "env:"); ok {
		return values{{Word: e.getenv(name)}}
	}
	switch name {
	case "home":
		return values{{Word: e.getenv(name)}}
	case "profile":
		return text(e.getenv("home").Text + "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1")
	case "pwd":
		return text(e.dir)
	case "true", "false":
		return boolean(shell.StatusOf(name == "true"))
	case "pid":
		return text(randomName)
	case "null":
		return nil
	}
	return text(shell.Hole)
}

// maxVariable is the length past which a variable is unknown, so that one that keeps growing stays cheap.
const maxVariable = 8 << 10

func (e *evaluator) set(name string, v values) {
	if len(v) == 1 && len(v[0].Text) > maxVariable {
		v = v.unknown()
	}
	if name, ok := strings.CutPrefix(name, "env:"); ok {
		e.env = e.env.Set(strings.ToUpper(name), v.word(" "))
	} else if name != "null" && name != "home" { // assigning to these fails, and the script goes on
		e.vars = e.vars.Set(name, v)
	}
}

func (e *evaluator) assign(n *node) {
	v := e.eval(n.kids[1])
	target := n.kids[0]
	for target.op == opType && len(target.kids) > 0 {
		target = target.kids[0]
	}
	switch {
	case target.op == opList:
		for _, variable := range target.kids {
			e.set(variable.text, v.unknown())
		}
	case target.op == opVariable && n.text == "+=":
		e.set(target.text, operate("+", e.variable(target.text), v))
	case target.op == opVariable:
		e.set(target.text, v)
	}
}
