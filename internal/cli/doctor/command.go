package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

const (
	shellWords = `: . [ alias bg break cd command continue echo eval exec exit export false getopts hash kill local printf pwd
		read readonly return set shift source test times trap true type ulimit umask unalias unset wait`
	// inventedVariables are in many tutorials, and in no release.
	inventedVariables = `CLAUDE_FILE_PATH CLAUDE_FILE_PATHS CLAUDE_TOOL_NAME CLAUDE_TOOL_INPUT CLAUDE_TOOL_OUTPUT CLAUDE_TOOL_INPUT_FILE_PATH
		CLAUDE_TOOL_INPUT_COMMAND CLAUDE_NOTIFICATION`
)

func (p *patient) checkCommand() {
	p.source = p.String()
	argv, err := client.Argv(p.Handler, p.env)
	switch {
	case err != nil:
		p.dead("command", "the client cannot start the hook: "+err.Error(), `name its program, as in "$CLAUDE_PROJECT_DIR"/.claude/hooks/NAME`)
		return
	case p.Args == nil && p.Shell != "powershell":
		p.checkLine(p.Command, "sh", "", true)
	case p.Args == nil:
		p.checkProgram(argv[:1], p.layers.Dir, true)
	default:
		p.checkArgs(argv)
	}
	for name := range strings.FieldsSeq(inventedVariables) {
		if p.readsUnset(p.source, name) {
			p.find(p.Origin, "variable", "Claude Code sets no $"+name, "the hook works on an empty text", "read the event from standard input, as in jq -r .tool_input.file_path")
		}
	}
	for name := range strings.FieldsSeq("CLAUDE_PROJECT_ROOT CLAUDE_PROJECT_PATH CLAUDE_WORKSPACE CLAUDE_PLUGIN_ROOT") {
		if p.readsUnset(p.Command, name) {
			p.dead("variable", "Claude Code gives this hook no $"+name, "write $CLAUDE_PROJECT_DIR")
		}
	}
}

// readsUnset reports whether shell text reads a variable that nothing sets,
// with no default and no test.
func (p *patient) readsUnset(text, name string) bool {
	if !strings.Contains(text, name) || strings.Contains(text, name+"=") || strings.Contains(text, `-n "$`+name) || proc.Getenv(p.env, name) != "" {
		return false
	}
	ends := func(rest string) bool { return rest == "" || !isNameChar(rune(rest[0])) }
	return strings.Contains(text, "${"+name+"}") || slices.ContainsFunc(strings.Split(text, "$"+name)[1:], ends)
}

// checkArgs checks a hook that is started with no shell.
func (p *patient) checkArgs(argv []string) {
	literal := func(word string) bool { return hasAnyPrefix(word, "~/", "$CLAUDE_", "$HOME", "${HOME}") }
	switch i := slices.IndexFunc(argv, literal); {
	case i >= 0 && !slices.Contains(argv, "-c"):
		p.dead("args", fmt.Sprintf(`with "args" there is no shell, so %q stays as it is`, argv[i]), "write ${CLAUDE_PROJECT_DIR} with its braces, or an absolute path")
	case strings.Contains(p.Command, " ") && !filepath.IsAbs(argv[0]) && !p.onPath(argv[0]):
		p.dead("args", fmt.Sprintf(`with "args" there is no shell, so all of %q is taken for a program's name`, p.Command), `move the arguments into "args"`)
	default:
		p.checkProgram(argv, "", true)
	}
}

// parsers spares each hook the cost of a parser's buffers.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parseShell(text string) (*syntax.File, error) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	return parser.Parse(strings.NewReader(text), "")
}

// line is a shell command under examination.
type line struct {
	*patient
	dir      string // where it has gone by cd, if it has
	lost     bool   // it has changed its folder or PATH in a way that is not followed
	unquoted bool
	optional []syntax.Node // branches and alternatives, which may be for another machine
	probed   []string      // what it tests for before use
}

// checkLine checks the programs that a shell command plainly runs. dir and
// needed are as for [patient.checkProgram].
func (p *patient) checkLine(text, shell, dir string, needed bool) {
	file, err := parseShell(text)
	if err != nil {
		if shell != "zsh" {
			p.find(p.Origin, "syntax", "the command is not valid shell: "+err.Error(), never+p.blocksAll(), "correct it, or move it into a script")
		}
		return
	}
	l := &line{patient: p, dir: dir}
	if !needed {
		l.optional = append(l.optional, file)
	}
	syntax.Walk(file, l.visit)
	if l.unquoted {
		report := p.risk
		if strings.Contains(p.layers.Dir+p.Root, " ") {
			report = p.find
		}
		report(p.Origin, "unquoted", "a variable that holds a folder is not in quotes", "the hook breaks wherever that path has a space", `write it in double quotes, as \"$CLAUDE_PROJECT_DIR\" in JSON`)
	}
	if shell == "sh" {
		p.checkPOSIX(file, "the command", "move the command into a script that starts with #!/bin/bash")
	}
}

