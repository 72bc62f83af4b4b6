package shell

import "slices"

// state is one of the situations that the shell may be in.
type state struct {
	dir     string
	env     Env
	errexit bool // set -e
}

// flow is the states in which a command may have succeeded and failed.
// With both empty, nothing comes after it.
type flow struct{ ok, failed []state }

func succeed(s state) flow { return flow{ok: []state{s}} }

func fail(s state) flow { return flow{failed: []state{s}} }

func either(s state) flow {
	both := []state{s}
	return flow{both, both}
}

func (status Status) flow(s state) flow {
	switch status {
	case Success:
		return succeed(s)
	case Failure:
		return fail(s)
	default:
		return either(s)
	}
}

func (f flow) status() Status {
	if (len(f.ok) == 0) == (len(f.failed) == 0) {
		return Either
	}
	return StatusOf(len(f.ok) > 0)
}

func (f flow) all() []state { return union(f.failed, f.ok) }

func (f flow) or(g flow) flow { return flow{union(f.ok, g.ok), union(f.failed, g.failed)} }

// apply returns f with each state changed.
func (f flow) apply(change func(state) state) flow {
	var changed flow
	for _, s := range f.all() {
		next := change(s)
		if slices.Contains(f.ok, s) {
			changed.ok = union(changed.ok, []state{next})
		}
		if slices.Contains(f.failed, s) {
			changed.failed = union(changed.failed, []state{next})
		}
	}
	return changed
}

// maxStates keeps a run of branches from doubling the work each time.
const maxStates = 8

// union returns the states of both lists. Past maxStates it merges them, which
// makes unknown whatever they disagree on.
func union(a, b []state) []state {
	if len(a) == 0 {
		return b
	}
	for _, s := range b {
		switch {
		case slices.Contains(a, s):
		case len(a) < maxStates:
			a = append(slices.Clip(a), s)
		default:
			i := slices.IndexFunc(a, func(t state) bool { return t.dir == s.dir })
			if i < 0 {
				i, s.dir = maxStates-1, Hole
			}
			a = slices.Clone(a)
			a[i] = state{s.dir, a[i].env.merge(s.env), a[i].errexit && s.errexit}
		}
	}
	return a
}
