package world

import "slices"

// safeguard is an effect that lets a later one pass, as a stash does a reset and
// a move does a deletion. Calling it puts it in force or sets it aside.
type safeguard func(inForce bool)

// maxSafeguards bounds the work at each branch. Later ones count in every branch.
const maxSafeguards = 500

func (w *Local) addSafeguard(s safeguard) {
	if len(w.safeguards) < maxSafeguards {
		w.safeguards = append(w.safeguards, s)
	}
}

// Branches runs alternatives of which only one would really run. None can count
// on the safeguards of another; what comes after them can count on all.
func (w *Local) Branches(alternatives ...func()) {
	start := len(w.safeguards)
	aside := start
	for _, run := range alternatives {
		for _, s := range slices.Backward(w.safeguards[aside:]) {
			s(false)
		}
		aside = len(w.safeguards)
		run()
	}
	// The last alternative's are still in force, and came after the others.
	for _, s := range w.safeguards[start:aside] {
		s(true)
	}
}