func (l *line) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.FuncDecl:
		l.probed = append(l.probed, n.Name.Value)
	case *syntax.Assign:
		l.lost = l.lost || n.Name != nil && n.Name.Value == "PATH"
	case *syntax.CaseItem:
		l.optional = append(l.optional, n)
	case *syntax.IfClause:
		for _, stmt := range n.Then {
			l.optional = append(l.optional, stmt)
		}
	case *syntax.BinaryCmd:
		if last, ok := n.Y.Cmd.(*syntax.CallExpr); n.Op == syntax.OrStmt && ok && len(last.Args) > 0 && !plain.Listed(shellWords, last.Args[0].Lit()) {
			l.optional = append(l.optional, n)
		}
	case *syntax.Redirect:
		if n.Hdoc == nil {
			l.checkPaths(l.literal(n.Word))
		}
	case *syntax.CallExpr:
		l.call(n)
	}
	return true
}

// literal returns a word's text, or "" if only running the command would give it.
func (l *line) literal(w *syntax.Word) string {
	env := expand.FuncEnviron(func(name string) string {
		if name == "PWD" {
			return "."
		}
		return proc.Getenv(l.env, name)
	})
	text, err := expand.Literal(&expand.Config{NoUnset: true, Env: env}, w)
	if err != nil || strings.ContainsAny(text, `*?\`) {
		return ""
	}
	return text
}

func (l *line) call(n *syntax.CallExpr) {
	var words []string
	for _, w := range n.Args {
		l.unquoted = l.unquoted || n.Args[0].Lit() != "echo" && slices.ContainsFunc(w.Parts, isBareFolder)
		words = append(words, l.literal(w))
	}
	for len(words) > 1 && plain.Listed("exec env nohup nice timeout", words[0]) {
		if words = words[1:]; strings.HasPrefix(words[0], "-") {
			return // an option, which may take a value
		}
		for len(words) > 0 && (strings.Contains(words[0], "=") || strings.IndexAny(words[0], "0123456789") == 0) {
			words = words[1:] // a variable or a time limit
		}
	}
	if len(words) == 0 {
		return
	}
	if !plain.Listed(shellWords, words[0]) && (!l.lost || filepath.IsAbs(words[0])) {
		within := func(o syntax.Node) bool { return !o.Pos().After(n.Pos()) && o.End().After(n.Pos()) }
		tested := slices.ContainsFunc(words[:min(2, len(words))], func(w string) bool { return w != "" && slices.Contains(l.probed, w) })
		l.checkProgram(words, l.dir, !tested && !slices.ContainsFunc(l.optional, within))
	}
	if plain.Listed(". source [ test cd cat npx", words[0]) {
		l.checkPaths(words[1:]...)
	}
	switch {
	case plain.Listed("[ test command which type hash", words[0]):
		l.probed = append(l.probed, words...)
	case words[0] == "cd" && len(words) == 2 && filepath.IsAbs(words[1]):
		l.dir = words[1]
	case plain.Listed("cd . source eval", words[0]):
		l.lost = true
	}
}

// checkPaths looks for a path that is plainly meant to start at the project's root.
func (l *line) checkPaths(words ...string) {
	for _, word := range words {
		if l.dir == "" && !l.lost && hasAnyPrefix(word, ".claude/", "./.claude/") {
			l.relativePath(word)
		}
	}
}

func isBareFolder(part syntax.WordPart) bool {
	param, ok := part.(*syntax.ParamExp)
	return ok && param.Param != nil && plain.Listed("CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA", param.Param.Value)
}

// checkPOSIX looks for bash in what /bin/sh runs, where that is another shell.
func (p *patient) checkPOSIX(file *syntax.File, what, fix string) {
	var bashism string
	for node := range syntax.Preorder(file) {
		switch n := node.(type) {
		case *syntax.TestClause:
			bashism = "[["
		case *syntax.Redirect:
			if n.Op == syntax.WordHdoc {
				bashism = "<<<"
			}
		case *syntax.CallExpr:
			if len(n.Args) > 0 && n.Args[0].Lit() == "source" {
				bashism = "source"
			}
		}
	}
	if bashism == "" {
		return
	}
	if shell, _ := filepath.EvalSymlinks("/bin/sh"); filepath.Base(shell) == "dash" { // Windows has none
		p.find(p.Origin, "syntax", what+" uses bash's "+bashism+", but runs in /bin/sh", "that part fails", fix)
	}
}
