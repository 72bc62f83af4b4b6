package permission

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/regex"
)

// script is a shell command as the client reads it to match rules. The client
// follows only simple shell, and this follows the client, not the shell.
type script struct {
	commands      [][]string // each simple command
	wrapped       [][]string // what wrappers such as sudo among them would run
	reads, writes []string   // the files that it plainly names
	removes       []string   // those of writes that it deletes
	// opaque means that the client gives up, and so runs every hook with an "if".
	opaque bool
	// vagueArguments means that it is one known program with unknown arguments.
	vagueArguments bool

	vars map[string]string // assigned so far; unknown where the value is not known
}

// unknown stands in a word for text that only running the command would give.
const unknown = "\x00"

const (
	maxScript = 10_000 // characters that the client will analyse
	// These keep the cost of a strange command in step with its length.
	maxWrappers  = 16
	maxVariables = 100
)

// oddText is what makes the client give up before it parses: escaped or unusual
// white space, and zsh's own expansions.
var oddText = regex.Lazy(`\\[ \t]|[\x{a0}\x{1680}\x{2000}-\x{200b}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}]|` +
	`~\[|(?:^|[\s;&|])=[A-Za-z_]`)

func analyse(command, home string) *script {
	s := &script{vars: map[string]string{"HOME": home}}
	parser := syntax.NewParser()
	file, err := parser.Parse(strings.NewReader(command), "")
	if syntax.IsIncomplete(err) { // the client closes a single quote
		file, err = parser.Parse(strings.NewReader(command+"'"), "")
	}
	if err != nil {
		s.opaque = true
		s.commands = [][]string{strings.Fields(command)}
		return s
	}
	s.opaque = len(command) > maxScript || oddText().MatchString(command)
	syntax.Walk(file, s.visit)
	if s.vagueArguments && !lone(file.Stmts) {
		s.opaque = true
	}
	return s
}

// anyMatches reports whether a command matches the pattern, or with anyPath,
// would if its program were named without a folder.
func anyMatches(commands [][]string, pattern string, anyPath bool) bool {
	return slices.ContainsFunc(commands, func(words []string) bool {
		line := strings.Join(words, " ")
		if commandMatches(pattern, line) {
			return true
		}
		return anyPath && len(words) > 0 && commandMatches(pattern, path.Base(words[0])+line[len(words[0]):])
	})
}

// lone reports whether stmts is one plain call of a program that runs nothing else.
func lone(stmts []*syntax.Stmt) bool {
	if len(stmts) != 1 || len(stmts[0].Redirs) > 0 {
		return false
	}
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 {
		return false
	}
	name := call.Args[0].Lit()
	if name == "" || wrapperOf(name) != nil || plain.Listed("eval source . sh bash zsh dash ksh find printf", name) {
		return false
	}
	for _, word := range call.Args {
		for _, part := range word.Parts {
			if inner, ok := part.(*syntax.CmdSubst); ok && !lone(inner.Stmts) {
				return false
			}
		}
	}
	return true
}

func (s *script) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Stmt:
		s.redirects(n)
	case *syntax.CallExpr:
		s.call(n)
	case *syntax.DeclClause:
		words := []string{n.Variant.Value}
		for _, a := range n.Args {
			s.opaque = s.opaque || a.Name == nil && n.Variant.Value != "export"
			if a.Name != nil {
				s.assign(a, true)
				words = append(words, a.Name.Value+"="+s.vars[a.Name.Value])
			}
		}
		s.commands = append(s.commands, words)
	case *syntax.BinaryCmd:
		if n.Op != syntax.AndStmt { // either side may not have assigned
			before := s.vars
			for _, side := range []*syntax.Stmt{n.X, n.Y} {
				s.vars = maps.Clone(before)
				syntax.Walk(side, s.visit)
			}
			s.vars = before
			return false
		}
	case *syntax.WordIter:
		delete(s.vars, n.Name.Value)
	case *syntax.UnaryTest:
		if operand, ok := n.X.(*syntax.Word); ok {
			s.commands = append(s.commands, []string{"[[", n.Op.String(), s.word(operand)})
		}
	case *syntax.ArithmExp:
		syntax.Walk(n, func(n syntax.Node) bool {
			if lit, ok := n.(*syntax.Lit); ok && strings.Trim(lit.Value, "0123456789") != "" {
				s.opaque = true
			}
			return true
		})
	case *syntax.Block, *syntax.CaseClause, *syntax.FuncDecl, *syntax.ArithmCmd, *syntax.CStyleLoop, *syntax.ProcSubst,
		*syntax.ArrayExpr, *syntax.ExtGlob:
		s.opaque = true
	}
	return true
}

