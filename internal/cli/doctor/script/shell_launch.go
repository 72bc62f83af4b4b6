package script

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const builtins = `: . [ alias bg break cd command continue echo eval exec exit export false getopts hash kill local
	printf pwd read readonly return set shift source test times trap true type ulimit umask unalias unset wait
	builtin disown mapfile popd pushd readarray shopt`

// location is where a shell looks for a relative path.
type location struct {
	dir  string // that it has entered, if it has
	lost bool   // it has changed its folder or PATH in a way that is not followed
}

// move follows a call that may change the location.
func (l *location) move(words []string) {
	switch {
	case words[0] == "cd" && len(words) == 2 && filepath.IsAbs(words[1]) && !strings.Contains(words[1], Hole):
		l.dir = words[1]
	case plain.Listed("cd pushd . source eval", words[0]):
		l.lost = true
	}
}

// noteLaunch records what a call in the hook's own command needs in order to start.
func (sh *shell) noteLaunch(args []*syntax.Word, words []string, w wiring) {
	if sh.file != "" || words[0] == "echo" {
		return
	}
	for _, arg := range args {
		sh.noteUnquoted(arg)
	}
	setsPath := sh.assignments["PATH"] > 0 || strings.Contains(strings.Join(words, " "), " PATH=")
	words = unwrap(words)
	if len(words) == 0 {
		return
	}
	inv, _ := Invoked(words)
	takesFiles := plain.Listed(". source [ test cd cat npx", words[0])
	for i, arg := range args[len(args)-len(words):] {
		if takesFiles || words[i] == inv.File {
			sh.notePath(arg, words[i])
		}
	}
	if plain.Listed("[ test command which type hash", words[0]) {
		sh.probed = append(sh.probed, words...)
	}
	absolute := filepath.IsAbs(words[0]) && (inv.File == "" || filepath.IsAbs(inv.File))
	if !plain.Listed(builtins, words[0]) && (absolute || !sh.lost && !setsPath) {
		probed := slices.ContainsFunc(sh.probed, func(word string) bool {
			return word != "" && (word == words[0] || strings.HasPrefix(inv.File+"/", word+"/"))
		})
		sh.Launches = append(sh.Launches, Launch{words, sh.dir, w.optional || probed})
	}
}

// startsProgram reports whether a statement is a call of something other than a builtin.
func startsProgram(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && !plain.Listed(builtins, call.Args[0].Lit())
}

func (sh *shell) span(n syntax.Node, text string) Span {
	if sh.depth > 1 {
		return Span{Text: text}
	}
	return Span{text, int(n.Pos().Offset()), int(n.End().Offset())}
}

// notePath records a word of the hook's own command that is a relative path from the agent's folder.
func (sh *shell) notePath(word *syntax.Word, path string) {
	relative := !filepath.IsAbs(path) && !strings.Contains(sh.spelling(word), "$")
	if sh.file == "" && sh.location == (location{}) && relative {
		sh.Relative = append(sh.Relative, sh.span(word, path))
	}
}

func (sh *shell) noteUnquoted(word *syntax.Word) {
	for _, part := range word.Parts {
		if param, ok := part.(*syntax.ParamExp); ok && param.Param != nil {
			sh.Unquoted = append(sh.Unquoted, sh.span(param, param.Param.Value))
		}
	}
}

// noteBashism records the first use of bash's own syntax, unless the text asks which shell runs it.
func (sh *shell) noteBashism(file *syntax.File) {
	if strings.Contains(sh.text, "$BASH") {
		return
	}
	for node := range syntax.Preorder(file) {
		if name := bashismOf(node); name != "" {
			sh.mistake(sh.place(node), Bashism, name)
			return
		}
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
