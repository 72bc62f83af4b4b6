package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

const shellWords = `: . [ alias bg break cd command continue echo eval exec exit export false getopts hash kill local
	printf pwd read readonly return set shift source test times trap true type ulimit umask unalias unset wait`

func (h *handler) checkCommand() {
	argv, err := client.Argv(h.Handler, h.env)
	switch {
	case err != nil:
		h.dead("command", "the client cannot start the hook: "+err.Error(),
			`name its program, as in "$CLAUDE_PROJECT_DIR"/.claude/hooks/NAME`)
	case h.Args == nil && h.Shell != "powershell":
		h.checkLine(h.Command, "sh", "", true)
	case h.Args == nil:
		h.checkProgram(argv[:1], h.layers.Dir, true)
	default:
		h.checkArgs(argv)
	}
}

// checkArgs checks a hook that is started with no shell.
func (h *handler) checkArgs(argv []string) {
	literal := func(word string) bool { return plain.HasPrefix(word, "~/", "$CLAUDE_", "$HOME", "${HOME}") }
	switch i := slices.IndexFunc(argv, literal); {
	case i >= 0 && !slices.Contains(argv, "-c"):
		h.dead("args", fmt.Sprintf(`with "args" there is no shell, so %q stays as it is`, argv[i]),
			"write ${CLAUDE_PROJECT_DIR} with its braces, or an absolute path")
	case strings.Contains(h.Command, " ") && !filepath.IsAbs(argv[0]) && !h.onPath(argv[0]):
		h.dead("args", fmt.Sprintf(`with "args" there is no shell, so all of %q is taken for a program's name`,
			h.Command),
			`move the arguments into "args"`)
	default:
		h.checkProgram(argv, "", true)
	}
}

// line is a shell command under examination.
type line struct {
	*handler
	dir      string        // where it has gone by cd, if it has
	lost     bool          // it has changed its folder or PATH in a way that is not followed
	top      bool          // it is the hook's own command, not one inside that
	optional []syntax.Node // branches and alternatives, which may be for another machine
	probed   []string      // what it tests for before use
}

// checkLine checks the programs that a shell command plainly runs. dir and
// needed are as for [handler.checkProgram].
func (h *handler) checkLine(text, shell, dir string, needed bool) {
	file, err := h.parser.Parse(text)
	if err != nil {
		if shell != "zsh" {
			h.note(dead, "syntax", "the command is not valid shell: "+err.Error(),
				never+h.blocksAll(), "correct it, or move it into a script")
		}
		return
	}
	l := &line{handler: h, dir: dir, top: text == h.Command}
	if !needed {
		l.optional = append(l.optional, file)
	}
	syntax.Walk(file, l.visit)
	if shell == "sh" {
		h.checkPOSIX(file, "the command", "move the command into a script that starts with #!/bin/bash")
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
		if n.Op == syntax.OrStmt && runsProgram(n.Y) {
			l.optional = append(l.optional, n)
		}
	case *syntax.Redirect:
		if n.Hdoc == nil {
			l.checkPaths(l.spelled(n.Word))
		}
	case *syntax.CallExpr:
		l.call(n)
	}
	return true
}

func runsProgram(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && !plain.Listed(shellWords, call.Args[0].Lit())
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

// spelled is [line.literal] that also remembers the word, in case its path has to be fixed.
func (l *line) spelled(w *syntax.Word) string {
	text := l.literal(w)
	if l.top && text != "" && !strings.Contains(l.Command[w.Pos().Offset():w.End().Offset()], "$") {
		l.fixes.remember(text, w)
	}
	return text
}

func (l *line) call(n *syntax.CallExpr) {
	var words []string
	for _, w := range n.Args {
		if n.Args[0].Lit() != "echo" {
			l.checkQuotes(w)
		}
		words = append(words, l.spelled(w))
	}
	words = script.Unwrap(words)
	if len(words) == 0 {
		return
	}
	if !plain.Listed(shellWords, words[0]) && (!l.lost || filepath.IsAbs(words[0])) {
		within := func(o syntax.Node) bool { return !o.Pos().After(n.Pos()) && o.End().After(n.Pos()) }
		probed := func(word string) bool { return word != "" && slices.Contains(l.probed, word) }
		tested := slices.ContainsFunc(words[:min(2, len(words))], probed)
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
		if l.dir == "" && !l.lost && plain.HasPrefix(word, ".claude/", "./.claude/") {
			l.relativePath(word)
		}
	}
}

// checkQuotes looks for a variable that holds a folder, and that the shell would split.
func (l *line) checkQuotes(w *syntax.Word) {
	for _, part := range w.Parts {
		param, ok := part.(*syntax.ParamExp)
		if !ok || param.Param == nil {
			continue
		}
		name := param.Param.Value
		if !plain.Listed("CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA", name) {
			continue
		}
		gravity := warning
		if strings.Contains(l.Getenv(name), " ") {
			gravity = fault
		}
		f := l.note(gravity, "unquoted", "a variable that holds a folder is not in quotes",
			"the hook breaks wherever that path has a space",
			`write it in double quotes, as \"$CLAUDE_PROJECT_DIR\" in JSON`)
		if l.top {
			l.fixQuotes(f, param)
		}
	}
}

// checkPOSIX looks for bash in what /bin/sh runs, where that is another shell.
func (h *handler) checkPOSIX(file *syntax.File, what, fix string) {
	for node := range syntax.Preorder(file) {
		bashism := bashismOf(node)
		if bashism == "" {
			continue
		}
		if shell, _ := filepath.EvalSymlinks("/bin/sh"); filepath.Base(shell) == "dash" { // Windows has none
			h.note(fault, "syntax", what+" uses bash's "+bashism+", but runs in /bin/sh", "that part fails", fix)
		}
		return
	}
}

// bashismOf names the syntax of a node if dash does not have it, or returns "".
func bashismOf(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.TestClause:
		return "[["
	case *syntax.ArrayExpr:
		return "arrays"
	case *syntax.ProcSubst:
		return n.Op.String() + ")"
	case *syntax.ParamExp:
		if n.Slice != nil || n.Repl != nil {
			return "${NAME:…} or ${NAME/…}"
		}
	case *syntax.Redirect:
		if n.Op == syntax.WordHdoc {
			return "<<<"
		}
	case *syntax.CallExpr:
		if len(n.Args) > 0 && n.Args[0].Lit() == "source" {
			return "source"
		}
		isDouble := func(w *syntax.Word) bool { return w.Lit() == "==" }
		if slices.ContainsFunc(n.Args, isDouble) && plain.Listed("[ test", n.Args[0].Lit()) {
			return "=="
		}
	}
	return ""
}