func (s *script) redirects(stmt *syntax.Stmt) {
	for i, r := range stmt.Redirs {
		if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
			// Only a quoted here-document that ends its line is understood.
			plain := r.Word.Lit() != "" && !strings.HasPrefix(r.Word.Lit(), `\`)
			s.opaque = s.opaque || plain || i < len(stmt.Redirs)-1
			continue
		}
		file := s.untilde(s.word(r.Word))
		s.opaque = s.opaque || strings.Contains(file, unknown)
		switch r.Op {
		case syntax.RdrIn:
			s.reads = append(s.reads, file)
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
			s.writes = append(s.writes, file)
		}
	}
	if pair, ok := stmt.Cmd.(*syntax.BinaryCmd); ok &&
		slices.ContainsFunc(pair.X.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil }) {
		s.opaque = true
	}
}

func (s *script) assign(a *syntax.Assign, lasts bool) {
	value := ""
	vague := s.vagueArguments
	if a.Value != nil {
		value = s.word(a.Value)
		// A command's output may be assigned, but not an unknown variable.
		_, isVariable := a.Value.Parts[0].(*syntax.ParamExp)
		s.opaque = s.opaque || isVariable && value == unknown
	}
	s.vagueArguments = vague
	s.opaque = s.opaque || a.Name.Value == "IFS"
	if lasts && len(s.vars) < maxVariables {
		s.vars[a.Name.Value] = value
	}
}

func (s *script) call(call *syntax.CallExpr) {
	for _, a := range call.Assigns {
		s.assign(a, len(call.Args) == 0)
	}
	var words []string
	for _, w := range call.Args {
		words = append(words, s.word(w))
	}
	for depth := 0; len(words) > 0 && depth < maxWrappers; words, depth = unwrap(words), depth+1 {
		// An xargs with no options is as good as no wrapper.
		if depth == 0 || depth == 1 && call.Args[0].Lit() == "xargs" && len(words) == len(call.Args)-1 {
			s.commands = append(s.commands, words)
		} else {
			s.wrapped = append(s.wrapped, words)
		}
		s.noteFiles(words[0], words[1:])
	}
}

// noteFiles records the operands of the programs whose ways the client knows.
func (s *script) noteFiles(program string, args []string) {
	var files []string
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			files = append(files, s.untilde(arg))
		}
	}
	switch {
	case program == "sed" && len(files) > 0 && slices.ContainsFunc(args, func(arg string) bool {
		return plain.HasPrefix(arg, "-i", "--in-place")
	}):
		s.reads = append(s.reads, files[1:]...)
		s.writes = append(s.writes, files[1:]...)
	case plain.Listed("cat head tail grep rg sed awk wc sort uniq cut diff nl od stat file", program):
		s.reads = append(s.reads, files...)
	case program == "rm" || program == "rmdir":
		s.writes = append(s.writes, files...)
		s.removes = append(s.removes, files...)
	case program == "cp" || program == "mv":
		s.reads = append(s.reads, files...)
		s.writes = append(s.writes, files...)
	case plain.Listed("touch mkdir tee", program):
		s.writes = append(s.writes, files...)
	}
}

func (s *script) untilde(file string) string {
	if file == "~" || strings.HasPrefix(file, "~/") {
		return s.vars["HOME"] + file[1:]
	}
	return file
}

// word returns a word's text, noting whatever in it the client cannot follow.
func (s *script) word(w *syntax.Word) string {
	var b strings.Builder
	braces := false
	for _, part := range w.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(p.Value, ""))
			braces = braces || strings.Contains(p.Value, "{") &&
				(len(w.Parts) > 1 || strings.Contains(p.Value, ",") || strings.Contains(p.Value, ".."))
			s.opaque = s.opaque || p.Value == "$"
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
			s.opaque = s.opaque || p.Dollar
		case *syntax.DblQuoted:
			b.WriteString(s.quoted(p))
		case *syntax.ParamExp:
			value, assigned := s.lookup(p)
			switch {
			case assigned && value != "" && !strings.ContainsAny(value, " \t\n*?["+unknown):
				b.WriteString(value)
				continue
			case p.Short && !assigned && len(w.Parts) == 1:
				s.vagueArguments = true
			default:
				s.opaque = true
			}
			b.WriteString(unknown)
		case *syntax.CmdSubst:
			s.vagueArguments = true
			b.WriteString(unknown)
		}
	}
	s.opaque = s.opaque || braces
	return b.String()
}

func (s *script) quoted(q *syntax.DblQuoted) string {
	var b strings.Builder
	s.opaque = s.opaque || q.Dollar
	for _, part := range q.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(p.Value, "$`\"\\"))
		case *syntax.ParamExp:
			value, assigned := s.lookup(p)
			harmless := assigned || p.Short && plain.Listed("? $ ! # 0 - PWD OLDPWD USER LOGNAME SHELL PATH "+
				"HOSTNAME UID EUID PPID RANDOM SECONDS LINENO TMPDIR", p.Param.Value)
			s.opaque = s.opaque || !harmless || value == unknown && len(q.Parts) == 1
			b.WriteString(value)
		case *syntax.CmdSubst:
			// "$(cat <<'EOF' ... EOF)" is how agents write a long literal.
			literal := len(p.Stmts) == 1 && len(p.Stmts[0].Redirs) == 1 && p.Stmts[0].Redirs[0].Hdoc != nil
			if literal {
				b.WriteString(strings.TrimRight(p.Stmts[0].Redirs[0].Hdoc.Lit(), "\n"))
				continue
			}
			s.vagueArguments = s.vagueArguments || len(q.Parts) == 1
			b.WriteString(unknown)
		}
	}
	return b.String()
}

// lookup knows only the plain $NAME of a variable that the command assigned.
func (s *script) lookup(p *syntax.ParamExp) (value string, assigned bool) {
	if p.Short {
		if value, ok := s.vars[p.Param.Value]; ok {
			return value, true
		}
	}
	return unknown, false
}

// unescape drops the backslashes before the characters in special, or before any if it is empty.
func unescape(text, special string) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (special == "" || strings.IndexByte(special, text[i+1]) >= 0) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}
