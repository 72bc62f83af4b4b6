package script

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// shell reads the text that one shell process runs.
type shell struct {
	*reader
	source
	args      []string
	outermost []*syntax.Stmt // of its own file
	// process is what becomes of this shell's own exit code.
	process   status
	name      string // of the shell, such as "sh"
	errexit   bool
	pipefail  bool
	functions map[string]function
	// assignments counts those of each variable. Only one that has a single one has a value.
	assignments map[string]int
	values      map[string]string
	holds       map[string]input // the variables that hold a part of the event
	forms       map[string]Form  // in which they hold it
	globs       []string         // of the "case" being read
	depth       int              // of functions, and of scripts that run scripts
}

// source is a file of shell text.
type source struct{ file, text string }

type function struct {
	source
	body *syntax.Stmt
}

const maxDepth = 8

func newShell(r *reader, file, text string, args []string) *shell {
	return &shell{
		reader:      r,
		source:      source{file, text},
		args:        args,
		functions:   map[string]function{},
		assignments: map[string]int{},
		values:      map[string]string{},
		holds:       map[string]input{},
		forms:       map[string]Form{},
	}
}

func (sh *shell) place(n syntax.Node) Place { return Place{sh.file, int(n.Pos().Line())} }

// spelling returns a node as it was written.
func (s source) spelling(n syntax.Node) string {
	end := min(int(n.End().Offset()), len(s.text))
	return s.text[min(int(n.Pos().Offset()), end):end]
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// read returns the steps of the shell's source.
func (sh *shell) read(w wiring) []step {
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(sh.text), "")
	parsers.Put(parser)
	if err != nil {
		if sh.file == "" && sh.name != "zsh" && !strings.Contains(sh.text, Hole) {
			sh.mistake(Place{}, BadSyntax, err.Error())
		}
		sh.Partial = true
		return noiseOn(w)
	}
	if sh.name == "sh" {
		sh.noteBashism(file)
	}
	if sh.outermost == nil {
		sh.outermost = file.Stmts
	}
	sh.countAssignments(file)
	steps := sh.list(file.Stmts, w)
	sh.noteVariables(file)
	return steps
}

// list reads statements, of which only the last gives its status to the whole.
func (sh *shell) list(stmts []*syntax.Stmt, w wiring) (steps []step) {
	for i, stmt := range stmts {
		own := w
		if i+1 < len(stmts) {
			own.status = sh.statusBefore(stmts[i+1])
		}
		steps = append(steps, sh.stmt(stmt, own)...)
		if isBareExec(stmt) {
			w, _ = sh.redirect(stmt.Redirs, w) // for the rest of the script
		}
	}
	return steps
}

// isBareExec reports whether a statement only redirects the shell's own streams.
func isBareExec(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}

// statusBefore returns what becomes of the status of the statement before next.
func (sh *shell) statusBefore(next *syntax.Stmt) status {
	text := sh.spelling(next)
	switch {
	case text == "exit $?", text == "exit":
		return sh.process
	case sh.errexit, strings.Contains(text, "$?"), strings.Contains(text, "PIPESTATUS"):
		return used
	}
	return lost
}

func (sh *shell) stmt(stmt *syntax.Stmt, w wiring) []step {
	if !sh.spend() {
		return noiseOn(w)
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		sh.expand(call, w) // which the shell does before it redirects
	}
	outer := w
	w, document := sh.redirect(stmt.Redirs, w)
	if isBareExec(stmt) && !slices.Contains(sh.outermost, stmt) {
		sh.doubts.streams = sh.doubts.streams || w.out != outer.out || w.err != outer.err
	}
	if stmt.Negated || stmt.Background {
		w.status = used
	}
	w.detached = w.detached || stmt.Background
	switch n := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return sh.call(n, w, document)
	case *syntax.DeclClause:
		sh.assign(n.Args, w)
	case *syntax.Block:
		return sh.list(n.Stmts, w)
	case *syntax.Subshell:
		return sh.subshell(n.Stmts, w)
	case *syntax.BinaryCmd:
		return sh.binary(n, w)
	case *syntax.IfClause:
		return sh.ifClause(n, w)
	case *syntax.CaseClause:
		return sh.caseClause(n, w)
	case *syntax.ForClause:
		sh.substitutions(n.Loop, w)
		return sh.branch(sh.spelling(n.Loop), n.Do, w.tested())
	case *syntax.WhileClause:
		return append(sh.list(n.Cond, w.tested()), sh.branch("while", n.Do, w.tested())...)
	case *syntax.FuncDecl:
		if n.Name != nil {
			sh.functions[n.Name.Value] = function{sh.source, n.Body}
		}
	case *syntax.TestClause:
		sh.substitutions(n, w)
		sh.noteTests(n, w)
	}
	return nil
}

// tested returns the wiring of a command whose status something else looks at.
func (w wiring) tested() wiring {
	w.status = used
	return w
}

