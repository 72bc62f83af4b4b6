// Package powershell works out what a PowerShell or cmd.exe command would do,
// without running it. Cmdlets and built-ins reach the [shell.Host] as the POSIX
// calls that do the same, so that one table of effects serves every shell.
package powershell

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Eval evaluates a script as the given call of PowerShell, whose Args are the
// script's file, if it has one, and its arguments.
func Eval(host shell.Host, script shell.Word, call shell.Call) shell.Result {
	e := evaluator{process: process{host: host, Call: call}, vars: map[string]values{}, functions: map[string]*node{}}
	e.vars["input"] = values{{lines: &call.Stdin}}
	var args []argument
	if len(call.Args) > 0 {
		e.vars["psscriptroot"] = text(path.Dir(e.abs(call.Args[0].Text)))
		for _, w := range call.Args[1:] {
			if name, ok := strings.CutPrefix(w.Text, "-"); ok {
				args = append(args, argument{name: name})
			} else {
				args = append(args, argument{values: values{{Word: w}}})
			}
		}
	}
	e.shown.Add(e.invoke(e.compile(script), args).stream())
	return shell.Result{Out: e.shown.Stream()}
}

type evaluator struct {
	process
	vars      map[string]values
	functions map[string]*node
	assigned  []string     // each variable that was set, in order
	shown     shell.Buffer // what went to the console, past any pipeline
	pushed    []string     // Push-Location's folders
	read      []string     // the files whose content was read of late
	unsure    int          // how many of the enclosing blocks may not run
	stopped   bool         // by exit, return or throw
}

// compile parses source text. What was downloaded goes to the host as a program.
func (e *evaluator) compile(src shell.Word) *node {
	switch {
	case src.Downloaded:
		e.run(shell.Stream{}, src.With(shell.Hole))
	case len(src.Text) > shell.MaxCommand:
		e.host.Unclear(fmt.Sprintf("it is longer than %d MiB", shell.MaxCommand>>20))
	default:
		block, problem := parse(src.Text)
		if problem != "" && src.Known() {
			e.host.Unclear("it does not parse as PowerShell: " + problem)
		}
		return block
	}
	return newNode(opBlock, "")
}

func (e *evaluator) eval(n *node) values {
	switch n.op {
	case opText:
		return text(n.text)
	case opVariable, opSplat:
		return e.variable(n.text)
	}
	if e.stopped || !e.host.Enter() {
		return nil
	}
	defer e.host.Leave()
	switch n.op {
	case opBare, opString:
		parts := make([]shell.Word, len(n.kids))
		for i, kid := range n.kids {
			parts[i] = e.eval(kid).word(" ")
		}
		return values{{Word: concat(parts, "")}}
	case opList, opGroup:
		return e.all(n.kids)
	case opBlock:
		return values{{Word: shell.Word{Text: shell.Hole}, block: n}}
	case opTable:
		table := value{Word: shell.Word{Text: shell.Hole}}
		for pair := range slices.Chunk(n.kids, 2) {
			field := argument{name: pair[0].text, values: e.eval(pair[1]), attached: true}
			table.fields, table.Taint = append(table.fields, field), table.Join(field.taint())
		}
		return values{table}
	case opType:
		if len(n.kids) > 0 && n.text != "void" {
			return e.eval(n.kids[0])
		}
		e.all(n.kids)
		return nil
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
	case opChain:
		return e.chain(n)
	case opKeyword:
		return e.keyword(n)
	}
	return nil
}

func (e *evaluator) all(nodes []*node) (out values) {
	for _, n := range nodes {
		out = out.add(e.eval(n))
	}
	return out
}

func (e *evaluator) variable(name string) values {
	if v, ok := e.vars[name]; ok {
		return v
	}
	switch name, isEnv := strings.CutPrefix(name, "env:"); {
	case isEnv || name == "home":
		return values{{Word: e.getenv(name)}}
	case name == "pwd":
		return text(e.Dir)
	case name == "true" || name == "false":
		return boolean(shell.StatusOf(name == "true"))
	case name == "pid":
		return text(randomName)
	case name == "null":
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
		e.Env = e.Env.Set(strings.ToUpper(name), v.word(" "))
	} else if name != "null" && name != "home" { // assigning to these fails, and the script goes on
		e.vars[name], e.assigned = v, append(e.assigned, name)
	}
}

