package powershell

import (
	"slices"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// state is one of the situations that PowerShell or cmd.exe may be in.
type state struct {
	dir       string
	env       shell.Env
	vars      shell.Bindings[values]
	functions shell.Bindings[*node]
	pushed    *folderStack
}

// folderStack holds the folders that Push-Location or pushd has left.
type folderStack struct {
	dir   string
	below *folderStack
}

type (
	flow   = shell.Flow[state]
	step   = shell.Step[state]
	clause = shell.Clause[state]
)

// Folder implements [shell.State].
func (s state) Folder() string { return s.dir }

// Merge implements [shell.State].
func (s state) Merge(other state) state {
	merged := s
	merged.dir = shell.MergeText(s.dir, other.dir)
	merged.env = s.env.Merge(other.env)
	if s.pushed != other.pushed {
		merged.pushed = &folderStack{dir: shell.Hole}
	}
	s.vars.Differences(other.vars, func(name string, _ values) {
		mine, _ := s.vars.Get(name)
		theirs, _ := other.vars.Get(name)
		if !slices.EqualFunc(mine, theirs, value.same) {
			merged.vars = merged.vars.Set(name, slices.Concat(mine, theirs).unknown())
		}
	})
	s.functions.Differences(other.functions, func(name string, body *node) {
		merged.functions = merged.functions.Set(name, body)
	})
	return merged
}

// revert returns s with the named variables as they are in old.
func (s state) revert(old state, names ...string) state {
	for _, name := range names {
		v, ok := old.vars.Get(name)
		if !ok {
			v = text(shell.Hole)
		}
		s.vars = s.vars.Set(name, v)
	}
	return s
}