// subshell reads statements whose "exit" ends only themselves.
func (sh *shell) subshell(stmts []*syntax.Stmt, w wiring) []step {
	process := sh.process
	location := sh.location
	defer func() {
		sh.process = process
		sh.location = location
	}()
	sh.process = w.status
	return child(sh.list(stmts, w), w)
}

// child wraps the steps of another process. Unless its status is the hook's,
// the hook goes on after it.
func child(steps []step, w wiring) []step {
	switch {
	case w.status == decides:
		return steps
	case !anyStep(steps, func(s step) bool { return s.kind == exit }):
		return []step{{kind: scope, body: steps}}
	}
	wrapped := []step{{kind: branch, body: steps}}
	for _, to := range []stream{stdout, stderr} {
		if anyStep(steps, func(s step) bool { return s.to&to != 0 }) {
			wrapped = append(wrapped, step{kind: noise, to: to})
		}
	}
	return wrapped
}

func anyStep(steps []step, fits func(step) bool) bool {
	return slices.ContainsFunc(steps, func(s step) bool { return fits(s) || anyStep(s.body, fits) })
}

func (sh *shell) branch(condition string, stmts []*syntax.Stmt, w wiring) []step {
	before := sh.inputUsed
	defer func() { sh.inputUsed = before }()
	return []step{{kind: branch, text: condition, body: sh.list(stmts, w)}}
}

func (sh *shell) binary(n *syntax.BinaryCmd, w wiring) []step {
	switch n.Op {
	case syntax.AndStmt:
		steps := sh.stmt(n.X, w.tested())
		w.optional = w.optional || plain.Listed("[ [[ test grep", firstWord(sh.spelling(n.X)))
		return append(steps, sh.branch(sh.spelling(n.X), []*syntax.Stmt{n.Y}, w)...)
	case syntax.OrStmt:
		return sh.or(n, w)
	}
	return sh.pipe(n, w)
}

func (sh *shell) or(n *syntax.BinaryCmd, w wiring) []step {
	otherwise := strings.TrimSuffix(sh.spelling(n.Y), ";")
	hasStandIn := firstWord(otherwise) == "echo" && strings.HasSuffix(sh.spelling(n.X), "2>/dev/null")
	w.optional = w.optional || hasStandIn || startsProgram(n.Y)
	left := w.tested()
	if slices.Contains([]string{"true", ":", "exit 0"}, otherwise) {
		left.status = lost
	}
	mistakes := len(sh.Mistakes)
	steps := sh.stmt(n.X, left)
	if firstWord(otherwise) == firstWord(sh.spelling(n.X)) { // it tries again in another way
		sh.forgiveStreams(mistakes)
	}
	return append(steps, sh.branch(sh.spelling(n.X), []*syntax.Stmt{n.Y}, w)...)
}

func firstWord(command string) string {
	word, _, _ := strings.Cut(command, " ")
	return word
}

func (sh *shell) pipe(n *syntax.BinaryCmd, w wiring) []step {
	left := w
	left.out = nowhere
	left.status = lost
	if sh.pipefail || strings.Contains(sh.text, "PIPESTATUS") {
		left.status = used
	}
	firstCall := len(sh.Calls)
	steps := sh.subshell([]*syntax.Stmt{n.X}, left)
	produced := sh.Calls[firstCall:]
	if after, _ := sh.redirect(n.Y.Redirs, w); after.out != nowhere && isPager(sh.spelling(n.Y)) && len(produced) > 0 {
		produced[0].Shown = true
	}
	w.in = sh.produces(n.X, w.in)
	return append(steps, sh.subshell([]*syntax.Stmt{n.Y}, w)...)
}

func isPager(command string) bool {
	return firstWord(command) == "head" || firstWord(command) == "tail"
}

func (sh *shell) ifClause(n *syntax.IfClause, w wiring) (steps []step) {
	condition := "else"
	chosen := w
	chosen.optional = true
	for ; n != nil; n = n.Else {
		if len(n.Cond) > 0 {
			condition = sh.spelling(n.Cond[len(n.Cond)-1])
		}
		steps = append(steps, sh.list(n.Cond, w.tested())...)
		steps = append(steps, sh.branch(condition, n.Then, chosen)...)
		if n.Else != nil && len(n.Else.Cond) == 0 {
			condition = Else + condition
		}
	}
	return steps
}

func (sh *shell) caseClause(n *syntax.CaseClause, w wiring) (steps []step) {
	sh.substitutions(n.Word, w)
	w.optional = true
	outer := sh.globs
	defer func() { sh.globs = outer }()
	for _, item := range n.Items {
		var globs []string
		for _, pattern := range item.Patterns {
			globs = append(globs, sh.word(pattern))
		}
		sh.globs = globs
		sh.Cases = append(sh.Cases, globs...)
		sh.noteComparison(n.Word, w, globs...)
		arm := sh.branch("case "+sh.spelling(n.Word)+" in "+strings.Join(globs, "|")+")", item.Stmts, w)
		arm[0].globs = globs
		steps = append(steps, arm...)
	}
	return steps
}
