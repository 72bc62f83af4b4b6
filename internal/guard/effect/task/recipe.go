package task

import (
	"iter"
	"strings"
)

// logicalLines yields a file's lines, with those that end in a backslash joined to the next.
func logicalLines(file string) iter.Seq[string] {
	return strings.SplitSeq(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r\n", "\n").Replace(file), "\n")
}

// recipe is a target of a Makefile or a justfile.
type recipe struct {
	needs []string // the targets that run first
	lines []string
}

// recipes holds a file's targets by name.
type recipes map[string]*recipe

func (all recipes) named(name string) *recipe {
	if all[name] == nil {
		all[name] = &recipe{}
	}
	return all[name]
}

// inOrder returns the names of a target and of all that it needs, as they would run.
func (all recipes) inOrder(target string) (names []string) {
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if seen[name] || all[name] == nil {
			return
		}
		seen[name] = true
		for _, need := range all[name].needs {
			visit(need)
		}
		names = append(names, name)
	}
	visit(target)
	return names
}
