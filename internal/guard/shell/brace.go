package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxBraces   = 4096 // words that the braces in one word may expand to
	maxSequence = 128  // words in a {1..n} that is spelled out
)

// braces returns the parts of each word that brace expansion makes of one.
func (e *evaluator) braces(word *syntax.Word) [][]syntax.WordPart {
	braced := slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "{")
	})
	if !braced {
		return [][]syntax.WordPart{word.Parts}
	}
	split := *word // the tree may be evaluated again
	syntax.SplitBraces(&split)
	words, ok := alternatives(split.Parts, 0)
	if !ok {
		e.Host.Unclear(fmt.Sprintf("its braces expand to more than %d words", maxBraces))
		return [][]syntax.WordPart{{&syntax.Lit{Value: Hole}}}
	}
	return words
}

func alternatives(parts []syntax.WordPart, depth int) (words [][]syntax.WordPart, ok bool) {
	words = [][]syntax.WordPart{nil}
	for _, part := range parts {
		endings := [][]syntax.WordPart{{part}}
		if brace, isBrace := part.(*syntax.BraceExp); isBrace {
			if endings, ok = choices(brace, maxBraces/len(words), depth); !ok {
				return nil, false
			}
		}
		longer := make([][]syntax.WordPart, 0, len(words)*len(endings))
		for _, start := range words {
			for _, end := range endings {
				longer = append(longer, glue(start, end))
			}
		}
		words = longer
	}
	return words, len(parts) <= MaxDepth
}

// glue joins parts. Literals become one, so that ~{,/x} starts with a tilde.
func glue(start, end []syntax.WordPart) []syntax.WordPart {
	if len(start) > 0 && len(end) > 0 {
		a, aLit := start[len(start)-1].(*syntax.Lit)
		b, bLit := end[0].(*syntax.Lit)
		if aLit && bLit {
			return slices.Concat(start[:len(start)-1], []syntax.WordPart{&syntax.Lit{Value: a.Value + b.Value}}, end[1:])
		}
	}
	return slices.Concat(start, end)
}

// choices returns what one pair of braces stands for, if that is at most limit.
func choices(brace *syntax.BraceExp, limit, depth int) (all [][]syntax.WordPart, ok bool) {
	if brace.Sequence {
		for _, text := range sequence(brace.Elems, min(limit, maxSequence)) {
			all = append(all, []syntax.WordPart{&syntax.Lit{Value: text}})
		}
		return all, true
	}
	if depth > MaxDepth {
		return nil, false
	}
	for _, elem := range brace.Elems {
		words, ok := alternatives(elem.Parts, depth+1)
		if all = append(all, words...); !ok || len(all) > limit {
			return nil, false
		}
	}
	return all, true
}

// sequence expands {1..9}, {01..10..2} or {a..z}. A long one is just unknown:
// counting to a million is no reason to stop a command.
func sequence(elems []*syntax.Word, limit int) []string {
	first, last := elems[0].Lit(), elems[1].Lit()
	from, err := strconv.ParseInt(first, 10, 32)
	to, errTo := strconv.ParseInt(last, 10, 32)
	format := "%d"
	padded := func(n string) bool { return len(n) > 1 && strings.HasPrefix(strings.TrimPrefix(n, "-"), "0") }
	switch {
	case err != nil && len(first) == 1 && len(last) == 1:
		from, to, format = int64(first[0]), int64(last[0]), "%c"
	case err != nil || errTo != nil:
		return []string{Hole}
	case padded(first) || padded(last):
		format = fmt.Sprintf("%%0%dd", max(len(first), len(last)))
	}
	step := int64(1)
	if len(elems) > 2 {
		n, _ := strconv.ParseInt(elems[2].Lit(), 10, 32) // SplitBraces saw that it is a number
		step = max(n, -n, 1)
	}
	if to < from {
		step = -step
	}
	count := (to-from)/step + 1
	if count > int64(limit) {
		return []string{Hole}
	}
	texts := make([]string, count)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, from+int64(i)*step)
	}
	return texts
}
