package script

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// noteTests records the comparisons within [[ ]], and what it tests for.
func (sh *shell) noteTests(clause *syntax.TestClause, w wiring) {
	for node := range syntax.Preorder(clause) {
		if word, ok := node.(*syntax.Word); ok && sh.file == "" {
			sh.probed = append(sh.probed, sh.word(word))
		}
		test, ok := node.(*syntax.BinaryTest)
		if !ok {
			continue
		}
		left, _ := test.X.(*syntax.Word)
		right, _ := test.Y.(*syntax.Word)
		switch {
		case left == nil || right == nil:
			continue
		case test.Op == syntax.TsReMatch:
			sh.noteComparison(left, w, globOf(sh.spelling(right)))
		case isEquality(test.Op.String()):
			sh.noteComparison(left, w, sh.word(right))
		}
	}
}

// noteTestArguments records the comparisons of a call of "[" or "test".
func (sh *shell) noteTestArguments(args []*syntax.Word, w wiring) {
	for i := 2; i+1 < len(args); i++ {
		if isEquality(args[i].Lit()) {
			sh.noteComparison(args[i-1], w, sh.word(args[i+1]))
		}
	}
}

func isEquality(operator string) bool { return plain.Listed("= == != === !==", operator) }

// noteComparison records a test of a word, if that is a part of the event and nothing else.
func (sh *shell) noteComparison(word *syntax.Word, w wiring, patterns ...string) {
	if name := variableIn(word); name == "" || sh.assignments[name] == 1 {
		part, form := sh.eventIn(word, w)
		sh.compare(sh.place(word), part, form, patterns...)
	}
}

// formOf returns AsJSON for a statement that ends in a jq which leaves strings in their quotes.
func (sh *shell) formOf(stmt *syntax.Stmt) Form {
	switch n := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if n.Op == syntax.Pipe {
			return sh.formOf(n.Y)
		}
	case *syntax.CallExpr:
		words := sh.words(n.Args)
		raw := func(word string) bool { return plain.HasPrefix(word, "--raw-output", "--join-output", Hole) }
		if len(words) > 0 && words[0] == "jq" && !hasOption(words, "rj") && !slices.ContainsFunc(words, raw) {
			return AsJSON
		}
	}
	return AsText
}

// globOf returns what a regular expression such as ^src/ demands at the start of a text, or a Hole.
func globOf(expr string) string {
	start, anchored := strings.CutPrefix(expr, "^")
	re, err := regexp.Compile(start)
	if !anchored || err != nil || strings.ContainsAny(start, `|"'`) {
		return Hole
	}
	prefix, _ := re.LiteralPrefix()
	return cmp.Or(prefix, Hole) + "*"
}
