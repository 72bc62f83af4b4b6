package world

import (
	"slices"
	"strings"
)

// Originals returns the real files and folders that go when n does: itself and
// what the command has moved into it, but no copies.
func (w *Local) Originals(n Node) (found []Node) {
	for _, f := range n.originals("") {
		found = append(found, w.actual.find("/", f.origin, NoFollow))
	}
	slices.SortFunc(found, func(a, b Node) int { return strings.Compare(a.Path, b.Path) })
	return found
}

// holdings returns the real files, as pick selects them, that are at or under n
// after the effects so far: those moved in, and not those moved out.
func (w *Local) holdings(n Node, pick func(actual Node) []string) []string {
	var held []string
	for _, f := range n.originals("") {
		for _, name := range pick(w.actual.find("/", f.origin, NoFollow)) {
			if rel, _ := Relative(name, f.origin); f.keeps(rel) {
				held = append(held, name)
			}
		}
	}
	slices.Sort(held)
	return held
}

// originals returns f and what was moved into it, where these are real and no
// copies. It leaves out f if its origin is the one expected.
func (f *file) originals(expected string) (found []*file) {
	if f.origin != "" && f.origin != expected && !f.copied {
		found = append(found, f)
	}
	for name, child := range f.children {
		if child.changed {
			found = append(found, child.originals(Join(f.origin, name))...)
		}
	}
	return found
}

// keeps reports whether the real file at rel is still there under f.
func (f *file) keeps(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		child := f.children[name]
		if child == nil || !child.changed {
			return true
		}
		if child.origin != Join(f.origin, name) {
			return false
		}
		f = child
	}
	return true
}
