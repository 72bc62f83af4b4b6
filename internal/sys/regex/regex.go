// Package regex matches the regular expressions of a configuration file.
//
// Compiling one costs more than all the rest of an ordinary event, so [Match]
// first looks for the plain text without which the expression cannot match.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// flags make ^ and $ hold at the ends of each line.
const flags = syntax.Perl &^ syntax.OneLine

// maxSize bounds the work on each byte of a text, which repeats such as {900} multiply.
const maxSize = 5000

// Lazy defers the compilation of one of the program's own expressions, which most runs never need.
func Lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Check says what is wrong with an expression, in a clause that follows its name.
func Check(expr string) error {
	tree, err := syntax.Parse(expr, flags)
	cause, isSyntax := errors.AsType[*syntax.Error](err)
	switch {
	case isSyntax && looksAround(cause.Expr):
		return errors.New("looks ahead or behind, which RE2's regular expressions cannot")
	case isSyntax:
		return fmt.Errorf("is no regular expression: %s", cause.Code)
	case err == nil && size(tree) > maxSize:
		return errors.New("repeats too much")
	}
	return err
}

func looksAround(expr string) bool {
	return strings.HasPrefix(expr, "(?=") || strings.HasPrefix(expr, "(?!") || strings.HasPrefix(expr, "(?<")
}

func size(tree *syntax.Regexp) int {
	total := 1
	if tree.Op == syntax.OpLiteral {
		total = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		total += size(sub)
	}
	return total * max(1, tree.Min, tree.Max)
}

// Match reports whether an expression matches somewhere in one of the texts.
// One that fails [Check] matches nothing.
func Match(expr string, texts ...string) bool {
	tree, err := syntax.Parse(expr, flags)
	if err != nil || !slices.ContainsFunc(texts, func(text string) bool { return mayMatch(tree, text) }) {
		return false
	}
	compiled, err := regexp.Compile("(?m)" + expr)
	return err == nil && slices.ContainsFunc(texts, compiled.MatchString)
}

// mayMatch is false only if text lacks a literal that every match has.
func mayMatch(tree *syntax.Regexp, text string) bool {
	possible := func(sub *syntax.Regexp) bool { return mayMatch(sub, text) }
	switch tree.Op {
	case syntax.OpLiteral:
		return mayContain(text, string(tree.Rune), tree.Flags&syntax.FoldCase != 0)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !possible(sub) })
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, possible)
	}
	return true
}

func mayContain(text, literal string, anyCase bool) bool {
	if !ascii(literal) {
		return true // it may stand for another case, or for bytes that are no UTF-8
	}
	if anyCase {
		return !ascii(text) || strings.Contains(strings.ToLower(text), strings.ToLower(literal))
	}
	return strings.Contains(text, literal)
}

func ascii(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
