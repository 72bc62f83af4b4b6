package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

func (sh *shell) countAssignments(file *syntax.File) {
	for node := range syntax.Preorder(file) {
		switch n := node.(type) {
		case *syntax.Assign:
			if n.Name != nil {
				sh.assignments[n.Name.Value]++
			}
		case *syntax.WordIter:
			sh.assignments[n.Name.Value] += 2
		case *syntax.ArithmCmd, *syntax.LetClause:
			for _, name := range strings.FieldsFunc(sh.spelling(n), func(r rune) bool { return !isNameChar(r) }) {
				sh.assignments[name] += 2
			}
		case *syntax.CallExpr:
			if len(n.Args) > 0 && plain.Listed("read mapfile readarray getopts", n.Args[0].Lit()) {
				for _, arg := range n.Args[1:] {
					sh.assignments[arg.Lit()] += 2
				}
			}
		}
	}
}

func (sh *shell) assign(assigns []*syntax.Assign, w wiring) {
	for _, a := range assigns {
		if a.Name == nil || a.Value == nil {
			continue
		}
		sh.substitutions(a.Value, w)
		sh.values[a.Name.Value] = sh.word(a.Value)
		sh.holds[a.Name.Value], sh.forms[a.Name.Value] = sh.eventIn(a.Value, w)
	}
}

// substitutions reads the commands inside a node's words for what they read.
func (sh *shell) substitutions(node syntax.Node, w wiring) {
	w.out = nowhere
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			sh.subshell(n.Stmts, w.tested())
			return false
		case *syntax.ProcSubst:
			sh.subshell(n.Stmts, w.tested())
			return false
		}
		return true
	})
}

// onlyPart returns the one part of a word, inside any double quotes, or nil.
func onlyPart(w *syntax.Word) syntax.WordPart {
	if len(w.Parts) != 1 {
		return nil
	}
	if quoted, ok := w.Parts[0].(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
		return quoted.Parts[0]
	}
	return w.Parts[0]
}

// eventIn returns the part of the event that a word is, be it a variable or a command's output.
func (sh *shell) eventIn(word *syntax.Word, w wiring) (input, Form) {
	if subst, ok := onlyPart(word).(*syntax.CmdSubst); ok && len(subst.Stmts) == 1 {
		return sh.produces(subst.Stmts[0], w.in), sh.formOf(subst.Stmts[0])
	}
	return sh.held(word), sh.forms[variableIn(word)]
}

// held returns the part of the event that a word such as "$input" holds.
func (sh *shell) held(w *syntax.Word) input {
	return sh.holds[variableIn(w)]
}

// variableIn returns the variable whose whole value a word is, perhaps with a default, or "".
func variableIn(w *syntax.Word) string {
	param, ok := onlyPart(w).(*syntax.ParamExp)
	if !ok || param.Param == nil || param.Length || param.Slice != nil || param.Repl != nil {
		return ""
	}
	if param.Exp != nil && param.Exp.Op != syntax.DefaultUnset && param.Exp.Op != syntax.DefaultUnsetOrNull {
		return ""
	}
	return param.Param.Value
}

// produces returns the part of the event that a statement prints, given what it reads.
func (sh *shell) produces(stmt *syntax.Stmt, in input) input {
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.WordHdoc:
			in = sh.held(r.Word)
		case syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc:
			in = ""
		}
	}
	switch n := stmt.Cmd.(type) {
	case *syntax.Block:
		if len(n.Stmts) == 1 {
			return sh.produces(n.Stmts[0], in)
		}
	case *syntax.BinaryCmd:
		if n.Op == syntax.Pipe {
			return sh.produces(n.Y, sh.produces(n.X, in))
		}
		return sh.produces(n.X, in)
	case *syntax.CallExpr:
		words := unwrap(sh.words(n.Args))
		switch {
		case len(words) == 0:
			return ""
		case sh.functions[words[0]].body != nil && sh.depth < maxDepth:
			f := sh.functions[words[0]]
			return sh.inside(f.source, words[1:]).produces(f.body, in)
		case words[0] == "echo" || words[0] == "printf":
			return sh.held(n.Args[len(n.Args)-1])
		case words[0] == "cat" && len(operands(words)) == 0:
			return in.field()
		case words[0] == "jq" && in.field() == wholeEvent:
			return input(parseJQ(words).object())
		}
	}
	return ""
}

// noteVariables records the variables that a file reads and nothing sets.
func (sh *shell) noteVariables(file *syntax.File) {
	bare := strings.ReplaceAll(strings.ReplaceAll(sh.text, `"`, ""), "${", "$")
	syntax.Walk(file, func(node syntax.Node) bool {
		param, ok := node.(*syntax.ParamExp)
		if !ok || param.Param == nil {
			return true
		}
		name := param.Param.Value
		unset := sh.assignments[name] == 0 && sh.world.Getenv(name) == ""
		hasDefault := param.Exp != nil && param.Exp.Word != nil
		if name == "1" {
			given := len(sh.args) > 0 || strings.Contains(sh.text, "set -- ") || inFunction(file, param)
			unset = sh.file != "" && !given && !hasDefault
		}
		if unset {
			tested := strings.Contains(bare, "-n $"+name) || strings.Contains(bare, "-z $"+name)
			sh.Variables = append(sh.Variables, Variable{sh.place(param), name, hasDefault || tested})
		}
		return true
	})
}

func inFunction(file *syntax.File, inner syntax.Node) bool {
	for node := range syntax.Preorder(file) {
		if f, ok := node.(*syntax.FuncDecl); ok && inner.Pos().After(f.Pos()) && f.End().After(inner.Pos()) {
			return true
		}
	}
	return false
}
