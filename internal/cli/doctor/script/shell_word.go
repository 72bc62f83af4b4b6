package script

import (
	"cmp"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxValue keeps variables that are built from each other from doubling without end.
const maxValue = 16 << 10

func (sh *shell) expansion() *expand.Config {
	return &expand.Config{
		Env:       sh,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return Hole, nil },
		CmdSubst: func(w io.Writer, n *syntax.CmdSubst) error {
			_, err := io.WriteString(w, sh.output(n))
			return err
		},
	}
}

// output returns what a command substitution gives: a Hole, unless it is the
// usual way to find the script's own folder or the project's.
func (sh *shell) output(n *syntax.CmdSubst) string {
	text := sh.spelling(n)
	ownFolder := strings.Count(text, "dirname") == 1 &&
		(strings.Contains(text, "$0") || strings.Contains(text, "BASH_SOURCE"))
	switch {
	case ownFolder && sh.file != "":
		return filepath.Join(filepath.Dir(sh.file), strings.Repeat("../", strings.Count(text, "/..")))
	case strings.HasPrefix(text, "$(git rev-parse --show-toplevel"):
		return sh.world.Repository()
	}
	return Hole
}

// word returns a word's text, with Holes.
func (sh *shell) word(w *syntax.Word) string {
	if text := w.Lit(); text != "" && !strings.ContainsAny(text, `~\`) {
		return text
	}
	for node := range syntax.Preorder(w) {
		if _, ok := node.(*syntax.ArithmExp); ok {
			return Hole
		}
	}
	text, err := expand.Literal(sh.expansion(), w)
	if err != nil || len(text) > maxValue {
		return Hole
	}
	return text
}

// document returns the text of a here-document.
func (sh *shell) document(r *syntax.Redirect) string {
	if r.Hdoc != nil && strings.ContainsAny(sh.spelling(r.Word), `'"\`) {
		return r.Hdoc.Lit()
	}
	text, err := expand.Document(sh.expansion(), r.Hdoc)
	if err != nil {
		return Hole
	}
	return text
}

// Get implements [expand.Environ].
func (sh *shell) Get(name string) expand.Variable {
	if name == "*" || name == "@" {
		return expand.Variable{Set: true, Kind: expand.Indexed, List: sh.args}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: cmp.Or(sh.lookup(name), Hole)}
}

// Each implements [expand.Environ].
func (*shell) Each(func(string, expand.Variable) bool) {}

// lookup returns a variable's value, or "" if it is not known.
func (sh *shell) lookup(name string) string {
	n, _ := strconv.Atoi(name)
	switch count := sh.assignments[name]; {
	case 0 < n && n <= len(sh.args):
		return sh.args[n-1]
	case count == 1:
		return sh.values[name]
	case count == 0 && name == "PWD" && sh.file == "" && !sh.lost:
		return cmp.Or(sh.dir, ".")
	case count == 0 && (name == "HOME" || strings.HasPrefix(name, "CLAUDE_P")):
		return sh.world.Getenv(name)
	case name == "IFS":
		return " "
	}
	return ""
}
