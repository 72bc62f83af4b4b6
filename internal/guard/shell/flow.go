package shell

import "slices"

// state is one of the situations that the shell may be in.
type state struct {
	dir     string
	env     Env
	errexit bool // set -e
	xtrace  bool // set -x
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

// union returns the states of both lists, merged where they are too many.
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
			a = absorb(slices.Clone(a), s)
		}
	}
	return a
}

// absorb merges s into the state that has its folder, which makes unknown
// whatever they disagree on.
func absorb(states []state, s state) []state {
	i := slices.IndexFunc(states, func(t state) bool { return t.dir == s.dir })
	switch {
	case i < 0 && len(states) < maxStates:
		return append(states, s)
	case i < 0:
		i, s.dir = maxStates-1, Hole
	}
	states[i] = state{s.dir, states[i].env.merge(s.env), states[i].errexit && s.errexit, states[i].xtrace || s.xtrace}
	return states
}

// maxRepeats is how many times statements are evaluated again for the sake of
// telling branches apart. Functions within loops multiply that work.
const maxRepeats = 2000

// branches returns the states to go on from: one for each folder, once keeping
// them apart has cost too much.
func (e *evaluator) branches(f flow) []state {
	all := f.all()
	if *e.repeats += max(len(all)-1, 0); *e.repeats < maxRepeats || len(all) < 2 {
		return all
	}
	var merged []state
	for _, s := range all {
		merged = absorb(merged, s)
	}
	return merged
}
