package shell

import "slices"

// State is one of the situations that an interpreter may be in: its folder, its
// variables and whatever else differs between the branches of a script.
type State[S any] interface {
	comparable
	// Folder returns the working folder.
	Folder() string
	// Merge returns a state that stands for both. What they disagree on is unknown.
	Merge(S) S
}

// Flow is the states in which a command may have succeeded and failed.
// With both empty, nothing comes after it.
type Flow[S State[S]] struct{ OK, Failed []S }

// Ended returns the flow of a command that ends in s with the given status.
func Ended[S State[S]](status Status, s S) Flow[S] {
	only := []S{s}
	switch status {
	case Success:
		return Flow[S]{OK: only}
	case Failure:
		return Flow[S]{Failed: only}
	}
	return Flow[S]{OK: only, Failed: only}
}

// Status returns how the command ends, if that is the same in every state.
func (f Flow[S]) Status() Status {
	if (len(f.OK) == 0) == (len(f.Failed) == 0) {
		return Either
	}
	return StatusOf(len(f.OK) > 0)
}

// Folder returns the folder in which the command ends if it succeeds, or a
// [Hole] if that is not always the same.
func (f Flow[S]) Folder() string {
	ends := f.OK
	if len(ends) == 0 {
		ends = f.Failed
	}
	if len(ends) == 0 || slices.ContainsFunc(ends, func(s S) bool { return s.Folder() != ends[0].Folder() }) {
		return Hole
	}
	return ends[0].Folder()
}

// All returns the states, however the command ended.
func (f Flow[S]) All() []S { return union(f.Failed, f.OK) }

// Or returns the flow of a command that may end as f or as g.
func (f Flow[S]) Or(g Flow[S]) Flow[S] {
	return Flow[S]{OK: union(f.OK, g.OK), Failed: union(f.Failed, g.Failed)}
}

// Not returns f with success and failure swapped.
func (f Flow[S]) Not() Flow[S] { return Flow[S]{OK: f.Failed, Failed: f.OK} }

// Apply returns f with each state changed.
func (f Flow[S]) Apply(change func(S) S) Flow[S] {
	var changed Flow[S]
	for _, s := range f.All() {
		next := []S{change(s)}
		if slices.Contains(f.OK, s) {
			changed.OK = union(changed.OK, next)
		}
		if slices.Contains(f.Failed, s) {
			changed.Failed = union(changed.Failed, next)
		}
	}
	return changed
}

// maxStates keeps a run of branches from doubling the work each time.
const maxStates = 8

// union returns the states of both lists, merged where they are too many.
func union[S State[S]](a, b []S) []S {
	if len(a) == 0 {
		return b
	}
	for _, s := range b {
		if slices.Contains(a, s) {
			continue
		}
		if len(a) < maxStates {
			a = append(slices.Clip(a), s)
		} else {
			a = absorb(slices.Clone(a), s)
		}
	}
	return a
}

// absorb merges s into the state that has its folder. A folder matters more than
// a variable, so two folders are merged only when there is no room left.
func absorb[S State[S]](states []S, s S) []S {
	i := slices.IndexFunc(states, func(t S) bool { return t.Folder() == s.Folder() })
	if i < 0 && len(states) < maxStates {
		return append(states, s)
	}
	if i < 0 {
		i = maxStates - 1
	}
	states[i] = states[i].Merge(s)
	return states
}

// MergeText returns the text that stands for both a and b.
func MergeText(a, b string) string {
	if a != b {
		return Hole
	}
	return a
}
