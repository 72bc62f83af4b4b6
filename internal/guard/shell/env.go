package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/secret"
)

// Env is a shell's variables and functions. It is immutable, so that each
// branch of a script can keep its own at no cost. The zero Env knows nothing.
type Env struct {
	// Loaded is the secret file that was read into the environment, if any.
	Loaded Origin

	vars      Bindings[variable]
	commands  Bindings[definition]
	process   int  // how many shells deep; what an outer one did not export is hidden
	allExport bool // set -a
}

// variable is what a name is bound to: a string is a list of one word.
type variable struct {
	words    []Word
	exported bool
	assumed  bool // it may really be unset
	process  int  // that set it
}

// definition is what a script has made a command's name stand for.
type definition struct {
	body  *syntax.Stmt // of a function
	alias *Word
}

// Set returns e with an exported variable added.
func (e Env) Set(name string, w Word) Env {
	return e.set(name, variable{words: []Word{w}, exported: true})
}

// Assume is like [Env.Set] for a variable that may also be unset, so that a default
// which the script gives it counts instead.
func (e Env) Assume(name string, w Word) Env {
	return e.set(name, variable{words: []Word{w}, exported: true, assumed: true})
}

// Get returns a variable's value, which is a [Hole] if it is not known.
func (e Env) Get(name string) Word {
	if v, ok := e.get(name); ok {
		return Concat(v.words[:min(1, len(v.words))], "")
	}
	w := Word{Text: Hole}
	if e.Loaded.Kind != Literal && secret.Suspect(name) {
		w.Taint = Taint{From: Origin{FromVar, name}, Secret: true}
	}
	return w
}

// Define applies a NAME=value word, as env and export do, and returns the name.
// A word out of a secret file counts as loading that file.
func (e Env) Define(w Word) (string, Env) {
	name, text, ok := strings.Cut(w.Text, "=")
	switch {
	case ok && syntax.ValidName(name):
		e = e.Set(name, w.With(text))
	case w.Secret:
		e.Loaded = w.From
	}
	return name, e
}

// Dump returns what printing the whole environment would show.
func (e Env) Dump() Stream {
	taint := Taint{From: e.Loaded, Secret: e.Loaded.Kind != Literal}
	e.vars.Each(func(_ string, v variable) {
		if v.exported {
			taint = taint.Join(Concat(v.words, "").Taint)
		}
	})
	return Unknown(taint)
}

// ExportedSince visits the exported variables that are not as in old.
func (e Env) ExportedSince(old Env, visit func(name string, value Word)) {
	e.vars.root.each(old.vars.root, func(name string, v variable) {
		if was, _ := old.get(name); v.exported && !slices.Equal(v.words, was.words) {
			visit(name, e.Get(name))
		}
	})
}

// Merge returns an environment that stands for both e and other.
func (e Env) Merge(other Env) Env {
	merged := e
	merged.Loaded = cmp.Or(e.Loaded, other.Loaded)
	e.vars.Differences(other.vars, func(name string, v variable) {
		x, inE := e.get(name)
		y, inOther := other.get(name)
		if inE != inOther || !slices.Equal(x.words, y.words) {
			v.words = []Word{Concat(slices.Concat(x.words, y.words), "").With(Hole)}
			merged = merged.set(name, v)
		}
	})
	// A function that only one branch defines is still worth following.
	e.commands.Differences(other.commands, func(name string, d definition) {
		merged.commands = merged.commands.Set(name, d)
	})
	return merged
}

func (e Env) get(name string) (variable, bool) {
	v, ok := e.vars.Get(name)
	if !ok || !v.exported && v.process != e.process {
		return variable{}, false
	}
	return v, true
}

func (e Env) set(name string, v variable) Env {
	v.process = e.process
	e.vars = e.vars.Set(name, v)
	return e
}

// assign sets a variable, which stays exported if it was.
func (e Env) assign(name string, words ...Word) Env {
	old, _ := e.get(name)
	return e.set(name, variable{words: words, exported: old.exported || e.allExport})
}

// list returns all the elements of a variable.
func (e Env) list(name string) []Word {
	if v, ok := e.get(name); ok {
		return v.words
	}
	return []Word{e.Get(name)}
}

// revert returns e with the named variables as they are in old.
func (e Env) revert(names []string, old Env) Env {
	for _, name := range names {
		v, ok := old.get(name)
		if !ok {
			v.words = old.list(name)
		}
		e = e.set(name, v)
	}
	return e
}

// exported returns the environment that a child process starts with.
func (e Env) exported() Env {
	e.process++
	e.allExport = false
	return e
}

// separators returns the characters at which an expansion is split.
func (e Env) separators() string {
	if ifs := e.Get("IFS"); ifs.Known() {
		return ifs.Text
	}
	return " \t\n"
}
