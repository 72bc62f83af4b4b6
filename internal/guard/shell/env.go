package shell

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Env is a shell's variables and functions. It is immutable, so that each
// branch of a script can keep its own at no cost. The zero Env knows nothing.
type Env struct {
	root    *binding
	process int // how many shells deep; what an outer one did not export is hidden
	// Loaded is the secret file that was read into the environment, if any.
	Loaded Origin
}

// value is what a name is bound to: a string is a list of one word.
type value struct {
	words    []Word
	body     *syntax.Stmt // of a function
	exported bool
}

// binding is a node of a persistent search tree, keyed by the bits of a hash.
type binding struct {
	name    string
	process int // that bound it
	value
	next [2]*binding
}

var seed = maphash.MakeSeed()

// Set returns e with an exported variable added.
func (e Env) Set(name string, w Word) Env {
	return e.set(name, value{words: []Word{w}, exported: true})
}

// Get returns a variable's value, which is a [Hole] if it is not known.
func (e Env) Get(name string) Word {
	if v, ok := e.get(name); ok {
		return Concat(v.words[:min(1, len(v.words))], "")
	}
	w := Word{Text: Hole}
	if e.Loaded.Kind != Literal && confidential(name) {
		w.Taint = Taint{From: Origin{FromVar, name}, Secret: true}
	}
	return w
}

// Dump returns what printing the whole environment would show.
func (e Env) Dump() Stream {
	taint := Taint{From: e.Loaded, Secret: e.Loaded.Kind != Literal}
	e.root.each(nil, func(b *binding) {
		if b.exported {
			taint = taint.Join(Concat(b.words, "").Taint)
		}
	})
	return Unknown(taint)
}

// confidential tells the variables of a secret file from its PORT and DEBUG.
func confidential(name string) bool {
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASS", "PWD", "AUTH", "CRED", "PRIVATE", "SALT", "DSN", "_UR", "CONN"},
		func(part string) bool { return strings.Contains(strings.ToUpper(name), part) })
}

func (e Env) get(name string) (value, bool) {
	hash := maphash.String(seed, name)
	for b := e.root; b != nil; b, hash = b.next[hash&1], hash>>1 {
		if b.name == name && (b.exported || b.process == e.process) {
			return b.value, true
		}
	}
	return value{}, false
}

func (e Env) set(name string, v value) Env {
	hash := maphash.String(seed, name)
	for link := &e.root; ; hash >>= 1 {
		b := binding{name: name}
		if *link != nil {
			b = **link
		}
		*link = &b
		if b.name == name {
			b.value, b.process = v, e.process
			return e
		}
		link = &b.next[hash&1]
	}
}

// assign sets a variable, which stays exported if it was.
func (e Env) assign(name string, words ...Word) Env {
	old, _ := e.get(name)
	_, all := e.get(allExport)
	return e.set(name, value{words: words, exported: old.exported || all})
}

// allExport is bound while `set -a` is in force.
const allExport = "-a"

// each visits the bindings under b, but for the subtrees shared with other.
func (b *binding) each(other *binding, visit func(*binding)) {
	if b == nil || b == other {
		return
	}
	visit(b)
	for i, next := range b.next {
		if other == nil {
			next.each(nil, visit)
		} else {
			next.each(other.next[i], visit)
		}
	}
}

// exported returns the environment that a child process starts with.
func (e Env) exported() Env {
	e.process++
	return e
}

// merge returns an environment that stands for both e and other.
func (e Env) merge(other Env) Env {
	merged := e
	merged.Loaded = cmp.Or(e.Loaded, other.Loaded)
	blur := func(b *binding) {
		x, inE := e.get(b.name)
		y, inOther := other.get(b.name)
		if inE == inOther && slices.Equal(x.words, y.words) {
			return
		}
		v := b.value
		if v.body == nil {
			v.words = []Word{Concat(slices.Concat(x.words, y.words), "").With(Hole)}
		}
		merged = merged.set(b.name, v)
	}
	e.root.each(other.root, blur)
	other.root.each(e.root, blur)
	return merged
}