func (e *evaluator) assign(n *node) {
	target, v := n.kids[0], e.eval(n.kids[1])
	for target.op == opType && len(target.kids) > 0 {
		target = target.kids[0]
	}
	switch {
	case target.op == opList:
		for _, one := range target.kids {
			e.set(one.text, v.unknown())
		}
	case target.op == opVariable && n.text == "+=":
		e.set(target.text, operate("+", e.variable(target.text), v))
	case target.op == opVariable:
		e.set(target.text, v)
	}
}

func (e *evaluator) pipeline(n *node) (out values) {
	for i, stage := range n.kids {
		if e.status = shell.Either; stage.op == opCommand {
			out = e.command(stage, out, i > 0)
		} else {
			out = e.eval(stage)
		}
	}
	return out
}

func (e *evaluator) chain(n *node) (out values) {
	otherwise := e.host.Fork()
	for _, pipeline := range n.kids {
		if pipeline.text == "||" {
			defer otherwise()()
			otherwise = e.host.Fork()
		}
		if e.goesOn(pipeline.text) {
			out = out.add(e.eval(pipeline))
		}
	}
	return out
}

func (e *evaluator) keyword(n *node) (out values) {
	switch kids := n.kids; {
	case plain.Listed("return throw exit", n.text):
		out = e.all(kids)
		e.stopped = e.stopped || e.unsure == 0
	case plain.Listed("function filter", n.text) && len(kids) > 1 && len(kids[0].kids) > 0:
		body := kids[len(kids)-1]
		if len(kids) > 2 { // function f($a) { } is function f { param($a) }
			body = newNode(opBlock, "", append([]*node{newNode(opKeyword, "param", kids[1])}, body.kids...)...)
		}
		e.functions[variableName(kids[0].kids[0].text)] = body
	case n.text == "foreach" && len(kids) == 3:
		return e.loop(kids[0].text, e.eval(kids[1]), kids[2])
	case n.text == "if":
		return e.branch(kids)
	case n.text != "param":
		for i, kid := range kids {
			switch {
			case kid.op != opBlock:
				e.eval(kid)
			case i == 0 && n.text != "trap": // as the body of try or do, it is sure to run
				out = out.add(e.all(kid.kids))
			default:
				out = out.add(e.perhaps(kid))
			}
		}
	}
	return out
}

// branch evaluates conditions and their blocks, and a last block that has none.
func (e *evaluator) branch(kids []*node) (out values) {
	sure := true
	for pair := range slices.Chunk(kids, 2) {
		holds, block := shell.Success, pair[len(pair)-1]
		if len(pair) == 2 {
			holds = e.eval(pair[0]).truth()
		}
		switch {
		case holds == shell.Failure:
		case holds == shell.Success && sure:
			return e.all(block.kids)
		default:
			if out, sure = out.add(e.perhaps(block)), false; holds == shell.Success {
				return out
			}
		}
	}
	return out
}

// perhaps evaluates a block that may not run, so that what it sets is unknown afterwards.
func (e *evaluator) perhaps(block *node) values {
	start := len(e.assigned)
	e.unsure++
	out := e.all(block.kids)
	e.unsure--
	for _, name := range e.assigned[start:] {
		e.vars[name] = e.vars[name].unknown()
	}
	e.assigned = e.assigned[:start]
	return out
}

func (e *evaluator) loop(variable string, over values, block *node) (out values) {
	defer func(outer values) { e.vars["_"] = outer }(e.variable("_"))
	for _, item := range over.condensed() {
		e.vars[variable] = values{item}
		e.vars["psitem"] = e.variable("_")
		e.unsure++ // return ends only this round
		out = out.add(e.all(block.kids))
		e.unsure--
	}
	return out
}

// invoke runs a function or a script with its parameters bound.
func (e *evaluator) invoke(block *node, args []argument) values {
	var names []string
	for _, statement := range block.kids[:min(len(block.kids), 3)] { // attributes may come first
		if statement.op == opKeyword && statement.text == "param" {
			for _, parameter := range statement.kids[0].kids {
				names, e.vars[parameter.text] = append(names, parameter.text), e.all(parameter.kids)
			}
		}
	}
	bound, _ := bind(args, strings.Join(names, " "), "", len(names))
	if bound.has("whatif") {
		return nil
	}
	maps.Copy(e.vars, bound)
	e.vars["args"] = bound[leftOver]
	unsure := e.unsure
	e.unsure = 0
	out := e.all(block.kids)
	e.stopped, e.unsure = false, unsure
	return out
}
