package shell

import "slices"

// state is one of the situations that bash or zsh may be in.
type state struct {
	dir     string
	env     Env
	pushed  *wordList // pushd's folders, the latest first
	traps   *wordList // the scripts that run when the shell ends
	errexit bool      // set -e
	xtrace  bool      // set -x

	excludes bool // zsh's EXTENDED_GLOB, by which ^ and ~ leave names out
}

// Folder implements [State].
func (s state) Folder() string { return s.dir }

// Merge implements [State].
func (s state) Merge(other state) state {
	merged := state{
		dir:     MergeText(s.dir, other.dir),
		env:     s.env.Merge(other.env),
		pushed:  s.pushed,
		traps:   s.traps,
		errexit: s.errexit && other.errexit,
		xtrace:  s.xtrace || other.xtrace,

		excludes: s.excludes || other.excludes,
	}
	if !slices.Equal(s.pushed.words(), other.pushed.words()) {
		merged.pushed = &wordList{{Text: Hole}}
	}
	if len(other.traps.words()) > len(s.traps.words()) {
		merged.traps = other.traps
	}
	return merged
}

// wordList is held by pointer and never changed, which keeps a state comparable.
type wordList []Word

func (l *wordList) words() []Word {
	if l == nil {
		return nil
	}
	return slices.Clip(*l)
}

type (
	flow   = Flow[state]
	step   = Step[state]
	clause = Clause[state]
)

func succeed(s state) flow { return Ended(Success, s) }

func fail(s state) flow { return Ended(Failure, s) }

func either(s state) flow { return Ended(Either, s) }
